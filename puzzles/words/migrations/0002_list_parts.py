from typing import Any

from django.db import migrations, models

_WORDS_EACH = 3000


def cut_into_parts(apps: Any, editor: Any) -> None:
    alias = editor.connection.alias
    parts = apps.get_model("words", "ListPart").objects.using(alias)
    for row in apps.get_model("words", "Vocabulary").objects.using(alias):
        if words := bytes(row.lines).splitlines(keepends=True):
            row.upload, row.words = row.stamp, len(words)
            row.firsts = [word.decode().strip() for word in words[::_WORDS_EACH]]
            row.save()
            for number, start in enumerate(range(0, len(words), _WORDS_EACH)):
                lines = b"".join(words[start : start + _WORDS_EACH])
                parts.create(upload=row.upload, number=number, lines=lines)


class Migration(migrations.Migration):
    dependencies = (("words", "0001_initial"),)

    operations = (
        migrations.CreateModel(
            "ListPart",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("upload", models.CharField(max_length=32)),
                ("number", models.PositiveIntegerField()),
                ("lines", models.BinaryField()),
            ],
            {
                "constraints": [
                    models.UniqueConstraint(fields=("upload", "number"), name="one_list_part")
                ]
            },
        ),
        migrations.AddField("vocabulary", "upload", models.CharField(blank=True, max_length=32)),
        migrations.AddField("vocabulary", "firsts", models.JSONField(default=list)),
        migrations.AddField("vocabulary", "words", models.PositiveIntegerField(default=0)),
        migrations.RunPython(cut_into_parts, migrations.RunPython.noop),
        migrations.RemoveField("vocabulary", "lines"),
    )
