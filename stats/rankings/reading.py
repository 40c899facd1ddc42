"""Reading boards: pages of rows, a player's row, and the totals behind them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Generic, NamedTuple
from uuid import UUID

from django.db.models import Count, F, Min, Q, QuerySet, Sum, Value
from typing_extensions import TypeVar

from stats.core.slices import player_slices
from stats.core.sql import look_up, uuid_hex
from stats.models import ImportedTotal, Player, Run, Source, Standing
from stats.rankings import period_rankings, rank_keys, standings
from stats.rankings.definitions import MOST_SOLVES, Ranking, Scope, Scores, player_in
from stats.rankings.key_sets import STORED, KeySet
from stats.totals import counting, histories
from stats.totals.histories import Score, Total

_TOTAL = "leaderboard", "player", "attempts", "solves", "best_time_ms"


class Row(NamedTuple):
    """A place on a board. Rank 0 is unranked."""

    rank: int
    uuid: UUID
    name: str
    figures: Scores

    @property
    def solves(self) -> int:
        return self.figures.solves

    @property
    def best_time_ms(self) -> int | None:
        return self.figures.best_time_ms

    @property
    def attempts(self) -> int:
        return self.figures.attempts


R = TypeVar("R", default=Row)


class Page(NamedTuple, Generic[R]):
    rows: list[R]
    #: How many players the board ranks.
    size: int
    #: Cursors for the pages on either side, or blank. A cursor is a position in the order, not a
    #: row, so it holds however the rows move.
    before: str = ""
    after: str = ""


class ScopedRanking(NamedTuple):
    """One board within one scope."""

    board: Ranking
    scope: Scope
    #: A period's must come from ``period_rankings``, as ``of`` sees to.
    keys: KeySet = STORED

    @classmethod
    def of(cls, board: Ranking, scope: Scope) -> "ScopedRanking":
        return cls(board, scope, period_rankings.keys_of(board, scope))

    @property
    def prefix(self) -> bytes:
        return self.board.prefix(self.scope)

    def after(self, cursor: bytes, count: int) -> Page:
        return self._page(self.keys.following(self.prefix + cursor, count))

    def before(self, cursor: bytes, count: int) -> Page:
        keys = self.keys.preceding(self.prefix + cursor, count)
        return self._page(keys) if len(keys) == count else self.after(b"", count)

    def around(self, player: UUID, count: int) -> Page | None:
        """The page with a player in its middle, if they are ranked."""
        row = self.row_of(player)
        if not row or not (key := row.rank and self._key(row)):
            return None
        above = self.keys.preceding(key, count // 2)
        return self._page([*above, key, *self.keys.following(key, count - len(above) - 1)])

    def row_of(self, uuid: UUID) -> Row | None:
        """The row of a player, or of the one into whom they were merged."""
        found = look_up(Player, ("uuid",), [(uuid.hex,)], ("name", "hidden", "merged_into"))
        if not found:
            return None
        _, name, hidden, owner = found[0]
        if owner:
            return self.row_of(UUID(uuid_hex(owner)))
        seat = uuid.hex, self.scope
        if (figures := self.keys.figures([seat]).get(seat)) is None:
            return None
        row = Row(0, uuid, name or uuid.hex[:8], figures)
        if not hidden and (key := self._key(row)):
            return row._replace(rank=self.keys.count_before([key])[key] + 1)
        return row

    def _key(self, row: Row) -> bytes | None:
        return self.board.key(self.scope, row.uuid.hex, row.figures)

    def _page(self, keys: Sequence[bytes]) -> Page:
        end = rank_keys.end_of(self.prefix)
        counts = self.keys.count_before([*keys[:1], end])
        if not keys:
            return Page([], counts[end])
        skipped, start = counts[keys[0]], rank_keys.PREFIX_LENGTH
        return Page(
            rows_at([(rank, self, key) for rank, key in enumerate(keys, skipped + 1)], self.keys),
            counts[end],
            before=keys[0][start:].hex() if skipped else "",
            after=keys[-1][start:].hex() if skipped + len(keys) < counts[end] else "",
        )


def rows_at(places: Sequence[tuple[int, ScopedRanking, bytes]], keys: KeySet = STORED) -> list[Row]:
    """The rows for ranked keys, of any boards. A key's own figures win, so rows stay in order."""
    players = {(player_in(key),) for _, _, key in places}
    names = {uuid_hex(uuid): name for uuid, name in look_up(Player, ("uuid",), players, ("name",))}
    stored = keys.figures({(player_in(key), each.scope) for _, each, key in places})
    rows = []
    for rank, (board, scope, _), key in places:
        player = player_in(key)
        figures = stored.get((player, scope), Scores())
        figures = figures._replace(**board.figures_in(key))  # type: ignore[arg-type]
        rows.append(Row(rank, UUID(player), names.get(player) or player[:8], figures))
    return rows


def top(entry: str, count: int, offset: int = 0) -> list[Row]:
    """Rows of the default board, as the game shows them."""
    whole = ScopedRanking(MOST_SOLVES, Scope(entry))
    keys = rank_keys.at_offset(whole.prefix, offset, count)
    return rows_at([(rank, whole, key) for rank, key in enumerate(keys, offset + 1)])


def row_of(entry: str, player: UUID) -> Row | None:
    return ScopedRanking(MOST_SOLVES, Scope(entry)).row_of(player)


def players_named(name: str) -> QuerySet[Player]:
    """Those who have a name, in any case; the last seen first."""
    alike = Player.objects.filter(folded_name=name.casefold()).exclude(name="")
    return alike.order_by(F("seen_at").desc(nulls_last=True), "pk")


def player_named(name: str) -> Player | None:
    return players_named(name).first()


def totals(server: str | None = None) -> Iterator[Total]:
    """The network's totals, or one server's share under the UUIDs that it knows; by player.

    A server's imported totals are as it reported them, but for what an export put there.
    """
    if server is None:
        yield from _network_totals()
        return
    solved = Q(ending=Run.Ending.SOLVED)
    played = (
        Run.objects.counted()
        .filter(solved | Q(attempts__gt=0), server=server)
        .values_list("leaderboard", "player")
        .annotate(
            tried=Sum("attempts"),
            won=Count("pk", filter=solved),
            best=Min("time_ms", filter=solved & Q(time_ms__gt=0)),
        )
    )
    own = histories.without_carried(server)
    imported = ImportedTotal.objects.filter(source=server).annotate(is_run=Value(False))
    runs = played.annotate(is_run=Value(True))
    parts = (
        imported.values_list(*_TOTAL, "is_run")
        .union(runs, all=True)
        .order_by("player", "leaderboard")
    )
    for (entry, player), same in groupby(parts.iterator(), key=lambda part: part[:2]):
        total = Score()
        for _, _, attempts, solves, time_ms, is_run in same:
            part = Score(solves, int(attempts), time_ms)
            total = total.plus(part if is_run else own.get((entry, player), part))
        if any(total) or (entry, player) not in own:
            yield Total(entry, player, total.attempts, total.solves, total.time_ms or 0)


def _network_totals() -> Iterator[Total]:
    """What a chain has from its puzzles' totals is left out, since no artifact holds it."""
    imported = Source.objects.filter(imported=True).values_list("leaderboard", flat=True)
    chains = counting.chains_with(set(imported))
    # Read in slices, since SQLite's log cannot be cut short while one query goes on.
    for some in player_slices():
        rows = Standing.objects.filter(player__gte=some[0], player__lte=some[-1])
        found = list(rows.exclude(leaderboard__in=chains).values_list(*_TOTAL))
        played = standings.without_derived(some, chains) if chains else {}
        found += [
            (scope.entry, UUID(player), figures.attempts, figures.solves, figures.best_time_ms)
            for (player, scope), figures in played.items()
            if scope == Scope(scope.entry)
        ]
        for entry, player, attempts, solves, time_ms in sorted(found, key=lambda row: row[1].int):
            yield Total(entry, player, attempts, solves, time_ms or 0)
