"""Counts for untried runs, and renames that are under way."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("stats", "0008_ranked_periods"),
    ]

    operations = [
        migrations.CreateModel(
            name="PendingRename",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("old", models.CharField(max_length=200)),
                ("new", models.CharField(max_length=200)),
            ],
        ),
        migrations.CreateModel(
            name="UntriedCount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("release", models.PositiveIntegerField()),
                ("after_strike", models.BigIntegerField()),
                ("last_at", models.DateTimeField()),
                ("starts", models.BigIntegerField()),
                ("abandons", models.BigIntegerField()),
                ("expiries", models.BigIntegerField()),
                ("timeouts", models.BigIntegerField()),
            ],
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(
                    models.Q(("ending", "solved"), _negated=True),
                    ("attempts", 0),
                    ("ended_at__isnull", False),
                    ("game", "puzzle"),
                    ("mistakes", 0),
                    ("voided", False),
                ),
                fields=["ended_at"],
                name="untried_runs",
            ),
        ),
        migrations.AddField(
            model_name="untriedcount",
            name="leaderboard",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="stats.leaderboard",
            ),
        ),
        migrations.AddField(
            model_name="untriedcount",
            name="player",
            field=models.ForeignKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="stats.player",
            ),
        ),
        migrations.AddConstraint(
            model_name="untriedcount",
            constraint=models.UniqueConstraint(
                fields=("leaderboard", "release", "player", "after_strike"), name="one_count"
            ),
        ),
    ]
