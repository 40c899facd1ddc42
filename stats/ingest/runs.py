"""Turning what was played into players, runs, standings and the feed. It needs ``writing()``.

It is a fixed handful of statements, and reads only the rows of the players that it is given.
Nothing is recorded of an erased player.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from msgspec.structs import replace

from stats.core.database import to_datetime, to_milliseconds
from stats.core.sql import db_datetime, insert, look_up, run, upsert, uuid_hex
from stats.ingest.identities import Identities, identify
from stats.ingest.outcomes import Played
from stats.ingest.recording import count_gains, note_sources
from stats.models import Player, Run, contains_struck_solve
from stats.rankings import standings
from stats.rankings.definitions import Scope, Scores
from stats.rankings.feed import NewSolve
from stats.rankings.gains import Tally, When
from stats.rankings.results import AreaResult, Result, RunReport, WordResult
from stats.rankings.signals import runs_counted
from stats.totals import counting

_START = "id", "leaderboard", "player", "server", "release", "started_at", "game"
_STRIKES = "SELECT leaderboard_id, player_id, at FROM stats_strike WHERE at >= %s"


class StoredRun(NamedTuple):
    ending: str
    attempts: int
    mistakes: int
    timeouts: int


class RunChange(NamedTuple):
    """A run's latest report, and its row before that. Ids are hex digits."""

    id: str
    player: str
    report: RunReport
    at: datetime
    when: When
    was: StoredRun | None

    def new_gain(self, figures: Scores) -> Scores:
        """Its gain, less what the whole standing got from it while it was open."""
        if self.was is None:
            return figures
        if isinstance(self.report.result, AreaResult):
            return figures._replace(attempts=0, entries=0)
        return Scores(figures.solves, figures.attempts - self.was.attempts, *figures[2:])


def changes_in(played: Iterable[Played]) -> list[RunChange]:
    """In the order of their last reports. A run that has ended changes no more."""
    latest: dict[str, tuple[RunReport, datetime, When]] = {}
    for at, _, reports in played:
        when = When.at(at)
        for report in reports:
            key = uuid_hex(report.id)
            if key not in latest:
                latest[key] = report, at, when
            elif latest[key][0].result.ending == "open":
                # As if each report had been stored in turn.
                first_release = latest.pop(key)[0].release
                latest[key] = replace(report, release=first_release), at, when
    rows = look_up(Run, ("id",), [(key,) for key in latest], StoredRun._fields)
    stored = {uuid_hex(key): StoredRun(*rest) for key, *rest in rows}
    return [
        RunChange(key, uuid_hex(report.player), report, at, when, was)
        for key, (report, at, when) in latest.items()
        if (was := stored.get(key)) is None or was.ending == "open"
    ]


def store_play(played: Sequence[Played]) -> tuple[list[RunChange], Identities]:
    """Write players and runs, and nothing that is derived from them."""
    changes = changes_in(played)
    seen = {
        uuid_hex(join.player): (join.name[:64], at) for at, joins, _ in played for join in joins
    }
    who = identify(seen.keys() | {change.player for change in changes}, adding=False)
    _store_players(seen, who)
    changes = [change for change in changes if change.player in who.owners]
    _store_runs(changes)
    return changes, who


def record_play(played: Sequence[Played]) -> list[RunChange]:
    """The whole standing follows each attempt; periods and servers count a run when it ends."""
    changes, who = store_play(played)
    chains = _of_chains(changes)
    struck = _struck(changes) | _struck_chains(chains) | _void_chains(chains, who)
    gains, solves, sources = Tally.of_ranked_periods(), [], set()
    for change in changes:
        report, owner = change.report, who.owners[change.player]
        result, entry, server = report.result, report.entry, report.server
        figures = result.gain(change.when)
        if figures.solves or figures.is_of_area:
            sources.add((entry, server, False))
        if figures.solves:
            solves.append(_solve(change, figures, is_struck=change.id in struck))
        gains.add(owner, Scope(entry), change.new_gain(figures))
        if result.ending != "open":
            gains.add_parts(owner, entry, server, change.when, figures)
    note_sources(sources)
    count_gains(gains, solves, who)
    runs_counted.send(Run, changes=changes, who=who)
    if struck:
        owners = {UUID(who.owners[change.player]) for change in struck.values()}
        standings.restate(owners, *{change.report.entry for change in struck.values()})
    return changes


def _store_players(seen: Mapping[str, tuple[str, datetime]], who: Identities) -> None:
    named = [
        (player, name, name.casefold(), _date(at))
        for player, (name, at) in sorted(seen.items())
        if player in who.owners
    ]
    upsert(Player, ("uuid",), ("name", "folded_name", "seen_at"), named)
    insert(Player, ("uuid",), [(player,) for player in sorted(who.new - seen.keys())])


def _store_runs(changes: Iterable[RunChange]) -> None:
    rows: dict[type[Result], list[tuple[object, ...]]] = defaultdict(list)
    for key, player, report, at, _, _ in changes:
        result = report.result
        rows[type(result)].append((
            key, report.entry, player, report.server, report.release, _start(report.start_date),
            result.GAME, None if result.ending == "open" else _date(at), *result.values(),
        ))  # fmt: skip
    for kind, some in rows.items():
        state = "ended_at", *kind.COLUMNS
        insert(Run, _START + state, some, key=("id",), changing=state)


def _struck(changes: Collection[RunChange]) -> dict[str, RunChange]:
    """By id, the runs that ended before a strike which was made while they were pending."""
    if not changes:
        return {}
    strikes = run(_STRIKES, [_date(min(change.at for change in changes))])
    return {change.id: change for strike in strikes for change in _under(changes, *strike)}


def _of_chains(changes: Iterable[RunChange]) -> dict[str, RunChange]:
    # A chain's run is reported only once it is solved.
    likely = [each for each in changes if not each.was and each.report.result.ending == "solved"]
    chains = counting.chains() if likely else {}
    return {change.id: change for change in likely if change.report.entry in chains}


def _struck_chains(chains: Mapping[str, RunChange]) -> dict[str, RunChange]:
    """By id, those in which staff have struck a solve out already."""
    if not (chains and run(_STRIKES, [_start(_first_start(chains))])):
        return {}
    struck = Run.objects.filter(contains_struck_solve(), pk__in=chains)
    return {pk.hex: chains[pk.hex] for pk in struck.values_list("pk", flat=True)}


def _first_start(chains: Mapping[str, RunChange]) -> int:
    return min(change.report.start_date for change in chains.values())


def _void_chains(chains: Mapping[str, RunChange], who: Identities) -> dict[str, RunChange]:
    """Void, and return by id, those in which staff have voided a solve already."""
    if not chains:
        return {}
    since = to_datetime(_first_start(chains))
    void = Run.objects.filter(voided=True, ending=Run.Ending.SOLVED, ended_at__gte=since)
    voided = {}
    for step in void.select_related("player"):
        containing = counting.chains_with([step.leaderboard_id])
        for change in chains.values():
            if (
                who.owners[change.player] == (step.player.merged_into_id or step.player_id).hex
                and change.report.entry in containing
                and step.ended_at
                and to_datetime(change.report.start_date) <= step.ended_at <= change.at
            ):
                Run.objects.filter(pk=change.id).update(voided=True, voided_with=step.pk)
                voided[change.id] = change
    return voided


def _under(
    changes: Iterable[RunChange], entry: str, player: object, at: datetime
) -> Iterator[RunChange]:
    for change in changes:
        if (
            change.report.entry == entry
            and (player is None or uuid_hex(player) == change.player)
            and change.report.result.ending != "open"
            and change.when.date <= to_milliseconds(at)
        ):
            yield change


def _solve(change: RunChange, figures: Scores, *, is_struck: bool) -> NewSolve:
    report, result = change.report, change.report.result
    solve = NewSolve(
        report.entry, change.player, change.id, report.server, _date(change.at), 1,
        figures.best_time_ms, is_struck=is_struck, is_flagged=result.is_flagged,
    )  # fmt: skip
    if isinstance(result, WordResult):
        return solve._replace(word=result.word, hundredths=result.hundredths)
    return solve


# All of a commit's play has one date.
_date = lru_cache(maxsize=256)(db_datetime)


@lru_cache(maxsize=4096)
def _start(date: int) -> str:
    return db_datetime(to_datetime(date))
