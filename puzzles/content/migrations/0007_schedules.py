from django.db import migrations, models

import stats.core.database


class Migration(migrations.Migration):
    dependencies = [
        ("content", "0006_revision_position"),
    ]

    operations = [
        migrations.CreateModel(
            name="Schedule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.TextField()),
                ("note", models.TextField(blank=True)),
                ("author", models.CharField(max_length=150)),
                ("selection", stats.core.database.JSONTextField()),
                ("starts_at", models.DateTimeField()),
                ("ends_at", models.DateTimeField(null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("live", "Live"),
                            ("published", "Published"),
                            ("ended", "Ended"),
                            ("missed", "Missed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="waiting",
                        max_length=16,
                    ),
                ),
                ("before", stats.core.database.JSONTextField(null=True)),
                ("after", stats.core.database.JSONTextField(null=True)),
                ("held", stats.core.database.JSONTextField(null=True)),
                ("problem", models.TextField(blank=True)),
                ("version", models.PositiveIntegerField(default=1)),
            ],
            options={
                "ordering": ("starts_at", "pk"),
            },
        ),
    ]
