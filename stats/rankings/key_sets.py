"""The two places from which a ranking's keys and figures are read: the database, or memory."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Mapping

from stats.rankings import rank_keys, standings
from stats.rankings.definitions import Ranking, Scope, Scores
from stats.rankings.gains import Seat


class StoredKeys:
    figures = staticmethod(standings.stored)
    count_before = staticmethod(rank_keys.count_before)
    following = staticmethod(rank_keys.following)
    preceding = staticmethod(rank_keys.preceding)
    at_offset = staticmethod(rank_keys.at_offset)


class KeysInMemory:
    """One ranking, whole. It answers as ``StoredKeys`` would."""

    def __init__(
        self, board: Ranking, scope: Scope, figures: Mapping[str, Scores], hidden: Collection[str]
    ) -> None:
        self._figures = figures
        keys = (board.key(scope, *each) for each in figures.items() if each[0] not in hidden)
        self._keys = sorted(filter(None, keys))

    def figures(self, seats: Iterable[Seat]) -> dict[Seat, Scores]:
        return {seat: self._figures[seat[0]] for seat in seats if seat[0] in self._figures}

    def count_before(self, keys: Collection[bytes]) -> dict[bytes, int]:
        return {key: bisect_left(self._keys, key) for key in keys}

    def following(self, key: bytes, count: int) -> list[bytes]:
        return self.at_offset(key, bisect_right(self._keys, key), count)

    def preceding(self, key: bytes, count: int) -> list[bytes]:
        end = bisect_left(self._keys, key)
        return self._keys[max(0, end - count) : end]

    def at_offset(self, prefix: bytes, offset: int, count: int) -> list[bytes]:
        return self._keys[offset : offset + count]


KeySet = StoredKeys | KeysInMemory
STORED = StoredKeys()
