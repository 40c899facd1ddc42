"""Keeping standings and their places: gain by gain, or afresh from runs and imported totals."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q

from stats.core.database import to_milliseconds
from stats.core.sql import insert, look_up, uuid_hex
from stats.ingest import counting
from stats.models import Player, Run, Standing
from stats.rankings import periods, rank_keys
from stats.rankings.definitions import (
    AREA_BOARDS,
    BOARDS,
    OF_PUZZLE,
    WORD_BOARDS,
    Ranking,
    Scope,
    Scores,
)

#: A player's UUID, as hex digits, and a scope.
Seat = tuple[str, Scope]

_KEY = ("player", "leaderboard", "period", "server")


class When(NamedTuple):
    """A moment, as standings need it."""

    date: int
    periods: list[str]

    @classmethod
    def at(cls, moment: datetime) -> "When":
        return cls(to_milliseconds(moment), periods.names_at(moment))


UNDATED = When(0, [])


def gain(solves: int, attempts: int, time_ms: int | None, when: When) -> Scores:
    """A time of 0 is none."""
    return Scores(
        solves, attempts, time_ms or None, when.date if solves else 0, when.date if time_ms else 0
    )


class AreaResult(NamedTuple):
    """What a run through an area has beyond a puzzle's. Each is a column of ``Run``."""

    steps: int
    actions: int
    bonuses: int
    tainted: bool

    def gain(self, won: bool, time_ms: int, when: When) -> Scores:
        """That of a run which has ended."""
        counts = won and not self.tainted
        figures = gain(int(won), 1, time_ms * counts, when)._replace(
            entries=1, time_spent_ms=time_ms, steps=self.steps, actions=self.actions
        )
        if not counts:
            return figures
        return figures._replace(
            fewest_steps=self.steps, fewest_actions=self.actions, most_bonuses=self.bonuses
        )


class WordResult(NamedTuple):
    """What a run of the word game has: a word and its score, or neither for a cracked code."""

    word: str = ""
    hundredths: int = 0

    def gain(self, when: When) -> Scores:
        figures = gain(1, 0, None, when)
        if not self.word:
            return figures._replace(codes=1)
        return figures._replace(
            words=1,
            hundredths=self.hundredths,
            best_hundredths=self.hundredths,
            best_word=self.word,
            best_date=when.date,
        )


class Tally(dict[Seat, Scores]):
    """Gains, added up by seat."""

    def add(self, player: str, scope: Scope, figures: Scores) -> None:
        if any(figures):
            earlier = self.get((player, scope))
            self[player, scope] = earlier.plus(figures) if earlier else figures

    def add_parts(self, player: str, entry: str, server: str, when: When, figures: Scores) -> None:
        """Add to every scope that holds a gain, but for the whole."""
        self.add(player, Scope(entry, "", server), figures)
        for period in when.periods:
            self.add(player, Scope(entry, period), figures)
            self.add(player, Scope(entry, period, server), figures)

    def add_all(self, player: str, entry: str, server: str, when: When, figures: Scores) -> None:
        self.add(player, Scope(entry), figures)
        self.add_parts(player, entry, server, when, figures)


def stored(seats: Iterable[Seat]) -> dict[Seat, Scores]:
    keys = [(player, *scope) for player, scope in seats]
    return _by_seat(look_up(Standing, _KEY, keys, Scores._fields))


def advance(before: Mapping[Seat, Scores], gains: Tally, hidden: Collection[str]) -> None:
    """Add gains to the standings that ``stored`` gave for them."""
    after = {
        seat: before[seat].plus(figures) if seat in before else figures
        for seat, figures in gains.items()
    }
    _store(after, replacing=bool(before))
    old, new = set(_places(before, hidden)), set(_places(after, hidden))
    rank_keys.move(old - new, new - old)


def restate(players: Collection[UUID], *entries: str) -> None:
    """Work players' standings and places out afresh, everywhere or on entries and their chains."""
    only = {*entries, *counting.chains_with(entries)} if entries else None
    rows = Standing.in_every_scope.filter(_on(only), player__in=players)
    before = _by_seat(rows.values_list(*_KEY, *Scores._fields))
    family = _family(players)
    after = _recount(family, only)
    rows.delete()
    _store(after, replacing=False)
    new = set(_places(after, {player.pk.hex for player in family if player.hidden}))
    rank_keys.move(new.union(_places(before, ())), new)


def without_derived(players: Collection[UUID], chains: Collection[str]) -> dict[Seat, Scores]:
    """What chains' standings would be with nothing worked out from their puzzles' totals."""
    return _recount(_family(players), chains, derive=False)


def _family(players: Collection[UUID]) -> list[Player]:
    """Those of these players who count for themselves, and the UUIDs merged into them."""
    own = Player.objects.filter(pk__in=players, merged_into=None)
    return [*own, *Player.objects.filter(merged_into__in=players)]


def _on(entries: Collection[str] | None) -> Q:
    return Q() if entries is None else Q(leaderboard__in=entries)


def _recount(
    family: Iterable[Player], entries: Collection[str] | None, *, derive: bool = True
) -> Tally:
    owners = {player.pk: (player.merged_into_id or player.pk).hex for player in family}
    tally = Tally()
    _count_runs(tally, owners, entries)
    for player, entry, source, at, own, network in counting.gains(owners, entries, derive=derive):
        when = When.at(at) if at else UNDATED
        for server, score in ((source, own), ("", network)):
            figures = gain(*score, when)
            for period in ("", *when.periods):
                tally.add(owners[player], Scope(entry, period, server), figures)
    return tally


def _count_runs(tally: Tally, owners: Mapping[UUID, str], entries: Collection[str] | None) -> None:
    runs = Run.objects.counted().filter(_on(entries), player__in=owners)
    rows = runs.values_list(
        "player",
        "leaderboard",
        "server",
        "ending",
        "ended_at",
        "attempts",
        "time_ms",
        *WordResult._fields,
        *AreaResult._fields,
    )
    for player, entry, server, ending, ended_at, attempts, time_ms, word, score, *rest in rows:
        area_result = None if rest[0] is None else AreaResult(*rest)
        if ended_at is None:
            begun = Scores(attempts=attempts, entries=int(bool(area_result)))
            tally.add(owners[player], Scope(entry), begun)
            continue
        when, solved = When.at(ended_at), int(ending == Run.Ending.SOLVED)
        figures = gain(solved, attempts, time_ms * solved, when)
        if area_result:
            figures = area_result.gain(bool(solved), time_ms, when)
        elif score is not None:
            figures = WordResult(word, score).gain(when)
        tally.add_all(owners[player], entry, server, when, figures)


def _by_seat(rows: Iterable[tuple]) -> dict[Seat, Scores]:  # type: ignore[type-arg]
    return {(uuid_hex(row[0]), Scope(*row[1:4])): Scores(*row[4:]) for row in rows}


def _store(standings: Mapping[Seat, Scores], *, replacing: bool) -> None:
    # A puzzle's rows are written without the columns that only areas and the word game fill.
    narrow, wide = [], []
    for (player, scope), figures in standings.items():
        if figures.is_of_puzzle:
            narrow.append((player, *scope, *figures[:OF_PUZZLE]))
        else:
            wide.append((player, *scope, *figures))
    for rows, fields in ((narrow, Scores._fields[:OF_PUZZLE]), (wide, Scores._fields)):
        insert(Standing, _KEY + fields, rows, key=_KEY if replacing else (), changing=fields)


def _places(standings: Mapping[Seat, Scores], hidden: Collection[str]) -> Iterator[bytes]:
    solved = {seat: figures for seat, figures in standings.items() if figures.solves}
    yield from _places_on(BOARDS, solved, hidden)
    if others := [each for each in standings.items() if not each[1].is_of_puzzle]:
        of_areas = {seat: figures for seat, figures in others if figures.is_of_area}
        yield from _places_on(AREA_BOARDS, of_areas, hidden)
        of_words = {seat: figures for seat, figures in others if figures.is_of_words}
        yield from _places_on(WORD_BOARDS, of_words, hidden)


def _places_on(
    boards: Iterable[Ranking], standings: Mapping[Seat, Scores], hidden: Collection[str]
) -> Iterator[bytes]:
    scopes = {scope for _, scope in standings}
    for board in boards:
        prefixes = {scope: board.prefix(scope) for scope in scopes}
        last_player, last_figures, position = "", None, None
        for (player, scope), figures in standings.items():
            # A new player has the same figures in each of their scopes.
            if figures is not last_figures or player != last_player:
                last_player, last_figures = player, figures
                position = None if player in hidden else board.position(player, figures)
            if position:
                yield prefixes[scope] + position
