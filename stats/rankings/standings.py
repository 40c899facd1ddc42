"""Keeping standings and their places: gain by gain, or afresh from runs and imported totals."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from uuid import UUID

from django.db.models import Q, QuerySet

from stats.core.sql import insert, look_up, unconverted, uuid_hex
from stats.models import Player, Standing
from stats.rankings import rank_keys, tallying
from stats.rankings.definitions import (
    AREA_BOARDS,
    BOARDS,
    OF_PUZZLE,
    WORD_BOARDS,
    Ranking,
    Scope,
    Scores,
)
from stats.rankings.gains import PeriodTally, Seat, Tally, ranked_periods
from stats.rankings.periods import Period
from stats.rankings.signals import standings_changed
from stats.totals import counting

_KEY = ("player", "leaderboard", "period", "server")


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
    family = _family(players)
    _replace(rows, _recount(Tally.of_ranked_periods(), family, only), family)
    standings_changed.send(Standing, players=players, entries=only)


def restate_period(players: Collection[UUID], entry: str, period: str) -> None:
    """As ``restate``, for one period. If that is not to be ranked, its standings are deleted."""
    rows = Standing.in_every_scope.filter(leaderboard=entry, period=period, player__in=players)
    family, tally = _family(players), PeriodTally([entry], period)
    if (entry, period) in ranked_periods():
        owners = _owners(family)
        runs = tallying.runs_of(owners, [entry]).filter(tallying.within(Period.parse(period)))
        tallying.add_runs(tally, runs, owners)
        tallying.add_totals(tally, owners, [entry])
    _replace(rows, tally, family)


def place(player: UUID, *, hidden: bool) -> None:
    """Give a player all the places that their standings earn, or take those away."""
    keys = set(_places(_read(Standing.in_every_scope.filter(player=player)), ()))
    rank_keys.move(keys, () if hidden else keys)
    standings_changed.send(Standing, players=[player], entries=None)


def move(players: Collection[UUID], old: str, new: str) -> None:
    """Add players' standings on one server to those on another, and delete them."""
    rows, gains = Standing.in_every_scope.filter(player__in=players, server=old), Tally()
    moving = _read(rows)
    for (player, scope), figures in moving.items():
        gains.add(player, scope._replace(server=new), figures)
    rows.delete()
    rank_keys.move(set(_places(moving, ())), ())
    hidden = Player.objects.filter(pk__in=players, hidden=True).values_list("pk", flat=True)
    advance(stored(gains), gains, {player.hex for player in hidden})


def without_derived(players: Collection[UUID], chains: Collection[str]) -> dict[Seat, Scores]:
    """What chains' standings would be with nothing worked out from their puzzles' totals."""
    return _recount(Tally(), _family(players), chains, derive=False)


def _replace(
    rows: QuerySet[Standing], after: Mapping[Seat, Scores], family: Iterable[Player]
) -> None:
    before = _read(rows)
    rows.delete()
    _store(after, replacing=False)
    new = set(_places(after, {player.pk.hex for player in family if player.hidden}))
    rank_keys.move(new.union(_places(before, ())), new)


def _family(players: Collection[UUID]) -> list[Player]:
    """Those of these players who count for themselves, and the UUIDs merged into them."""
    own = Player.objects.filter(pk__in=players, merged_into=None)
    return [*own, *Player.objects.filter(merged_into__in=players)]


def _on(entries: Collection[str] | None) -> Q:
    return Q() if entries is None else Q(leaderboard__in=entries)


def _recount(
    tally: Tally, family: Iterable[Player], entries: Collection[str] | None, *, derive: bool = True
) -> Tally:
    owners = _owners(family)
    tallying.add_runs(tally, tallying.runs_of(owners, entries), owners)
    tallying.add_totals(tally, owners, entries, derive=derive)
    return tally


def _owners(family: Iterable[Player]) -> dict[UUID, str]:
    return {player.pk: (player.merged_into_id or player.pk).hex for player in family}


def _read(rows: QuerySet[Standing]) -> dict[Seat, Scores]:
    return _by_seat(unconverted(rows.values_list(*_KEY, *Scores._fields)))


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
