"""Periods are ranked when asked for, so the standings that were kept for every period go."""

import json
from hashlib import blake2b

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

BOARDS = (
    "solves", "fastest", "winners", "fewest-actions", "fewest-steps", "bonuses", "entries",
    "time-spent", "steps", "actions", "best-word", "score", "codes",
)  # fmt: skip


def delete_periods(apps, schema_editor):
    """A key begins with a hash of its board and scope. All but those of all time are deleted."""
    standings = apps.get_model("stats", "Standing")._base_manager
    scopes = standings.filter(period="").values_list("leaderboard", "period", "server").distinct()
    kept = sorted(
        blake2b(json.dumps([board, *scope]).encode(), digest_size=8).digest()
        for scope in scopes
        for board in BOARDS
    )
    ends = [b"", *(prefix + b"\xff" for prefix in kept)]
    with schema_editor.connection.cursor() as cursor:
        for gap in zip(ends, [*kept, b"\xff" * 9], strict=True):
            cursor.execute("DELETE FROM stats_place WHERE key > %s AND key < %s", gap)
            cursor.execute("DELETE FROM stats_bucket WHERE start > %s AND start < %s", gap)
        cursor.execute("DELETE FROM stats_standing WHERE period <> ''")


class Migration(migrations.Migration):
    dependencies = [
        ("stats", "0007_outcomes"),
    ]

    operations = [
        migrations.CreateModel(
            name="RankedPeriod",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("period", models.CharField(max_length=10)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("ranking", "Ranking"),
                            ("ready", "Ready"),
                            ("dropping", "Dropping"),
                        ],
                        default="ranking",
                        max_length=8,
                    ),
                ),
                ("asked_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.AddIndex(
            model_name="growth",
            index=models.Index(fields=["leaderboard", "at"], name="growth_by_date"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("ended_at__isnull", False)),
                fields=["leaderboard", "ended_at"],
                name="runs_by_end",
            ),
        ),
        migrations.AddField(
            model_name="rankedperiod",
            name="leaderboard",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                to="stats.leaderboard",
            ),
        ),
        migrations.AddConstraint(
            model_name="rankedperiod",
            constraint=models.UniqueConstraint(fields=("leaderboard", "period"), name="one_period"),
        ),
        migrations.RunPython(delete_periods, migrations.RunPython.noop),
    ]
