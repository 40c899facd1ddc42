"""Move what exports put on linked servers into their totals' histories, which outlast a link."""

from django.db import migrations
from django.utils import timezone


def move_carried(apps, schema_editor):
    boards, totals, growth, sources = (
        apps.get_model("stats", name).objects
        for name in ("Leaderboard", "ImportedTotal", "Growth", "TotalsSource")
    )
    now = timezone.now()
    for link in apps.get_model("link", "Link").objects.exclude(carried=None):
        name = link.server.name
        first = {"artifacts": sorted(link.artifacts), "first_read_at": now, "changed_at": now}
        sources.get_or_create(source=name, defaults=first)
        for entry in set(link.carried.values_list("entry", flat=True)):
            boards.get_or_create(pk=entry)
        for row in link.carried.iterator():
            key = {"source": name, "player_id": row.player_id, "leaderboard_id": row.entry}
            total = totals.get_or_create(**key)[0]
            best = min(filter(None, (total.best_time_ms, row.best_time_ms)), default=None)
            totals.filter(**key).update(
                solves=total.solves + row.solves,
                attempts=total.attempts + row.attempts,
                best_time_ms=best,
            )
            growth.create(
                **key,
                solves=row.solves,
                attempts=row.attempts,
                best_time_ms=None if best == total.best_time_ms else best,
                at=now,
                cause="carried",
            )
    apps.get_model("link", "CarriedTotal").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("stats", "0004_known_sources")]

    operations = [migrations.RunPython(move_carried, migrations.RunPython.noop)]
