"""The time that a solve must beat to be a record. An impossible one does not stand in its way."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db.models import F, Min, Q, QuerySet

from stats.core.database import to_datetime
from stats.core.sql import db_datetime, execute_over_rows
from stats.models import SUSPECT_MS, ImportedTotal, Run
from stats.rankings import rank_keys, visible
from stats.rankings.definitions import FASTEST, Scope
from stats.rankings.results import FASTEST_ATTEMPT_MS

#: So many impossible times are passed over. The next counts as the record, whatever it is.
_MOST_PASSED = 50
# The projector asks this for each batch, so it goes by the index of runs' ends.
_FLAGGED = """
    SELECT run.leaderboard_id, run.time_ms FROM {given} CROSS JOIN stats_run AS run
    WHERE run.leaderboard_id = given.leaderboard_id AND run.flagged AND NOT run.voided
    AND run.ended_at >= given.started_at AND run.ended_at < given.ended_at"""


class _Best(NamedTuple):
    entry: str
    time_ms: int
    date: int

    @classmethod
    def at(cls, entry: str, key: bytes) -> "_Best":
        figures = FASTEST.figures_in(key)
        return cls(entry, figures["best_time_ms"] or 0, figures["best_date"] or 0)


def too_fast() -> QuerySet[ImportedTotal]:
    """Totals do not say how many attempts the best run took, so the player's average stands in."""
    brief = ImportedTotal.objects.filter(best_time_ms__lt=SUSPECT_MS, solves__gt=0)
    moves = brief.alias(possible=F("best_time_ms") / FASTEST_ATTEMPT_MS)
    return moves.filter(Q(possible__lt=F("attempts") / F("solves")) | Q(possible=0))


def impossible_in_totals(times: Iterable[int | None]) -> set[tuple[str, int | None]]:
    """With their leaderboards, those of these times that are too fast and not marked as fair."""
    if not (brief := {each for each in times if each and each < SUSPECT_MS}):
        return set()
    suspects = too_fast().filter(best_time_ms__in=brief).exclude(fair_time_ms=F("best_time_ms"))
    return set(suspects.values_list("leaderboard", "best_time_ms"))


def to_beat(entries: Collection[str]) -> dict[str, int | None]:
    """For each of these leaderboards that has a time. None if all its times are impossible."""
    by_prefix = {FASTEST.prefix(Scope(entry)): entry for entry in entries}
    leaders = [_Best.at(by_prefix[at], key) for at, key in rank_keys.leaders(by_prefix).items()]
    impossible = _impossible(leaders)
    return {
        best.entry: _fastest_possible(best.entry) if best in impossible else best.time_ms
        for best in leaders
    }


def _impossible(bests: Collection[_Best]) -> set[_Best]:
    moments = [
        (best.entry, db_datetime(to_datetime(best.date)), db_datetime(to_datetime(best.date + 1)))
        for best in bests
    ]
    flagged = execute_over_rows(Run, ("leaderboard", "started_at", "ended_at"), moments, _FLAGGED)
    found = impossible_in_totals(best.time_ms for best in bests).union(flagged)
    return {best for best in bests if (best.entry, best.time_ms) in found}


def _fastest_possible(entry: str) -> int | None:
    keys = rank_keys.following(FASTEST.prefix(Scope(entry)), _MOST_PASSED + 1)
    bests = [_Best.at(entry, key) for key in keys]
    passed = _impossible(bests[:_MOST_PASSED])
    # A player's impossible best hides any record of their own from the ranking.
    marked = visible.solves().filter(leaderboard=entry, is_record=True, run__flagged=False)
    best_marked = marked.aggregate(best=Min("time_ms"))["best"]
    times = [best_marked, *(best.time_ms for best in bests if best not in passed)]
    return min(filter(None, times), default=None)
