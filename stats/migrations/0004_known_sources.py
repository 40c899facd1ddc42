"""Give the totals that are stored already their sources, and find the copies among them."""

from collections import defaultdict
from itertools import combinations

from django.db import migrations
from django.db.models import Max, Min
from django.utils import timezone


def add_sources(apps, schema_editor):
    totals_source = apps.get_model("stats", "TotalsSource")
    growth = apps.get_model("stats", "Growth").objects
    servers = set(apps.get_model("play", "GameServer").objects.values_list("name", flat=True))
    links = {link.server.name: link for link in apps.get_model("link", "Link").objects.all()}
    streams = apps.get_model("play", "Stream").objects.exclude(server__token_hash="")
    heard = {each.server.name: each.seen_at for each in streams if each.features == ["link"]}
    artifacts = defaultdict(set)
    for file in apps.get_model("formats", "KeptFile").objects.filter(kind="artifact"):
        artifacts[file.server or file.name].add(file.name)
    imports = defaultdict(list)
    for record in apps.get_model("stats", "AuditRecord").objects.filter(action="import_typewriter"):
        imports[(record.after or {}).get("server")].append(record.at)

    sources = []
    named = apps.get_model("stats", "Source").objects.filter(imported=True)
    for name in sorted(set(named.values_list("name", flat=True))):
        link, is_named = links.get(name), name in servers
        dates = [
            *imports[name if is_named else None],
            *growth.filter(source=name).aggregate(Min("at"), Max("at")).values(),
            link and link.adopted_at,
        ]
        dates = [date for date in dates if date] or [timezone.now()]
        ids = artifacts[name].union(link.artifacts if link else ()) if is_named else {name}
        sources.append(
            totals_source.objects.create(
                source=name,
                is_named=is_named,
                artifacts=sorted(ids),
                first_read_at=min(dates),
                changed_at=max(dates),
                checked_at=heard.get(name),
            )
        )
    add_overlaps(apps, sorted(sources, key=lambda each: (each.first_read_at, each.pk)))
    if sources:
        apps.get_model("stats", "Recount").objects.create()


def add_overlaps(apps, sources):
    times = {}
    for earlier, later in combinations(sources, 2):
        if set(earlier.artifacts) & set(later.artifacts):
            for each in (earlier, later):
                if each not in times:
                    times[each] = best_times(apps, each.source)
            # Rows that a server gained while it was watched were played there.
            rows = times[later][1 if later.is_named else 0].keys() & times[earlier][0].keys()
            alike = sum(bool(times[later][0][row] & times[earlier][0][row]) for row in rows)
            apps.get_model("stats", "Overlap").objects.create(
                earlier=earlier, later=later, common=len(rows), alike=alike
            )


def best_times(apps, source):
    """Each best time that a source has had, by player and puzzle; and those of its first reading."""
    key, every, first = ("player", "leaderboard"), {}, {}
    totals = apps.get_model("stats", "ImportedTotal").objects.filter(source=source)
    for player, entry, undated, best in totals.values_list(*key, "undated_time_ms", "best_time_ms"):
        if best:
            every[player, entry] = {undated, best} - {None}
        if undated:
            first[player, entry] = undated
    growth = apps.get_model("stats", "Growth").objects.filter(source=source)
    for player, entry, best in growth.exclude(best_time_ms=None).values_list(*key, "best_time_ms"):
        every[player, entry].add(best)
    return every, first


class Migration(migrations.Migration):
    dependencies = [
        ("stats", "0003_sources_and_strikes"),
        ("formats", "0001_initial"),
        ("link", "0001_initial"),
    ]

    operations = [migrations.RunPython(add_sources, migrations.RunPython.noop)]
