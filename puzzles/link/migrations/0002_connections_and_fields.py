import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import stats.database


class Migration(migrations.Migration):
    dependencies = [("link", "0001_initial")]

    operations = [
        migrations.RenameField("link", "rcon", "has_console"),
        migrations.RenameModel("Reset", "Command"),
        migrations.RenameField("command", "puzzle", "entry"),
        migrations.CreateModel(
            name="Connection",
            fields=[
                (
                    "link",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="link.link",
                    ),
                ),
                ("version", models.PositiveIntegerField(default=0)),
                ("host", models.CharField(max_length=253)),
                ("port", models.PositiveIntegerField()),
                ("user", models.CharField(max_length=200)),
                ("host_key", models.CharField(max_length=100)),
                ("folder", models.CharField(max_length=500)),
                (
                    "console",
                    models.CharField(
                        choices=[("panel", "Panel"), ("rcon", "Rcon"), ("none", "None")],
                        max_length=8,
                    ),
                ),
                ("console_address", models.CharField(blank=True, max_length=500)),
                ("sealed", models.TextField()),
            ],
        ),
        migrations.AddField(
            model_name="command",
            name="due_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="command",
            name="state",
            field=models.CharField(
                choices=[
                    ("waiting", "Waiting"),
                    ("sent", "Sent"),
                    ("done", "Done"),
                    ("failed", "Failed"),
                    ("unsure", "Unsure"),
                    ("cancelled", "Cancelled"),
                ],
                default="waiting",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="command",
            name="tries",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="command",
            name="value",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="conflict",
            name="fields",
            field=stats.database.JSONTextField(null=True),
        ),
        migrations.AddField(
            model_name="link",
            name="agent",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="link",
            name="down_since",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="link",
            name="has_log",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="link",
            name="is_ahead",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="link",
            name="is_waiting",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="link",
            name="minecraft",
            field=models.CharField(blank=True, max_length=20),
        ),
        migrations.AddField(
            model_name="link",
            name="planned_version",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="link",
            name="put_back",
            field=stats.database.JSONTextField(default=list),
        ),
        migrations.AddField(
            model_name="link",
            name="put_back_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="link",
            name="history_read",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="link",
            name="undone",
            field=stats.database.JSONTextField(default=dict),
        ),
        migrations.AddField(
            model_name="command",
            name="is_global",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="link",
            name="stopped",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="command",
            name="link",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="commands", to="link.link"
            ),
        ),
        migrations.AlterField(
            model_name="link",
            name="held",
            field=stats.database.JSONTextField(default=dict),
        ),
    ]
