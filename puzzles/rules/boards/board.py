"""The one interface between the shared lifecycle and each type of puzzle."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from random import Random
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

from puzzles.rules.effects import Effect, Line
from puzzles.rules.entries.items import Stack
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.entries.sounds import Sound
from puzzles.rules.events import Input
from puzzles.rules.solvers.answers import Answer, Undecided
from puzzles.rules.space import Block, Box
from puzzles.rules.terrain import Terrain

P = TypeVar("P", bound=Puzzle)
S = TypeVar("S")
TICK = 50
NO_WALLS = "No game server has reported the walls here, so the world was taken to be empty."
_PICTURES_REMEMBERED = 64


class Verdict(Enum):
    #: The board changed, and nothing counts.
    NONE = auto()
    #: A right step: one attempt, and the hint.
    STEP = auto()
    #: A mistake that only counts toward ``maxAttempts``.
    SLIP = auto()
    #: A mistake that also fires ``onFail``, starts the cooldown and fails a chain.
    MISTAKE = auto()
    SOLVED = auto()


@dataclass(frozen=True, slots=True)
class Reaction(Generic[S]):
    state: S
    verdict: Verdict = Verdict.NONE
    #: What a verdict other than NONE adds to the ``attempts`` statistic.
    attempts: int = 1


class Look(NamedTuple):
    """How a drawn block appears."""

    material: str
    state: tuple[tuple[str, str | bool], ...] = ()


def one_of(stack: Stack) -> Stack:
    return {**stack, "amount": 1}


class Picture(NamedTuple):
    """What a player is shown of a board. Players in the same state share one."""

    blocks: Mapping[Block, Look]
    lines: list[Line]
    #: The blocks whose clicks, and those in which placements, are cancelled.
    guarded: tuple[tuple[Block, ...], tuple[Block, ...]]


NOTHING = Picture({}, [], ((), ()))


class BoardContext(Protocol):
    """What a board may see and do while it answers one player."""

    @property
    def uuid(self) -> str: ...

    @property
    def random(self) -> Random: ...

    @property
    def terrain(self) -> Terrain: ...

    @property
    def cooldown_left(self) -> int:
        """Milliseconds until the player may act again."""

    @property
    def stations(self) -> Collection[int]:
        """The stations on which this puzzle's players stand."""

    def say(self, text: str, **values: object) -> None:
        """Show a text on the action bar."""

    def warn(self, text: str) -> None:
        """Tell the admin, in the hub's log."""

    def play(self, sound: Sound) -> None: ...

    def emit(self, effect: Effect) -> None: ...

    def take(
        self, item: Stack, token: int, entity: str | None = None, *, inventory: bool = False
    ) -> None:
        """Ask for an item. If the server confirms, ``on_taken`` follows with the same token."""

    def wake_in(self, milliseconds: int | None) -> None:
        """Set the time of the next ``on_wake``, or cancel it."""


class Board(Generic[P, S]):
    """A puzzle's own rules. It holds no state: each method gets one and returns the next.

    A state is immutable and hashable, holds no absolute time, and is stored as JSON through
    ``state_type``. A handler returns None when nothing changed.
    """

    entry_type: ClassVar[type[Puzzle]]
    state_type: ClassVar[Any]
    #: Whether all who are at the board play it as one, and solve it together.
    cooperative: ClassVar[bool] = False
    #: What a game server that reports no blocks is told to show when a drawn block is cleared.
    backdrop: ClassVar[str] = "AIR"
    #: Whether ``solve`` can take more than milliseconds. It must then keep within its ``effort``,
    #: and the hub runs it in another process.
    searches: ClassVar[bool] = False
    #: If the real world bears on ``solve``: a sentence on what is assumed where that is unknown.
    assumption: ClassVar[str] = ""

    def __init__(self, puzzle: P) -> None:
        self.puzzle = puzzle
        self.picture = lru_cache(_PICTURES_REMEMBERED)(self._picture)

    def _picture(self, state: S) -> Picture:
        guarded = tuple(self.clickable(state)), tuple(self.placeable(state))
        return Picture(self.draw(state), self.lines(state), guarded)

    def start(self, context: BoardContext) -> S:
        """The board as a player finds it."""
        raise NotImplementedError

    def restart(self, state: S, context: BoardContext) -> S:
        """The board after a timeout."""
        return self.start(context)

    def progress(self, state: S) -> int:
        raise NotImplementedError

    def draw(self, state: S) -> Mapping[Block, Look]:
        return {}

    def lines(self, state: S) -> list[Line]:
        return []

    def clickable(self, state: S) -> Collection[Block]:
        """The blocks whose clicks belong to the puzzle, and so never reach the real world."""
        return ()

    def placeable(self, state: S) -> Collection[Block]:
        """The cells in which placing a block belongs to the puzzle."""
        return ()

    def watched(self) -> list[Box]:
        """The parts of the real world that the board needs to know."""
        return []

    def wants(self, state: S, event: Input) -> bool:
        """Whether an input is a try at this board, which a lock or a cooldown would refuse."""
        return False

    def on_input(self, state: S, event: Input, context: BoardContext) -> Reaction[S] | None:
        return None

    def on_taken(
        self, state: S, token: int, item: Stack, context: BoardContext
    ) -> Reaction[S] | None:
        """Use an item that the server has taken. None gives it back to the player."""
        return None

    def on_wake(self, state: S, context: BoardContext) -> Reaction[S] | None:
        return None

    def on_surroundings(self, state: S, context: BoardContext) -> Reaction[S] | None:
        """Called on arrival, and whenever the watched blocks or the taken stations change."""
        return None

    def station(self, feet: Block) -> int | None:
        """On a cooperative board, the place that a player holds by standing there."""
        return None

    def adopt(self, own: S, shared: S, context: BoardContext) -> S:
        """The board once a group member's latest move is copied onto it."""
        return shared

    def solve(self, terrain: Terrain, effort: float) -> Answer:
        """Solve a puzzle that has no errors. ``effort``, at most 1, scales a search's bound."""
        return Undecided(f"There is no solver for a {self.puzzle.title}.")

    def assume_unreported(self, terrain: Terrain, is_known: Callable[[Block], bool]) -> None:
        """Give a playtest's world what the board needs, where no game server has reported."""
