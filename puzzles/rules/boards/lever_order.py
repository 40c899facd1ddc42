"""Lever Order: flip the levers in the right order."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from puzzles.rules.boards.board import Board, BoardContext, Look, Reaction, Verdict
from puzzles.rules.entries.entry import Entry
from puzzles.rules.entries.fields import Fields, Int, Position, ProgressText, Text
from puzzles.rules.entries.puzzle import Puzzle, example_position
from puzzles.rules.entries.sounds import BASS, CHIME, Sound
from puzzles.rules.events import Click, Input
from puzzles.rules.needs import Need, ending_in
from puzzles.rules.problems import Problem, warning
from puzzles.rules.solvers.answers import Answer
from puzzles.rules.solvers.writer import SolutionWriter
from puzzles.rules.space import Block, Box
from puzzles.rules.terrain import Terrain

LEVER = {on: Look("LEVER", (("powered", on),)) for on in (False, True)}


class Lever(Fields):
    position: Position = Position()
    """The lever's block."""
    order_index: Int = 0
    """Its turn, lowest first."""


class LeverOrder(Puzzle):
    """Flip the levers in the right order."""

    blueprint = "puzzle_lever_order"
    title = "Lever Order"
    mark = "M4 17h16v4H4zM11 17l5-9M15 3h5v5h-5z"
    hub_only = False
    needs = {"levers": 1}
    extension_always_resets = True
    real_blocks = {
        "levers": Need("There is no lever at {at}, only {found}.", ending_in("LEVER"), "lever")
    }
    example = {
        "levers": [
            {"position": example_position(x, 1), "orderIndex": turn}
            for x, turn in ((1, 1), (3, 2), (5, 0))
        ],
        "amount": 3,
    }

    puzzle_type: str = "LEVER_ORDER"
    hint_message: ProgressText = "<yellow>Flip the levers in the correct order! {progress}/{total}"
    levers: tuple[Lever, ...] = ()
    """Real levers in the world."""
    correct_sound: Sound = CHIME
    """Played for a right lever."""
    wrong_sound: Sound = BASS
    """Played for a wrong lever."""
    wrong_order_message: Text = "<red>Wrong order — the levers have been reset."
    """Shown on the action bar when a wrong lever resets the others."""

    @property
    def steps(self) -> int:
        return len(self.levers)

    def problems(self, entries: Mapping[str, Entry]) -> Iterator[Problem]:
        yield from super().problems(entries)
        turns = [lever.order_index for lever in self.levers]
        for index, turn in enumerate(turns):
            if turns.index(turn) != index:
                message = f"Another lever has turn {turn} too; the one listed first comes first."
                yield warning("same_turn", ("levers", index, "orderIndex"), message)


@dataclass(frozen=True, slots=True)
class Levers:
    #: Whether each lever is powered in the real world, in the order to flip them.
    resting: tuple[bool, ...]
    flipped: int = 0


class LeverBoard(Board[LeverOrder, Levers]):
    entry_type = LeverOrder
    state_type = Levers
    backdrop = "LEVER"

    @cached_property
    def order(self) -> tuple[Block, ...]:
        levers = sorted(self.puzzle.levers, key=lambda lever: lever.order_index)
        return tuple(lever.position.block for lever in levers)

    def start(self, context: BoardContext) -> Levers:
        reals = map(context.terrain.at, self.order)
        return Levers(tuple(real is not None and real.powered for real in reals))

    def restart(self, state: Levers, context: BoardContext) -> Levers:
        return Levers(state.resting)

    def progress(self, state: Levers) -> int:
        return state.flipped

    def draw(self, state: Levers) -> Mapping[Block, Look]:
        return {
            block: LEVER[state.resting[index] != (index < state.flipped)]
            for index, block in enumerate(self.order)
        }

    def clickable(self, state: Levers) -> Collection[Block]:
        return self.order

    def watched(self) -> list[Box]:
        return [Box(block, block) for block in self.order]

    def wants(self, state: Levers, event: Input) -> bool:
        return (
            isinstance(event, Click)
            and event.button == "right"
            and event.block in self.order[state.flipped :]
        )

    def on_input(self, state: Levers, event: Input, context: BoardContext) -> Reaction[Levers]:
        if isinstance(event, Click) and event.block == self.order[state.flipped]:
            context.play(self.puzzle.correct_sound)
            state = Levers(state.resting, state.flipped + 1)
            done = state.flipped == len(self.order)
            return Reaction(state, Verdict.SOLVED if done else Verdict.STEP)
        context.play(self.puzzle.wrong_sound)
        if self.puzzle.reset_on_wrong:
            context.say(self.puzzle.wrong_order_message)
            state = self.restart(state, context)
        return Reaction(state, Verdict.MISTAKE)

    def adopt(self, own: Levers, shared: Levers, context: BoardContext) -> Levers:
        return replace(own, flipped=shared.flipped)

    def solve(self, terrain: Terrain, effort: float) -> Answer:
        writer = SolutionWriter(self.puzzle, terrain)
        writer.click_each(self.order)
        return writer.solution()
