"""Adding up runs and imported totals afresh, with nothing read from the standings."""

from collections.abc import Collection, Mapping
from uuid import UUID

from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import Concat

from stats.models import Run
from stats.rankings.definitions import Scope, Scores
from stats.rankings.gains import UNDATED, Tally, When, gain
from stats.rankings.periods import Period
from stats.rankings.results import RESULT_TYPES
from stats.totals import counting

#: Whom each UUID counts for, in hex digits. One that is missing counts for itself.
Owners = Mapping[UUID, str]


def runs_of(players: Collection[UUID], entries: Collection[str] | None) -> QuerySet[Run]:
    theirs = Run.objects.counted().filter(player__in=players)
    if entries is None:
        return theirs
    # Given the bare column, SQLite would read all of a leaderboard's runs to find a player's.
    return theirs.alias(entry=Concat(F("leaderboard"), Value(""))).filter(entry__in=entries)


def within(period: Period, column: str = "ended_at") -> Q:
    return Q(**{f"{column}__gte": period.start, f"{column}__lt": period.end})


def add_runs(tally: Tally, runs: QuerySet[Run], owners: Owners) -> None:
    """Those that count in the same scopes are added together first."""
    sums: dict[tuple[UUID, str, str, tuple[str, ...]], Scores] = {}
    for kind in RESULT_TYPES:
        columns = "player", "leaderboard", "server", "ended_at", *kind.SCORED
        rows = runs.filter(game=kind.GAME).values_list(*columns)
        for player, entry, server, ended_at, *result in rows:
            when = When.at(ended_at) if ended_at else UNDATED
            key, figures = (player, entry, server, when.periods), kind(*result).gain(when)
            sums[key] = earlier.plus(figures) if (earlier := sums.get(key)) else figures
    for (player, entry, server, periods), figures in sums.items():
        owner = owners.get(player) or player.hex
        tally.add(owner, Scope(entry), figures)
        if periods:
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
