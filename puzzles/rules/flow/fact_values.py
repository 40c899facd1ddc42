"""The values that a fact can come to hold, and whether criteria accept any of them."""

from collections import Counter
from collections.abc import Iterable
from math import gcd
from typing import Literal, NamedTuple

from puzzles.rules.entries.facts import Criterion
from puzzles.rules.entries.fields import INT_MAX, INT_MIN


class Write(NamedTuple):
    fact: str
    #: "?" may leave any value.
    operator: Literal["=", "+", "?"]
    value: int = 0


class Wanted(NamedTuple):
    """The values that meet all the criteria on one fact."""

    low: int = INT_MIN
    high: int = INT_MAX
    excepted: frozenset[int] = frozenset()

    def accepts(self, value: int) -> bool:
        return self.low <= value <= self.high and value not in self.excepted

    def narrowed(self, operator: str, value: int) -> "Wanted":
        low = {"==": value, ">=": value, ">": value + 1}.get(operator, INT_MIN)
        high = {"==": value, "<=": value, "<": value - 1}.get(operator, INT_MAX)
        excepted = self.excepted | {value} if operator == "!=" else self.excepted
        return Wanted(max(low, self.low), min(high, self.high), excepted)

    @property
    def is_empty(self) -> bool:
        return not self.accepts_any(range(self.low, self.high + 1))

    def accepts_any(self, values: range) -> bool:
        """``values`` lie between its bounds."""
        return any(value not in self.excepted for value in values)

    def __str__(self) -> str:
        if self.low == self.high:
            return str(self.low)
        parts = [f"at least {self.low}"] if self.low > INT_MIN else []
        parts += [f"at most {self.high}"] if self.high < INT_MAX else []
        return " and ".join([*parts, *(f"not {value}" for value in sorted(self.excepted))])


def wanted_by(criteria: Iterable[Criterion]) -> dict[str, Wanted]:
    wanted: dict[str, Wanted] = {}
    for each in criteria:
        key = str(each.fact)
        wanted[key] = wanted.get(key, Wanted()).narrowed(each.operator, each.value)
    return wanted


def exclude_each_other(one: Iterable[Criterion], other: Iterable[Criterion]) -> bool:
    return any(wanted.is_empty for wanted in wanted_by([*one, *other]).values())


class Values:
    """What some writes can make of one fact, in any order and any number of times."""

    def __init__(self) -> None:
        self.constants: Counter[int] = Counter()
        self.steps: Counter[int] = Counter()
        self.unknown = 0

    def count(self, write: Write, times: int = 1) -> bool:
        """Add a write, or take one away. True if it is the first or the last of its kind."""
        if write.operator == "?":
            self.unknown += times
            return self.unknown == max(times, 0)
        counts = self.constants if write.operator == "=" else self.steps
        counts[write.value] += times
        left = counts[write.value]
        if not left:
            del counts[write.value]
        return left == max(times, 0)

    @property
    def rises(self) -> bool:
        return any(step > 0 for step in self.steps)

    @property
    def falls(self) -> bool:
        return any(step < 0 for step in self.steps)

    def start_for(self, wanted: Wanted) -> int | None:
        """A constant from which the steps lead to a wanted value."""
        if not self.steps:
            starts = self.constants.keys() & {wanted.low} if wanted.low == wanted.high else None
            return next(filter(wanted.accepts, self.constants if starts is None else starts), None)
        stride, rises, falls = gcd(*self.steps), self.rises, self.falls
        for start in self.constants:
            low = wanted.low if falls else max(wanted.low, start)
            high = wanted.high if rises else min(wanted.high, start)
            if wanted.accepts_any(range(low + (start - low) % stride, high + 1, stride)):
                return start
        return None

    def can_be(self, wanted: Wanted) -> bool:
        return not wanted.is_empty if self.unknown else self.start_for(wanted) is not None
