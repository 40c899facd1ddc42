"""Facts, the groups that hold them, and the criteria and modifiers that use them."""

import operator
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime, tzinfo
from typing import Annotated, Literal, NamedTuple

from cronsim import CronSimError
from pydantic import ConfigDict

from puzzles.rules.cron import Schedule, comes_round, is_misread, respelled
from puzzles.rules.entries.entry import Entry
from puzzles.rules.entries.fields import (
    INT_MAX,
    INT_MIN,
    AudienceRef,
    Duration,
    FactRef,
    Fields,
    GroupRef,
    Int,
    PuzzleRef,
    StoredFactRef,
    widget,
)
from puzzles.rules.problems import Correction, Problem, error, warning

CRON_DIALECT = "cron_dialect"

_COMPARE: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Criterion(Fields):
    model_config = ConfigDict(json_schema_extra={"x-widget": "criterion"})

    fact: FactRef = FactRef()
    """The fact to read. One that was never written reads as 0."""
    operator: Literal["==", "!=", "<", "<=", ">", ">="] = "=="
    """How the fact compares with the value."""
    value: Int = 0
    """What it is compared with."""

    def holds(self, reading: int) -> bool:
        return _COMPARE[self.operator](reading, self.value)


class Modifier(Fields):
    model_config = ConfigDict(json_schema_extra={"x-widget": "modifier"})

    fact: StoredFactRef = StoredFactRef()
    """The fact to change."""
    operator: Literal["=", "+", "*"] = "+"
    """Set it to the value, add the value, or multiply by it."""
    value: Int = 0
    """To subtract, add a negative number."""

    def applied_to(self, reading: int) -> int:
        results = {"=": self.value, "+": reading + self.value, "*": reading * self.value}
        return results[self.operator]


def clamp(value: int) -> int:
    """Facts are 32-bit in Typewriter's files; one that would overflow stops at the limit."""
    return max(INT_MIN, min(INT_MAX, value))


class Written(NamedTuple):
    """A fact's stored value, and when it was written, in epoch milliseconds."""

    value: int
    date: int


class Fact(Entry):
    page_type = "static"
    roles = frozenset({"fact"})

    comment: str = ""
    """A note for other admins."""
    group: GroupRef = GroupRef()
    """Who shares one value. With no group, each player has their own."""

    def is_everyones(self, entries: Mapping[str, Entry]) -> bool:
        """False if a player may be in no group of its kind, so that for them it is always 0."""
        return isinstance(entries.get(self.group), PlayerGroup | GlobalGroup | WorldGroup | None)


class StoredFact(Fact):
    """A fact that can be written: what Typewriter calls cachable."""

    roles = frozenset({"fact", "stored_fact"})

    def reading(self, written: Written, date: int, zone: tzinfo) -> int:
        change = self.next_change(written, written.date, zone)
        return 0 if change is not None and date >= change else written.value

    def next_change(self, written: Written, date: int, zone: tzinfo) -> int | None:
        """When the reading next changes by itself, if it ever does."""
        return None


class PermanentFact(StoredFact):
    """A number that is kept for good."""

    blueprint = "permanent_fact"
    title = "Permanent Fact"


class SessionFact(StoredFact):
    """A number that is kept until the game server that wrote it restarts."""

    blueprint = "session_fact"
    title = "Session Fact"


class TimedFact(StoredFact):
    """A number that goes back to 0 some time after it was last written."""

    blueprint = "timed_fact"
    title = "Timed Fact"

    duration: Duration = 0
    """How long the value lasts."""

    def next_change(self, written: Written, date: int, zone: tzinfo) -> int | None:
        return written.date + self.duration


class CronFact(StoredFact):
    """A number that goes back to 0 on a schedule, such as every night."""

    blueprint = "cron_fact"
    title = "Cron Fact"

    cron: Annotated[str, widget("cron")] = "0 0 0 1 1 *"
    """When it resets, in the site's time zone: five cron fields, or six with seconds first.
    Weekdays run from 1, Monday, to 7. A day must match both its date and its weekday."""

    def next_change(self, written: Written, date: int, zone: tzinfo) -> int | None:
        try:
            times = Schedule(self.cron, datetime.fromtimestamp(written.date / 1000, zone))
        except CronSimError:
            return None
        reset = next(times, None)
        return int(reset.timestamp() * 1000) if reset else None

    def problems(self, entries: Mapping[str, Entry]) -> Iterator[Problem]:
        path, right = ("cron",), respelled(self.cron)
        try:
            is_regular = comes_round(self.cron)
        except CronSimError as cause:
            yield error("bad_cron", path, f"This is not a cron schedule: {cause}.")
            return
        if not is_regular:
            message = (
                "A day must match both its date and its weekday, and four years can pass "
                "without one. Typewriter then stops saving facts."
            )
            yield warning(CRON_DIALECT, path, message)
        elif is_misread(right):
            message = "Typewriter does not know LW, and reads L, W and # only alone in their field."
            yield warning(CRON_DIALECT, path, message)
        elif right != self.cron.rstrip():
            message = f"Typewriter would skip this fact or misread it. It must be written {right}."
            yield warning(CRON_DIALECT, path, message, Correction(f"Write {right}", path, right))


class CountdownFact(StoredFact):
    """A number that falls by one each second until it reaches 0."""

    blueprint = "countdown_fact"
    title = "Countdown Fact"

    def reading(self, written: Written, date: int, zone: tzinfo) -> int:
        return max(0, written.value - max(0, date - written.date) // 1000)

    def next_change(self, written: Written, date: int, zone: tzinfo) -> int | None:
        if not self.reading(written, date, zone):
            return None
        return date + 1000 - (date - written.date) % 1000


class StatusFact(Fact):
    puzzle_id: PuzzleRef = PuzzleRef()
    """The puzzle to look at."""


class SolvedFact(StatusFact):
    """1 while the puzzle is solved for the player. With a group, the sum over its members."""

    blueprint = "puzzle_solved_fact"
    title = "Puzzle Solved Fact"


class ActiveFact(StatusFact):
    """1 while the player is playing the puzzle. With a group, the sum over its members."""

    blueprint = "puzzle_active_fact"
    title = "Puzzle Active Fact"


class Group(Entry):
    page_type = "static"
    roles = frozenset({"group"})


class PlayerGroup(Group):
    """Each player is a group of their own."""

    blueprint = "player_group"
    title = "Player Group"


class GlobalGroup(Group):
    """Every player of the network is in one group."""

    blueprint = "global_group"
    title = "Global Group"


class WorldGroup(Group):
    """The players in one world are a group."""

    blueprint = "world_group"
    title = "World Group"


class PlaceholderGroup(Group):
    """Players for whom a placeholder gives the same text are a group, such as a party."""

    blueprint = "placeholder_group"
    title = "Placeholder Group"

    placeholder: str = ""
    """Such as %parties_party%. The game server reports its value, or the group itself."""


class CriteriaAudience(Entry):
    """Offers puzzles only to the players who meet its criteria."""

    blueprint = "criteria_audience"
    title = "Criteria Audience"
    page_type = "manifest"
    roles = frozenset({"audience"})

    children: tuple[AudienceRef, ...] = ()
    """The puzzles and further filters behind this one."""
    criteria: tuple[Criterion, ...] = ()
    """All must hold."""
    inverted: bool = False
    """Admit the players who do not meet the criteria instead."""
