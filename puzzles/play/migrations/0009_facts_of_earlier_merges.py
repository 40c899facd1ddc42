"""Settle the facts of UUIDs that were merged while a merge concerned only statistics.

They are now read as one player's, so whichever wrote last would otherwise wipe out the other's.
"""

from collections import defaultdict

from django.db import migrations

#: Their newest value is the one that still counts, and that is the one which play reads.
FADING = ("timed_fact", "cron_fact", "countdown_fact")


def share_facts(apps, schema_editor):
    aliases = apps.get_model("stats", "Player").objects.filter(merged_into__isnull=False)
    facts = apps.get_model("play", "Fact").objects.exclude(entry__in=_fading_facts(apps))
    families = defaultdict(list)
    for alias, owner in aliases.order_by("pk").values_list("pk", "merged_into"):
        families[owner].append(str(alias))
        family = [str(owner), *families[owner]]
        rows = defaultdict(dict)
        for row in facts.filter(group__in=family):
            rows[row.entry][row.group] = row
        for by_member in rows.values():
            _share(apps, alias, family, by_member)


def _share(apps, alias, family, by_member):
    best = max(by_member.values(), key=lambda row: (row.value != 0, row.value, row.updated_at))
    for member in family:
        own = by_member.get(member)
        if own is None or own.value != best.value:
            apps.get_model("play", "FactBeforeMerge").objects.create(
                merged=alias, player=member, entry=best.entry, replaced_by=best.updated_at,
                **_columns(own) if own else {},
            )  # fmt: skip
            apps.get_model("play", "Fact").objects.update_or_create(
                entry=best.entry, group=member, defaults=_columns(best)
            )


def _columns(row):
    return {"value": row.value, "updated_at": row.updated_at, "origin": row.origin}


def _fading_facts(apps):
    live = apps.get_model("content", "Release").objects.order_by("number").last()
    pages = live.content["pages"] if live else ()
    entries = (entry["data"] for page in pages for entry in page["entries"])
    return [
        each["id"] for each in entries if (each.get("blueprintId") or each.get("type")) in FADING
    ]


class Migration(migrations.Migration):
    dependencies = [("play", "0008_facts_before_merges"), ("content", "0004_move_servers")]

    operations = [migrations.RunPython(share_facts, migrations.RunPython.noop)]
