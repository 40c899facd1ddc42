"""The feed of solves, which marks records and first solves."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from stats.core.sql import insert
from stats.models import Solve
from stats.rankings import rank_keys, records, visible
from stats.rankings.definitions import MOST_SOLVES, Scope, Scores
from stats.rankings.gains import Seat

_FIELDS = (
    "leaderboard", "player", "run", "server", "at", "count", "time_ms", "word", "hundredths",
    "is_first", "is_record", "is_personal_best",
)  # fmt: skip


class NewSolve(NamedTuple):
    entry: str
    player: str
    run: str | None
    server: str
    #: As ``db_datetime`` gives it.
    at: str
    solves: int
    time_ms: int | None
    word: str = ""
    hundredths: int | None = None
    is_struck: bool = False
    is_flagged: bool = False


def head() -> int:
    """The cursor from which only later solves are read."""
    return Solve.objects.order_by("-pk").values_list("pk", flat=True).first() or 0


def after(cursor: int) -> QuerySet[Solve]:
    """The publicly visible solves after a cursor, oldest first. Show each as its ``solver``."""
    return visible.solves().filter(pk__gt=cursor).order_by("pk")


def post(
    solves: Sequence[NewSolve],
    owners: Mapping[str, str],
    hidden: Collection[str],
    before: Mapping[Seat, Scores],
) -> None:
    """Add solves that the standings do not hold yet.

    Struck, hidden and impossible ones set no record.
    """
    if not solves:
        return
    entries = {solve.entry for solve in solves if not solve.is_flagged}
    to_beat = records.to_beat(entries)
    by_prefix = {MOST_SOLVES.prefix(Scope(entry)): entry for entry in entries - to_beat.keys()}
    solved = {by_prefix[prefix] for prefix in rank_keys.leaders(by_prefix)}
    solved.update(entry for entry, time_ms in to_beat.items() if time_ms)
    impossible = records.impossible_in_totals(each.time_ms for each in solves if not each.run)
    bests = {seat: figures.best_time_ms for seat, figures in before.items()}
    rows = []
    for solve in solves:
        entry, owner, time_ms = solve.entry, owners[solve.player], solve.time_ms
        is_first = is_record = is_best = False
        if not solve.is_struck:
            if is_best := _beats(time_ms, bests.get((owner, Scope(entry)))):
                bests[owner, Scope(entry)] = time_ms
            if not (owner in hidden or solve.is_flagged or (entry, time_ms) in impossible):
                is_first = entry not in solved
                solved.add(entry)
                if is_record := _beats(time_ms, to_beat.get(entry)):
                    to_beat[entry] = time_ms
        rows.append((*solve[:-2], is_first, is_record, is_best))
    insert(Solve, _FIELDS, rows)


def _beats(time_ms: int | None, best_ms: int | None) -> bool:
    return time_ms is not None and (best_ms is None or time_ms < best_ms)
