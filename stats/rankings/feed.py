"""The feed of solves, which marks records and first solves."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from stats.core.sql import insert
from stats.models import Solve
from stats.rankings import rank_keys, visible
from stats.rankings.definitions import FASTEST, MOST_SOLVES, Scope, Scores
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
    """Add solves that the standings do not hold yet. Struck and hidden ones set no record."""
    if not solves:
        return
    wholes = {Scope(solve.entry) for solve in solves}
    leaders = rank_keys.leaders([b.prefix(each) for each in wholes for b in (MOST_SOLVES, FASTEST)])
    solved = {whole for whole in wholes if MOST_SOLVES.prefix(whole) in leaders}
    records = {
        whole: FASTEST.figures_in(key)["best_time_ms"]
        for whole in wholes
        if (key := leaders.get(FASTEST.prefix(whole)))
    }
    bests = {seat: figures.best_time_ms for seat, figures in before.items()}
    rows = []
    for solve in solves:
        owner, whole = owners[solve.player], Scope(solve.entry)
        is_first = is_record = False
        if solve.is_struck:
            rows.append((*solve[:-1], False, False, False))
            continue
        if is_best := _beats(solve.time_ms, bests.get((owner, whole))):
            bests[owner, whole] = solve.time_ms
        if owner not in hidden:
            is_first = whole not in solved
            solved.add(whole)
            if is_record := _beats(solve.time_ms, records.get(whole)):
                records[whole] = solve.time_ms
        rows.append((*solve[:-1], is_first, is_record, is_best))
    insert(Solve, _FIELDS, rows)


def _beats(time_ms: int | None, best_ms: int | None) -> bool:
    return time_ms is not None and (best_ms is None or time_ms < best_ms)
