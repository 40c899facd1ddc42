"""A merged player's bonuses are kept under their owner, and their wins under the UUID that won."""

import json
from collections import defaultdict

from django.db import migrations


def name_bonuses(apps, schema_editor):
    aliases = apps.get_model("stats", "Player").objects.exclude(merged_into=None)
    families = defaultdict(list)
    for alias, owner in aliases.values_list("pk", "merged_into"):
        families[owner].append(alias)
    kept = apps.get_model("play", "PlayerAreaData").objects.filter(name__startswith='["bonus",')
    wins = apps.get_model("stats", "Run").objects.filter(ending="solved", bonuses__gt=0)
    for owner, others in families.items():
        family, confirmed = [owner, *others], defaultdict(set)
        for name in kept.filter(player__in=family).values_list("name", flat=True):
            _, area, bonus = json.loads(name)
            confirmed[area].add(bonus)
        for area, bonuses in confirmed.items():
            wins.filter(player__in=family, leaderboard=area).update(bonus_ids=sorted(bonuses))


class Migration(migrations.Migration):
    dependencies = [("play", "0012_commit_turn")]

    operations = [migrations.RunPython(name_bonuses, migrations.RunPython.noop)]
