"""Adding up runs and imported totals afresh, with nothing read from the standings."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from operator import itemgetter
from uuid import UUID

from django.db.models import Q, QuerySet

from stats.core.sql import unconverted, unindexed, uuid_hex
from stats.models import Run
from stats.rankings.definitions import Scope
from stats.rankings.gains import UNDATED, Tally, When, gain
from stats.rankings.periods import Period
from stats.rankings.results import RESULT_TYPES
from stats.totals import counting

#: Whom each UUID counts for, in hex digits. One that is missing counts for itself.
Owners = Mapping[UUID, str]

_KINDS = {kind.GAME: kind for kind in RESULT_TYPES}
_COLUMNS = (
    "game", "player", "leaderboard", "server", "ended_at",
    *dict.fromkeys(column for kind in RESULT_TYPES for column in kind.SCORED),
)  # fmt: skip
_SCORED = {game: itemgetter(*map(_COLUMNS.index, kind.SCORED)) for game, kind in _KINDS.items()}


def runs_of(players: Collection[UUID], entries: Collection[str] | None) -> QuerySet[Run]:
    theirs = Run.objects.counted().filter(player__in=players)
    if entries is None:
        return theirs
    return theirs.alias(entry=unindexed("leaderboard")).filter(entry__in=entries)


def within(period: Period, column: str = "ended_at") -> Q:
    return Q(**{f"{column}__gte": period.start, f"{column}__lt": period.end})


def add_runs(tally: Tally, runs: QuerySet[Run], owners: Owners) -> None:
    """Those that count in the same scopes are added together first."""
    alike = defaultdict(list)
    for row in unconverted(runs.values_list(*_COLUMNS)):
        game, player, entry, server, ended_at = row[:5]
        periods = ended_at and tally.periods_at(entry, ended_at)
        alike[game, player, entry, server, periods].append((ended_at, _SCORED[game](row)))
    merged = {player.hex: owner for player, owner in owners.items()}
    for (game, player, entry, server, periods), results in alike.items():
        figures = _KINDS[game].total(results)
        owner = merged.get(digits := uuid_hex(player), digits)
        tally.add(owner, Scope(entry), figures)
        if periods is not None:
            tally.add_parts(owner, entry, server, When(0, periods), figures)


def add_totals(
    tally: Tally, owners: Owners, entries: Collection[str] | None, *, derive: bool = True
) -> None:
    """Those of each UUID in ``owners``."""
    for player, entry, source, at, own, network in counting.gains(owners, entries, derive=derive):
        when = When.at(at) if at else UNDATED
        for server, score in ((source, own), ("", network)):
            figures = gain(*score, when)
            for period in ("", *tally.periods(entry, when)):
                tally.add(owners[player], Scope(entry, period, server), figures)
