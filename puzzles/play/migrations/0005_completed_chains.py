"""Note the chains that players have completed, which only their runs told until now."""

import json

from django.db import migrations


def note_completed_chains(apps, schema_editor):
    kept, runs = apps.get_model("play", "PlayerAreaData"), apps.get_model("stats", "Run").objects
    solved = runs.filter(leaderboard__kind="Puzzle Chain", ending="solved")
    kept.objects.bulk_create(
        (
            kept(player=player, name=json.dumps(["chain", chain], ensure_ascii=False), value=True)
            for player, chain in solved.values_list("player", "leaderboard").distinct()
        ),
        batch_size=500,
        ignore_conflicts=True,
    )


class Migration(migrations.Migration):
    dependencies = [("play", "0004_plain_names"), ("stats", "0008_ranked_periods")]

    operations = [migrations.RunPython(note_completed_chains, migrations.RunPython.noop)]
