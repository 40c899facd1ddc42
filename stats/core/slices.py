"""Cutting long writes into transactions that are short by the clock."""


class SliceSize:
    """How many items fit in a given time, going by how long the last slice took."""

    def __init__(self, first: int) -> None:
        self._most = first
        self._seconds_each: float | None = None

    def within(self, seconds: float) -> int:
        if self._seconds_each is None:
            return self._most
        return max(1, min(self._most, int(seconds / self._seconds_each)))

    def note(self, count: int, seconds: float) -> None:
        if count:
            self._seconds_each = max(seconds, 1e-6) / count
            self._most = max(self._most, 2 * count)
