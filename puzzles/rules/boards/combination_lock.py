"""Combination Lock: click the digits of a code."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import Annotated

from puzzles.rules.boards.board import Board, BoardContext, Reaction, Verdict
from puzzles.rules.entries.entry import Entry
from puzzles.rules.entries.fields import Int, Position, ProgressText, widget
from puzzles.rules.entries.puzzle import Puzzle, example_position
from puzzles.rules.entries.sounds import BASS, PLING, Sound
from puzzles.rules.events import Click, Input
from puzzles.rules.needs import Need, ending_in, is_filled
from puzzles.rules.problems import Problem, error
from puzzles.rules.solvers.answers import Answer
from puzzles.rules.solvers.writer import SolutionWriter
from puzzles.rules.space import Block
from puzzles.rules.terrain import Terrain


class CombinationLock(Puzzle):
    """Click buttons or levers in the order of a code."""

    blueprint = "puzzle_combination_lock"
    title = "Combination Lock"
    mark = "M5 11h14v10H5zM8 11V7a4 4 0 0 1 8 0v4M9 16h.01M12 16h.01M15 16h.01"
    hub_only = False
    needs = {"digits": 1, "code": 1}
    extension_always_resets = True
    real_blocks = {
        "digits": Need(
            "There is nothing to click at {at}, only air.",
            is_filled,
            "switch",
            ending_in("_BUTTON", "LEVER"),
        )
    }
    example = {
        "digits": [example_position(x, 1) for x in range(1, 5)],
        "code": [2, 0, 3],
        "amount": 3,
    }

    puzzle_type: str = "COMBINATION_LOCK"
    hint_message: ProgressText = "<yellow>Enter the correct code sequence! {progress}/{total}"
    digits: tuple[Position, ...] = ()
    """The blocks to click. The first is digit 0."""
    code: Annotated[tuple[Int, ...], widget("code")] = ()
    """The digits in the order to click them, counted from 0. A digit may repeat."""
    digit_press_sound: Sound = PLING
    """Played for a right digit."""
    wrong_digit_sound: Sound = BASS
    """Played for a wrong digit."""

    @property
    def steps(self) -> int:
        return len(self.code)

    def problems(self, entries: Mapping[str, Entry]) -> Iterator[Problem]:
        yield from super().problems(entries)
        for index, digit in enumerate(self.code):
            if self.digits and not 0 <= digit < len(self.digits):
                message = f"There is no digit {digit}: they run from 0 to {len(self.digits) - 1}."
                yield error("no_such_digit", ("code", index), message)


class LockBoard(Board[CombinationLock, int]):
    """The state is the number of digits entered."""

    entry_type = CombinationLock
    state_type = int

    @cached_property
    def digits(self) -> tuple[Block, ...]:
        return tuple(position.block for position in self.puzzle.digits)

    @cached_property
    def answer(self) -> tuple[Block, ...]:
        """Empty if the code names a digit that does not exist; the lock then ignores presses."""
        if all(0 <= digit < len(self.digits) for digit in self.puzzle.code):
            return tuple(self.digits[digit] for digit in self.puzzle.code)
        return ()

    def start(self, context: BoardContext) -> int:
        for digit in () if self.answer else self.puzzle.code:
            if not 0 <= digit < len(self.digits):
                context.warn(f"Puzzle {self.puzzle.id} ignores presses: it has no digit {digit}.")
        return 0

    def progress(self, state: int) -> int:
        return state

    def clickable(self, state: int) -> Collection[Block]:
        return self.digits

    def wants(self, state: int, event: Input) -> bool:
        return isinstance(event, Click) and bool(self.answer) and event.block in self.digits

    def on_input(self, state: int, event: Input, context: BoardContext) -> Reaction[int]:
        if isinstance(event, Click) and event.block == self.answer[state]:
            context.play(self.puzzle.digit_press_sound)
            done = state + 1 == len(self.answer)
            return Reaction(state + 1, Verdict.SOLVED if done else Verdict.STEP)
        context.play(self.puzzle.wrong_digit_sound)
        return Reaction(0 if self.puzzle.reset_on_wrong else state, Verdict.MISTAKE)

    def solve(self, terrain: Terrain, effort: float) -> Answer:
        writer = SolutionWriter(self.puzzle, terrain)
        writer.click_each(self.answer)
        return writer.solution()
