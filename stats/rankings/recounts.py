"""Working many players' standings out afresh, a slice at a time, so that play goes on.

What is left to do is a row, so a recount that is cut short is finished by the next process.
"""

import time
from collections.abc import Collection
from uuid import UUID

from django.db.models import Exists, OuterRef

from stats.core import slices
from stats.core.transactions import writing
from stats.core.wakeups import CHANGED, wake
from stats.models import ImportedTotal, Player, Recount
from stats.rankings.standings import restate

_FIRST = 50
#: Seconds left between two slices, so that live play gets the lock.
_PAUSE = 0.05


def begin(entries: Collection[str] = ()) -> None:
    """Recount some leaderboards, or all imported totals. Call it inside ``writing()``.

    The first slice is done at once, which on most hubs is all of it.
    """
    _advance(Recount.objects.create(entries=sorted(entries)))


def carry_on(seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while is_under_way() and time.monotonic() < deadline:
        with writing():
            if recount := Recount.objects.order_by("pk").first():
                _advance(recount)
        time.sleep(_PAUSE)


def is_under_way() -> bool:
    return Recount.objects.exists()


def _advance(recount: Recount) -> None:
    """Go on for about one slice's time."""
    wake(CHANGED)
    size, deadline = slices.SliceSize(_FIRST), time.monotonic() + slices.SECONDS
    while True:
        started, count = time.monotonic(), size.within(slices.SECONDS / 4)
        players = Player.objects.filter(pk__gte=UUID(recount.resume_at)).order_by("pk")
        has_totals = Exists(ImportedTotal.objects.filter(player=OuterRef("pk")))
        found = list(players.values_list("pk", "merged_into", has_totals)[: count + 1])
        concerned = [row for row in found[:count] if recount.entries or row[2]]
        restate({owner or player for player, owner, _ in concerned}, *recount.entries)
        if not found[count:]:
            recount.delete()
            return
        recount.resume_at = found[count][0].hex
        size.note(count, time.monotonic() - started)
        if time.monotonic() >= deadline:
            recount.save()
            return
