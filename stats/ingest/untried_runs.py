"""Turning the runs of players who only came near a puzzle into counts, which take little space."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from time import monotonic, sleep

from stats.core.database import to_milliseconds
from stats.core.sql import db_datetime, delete, look_up, unconverted, upsert, uuid_hex
from stats.core.transactions import unflushed, writing
from stats.models import UNTRIED, Run, Strike, UntriedCount

#: The latest stay as runs, for the console's list of events.
KEPT = 200
_AT_ONCE = 5000
#: Nobody waits for this, so it holds play for a small part of a tick and then rests, in seconds.
_SLICE, _REST = 50, 0.06
_OF_RUN = "leaderboard", "release", "player", "ended_at", "ending", "timeouts", "voided"
_KEY = "leaderboard", "release", "player", "after_strike"
_COUNTS = "starts", "abandons", "expiries", "timeouts"


def count(seconds: float) -> None:
    """Replace all but the latest, or as many as there is time for."""
    deadline = monotonic() + seconds
    latest_first = Run.objects.filter(UNTRIED).order_by("-ended_at").values_list("pk")
    ids = [uuid_hex(pk) for (pk,) in unconverted(latest_first[KEPT : KEPT + _AT_ONCE])]
    while ids and monotonic() < deadline:
        with unflushed(), writing():
            _count(ids[-_SLICE:])
        del ids[-_SLICE:]
        if ids:
            sleep(_REST)


def _count(ids: Sequence[str]) -> None:
    found = look_up(Run, ("id",), [(pk,) for pk in ids], _OF_RUN)
    # Of all that makes a run untried, only this can change once it has ended.
    runs = [run for *run, is_voided in found if not is_voided]
    strikes: dict[tuple[str, str | None], list[datetime]] = defaultdict(list)
    entries = {(run[1],) for run in runs}
    for entry, player, at in look_up(Strike, ("leaderboard",), entries, ("player", "at")):
        strikes[entry, player and uuid_hex(player)].append(at)
    parts = defaultdict(list)
    for _, entry, release, uuid, at, ending, timeouts in runs:
        player = uuid_hex(uuid)
        earlier = (each for who in (player, None) for each in strikes[entry, who] if each < at)
        key = entry, release, player, max(map(to_milliseconds, earlier), default=0)
        parts[key].append((at, 1, ending == "abandoned", ending == "expired", timeouts))
    for entry, release, uuid, strike, *counted in look_up(
        UntriedCount, _KEY, list(parts), ("last_at", *_COUNTS)
    ):
        parts[entry, release, uuid_hex(uuid), strike].append(tuple(counted))
    rows = []
    for key, some in parts.items():
        dates, *counts = zip(*some, strict=True)
        last = max(dates)
        rows.append((*key, db_datetime(last.replace(tzinfo=last.tzinfo or UTC)), *map(sum, counts)))
    upsert(UntriedCount, _KEY, ("last_at", *_COUNTS), rows)
    delete(Run, ("id",), [(uuid_hex(run[0]),) for run in runs])
