"""Pages and snippets get a history, and a release may be of chosen pages."""

import django.utils.timezone
from django.db import migrations, models

import stats.core.database


def _id():
    return models.BigAutoField(
        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
    )


def start_snippets_histories(apps, schema_editor):
    """Each begins with the present text, which a discard would otherwise lose."""
    edits = apps.get_model("stats", "AuditRecord").objects.filter(action="edit_snippet")
    last = {edit.subject: edit for edit in edits.order_by("pk")}
    revision = apps.get_model("content", "SnippetRevision")
    rows = []
    for key, value in apps.get_model("content", "Snippet").objects.values_list("key", "value"):
        rows.append(row := revision(key=key, value=value))
        if key in last and last[key].after == value:
            row.author, row.created_at = last[key].actor, last[key].at
    revision.objects.bulk_create(rows)


class Migration(migrations.Migration):
    dependencies = [("content", "0004_move_servers"), ("stats", "0001_initial")]

    operations = [
        migrations.AddField("release", "trial_base", stats.core.database.JSONTextField(null=True)),
        migrations.AddField("release", "selection", stats.core.database.JSONTextField(null=True)),
        migrations.CreateModel(
            name="PageRevision",
            fields=[
                ("id", _id()),
                ("settings", stats.core.database.JSONTextField()),
                ("author", models.CharField(max_length=150)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "page",
                    models.ForeignKey("content.page", models.CASCADE, related_name="revisions"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SnippetRevision",
            fields=[
                ("id", _id()),
                ("key", models.CharField(db_index=True, max_length=500)),
                ("value", stats.core.database.JSONTextField(null=True)),
                ("author", models.CharField(blank=True, max_length=150)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.RunPython(start_snippets_histories, migrations.RunPython.noop),
    ]
