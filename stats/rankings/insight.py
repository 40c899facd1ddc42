"""Where players get stuck on a puzzle, from single runs, release against release."""

from collections import Counter
from dataclasses import dataclass, field

from django.db.models import Count, F, Q, QuerySet, Sum, Window
from django.db.models.functions import RowNumber

from stats.models import Run, Source, TotalsSource, UntriedCount, struck_since

#: Why the servers that ``totals_only`` names are missing from these figures.
TOTALS_ONLY = "Its statistics file holds each player's totals, not single runs."


@dataclass
class Insight:
    """The runs begun under one release, but for those voided or struck out."""

    release: int
    starts: int
    players: int
    solves: int
    abandons: int
    #: Of the abandons, those of players who came near and tried nothing.
    untouched: int
    #: Ended by the puzzle's lifespan.
    expiries: int
    #: How often the time limit ran out; a run goes on after that.
    timeouts: int
    mistakes: int
    median_time_ms: int | None = None
    #: Mistakes by the step at which they were made, counted from 1.
    failed_steps: Counter[int] = field(default_factory=Counter)

    @property
    def failing_step(self) -> int | None:
        """The step at which most mistakes are made."""
        return max(sorted(self.failed_steps), key=self.failed_steps.__getitem__, default=None)

    @property
    def solve_rate(self) -> float:
        return self.solves / self.starts


def by_release(entry: str) -> list[Insight]:
    """Newest release first."""
    runs = Run.objects.counted().filter(leaderboard=entry)
    abandoned = Q(ending=Run.Ending.ABANDONED)
    counted = runs.values_list("release").annotate(
        starts=Count("pk"),
        players=Count("player", distinct=True),
        solves=Count("pk", filter=Q(ending=Run.Ending.SOLVED)),
        abandons=Count("pk", filter=abandoned),
        untouched=Count("pk", filter=abandoned & Q(attempts=0)),
        expiries=Count("pk", filter=Q(ending=Run.Ending.EXPIRED)),
        all_timeouts=Sum("timeouts"),
        all_mistakes=Sum("mistakes"),
    )
    found = {row[0]: Insight(*row) for row in counted}
    # A release first played between these queries is left for the next reading.
    runs = runs.filter(release__in=found)
    failures = runs.filter(mistakes__gt=0).values_list("release", "failed_steps")
    for release, steps, alike in failures.annotate(alike=Count("pk")):
        for done, mistakes in steps.items():
            found[release].failed_steps[int(done) + 1] += mistakes * alike
    for release, median in _median_times(runs).items():
        found[release].median_time_ms = median
    _add_untried(entry, found)
    return [found[release] for release in sorted(found, reverse=True)]


def totals_only(entry: str) -> list[str]:
    """The servers and artifacts that gave this puzzle totals, of which no runs are known."""
    names = Source.objects.filter(leaderboard=entry, imported=True).values("name")
    sources = TotalsSource.objects.filter(source__in=names, removed=False)
    return [str(source) for source in sources.order_by("source")]


def _add_untried(entry: str, found: dict[int, Insight]) -> None:
    counts = UntriedCount.objects.filter(~struck_since("last_at"), leaderboard=entry)
    sums = counts.values_list("release").annotate(
        Sum("starts"), Sum("abandons"), Sum("expiries"), Sum("timeouts")
    )
    for release, *figures in sums:
        starts, abandons, expiries, timeouts = map(int, figures)
        its = found.setdefault(release, Insight(release, 0, 0, 0, 0, 0, 0, 0, 0))
        its.starts += starts
        its.abandons += abandons
        its.untouched += abandons
        its.expiries += expiries
        its.timeouts += timeouts
        ran = Run.objects.counted().filter(leaderboard=entry, release=release).values("player")
        its.players = ran.union(counts.filter(release=release).values("player")).count()


def _median_times(runs: QuerySet[Run]) -> dict[int, int]:
    middle = (
        runs.filter(ending=Run.Ending.SOLVED, time_ms__gt=0)
        .annotate(
            twice=2 * Window(RowNumber(), partition_by="release", order_by="time_ms"),
            of=Window(Count("pk"), partition_by="release"),
        )
        .filter(twice__gte=F("of"), twice__lte=F("of") + 2)
    )
    times: dict[int, list[int]] = {}
    for release, time_ms in middle.values_list("release", "time_ms"):
        times.setdefault(release, []).append(time_ms)
    return {release: sum(each) // len(each) for release, each in times.items()}
