"""What a solver answers. The steps of a solution are plain JSON."""

from dataclasses import dataclass
from typing import Literal

from typing_extensions import TypedDict

from puzzles.rules.effects import PointJson
from puzzles.rules.entries.items import Stack
from puzzles.rules.problems import Correction, Path
from puzzles.rules.space import Block, BlockJson, Face


class WalkStep(TypedDict):
    """Go and stand somewhere. Players count from 0, and every other step is the first's."""

    type: Literal["walk"]
    player: int
    position: PointJson


class GiveStep(TypedDict):
    """Be given an item, and hold it."""

    type: Literal["give"]
    item: Stack


class ClickStep(TypedDict):
    """Right-click one side of a block, looking one way."""

    type: Literal["click"]
    block: BlockJson
    face: Face
    facing: Face


class PlaceStep(TypedDict):
    """Put the held block into a cell."""

    type: Literal["place"]
    block: BlockJson


class WaitStep(TypedDict):
    """Stay as you are."""

    type: Literal["wait"]
    milliseconds: int


class RepeatStep(TypedDict):
    """Click, in order, the last ``count`` blocks that were drawn as ``material``."""

    type: Literal["repeat"]
    material: str
    count: int


Step = WalkStep | GiveStep | ClickStep | PlaceStep | WaitStep | RepeatStep


@dataclass(frozen=True, slots=True)
class Solution:
    """Steps that solve a fresh session. The first is a walk to within the activation radius."""

    steps: tuple[Step, ...]
    #: The clicks and placements, or the plates to stand on.
    moves: int
    players: int = 1
    #: False if the search ran out before it could rule out a shorter one.
    shortest: bool = True
    starts_solved: bool = False
    #: Where the player must start, if no way leads there from outside.
    start: Block | None = None
    #: Whether that place is also shut off from the rest of the room.
    starts_in_pocket: bool = False
    #: Whether its pieces are so far apart that only a group's shared progress outlasts the walk.
    needs_group: bool = False


@dataclass(frozen=True, slots=True)
class NoSolution:
    reason: str
    path: Path = ()
    correction: Correction | None = None


@dataclass(frozen=True, slots=True)
class Undecided:
    reason: str
    path: Path = ()
    correction: Correction | None = None


Answer = Solution | NoSolution | Undecided


class ExhaustedError(Exception):
    """A search has used up its positions."""


class Budget:
    """Bounds a search by the positions that it looks at, so that its answer never varies."""

    def __init__(self, positions: float) -> None:
        self.left = positions

    def spend(self, positions: int = 1) -> None:
        self.left -= positions
        if self.left < 0:
            raise ExhaustedError
