import django.utils.timezone
from django.db import migrations, models

import stats.core.database


class Migration(migrations.Migration):
    dependencies = [
        ("play", "0006_reopened_completions"),
    ]

    operations = [
        migrations.CreateModel(
            name="WithheldReward",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("player", models.UUIDField(db_index=True)),
                ("effect", stats.core.database.JSONTextField()),
                (
                    "cause",
                    models.CharField(
                        choices=[
                            ("restore", "A backup was restored"),
                            ("server_gone", "Its server was removed or linked"),
                        ],
                        default="restore",
                        max_length=16,
                    ),
                ),
                ("withheld_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.AddField(
            model_name="groupsolve",
            name="in_doubt_until",
            field=models.DateTimeField(null=True),
        ),
    ]
