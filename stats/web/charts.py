"""A puzzle's time distribution and its record over time, laid out for SVG."""

from itertools import count, pairwise
from typing import NamedTuple
from uuid import UUID

from django.db.models import F, Min, Q, QuerySet, RowRange, Window
from django.utils import timezone

from stats.core.query_cache import cached_if_slow
from stats.models import ImportedTotal, Run, Solve
from stats.rankings import feed, period_rankings, rank_keys, visible
from stats.rankings.definitions import FASTEST, Scope
from stats.rankings.records import too_fast
from stats.web import formatting

#: The plot's size, in the units of the templates' view box.
WIDTH, HEIGHT = 300, 100
_MOST_BARS = 20


class Bar(NamedTuple):
    label: str
    players: int
    x: float
    y: float
    width: float
    height: float


class Distribution(NamedTuple):
    bars: list[Bar]
    median_ms: int
    first_label: str
    last_label: str


class Mark(NamedTuple):
    solve: Solve
    x: float
    y: float


class Progression(NamedTuple):
    marks: list[Mark]
    path: str
    #: The best of the imported times, which have no date.
    undated_ms: int | None


def distribution(scope: Scope) -> Distribution | None:
    """Players' best times, counted by the ranking itself. The last bar holds the stragglers."""
    prefix, ranked = FASTEST.prefix(scope), period_rankings.keys_of(FASTEST, scope)
    end = rank_keys.end_of(prefix)
    size = ranked.count_before([end])[end]
    offsets = (0, size // 2, size * 95 // 100)
    keys = [key for offset in offsets for key in ranked.at_offset(prefix, offset, 1)]
    if size < 2 or len(keys) < len(offsets):
        return None
    fastest, median, slow = (FASTEST.figures_in(key)["best_time_ms"] or 0 for key in keys)
    step = _round_step((slow - fastest) / _MOST_BARS)
    edges = range(fastest // step * step, max(slow, fastest + 7 * step) + 1, step)
    bounds = [*(FASTEST.bound(scope, edge) for edge in edges), end]
    before = ranked.count_before(bounds)
    players = [before[upper] - before[lower] for lower, upper in pairwise(bounds)]
    names = [formatting.round_duration(edge) for edge in edges]
    labels = [*(f"{low} to {high}" for low, high in pairwise(names)), f"{names[-1]} or more"]
    width, bars = WIDTH / len(players), []
    for index, (label, many) in enumerate(zip(labels, players, strict=True)):
        height = round(HEIGHT * many / max(*players, 1), 1)
        x = round(index * width, 1)
        bars.append(Bar(label, many, x, HEIGHT - height, round(width - 2, 1), height))
    return Distribution(bars, median, names[0], labels[-1])


def progression(entry: str) -> Progression | None:
    """Each solve that beat all before it. Void, hidden and flagged ones are passed over."""
    cursor, known, fastest_imported = _records(entry)
    undated_ms = _best_undated(entry, fastest_imported) if fastest_imported else _leader(entry)
    since = Solve.objects.filter(pk__gt=cursor, is_record=True).values_list("pk", flat=True)
    candidates = visible.solves().filter(Q(pk__in=[*known, *since]), leaderboard=entry)
    solves, times = [], [undated_ms] if undated_ms else []
    for solve in candidates.order_by("pk"):
        if solve.time_ms and (not times or solve.time_ms < times[-1]):
            solves.append(solve)
            times.append(solve.time_ms)
    if not solves:
        return Progression([], "", undated_ms) if undated_ms else None
    start, slowest = solves[0].at, times[-len(solves)]
    span = max((timezone.now() - start).total_seconds(), 1)
    marks = [
        Mark(
            solve,
            round(WIDTH * (solve.at - start).total_seconds() / span, 1),
            round(HEIGHT * (1 - time_ms / slowest), 1),
        )
        for solve, time_ms in zip(solves, times[-len(solves) :], strict=True)
    ]
    steps = "".join(f"H{mark.x}V{mark.y}" for mark in marks)
    return Progression(marks, f"M0 0{steps}H{WIDTH}", undated_ms)


@cached_if_slow
def _records(entry: str) -> tuple[int, list[int], list[UUID]]:
    """A cursor, the records up to it, and whose imports are fastest. Any may be hidden since."""
    cursor = feed.head()
    timed = (
        visible.solves()
        .filter(leaderboard=entry, time_ms__isnull=False)
        .exclude(run__in=Run.objects.filter(flagged=True))
        .exclude(run=None, time_ms__in=_flagged_in_totals(entry))
    )
    # Times come in whole ticks, so thousands may equal a record. Only the first is one.
    raced = timed.alias(to_beat=Window(Min("time_ms"), order_by="pk", frame=RowRange(end=-1)))
    beating = raced.filter(Q(to_beat=None) | Q(time_ms__lt=F("to_beat")))
    records = beating.values_list("pk", flat=True)
    undated = visible.undated_times().filter(leaderboard=entry)
    fastest = undated.order_by("undated_time_ms").values_list("player", flat=True)[:200]
    return cursor, list(records), list(fastest)


def _best_undated(entry: str, players: list[UUID]) -> int | None:
    shown = visible.undated_times().filter(leaderboard=entry, player__in=players)
    possible = shown.exclude(undated_time_ms__in=_flagged_in_totals(entry))
    best: int | None = possible.aggregate(best=Min("undated_time_ms"))["best"]
    return best


def _flagged_in_totals(entry: str) -> QuerySet[ImportedTotal, int | None]:
    flagged = too_fast().filter(leaderboard=entry).exclude(fair_time_ms=F("best_time_ms"))
    return flagged.values_list("best_time_ms", flat=True)


def _leader(entry: str) -> int | None:
    """The record, if it has no date. A chain's is in no row of totals."""
    keys = rank_keys.leaders([FASTEST.prefix(Scope(entry))]).values()
    figures = next(map(FASTEST.figures_in, keys), None)
    return figures["best_time_ms"] if figures and not figures["best_date"] else None


def _round_step(least_ms: float) -> int:
    steps = (int(digit * 10**power) for power in count(2) for digit in (1, 2, 5))
    return next(step for step in steps if step >= least_ms)
