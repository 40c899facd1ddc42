import django.db.models.deletion
from django.db import migrations, models

import stats.database


class Migration(migrations.Migration):
    dependencies = [
        ("stats", "0002_player_named_at"),
    ]

    operations = [
        migrations.CreateModel(
            name="Overlap",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("common", models.IntegerField(default=0)),
                ("alike", models.IntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Recount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entries", stats.database.JSONTextField(default=list)),
                (
                    "resume_at",
                    models.CharField(default="00000000000000000000000000000000", max_length=32),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Strike",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="TotalsSource",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("source", models.CharField(max_length=200, unique=True)),
                ("is_named", models.BooleanField(default=True)),
                ("artifacts", stats.database.JSONTextField(default=list)),
                ("first_read_at", models.DateTimeField(null=True)),
                ("changed_at", models.DateTimeField(null=True)),
                ("checked_at", models.DateTimeField(null=True)),
                ("separate", models.BooleanField(default=False)),
                ("removed", models.BooleanField(default=False)),
            ],
        ),
        migrations.AddField(
            model_name="importedtotal",
            name="fair_time_ms",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="growth",
            name="cause",
            field=models.CharField(
                blank=True,
                choices=[("", "Played"), ("carried", "Carried"), ("wiped", "Wiped")],
                db_default="",
                default="",
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="growth",
            name="copy_of",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="stats.totalssource",
            ),
        ),
        migrations.AddIndex(
            model_name="importedtotal",
            index=models.Index(
                condition=models.Q(("best_time_ms__lt", 1000)),
                fields=["best_time_ms"],
                name="suspect_totals",
            ),
        ),
        migrations.AddField(
            model_name="strike",
            name="chains",
            field=models.ManyToManyField(related_name="+", to="stats.leaderboard"),
        ),
        migrations.AddField(
            model_name="strike",
            name="leaderboard",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="strikes",
                to="stats.leaderboard",
            ),
        ),
        migrations.AddField(
            model_name="strike",
            name="player",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="strikes",
                to="stats.player",
            ),
        ),
        migrations.AddField(
            model_name="overlap",
            name="earlier",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="stats.totalssource",
            ),
        ),
        migrations.AddField(
            model_name="overlap",
            name="later",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="overlaps",
                to="stats.totalssource",
            ),
        ),
        migrations.AddConstraint(
            model_name="overlap",
            constraint=models.UniqueConstraint(fields=("earlier", "later"), name="one_overlap"),
        ),
    ]
