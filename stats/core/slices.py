"""Cutting long writes into transactions that are short by the clock, so that play goes on."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from time import monotonic
from typing import TypeVar
from uuid import UUID

from stats.core.transactions import writing
from stats.models import Player

T = TypeVar("T")

#: How long a slice of staff's work is meant to hold the write lock.
SECONDS = 0.07
_MOST = 5000


class SliceSize:
    """How many items fit in a given time, going by how long the last slices took."""

    def __init__(self, first: int, least: int = 1) -> None:
        self._most, self._least = first, least
        self._seconds_each = 0.0

    def within(self, seconds: float) -> int:
        if not self._seconds_each:
            return self._most
        return max(self._least, min(self._most, int(seconds / self._seconds_each)))

    def note(self, count: int, seconds: float) -> None:
        """It shrinks at once after a slow slice, and grows by steps."""
        if count:
            each = max(seconds, 1e-6) / count
            self._seconds_each = max(each, (each + self._seconds_each) / 2)
            self._most = min(max(self._most, 2 * count), _MOST)


def write_in_slices(
    items: Sequence[T],
    write: Callable[[Sequence[T]], object],
    *,
    transaction: Callable[[], AbstractContextManager[object]] = writing,
    least: int = 10,
    progress: Callable[[int], object] = int,
) -> None:
    """Write each slice in a transaction of its own. ``progress`` gets its size after the commit."""
    size, done = SliceSize(first=2 * least, least=least), 0
    while some := items[done : done + size.within(SECONDS)]:
        with transaction():
            started = monotonic()
            write(some)
        size.note(len(some), monotonic() - started)
        done += len(some)
        progress(len(some))


def player_slices(size: int = 500) -> Iterator[list[UUID]]:
    """Every player's UUID, in order, so many at a time."""
    remaining = players = Player.objects.order_by("pk").values_list("pk", flat=True)
    while some := list(remaining[:size]):
        yield some
        remaining = players.filter(pk__gt=some[-1])
