"""What each source of totals holds, and how much of that it shares with others."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Count, FloatField, Sum
from django.db.models.functions import Cast

from stats.core.query_cache import cached_if_slow
from stats.core.slices import player_slices
from stats.models import Growth, ImportedTotal, Overlap, TotalsSource
from stats.totals import copies, counting
from stats.web.freshness import Freshness


class SourceSummary(NamedTuple):
    source: TotalsSource
    players: int
    solves: int
    #: Of its solves, those that count under another source.
    shared: int
    #: The sources of which it looks like a copy.
    originals: list[TotalsSource]

    @property
    def is_silent(self) -> bool:
        return bool(Freshness([self.source], is_hosted=False).silent)


def summaries() -> list[SourceSummary]:
    """Those that count first, then by name."""
    sums = ImportedTotal.objects.values_list("source").annotate(
        players=Count("player", distinct=True), all_solves=Sum(Cast("solves", FloatField()))
    )
    # What an export put there was not played there, and what a wipe took away was.
    unplayed = Growth.objects.exclude(cause=Growth.Cause.PLAYED).values_list("source")
    offsets = dict(unplayed.annotate(all_solves=Sum(Cast("solves", FloatField()))))
    held = {name: (players, int(solves - offsets.get(name, 0))) for name, players, solves in sums}
    sources = list(TotalsSource.objects.order_by("removed", "-is_named", "source"))
    choices = tuple((each.source, each.removed, each.separate) for each in sources)
    shared = _shared_solves(choices) if Overlap.objects.exists() else Counter()
    return [
        SourceSummary(
            each, *held.get(each.source, (0, 0)), shared[each.source], copies.originals_of(each)
        )
        for each in sources
    ]


@cached_if_slow
def _shared_solves(choices: object) -> Counter[str]:
    """An answer that is kept is not given again once staff's ``choices`` have changed."""
    shared: Counter[str] = Counter()
    for some in player_slices():
        for gain in counting.gains(some, derive=False):
            shared[gain.source] += gain.own.solves - gain.network.solves
    return shared
