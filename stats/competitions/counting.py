"""Which runs and which growth of totals count in a competition."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from functools import cached_property
from uuid import UUID

from django.db.models import Q, QuerySet

from stats.competitions import scoring, windows
from stats.competitions.models import Competition, DatedSolve, ServerWindow, TrialPeriod
from stats.competitions.scoring import Solves, Tally
from stats.core.database import to_datetime, to_milliseconds
from stats.core.sql import select, unconverted, uuid_hex
from stats.models import Growth, PendingRename, Run
from stats.rankings import tallying
from stats.totals import counting

#: A run that the group finished is no solve, but it does not hold a chain back.
ENDINGS = Run.Ending.SOLVED, Run.Ending.CARRIED
_RUN = "player", "leaderboard", "server", "ending", "started_at", "ended_at", "time_ms", "tainted"


def finished_at(start_date: int, commit_date: int, time_ms: int) -> int:
    """A run that a server saved during an outage is committed long after it was played."""
    return min(start_date + time_ms, commit_date) if time_ms else commit_date


class Rules:
    """One competition's rules as they stand. It serves a single transaction."""

    def __init__(self, competition: Competition) -> None:
        self.competition, chains = competition, counting.chains()
        #: Each entry, with its puzzles if it is a chain.
        self.steps_of = {entry.id: chains.get(entry.id, []) for entry in competition.entries}
        self.entries = set(self.steps_of).union(*self.steps_of.values())
        self._dates = range(*map(to_milliseconds, (competition.starts_at, competition.ends_at)))

    @cached_property
    def excluded(self) -> set[str]:
        """The players, and those into whom they are merged, in hex digits."""
        rows = self.competition.excluded_players.values_list("pk", "merged_into")
        return {(owner or player).hex for player, owner in rows}

    def of_run(
        self, entry: str, server: str, ending: str, date: int, time_ms: int
    ) -> Solves | None:
        """What a run counts for, given the date at which it was finished."""
        if not (entry in self.entries and ending in ENDINGS and date in self._dates):
            return None
        if self._is_test(entry, self._renamed.get(server, server), to_datetime(date)):
            return None
        return Solves.at(date, 1, time_ms) if ending == Run.Ending.SOLVED else Solves.at(date, 0, 0)

    def of_totals(self, players: Collection[UUID]) -> Iterator[tuple[counting.Gain, Solves]]:
        """The readings that count, and for how much."""
        dated = DatedSolve.objects.filter(competition=self.competition, player__in=players)
        rows = dated.values_list("player", "entry", "server", "read_at", "solved_at")
        solved_at = {row[:4]: row[4] for row in rows}
        for gain in counting.gains(players, self.entries, derive=False):
            if not (gain.at and gain.network.solves):
                continue
            if self._is_test(gain.entry, gain.source, gain.at, lag=windows.SAVE):
                continue
            window, last = self._windows.get(gain.source), solved_at.get((*gain[:3], gain.at))
            if number := windows.within(
                self.competition, window, gain.at, gain.network.solves, last
            ):
                # A best time may belong to a solve that is left out.
                time_ms = gain.network.time_ms if number == gain.network.solves else None
                date = to_milliseconds(last or gain.at)
                yield gain, Solves.at(min(date, self._dates[-1]), number, time_ms)

    def tallies(self, owners: Mapping[UUID, str]) -> dict[str, Tally]:
        """All that some UUIDs have done, by the player whom each counts for."""
        found: dict[str, Tally] = defaultdict(dict)
        owner_of = {player.hex: owner for player, owner in owners.items()}
        runs = tallying.runs_of(owners, self.entries).filter(ending__in=ENDINGS)
        for row in unconverted(runs.filter(self._overlapping()).values_list(*_RUN)):
            player, entry, server, ending, started_at, ended_at, time_ms, tainted = row
            date = finished_at(to_milliseconds(started_at), to_milliseconds(ended_at), time_ms)
            if solves := self.of_run(entry, server, ending, date, 0 if tainted else time_ms):
                scoring.add(found[owner_of[uuid_hex(player)]], entry, solves)
        readings = list(self.of_totals(owners))
        for gain, solves in readings:
            scoring.add(found[owners[gain.player]], gain.entry, solves)
        for owner, chain, solves in self._chains_in(readings, owners):
            scoring.add(found[owner], chain, solves)
        return found

    def runs(self) -> QuerySet[Run]:
        """Those that may count. ``of_run`` decides."""
        played = Run.objects.filter(leaderboard__in=self.entries, ending__in=ENDINGS)
        return played.filter(self._overlapping())

    def growth(self) -> QuerySet[Growth]:
        """That which may count. ``of_totals`` decides."""
        since = self.competition.starts_at
        return Growth.objects.filter(leaderboard__in=self.entries, at__gte=since, solves__gt=0)

    def _overlapping(self) -> Q:
        return Q(ended_at__gte=self.competition.starts_at, started_at__lt=self.competition.ends_at)

    def _chains_in(
        self, readings: Sequence[tuple[counting.Gain, Solves]], owners: Mapping[UUID, str]
    ) -> Iterator[tuple[str, str, Solves]]:
        """Totals have no chains, so each follows from the puzzles solved on one server."""
        chains = {chain: set(steps) for chain, steps in self.steps_of.items() if steps}
        if not (readings and chains):
            return
        strikes = counting.Strikes(owners)
        for chain, steps in chains.items():
            by_server: dict[tuple[str, str], Tally] = defaultdict(dict)
            for gain, solves in readings:
                if gain.entry in steps and gain.at and gain.at > strikes.until(gain.player, chain):
                    scoring.add(by_server[owners[gain.player], gain.source], gain.entry, solves)
            for (owner, _), tally in by_server.items():
                if tally.keys() == steps:
                    yield owner, chain, scoring.whole_chain(list(tally.values()))

    def _is_test(
        self, entry: str, server: str, moment: datetime, lag: timedelta = timedelta(0)
    ) -> bool:
        """Totals are read up to ``lag`` after they were played."""
        if (window := self._windows.get(server)) and window.excluded:
            return True
        # A trial that ended by the start must not cost the first solves.
        earliest = max(moment - lag, self.competition.starts_at)
        trials = self._trials.get((entry, server), ())
        return any(trial.holds(moment) or trial.holds(earliest) for trial in trials)

    @cached_property
    def _windows(self) -> dict[str, ServerWindow]:
        return {window.server: window for window in self.competition.windows.all()}

    @cached_property
    def _trials(self) -> dict[tuple[str, str], list[TrialPeriod]]:
        found = defaultdict(list)
        trials = TrialPeriod.objects.filter(entry__in=self.entries)
        for trial in trials.exclude(until__lte=self.competition.starts_at):
            found[trial.entry, trial.server].append(trial)
        return found

    @cached_property
    def _renamed(self) -> dict[str, str]:
        return dict(select(PendingRename, ("old", "new")))
