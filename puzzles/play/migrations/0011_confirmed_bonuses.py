"""Tell statistics which bonuses players have confirmed. Their runs held only a count.

Nothing says which win confirmed which, so each win with a bonus gets all of its player's there.
"""

import json
from collections import defaultdict

from django.db import migrations


def name_bonuses(apps, schema_editor):
    kept = apps.get_model("play", "PlayerAreaData").objects.filter(name__startswith='["bonus",')
    confirmed = defaultdict(list)
    for player, name in kept.order_by("name").values_list("player", "name").iterator():
        _, area, bonus = json.loads(name)
        confirmed[player, area].append(bonus)
    wins = apps.get_model("stats", "Run").objects.filter(ending="solved", bonuses__gt=0)
    # Read once, since the database might otherwise search an area's runs for each player.
    runs = defaultdict(list)
    for pk, player, area in wins.values_list("pk", "player", "leaderboard").iterator():
        runs[player, area].append(pk)
    for key in confirmed.keys() & runs.keys():
        for start in range(0, len(runs[key]), 500):
            wins.filter(pk__in=runs[key][start : start + 500]).update(bonus_ids=confirmed[key])


class Migration(migrations.Migration):
    dependencies = [("play", "0010_prize_payments"), ("stats", "0015_bonus_ids")]

    operations = [migrations.RunPython(name_bonuses, migrations.RunPython.noop)]
