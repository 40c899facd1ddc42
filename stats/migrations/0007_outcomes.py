"""Pending outcomes, and each run's game, which until now was told from its empty columns."""

from django.db import migrations, models


def name_games(apps, schema_editor):
    runs = apps.get_model("stats", "Run").objects
    runs.filter(steps__isnull=False).update(game="area")
    runs.filter(hundredths__isnull=False).update(game="word")


class Migration(migrations.Migration):
    dependencies = [
        ("stats", "0006_plain_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="game",
            field=models.CharField(
                choices=[("puzzle", "Puzzle"), ("area", "Area"), ("word", "Word")],
                db_default="puzzle",
                default="puzzle",
                max_length=8,
            ),
        ),
        migrations.CreateModel(
            name="Outcome",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
                ("size", models.IntegerField()),
                ("contents", models.TextField()),
                ("word", models.UUIDField(null=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("word__isnull", False)),
                        fields=("word",),
                        name="one_pending_word",
                    )
                ],
            },
        ),
        migrations.RunPython(name_games, migrations.RunPython.noop),
    ]
