"""The overall standings: most puzzles solved, then most solves, then who got there first.

They add up a whole table, so they are not kept in step with play as a leaderboard's ranks are.
They are worked out into one string of sorted keys, which is reused for a while if that was slow.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from datetime import datetime
from functools import cached_property
from struct import Struct
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, FloatField, Max, QuerySet, Sum
from django.db.models.functions import Cast
from django.utils import timezone

from stats.core.query_cache import cached_if_slow
from stats.core.sql import unconverted, uuid_hex
from stats.models import Player, Standing
from stats.rankings import period_scores, visible
from stats.rankings.definitions import SOLVES, Column, Scores
from stats.rankings.reading import Page

COLUMNS = Column("puzzles", "Puzzles"), SOLVES
#: Only so many are ranked, so that copying the keys out of the cache takes about a millisecond.
MOST_RANKED = 100_000
#: So many at the top of kept all-time standings have their figures read again for each reader.
FRESH = 100
_LARGEST = 2**63 - 1
#: What puzzles and solves lack of ``_LARGEST``, the date of the latest solve, and the UUID.
_KEY = Struct(">QQQ16s")


class OverallScores(NamedTuple):
    puzzles: int
    solves: int


class OverallRow(NamedTuple):
    rank: int
    uuid: UUID
    name: str
    figures: OverallScores


class OverallRanking:
    """It is read as a ``ScopedRanking`` is, and a cursor is a key."""

    def __init__(self, period: str = "") -> None:
        asked_at = timezone.now()
        self._keys, self.counted_at = _of_period(period) if period else _of_all_time()
        self.size = len(self._keys) // _KEY.size
        is_kept = not period and self.counted_at < asked_at
        self._top_size = min(FRESH, self.size) if is_kept else 0

    def after(self, cursor: bytes, count: int) -> Page[OverallRow]:
        return self._page(bisect_right(range(self.size), cursor, key=self._key), count)

    def before(self, cursor: bytes, count: int) -> Page[OverallRow]:
        return self._page(bisect_left(range(self.size), cursor, key=self._key) - count, count)

    def around(self, player: UUID, count: int) -> Page[OverallRow] | None:
        place = self._place_of(player)
        return None if place is None else self._page(place - count // 2, count)

    def row_of(self, player: UUID) -> OverallRow | None:
        """The row of a player, or of the one into whom they were merged."""
        owner = Player.objects.filter(pk=player).values_list("merged_into", flat=True).first()
        place = self._place_of(owner or player)
        return None if place is None else next(iter(self._page(place, 1).rows), None)

    @cached_property
    def _top(self) -> list[bytes]:
        """Play only raises figures, so these players stay above the rest."""
        kept = [self._kept_key(place) for place in range(self._top_size)]
        top = _best(visible.standings().filter(player__in=map(_player_in, kept)))
        # Fewer means that a recount is under way.
        return top if len(top) == len(kept) else kept

    def _key(self, place: int) -> bytes:
        return self._top[place] if place < self._top_size else self._kept_key(place)

    def _kept_key(self, place: int) -> bytes:
        return self._keys[place * _KEY.size : (place + 1) * _KEY.size]

    def _place_of(self, player: UUID) -> int | None:
        found = self._keys.find(player.bytes)
        # Other bytes can spell a UUID by chance, but only a key's own come at its end.
        while found >= 0 and (found + len(player.bytes)) % _KEY.size:
            found = self._keys.find(player.bytes, found + 1)
        if found < 0:
            return None
        place = found // _KEY.size
        return list(map(_player_in, self._top)).index(player) if place < self._top_size else place

    def _page(self, start: int, count: int) -> Page[OverallRow]:
        start = max(start, 0)
        keys = [self._key(place) for place in range(start, min(start + count, self.size))]
        if not keys:
            return Page([], self.size)
        shown = visible.players().filter(pk__in=map(_player_in, keys))
        names = dict(shown.values_list("pk", "name"))
        rows = []
        for rank, key in enumerate(keys, start + 1):
            if (player := _player_in(key)) in names:
                figures = OverallScores(*(_LARGEST - lack for lack in _KEY.unpack(key)[:2]))
                rows.append(OverallRow(rank, player, names[player] or player.hex[:8], figures))
        has_more = start + count < self.size
        return Page(rows, self.size, keys[0].hex() * bool(start), keys[-1].hex() * has_more)


def work_out(period: str) -> bytes:
    by_player: dict[str, list[Scores]] = defaultdict(list)
    for (player, scope), figures in period_scores.tally_of(_entries(), period).items():
        if figures.solves and not scope.server:
            by_player[player].append(figures)
    hidden = {each.hex for each in Player.objects.filter(hidden=True).values_list("pk", flat=True)}
    keys = (
        _packed(player, len(own), sum(f.solves for f in own), max(f.reached_date for f in own))
        for player, own in by_player.items()
        if player not in hidden
    )
    return b"".join(sorted(keys)[:MOST_RANKED])


@cached_if_slow
def _of_all_time() -> tuple[bytes, datetime]:
    begun_at = timezone.now()
    return b"".join(_best(visible.all_standings().filter(solves__gt=0))), begun_at


@cached_if_slow
def _of_period(period: str) -> tuple[bytes, datetime]:
    begun_at, size = timezone.now(), period_scores.size_of(_entries(), period)
    return period_scores.in_turn_if_busy(size, work_out, period), begun_at


def _entries() -> list[str]:
    return list(visible.leaderboards().values_list("pk", flat=True))


def _best(standings: QuerySet[Standing]) -> list[bytes]:
    sums = standings.values_list("player").annotate(
        puzzles=Count("leaderboard"),
        # An artifact can hold figures whose sum would overflow an integer.
        all_solves=Sum(Cast("solves", FloatField())),
        reached=Max("reached_date"),
    )
    best = sums.order_by("-puzzles", "-all_solves", "reached", "player")[:MOST_RANKED]
    return [_packed(uuid_hex(player), *figures) for player, *figures in unconverted(best)]


def _packed(player: str, puzzles: int, solves: float, reached: int) -> bytes:
    lack = max(_LARGEST - int(solves), 0)
    return _KEY.pack(_LARGEST - puzzles, lack, reached, bytes.fromhex(player))


def _player_in(key: bytes) -> UUID:
    return UUID(bytes=key[-16:])
