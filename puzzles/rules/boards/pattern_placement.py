"""Pattern Placement: copy a pattern of blocks onto a grid."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

from puzzles.rules.boards.board import Board, BoardContext, Look, Reaction, Verdict, one_of
from puzzles.rules.entries.entry import Entry
from puzzles.rules.entries.fields import Fields, Int, Material, Position, ProgressText, widget
from puzzles.rules.entries.items import Stack
from puzzles.rules.entries.puzzle import Puzzle, example_position
from puzzles.rules.entries.sounds import BASS, CHIME, Sound
from puzzles.rules.events import Click, Input, Place
from puzzles.rules.needs import MISPLACED, Need, Needed
from puzzles.rules.problems import Path, Problem, error, warning
from puzzles.rules.solvers.answers import Answer
from puzzles.rules.solvers.writer import SolutionWriter
from puzzles.rules.space import Block
from puzzles.rules.terrain import Terrain

_FREE_CELL = Need(
    "Players place a block at {at}, where there is {found} already.",
    lambda terrain, block: not terrain.is_solid(block),
    code=MISPLACED,
)


class Cell(Fields):
    material: Material = "AIR"
    """The block to place. AIR stays empty."""


class PatternPlacement(Puzzle):
    """Place blocks on a grid to copy a pattern."""

    blueprint = "puzzle_pattern"
    title = "Pattern Placement"
    mark = "M3 3h18v18H3zM9 3v18M15 3v18M3 9h18M3 15h18"
    hub_only = False
    needs = {"pattern": 1}
    example = {
        "pattern": [{"material": f"{dye}_WOOL"} for dye in ("RED", "WHITE", "WHITE", "RED")],
        "gridOrigin": example_position(1, 1),
        "columns": 2,
        "amount": 4,
    }

    puzzle_type: str = "PATTERN_PLACEMENT"
    hint_message: ProgressText = "<yellow>Place blocks in the correct pattern! {progress}/{total}"
    reset_on_wrong: bool = False
    """Has no effect here: the tolerance decides."""
    pattern: tuple[Cell, ...] = ()
    """Row by row. Columns run east and rows run south."""
    grid_origin: Position = Position()
    """The first cell, in the grid's north-west corner."""
    columns: Int = 3
    """The cells in a row."""
    preview_offset_y: Annotated[Int, widget("number", unit="blocks")] = 2
    """How far above the grid the pattern is shown."""
    ghost_blocks: bool = False
    """Shows the pattern as glass on the grid itself, and leaves the real world unchanged."""
    tolerance: Int = 0
    """The wrong placements allowed before the progress is cleared."""
    correct_sound: Sound = CHIME
    """Played for a right block."""
    wrong_sound: Sound = BASS
    """Played for a wrong block."""
    progress_message: ProgressText = "<green>Pattern <white>{progress}/{total}"
    """Shown on the action bar after a right block."""

    @cached_property
    def steps(self) -> int:
        return sum(cell.material != "AIR" for cell in self.pattern)

    @property
    def has_whole_rows(self) -> bool:
        return self.columns > 0 and len(self.pattern) % self.columns == 0

    @property
    def blocks(self) -> dict[Block, Path]:
        if not (super().blocks and self.has_whole_rows):
            return {}
        origin, columns = self.grid_origin.block, self.columns
        cells = (origin.shifted(i % columns, 0, i // columns) for i in range(len(self.pattern)))
        return dict.fromkeys(cells, ("gridOrigin",))

    def world_needs(self) -> Iterator[Needed]:
        for (block, path), cell in zip(self.blocks.items(), self.pattern, strict=False):
            if cell.material != "AIR":
                yield Needed(_FREE_CELL, path, block)

    def problems(self, entries: Mapping[str, Entry]) -> Iterator[Problem]:
        yield from super().problems(entries)
        if self.columns < 1:
            yield error("no_columns", ("columns",), "There must be at least one column.")
        elif not self.has_whole_rows:
            message = (
                f"The pattern has {len(self.pattern)} cells, "
                f"which is not a multiple of its {self.columns} columns."
            )
            yield error("ragged_pattern", ("pattern",), message)
        if self.pattern and not self.steps:
            yield error("empty_pattern", ("pattern",), "Every cell is AIR: nothing can be placed.")
        if not (self.ghost_blocks or self.preview_offset_y):
            message = "The preview lies on the grid, and hides which blocks are placed."
            yield warning("preview_on_grid", ("previewOffsetY",), message)

    def extension_departures(self) -> Iterator[str]:
        if self.steps < len(self.pattern):
            yield "It cannot be solved, because every cell wants a block, even one that is air."

    def extension_problems(self) -> Iterator[Problem]:
        if empty := [index for index, cell in enumerate(self.pattern) if cell.material == "AIR"]:
            message = "The extension wants a block in every cell, so AIR makes this unsolvable."
            yield warning("air_in_pattern", ("pattern", empty[0], "material"), message)


@dataclass(frozen=True, slots=True)
class Placements:
    cells: tuple[int, ...] = ()
    #: The wrong placements since the progress was last cleared.
    wrong: int = 0


class PatternBoard(Board[PatternPlacement, Placements]):
    entry_type = PatternPlacement
    state_type = Placements

    @cached_property
    def grid(self) -> tuple[Block, ...]:
        """Empty if the rows are not whole; the puzzle then ignores all blocks."""
        origin, columns = self.puzzle.grid_origin.block, self.puzzle.columns
        count = len(self.materials) if self.puzzle.has_whole_rows else 0
        return tuple(origin.shifted(i % columns, 0, i // columns) for i in range(count))

    @cached_property
    def materials(self) -> tuple[str, ...]:
        return tuple(cell.material for cell in self.puzzle.pattern)

    @cached_property
    def _index(self) -> dict[Block, int]:
        return {block: index for index, block in enumerate(self.grid)}

    @cached_property
    def _guide(self) -> dict[Block, Look]:
        cells = [each for each in zip(self.grid, self.materials, strict=False) if each[1] != "AIR"]
        if self.puzzle.ghost_blocks:
            return {block: Look(_ghost_of(material)) for block, material in cells}
        height = self.puzzle.preview_offset_y
        return {block.shifted(0, height, 0): Look(material) for block, material in cells}

    def start(self, context: BoardContext) -> Placements:
        return Placements()

    def progress(self, state: Placements) -> int:
        return len(state.cells)

    def draw(self, state: Placements) -> Mapping[Block, Look]:
        if not self.puzzle.ghost_blocks:
            return self._guide
        return self._guide | {self.grid[cell]: Look(self.materials[cell]) for cell in state.cells}

    def clickable(self, state: Placements) -> Collection[Block]:
        return self._guide.keys()

    def placeable(self, state: Placements) -> Collection[Block]:
        return self._index.keys()

    def wants(self, state: Placements, event: Input) -> bool:
        return self._placement(state, event) is not None

    def on_input(
        self, state: Placements, event: Input, context: BoardContext
    ) -> Reaction[Placements] | None:
        if (placement := self._placement(state, event)) is None:
            return None
        cell, held = placement
        if held["material"] == self.materials[cell]:
            context.take(one_of(held), cell)
            return None
        context.play(self.puzzle.wrong_sound)
        if state.wrong < self.puzzle.tolerance:
            return Reaction(replace(state, wrong=state.wrong + 1), Verdict.SLIP)
        return Reaction(Placements(), Verdict.MISTAKE)

    def on_taken(
        self, state: Placements, token: int, item: Stack, context: BoardContext
    ) -> Reaction[Placements] | None:
        puzzle, material = self.puzzle, item["material"]
        if token >= len(self.grid) or token in state.cells:
            return None
        if material == "AIR" or material != self.materials[token]:
            return None
        if not puzzle.ghost_blocks:
            context.emit(
                {"type": "set_block", "block": self.grid[token].json(), "material": material}
            )
        state = replace(state, cells=(*state.cells, token))
        context.play(puzzle.correct_sound)
        context.say(puzzle.progress_message, progress=len(state.cells), total=puzzle.steps)
        if len(state.cells) < puzzle.steps:
            return Reaction(state, Verdict.STEP)
        # The extension counts the last block as a step and as the solve.
        return Reaction(state, Verdict.SOLVED, attempts=2)

    def _placement(self, state: Placements, event: Input) -> tuple[int, Stack] | None:
        """The open cell that an input puts a block into, and that block."""
        if not isinstance(event, Place | Click) or not event.held:
            return None
        cell, material = self._index.get(event.block), event.held["material"]
        if cell is None or cell in state.cells or material == "AIR":
            return None
        if isinstance(event, Place):
            return cell, event.held
        # A ghost fills its cell on the client, so a block is put there by clicking the ghost. The
        # hub cannot tell blocks from tools, so only the pattern's own materials count.
        on_ghost = event.button == "right" and event.block in self._guide
        return (cell, event.held) if on_ghost and material in self.materials else None

    def solve(self, terrain: Terrain, effort: float) -> Answer:
        writer = SolutionWriter(self.puzzle, terrain, self.grid)
        for block, material in zip(self.grid, self.materials, strict=True):
            if material != "AIR":
                writer.give({"material": material, "amount": 1})
                writer.approach(block)
                writer.act({"type": "place", "block": block.json()})
        return writer.solution()


def _ghost_of(material: str) -> str:
    color = material.removesuffix("_WOOL") if material.endswith("_WOOL") else "LIGHT_GRAY"
    return f"{color}_STAINED_GLASS"
