"""Coop Pressure: several players hold plates down together."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from pydantic import Field

from puzzles.rules.boards.board import Board, BoardContext, Reaction, Verdict
from puzzles.rules.entries.entry import Entry
from puzzles.rules.entries.fields import INT_MAX, Int, Position, ProgressText, widget
from puzzles.rules.entries.puzzle import Piece, Puzzle, example_position
from puzzles.rules.entries.sounds import BASS, PLING, Sound
from puzzles.rules.needs import MISPLACED, Need, ending_in, is_filled
from puzzles.rules.problems import Problem, counted, error
from puzzles.rules.solvers.answers import Answer
from puzzles.rules.solvers.writer import SolutionWriter
from puzzles.rules.space import Block
from puzzles.rules.terrain import Terrain


class CoopPressure(Puzzle):
    """Several players stand on different plates and hold them for a few seconds."""

    blueprint = "puzzle_coop_pressure"
    title = "Coop Pressure"
    mark = "M2 20h8M14 20h8M6 11v5M18 11v5M4 5h4v4H4zM16 5h4v4h-4z"
    hub_only = False
    needs = {"plates": 1}
    extension_fails_when_locked = False
    pieces = {"plates": Piece("Plate", "plate", colour="#e6c14f")}
    advice = "Place a plate for each player who must stand on one."
    real_blocks = {
        "plates": Need(
            "There is no plate at {at}, only air, so players cannot see where to stand.",
            is_filled,
            "plate",
            ending_in("_PRESSURE_PLATE"),
            MISPLACED,
        )
    }
    example = {"plates": [example_position(1, 1), example_position(5, 1)]}

    puzzle_type: str = "COOP_PRESSURE"
    hint_message: ProgressText = "<yellow>Stand on the pressure plates and hold! {progress}/{total}"
    is_shared: bool = True
    """Has no effect here: everyone at the board completes it together."""
    plates: tuple[Position, ...] = ()
    """A plate is held by a player whose feet are in its block or the one above."""
    required_players: Int = 2
    """How many different plates must be held at once."""
    hold_duration: Annotated[float, Field(le=INT_MAX), widget("number", unit="seconds")] = 3
    """How long they must be held."""
    activate_sound: Sound = PLING
    """Played when the hold begins."""
    fail_sound: Sound = BASS
    """Played when the hold breaks."""

    @property
    def steps(self) -> int:
        return 1

    @property
    def shares_progress(self) -> bool:
        return False

    def problems(self, entries: Mapping[str, Entry]) -> Iterator[Problem]:
        yield from super().problems(entries)
        field = ("requiredPlayers",)
        if self.required_players < 1:
            yield error("no_players", field, "At least one player must be required.")
        elif self.required_players > len(self.plates):
            players, plates = self.required_players, len(self.plates)
            message = f"It needs {counted(players, 'player')} but has {counted(plates, 'plate')}."
            yield error("too_few_plates", field, message)

    def extension_departures(self) -> Iterator[str]:
        yield "Only the players who stand on a plate complete it."


@dataclass(frozen=True, slots=True)
class Hold:
    running: bool = False


class CoopBoard(Board[CoopPressure, Hold]):
    entry_type = CoopPressure
    state_type = Hold
    cooperative = True

    @cached_property
    def _plate_under(self) -> dict[Block, int]:
        plates = {position.block: index for index, position in enumerate(self.puzzle.plates)}
        return {block.beside("UP"): index for block, index in plates.items()} | plates

    def start(self, context: BoardContext) -> Hold:
        return Hold()

    def progress(self, state: Hold) -> int:
        return 0

    def station(self, feet: Block) -> int | None:
        return self._plate_under.get(feet)

    def on_surroundings(self, state: Hold, context: BoardContext) -> Reaction[Hold] | None:
        held = 1 <= self.puzzle.required_players <= len(context.stations)
        if held == state.running:
            return None
        if not held:
            context.wake_in(None)
            context.play(self.puzzle.fail_sound)
            return Reaction(Hold(), Verdict.MISTAKE)
        if context.cooldown_left:
            context.wake_in(context.cooldown_left)
            return None
        context.wake_in(max(0, round(self.puzzle.hold_duration * 1000)))
        context.play(self.puzzle.activate_sound)
        return Reaction(Hold(running=True))

    def on_wake(self, state: Hold, context: BoardContext) -> Reaction[Hold] | None:
        if state.running:
            return Reaction(state, Verdict.SOLVED)
        return self.on_surroundings(state, context)

    def solve(self, terrain: Terrain, effort: float) -> Answer:
        puzzle, writer = self.puzzle, SolutionWriter(self.puzzle, terrain)
        hold = max(0, round(puzzle.hold_duration * 1000))
        for player, plate in enumerate(puzzle.anchors[: puzzle.required_players]):
            writer.stand_in(plate.beside("UP") if terrain.is_solid(plate) else plate, player)
        writer.act({"type": "wait", "milliseconds": hold}, puzzle.required_players)
        return writer.too_slow(hold, "the hold") or writer.solution()
