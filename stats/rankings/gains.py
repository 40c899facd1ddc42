"""What play adds to standings, and in which scopes."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import NamedTuple

from django.utils import timezone

from stats.core.database import to_milliseconds
from stats.core.sql import select
from stats.models import RankedPeriod
from stats.rankings import periods
from stats.rankings.definitions import Scope, Scores

#: A player's UUID, as hex digits, and a scope.
Seat = tuple[str, Scope]


class When(NamedTuple):
    """A moment, as standings need it."""

    date: int
    periods: tuple[str, ...]

    @classmethod
    def at(cls, moment: datetime) -> "When":
        return cls(to_milliseconds(moment), periods.names_at(moment))


UNDATED = When(0, ())


def gain(solves: int, attempts: int, time_ms: int | None, when: When) -> Scores:
    """A time of 0 is none."""
    return Scores(
        solves, attempts, time_ms or None, when.date if solves else 0, when.date if time_ms else 0
    )


def ranked_periods() -> set[tuple[str, str]]:
    """The entry and name of each period to which play is added. It needs ``writing()``."""
    rows = select(RankedPeriod, ("leaderboard", "period", "state", "time_zone"))
    dropping, zone = RankedPeriod.State.DROPPING, timezone.get_default_timezone_name()
    zones = {row[:2]: row[3] for row in rows if row[2] != dropping}
    if set(zones.values()) - {zone}:
        # They are about to miss some play, so nobody may take them up again as they are.
        RankedPeriod.objects.exclude(time_zone=zone).update(state=dropping)
    return {period for period, its_zone in zones.items() if its_zone == zone}


class Tally(dict[Seat, Scores]):
    """Gains, added up by seat. Of periods, it has only those given, each with its entry."""

    def __init__(self, periods: Collection[tuple[str, str]] = ()) -> None:
        super().__init__()
        self._periods, self._entries = periods, {entry for entry, _ in periods}

    @classmethod
    def of_ranked_periods(cls) -> "Tally":
        return cls(ranked_periods())

    def periods_at(self, entry: str, stored: datetime) -> tuple[str, ...]:
        """Those of a date as the driver gave it, or none if the entry has none here."""
        if entry not in self._entries:
            return ()
        return periods.names_at(stored.replace(tzinfo=stored.tzinfo or UTC))

    def periods(self, entry: str, when: When) -> list[str]:
        return [period for period in when.periods if (entry, period) in self._periods]

    def add(self, player: str, scope: Scope, figures: Scores) -> None:
        if any(figures):
            earlier = self.get((player, scope))
            self[player, scope] = earlier.plus(figures) if earlier else figures

    def add_parts(self, player: str, entry: str, server: str, when: When, figures: Scores) -> None:
        """Add to every scope that holds a gain, but for the whole."""
        self.add(player, Scope(entry, "", server), figures)
        for period in self.periods(entry, when):
            self.add(player, Scope(entry, period), figures)
            self.add(player, Scope(entry, period, server), figures)

    def add_all(self, player: str, entry: str, server: str, when: When, figures: Scores) -> None:
        self.add(player, Scope(entry), figures)
        self.add_parts(player, entry, server, when, figures)


class PeriodTally(Tally):
    """The gains of one period, without those of all time."""

    def __init__(self, entries: Collection[str], period: str) -> None:
        super().__init__({(entry, period) for entry in entries})

    def add(self, player: str, scope: Scope, figures: Scores) -> None:
        if scope.period:
            super().add(player, scope, figures)
