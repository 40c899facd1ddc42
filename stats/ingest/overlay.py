"""Reading statistics from inside play, which may not drain: what is pending is laid over the rows.

The transaction must see one state of the database throughout, as play's does.
"""

from collections.abc import Iterable, Sequence
from uuid import UUID

from stats.core.sql import look_up, uuid_hex
from stats.ingest.identities import identify
from stats.ingest.outcomes import Played
from stats.ingest.runs import changes_in
from stats.models import Player
from stats.rankings import rank_keys, reading, standings
from stats.rankings.definitions import MOST_SOLVES, RECORD_BOARDS, Ranking, Scope, Scores, player_in
from stats.rankings.gains import Tally
from stats.rankings.reading import Row


class Overlay:
    """One leaderboard, for all time and the whole network, as one player is to see it."""

    def __init__(self, entry: str, player: str, pending: Sequence[Played]) -> None:
        self._scope, self._names = Scope(entry), _names(pending)
        changes = changes_in(
            Played(at, [], [report for report in reports if report.entry == entry])
            for at, _, reports in pending
        )
        who = identify({uuid_hex(player), *(change.player for change in changes)}, adding=False)
        self._player, self._hidden = who.owners.get(uuid_hex(player), ""), who.hidden
        gains = Tally()
        for change in changes:
            if owner := who.owners.get(change.player):
                figures = change.report.result.gain(change.when)
                gains.add(owner, self._scope, change.new_gain(figures))
        stored = standings.stored((owner, self._scope) for owner in set(who.owners.values()))
        self._before = {owner: figures for (owner, _), figures in stored.items()}
        self._after = dict(self._before)
        for (owner, _), figures in gains.items():
            self._after[owner] = self._before.get(owner, Scores()).plus(figures)

    def own_row(self) -> Row | None:
        if self._player not in self._after:
            return None
        rank = 0
        if own := self._keys(MOST_SOLVES, {self._player: self._after[self._player]}):
            rank = 1 + rank_keys.count_before(own)[own[0]]
            rank += sum(key < own[0] for key in self._keys(MOST_SOLVES, self._after))
            rank -= sum(key < own[0] for key in self._keys(MOST_SOLVES, self._before))
        return self._rows([(rank, self._player)])[0]

    def top(self, count: int) -> list[Row]:
        return self._rows(list(enumerate(map(player_in, self._first(MOST_SOLVES, count)), 1)))

    def area_records(self) -> tuple[list[int | None], list[int | None]]:
        """The leading figure of each of ``RECORD_BOARDS``: the player's, and the best of all."""
        own, anyone = [], []
        for board in RECORD_BOARDS:
            name, leader = board.columns[0].figure, self._first(board, 1)
            own.append(getattr(self._after.get(self._player, Scores()), name))
            anyone.append(board.figures_in(leader[0])[name] if leader else None)
        return own, anyone

    def _keys(self, board: Ranking, figures: dict[str, Scores]) -> list[bytes]:
        shown = (each for each in figures.items() if each[0] not in self._hidden)
        return [key for each in shown if (key := board.key(self._scope, *each))]

    def _first(self, board: Ranking, count: int) -> list[bytes]:
        stored = rank_keys.following(board.prefix(self._scope), count + len(self._before))
        unchanged = [key for key in stored if player_in(key) not in self._after]
        return sorted(unchanged + self._keys(board, self._after))[:count]

    def _rows(self, ranks: Sequence[tuple[int, str]]) -> list[Row]:
        found = look_up(Player, ("uuid",), [(player,) for _, player in ranks], ("name",))
        names = {uuid_hex(player): name for player, name in found} | self._names
        stored = standings.stored((player, self._scope) for _, player in ranks)
        figures = {player: each for (player, _), each in stored.items()} | self._after
        return [
            Row(rank, UUID(player), names.get(player) or player[:8], figures[player])
            for rank, player in ranks
        ]


def player_named(name: str, pending: Iterable[Played]) -> tuple[UUID, str] | None:
    """The UUID and name of the player last seen under a name, in any case."""
    names = _names(pending)
    alike = [player for player, its in names.items() if name and its.casefold() == name.casefold()]
    for player in reversed(alike):
        if identify([player], adding=False).owners:
            return UUID(player), names[player]
    stored = (each for each in reading.players_named(name) if each.pk.hex not in names)
    return next(((each.pk, each.name) for each in stored), None)


def _names(pending: Iterable[Played]) -> dict[str, str]:
    """By player, the last to join last."""
    names: dict[str, str] = {}
    for _, joins, _ in pending:
        for join in joins:
            names.pop(player := uuid_hex(join.player), None)
            names[player] = join.name[:64]
    return names
