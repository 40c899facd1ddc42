"""The entry of an area. Its parts and its rules are in ``puzzles.rules.areas``."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from puzzles.rules.areas import checks
from puzzles.rules.areas.components import AreaComponent, Kind
from puzzles.rules.areas.conditions import FOR_VICTORY, Condition
from puzzles.rules.entries.entry import Entry, Ranked
from puzzles.rules.entries.fields import Fields, Int, Position, StoredFactRef, TriggerRef, widget
from puzzles.rules.entries.sounds import Sound
from puzzles.rules.problems import Problem
from puzzles.rules.space import Block, Box

MOST_COMPONENTS = 1000


class Zone(Fields):
    from_: Annotated[Position, Field(alias="from")] = Position()
    """One corner."""
    to: Position = Position()
    """The opposite corner."""

    @cached_property
    def box(self) -> Box:
        return Box.around([self.from_.block, self.to.block])


class Area(Zone, Ranked):
    """A room of components that all who are inside share. A player wins it on the way out."""

    blueprint = "puzzle_area"
    title = "Puzzle Area"
    mark = "M3 21h18M6 21V10a6 6 0 0 1 12 0v11M14 14h.01"
    for_players = "A room to explore, shared with everyone who is inside."
    page_type = "manifest"
    roles = frozenset({"area", "puzzle"})
    hub_only = True

    victory: Annotated[Condition, widget("condition", mods=list(FOR_VICTORY))] = Condition()
    """What must hold as a player leaves, for them to win. With no victory, it is a hub."""
    victory_zones: tuple[Zone, ...] = ()
    """With the Victory area mod, a player wins by walking or teleporting out from one."""
    components: Annotated[tuple[AreaComponent, ...], Field(max_length=MOST_COMPONENTS)] = ()
    """The area's pieces."""
    checkpoint: Position = Position()
    """Where a player who has entered comes back after a death. With no world, there is none."""
    fact: StoredFactRef = StoredFactRef()
    """Raised by the amount on a win."""
    amount: Int = 1
    """What a win adds to the fact."""
    on_complete: TriggerRef = TriggerRef()
    """Triggered by a win."""
    reward_once: bool = False
    """Whether only a player's first win, on any server, is rewarded and counts in a chain."""
    meant_to_repeat: tuple[Literal["SOLVE"], ...] = ()
    """Whether every win is meant to be rewarded, so that the hub does not warn of it."""
    show_stats: bool = True
    """Whether a winner is told their figures and records."""
    solve_sound: Sound = Sound.named("ui.toast.challenge_complete")
    """Played on a win."""

    @property
    def is_hub(self) -> bool:
        return self.victory.mod == "NO_VICTORY"

    @property
    def is_course(self) -> bool:
        return self.victory.mod == "VICTORY_AREA"

    @property
    def anchors(self) -> tuple[Block, ...]:
        return self.box.low, *(each.block for each in self.components)

    def of_kind(self, kind: Kind) -> list[AreaComponent]:
        return [each for each in self.components if each.kind == kind]

    def find(self, kind: Kind, key: str) -> AreaComponent | None:
        """The component that a link names. A blank link names the first of its kind."""
        return next((each for each in self.of_kind(kind) if key in ("", each.id)), None)

    def problems(self, entries: Mapping[str, Entry]) -> Iterator[Problem]:
        areas = {key: each for key, each in entries.items() if isinstance(each, Area)}
        return checks.problems(self, areas, entries)
