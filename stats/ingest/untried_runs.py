"""Turning the runs of players who only came near a puzzle into counts, which take little space."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from uuid import UUID

from django.db.models import Q

from stats.core.database import to_milliseconds
from stats.core.slices import write_in_slices
from stats.core.sql import db_datetime, delete, look_up, upsert, uuid_hex
from stats.models import UNTRIED, Run, Strike, UntriedCount

#: The latest stay as runs, for the console's list of events.
KEPT = 200
_AT_ONCE = 20_000
_KEY = "leaderboard", "release", "player", "after_strike"
_COUNTS = "starts", "abandons", "expiries", "timeouts"


def count_all() -> None:
    """Replace all but the latest. It can be cut short."""
    latest_first = Run.objects.filter(UNTRIED).order_by("-ended_at").values_list("pk", flat=True)
    while some := list(latest_first[KEPT : KEPT + _AT_ONCE]):
        write_in_slices(some[::-1], _count)


def _count(ids: Sequence[UUID]) -> None:
    columns = "pk", "leaderboard", "release", "player", "ended_at", "ending", "timeouts"
    runs = list(Run.objects.filter(UNTRIED, pk__in=ids).values_list(*columns))
    strikes: dict[tuple[str, UUID | None], list[datetime]] = defaultdict(list)
    concerned = Strike.objects.filter(Q(player=None) | Q(player__in={run[3] for run in runs}))
    for entry, player, at in concerned.values_list("leaderboard", "player", "at"):
        strikes[entry, player].append(at)
    parts = defaultdict(list)
    for _, entry, release, player, at, ending, timeouts in runs:
        earlier = (each for who in (player, None) for each in strikes[entry, who] if each < at)
        key = entry, release, player.hex, max(map(to_milliseconds, earlier), default=0)
        parts[key].append((at, 1, ending == "abandoned", ending == "expired", timeouts))
    for entry, release, player, strike, at, *counts in look_up(
        UntriedCount, _KEY, list(parts), ("last_at", *_COUNTS)
    ):
        parts[entry, release, uuid_hex(player), strike].append(
            (at.replace(tzinfo=at.tzinfo or UTC), *counts)
        )
    rows = []
    for key, some in parts.items():
        dates, *counts = zip(*some, strict=True)
        rows.append((*key, db_datetime(max(dates)), *map(sum, counts)))
    upsert(UntriedCount, _KEY, ("last_at", *_COUNTS), rows)
    delete(Run, ("id",), [(run[0].hex,) for run in runs])
