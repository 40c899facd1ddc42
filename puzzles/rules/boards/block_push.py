"""Block Push: push blocks into holes."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from puzzles.rules.boards import block_push_search
from puzzles.rules.boards.board import NO_WALLS, Board, BoardContext, Look, Reaction, Verdict
from puzzles.rules.boards.push_grid import YARD
from puzzles.rules.entries.entry import Entry
from puzzles.rules.entries.fields import Fields, Material, Position, ProgressText
from puzzles.rules.entries.puzzle import Piece, Puzzle, example_position
from puzzles.rules.entries.sounds import Sound
from puzzles.rules.events import Click, Input
from puzzles.rules.needs import MISPLACED, Need, is_empty
from puzzles.rules.problems import Problem, error, warning
from puzzles.rules.solvers.answers import Answer
from puzzles.rules.space import COMPASS, OPPOSITE, Block, Box, Face
from puzzles.rules.terrain import Terrain


class PushBlock(Fields):
    position: Position = Position()
    """Where the block starts. Leave this cell empty in the world."""


class Hole(Fields):
    position: Position = Position()
    """The cell to fill, at the same height as a block."""
    accepted_material: Material = "AIR"
    """The block that fills it. AIR accepts any."""


class BlockPush(Puzzle):
    """Push blocks, one cell at a time, until every hole is filled."""

    blueprint = "puzzle_block_push"
    title = "Block Push"
    mark = "M12 7h9v10h-9zM2 12h7M6 9l3 3-3 3"
    hub_only = False
    needs = {"push_blocks": 1, "target_holes": 1}
    pieces = {
        "targetHoles": Piece("Hole", "hole", material="holeMaterial", drawn=True),
        "pushBlocks": Piece("Block", "bricks", material="blockMaterial", drawn=True),
    }
    advice = "Place the holes, and as many blocks to push into them."
    real_blocks = {
        "pushBlocks": Need(
            "A block must start in air, but there is {found} at {at}.",
            is_empty,
            "empty cell",
            code=MISPLACED,
        )
    }
    example = {
        "pushBlocks": [{"position": example_position(2, 1)}, {"position": example_position(2, 3)}],
        "targetHoles": [{"position": example_position(4, 2)}, {"position": example_position(4, 3)}],
        "amount": 2,
    }

    puzzle_type: str = "BLOCK_PUSH"
    hint_message: ProgressText = "<yellow>Push blocks into the holes! {progress}/{total}"
    reset_on_wrong: bool = False
    """Has no effect here: a refused push moves nothing."""
    push_blocks: tuple[PushBlock, ...] = ()
    """A click pushes one the way the player faces."""
    target_holes: tuple[Hole, ...] = ()
    """As many as there are blocks."""
    allow_pull: bool = False
    """Has no effect: blocks cannot be pulled."""
    block_material: Material = "STONE_BRICKS"
    """What the blocks are drawn as."""
    hole_material: Material = "MOSSY_STONE_BRICKS"
    """What an empty hole is drawn as."""
    push_sound: Sound = Sound.named("block.stone.step")
    """Played when a block moves."""

    @property
    def steps(self) -> int:
        return len(self.target_holes)

    @property
    def can_fail(self) -> bool:
        return self.max_attempts > 0

    def fits(self, hole: Hole) -> bool:
        return hole.accepted_material in ("AIR", self.block_material)

    def problems(self, entries: Mapping[str, Entry]) -> Iterator[Problem]:
        yield from super().problems(entries)
        blocks, holes = len(self.push_blocks), len(self.target_holes)
        if blocks and holes and blocks != holes:
            message = f"There must be as many holes as blocks, not {holes} for {blocks}."
            yield error("uneven_holes", ("targetHoles",), message)
        for index, hole in enumerate(self.target_holes):
            if not self.fits(hole):
                message = (
                    f"This hole accepts no block: it wants {hole.accepted_material}, "
                    f"and all the blocks are {self.block_material}."
                )
                yield error("choosy_hole", ("targetHoles", index, "acceptedMaterial"), message)
        if self.allow_pull:
            yield warning("no_pull", ("allowPull",), "This has no effect: blocks cannot be pulled.")

    def extension_departures(self) -> Iterator[str]:
        yield "Hints do not count the filled holes: they always say 0."


@dataclass(frozen=True, slots=True)
class Pushes:
    blocks: tuple[Block, ...]
    #: The pushes that were refused since one succeeded, by block. Each is one mistake only.
    refused: tuple[tuple[int, Face], ...] = ()


class PushBoard(Board[BlockPush, Pushes]):
    entry_type = BlockPush
    state_type = Pushes
    searches = True
    assumption = NO_WALLS

    @cached_property
    def starts(self) -> tuple[Block, ...]:
        return tuple(block.position.block for block in self.puzzle.push_blocks)

    @cached_property
    def holes(self) -> dict[Block, Look]:
        look = Look(self.puzzle.hole_material)
        return {hole.position.block: look for hole in self.puzzle.target_holes}

    @cached_property
    def _fillable(self) -> frozenset[Block]:
        holes = filter(self.puzzle.fits, self.puzzle.target_holes)
        return frozenset(hole.position.block for hole in holes)

    def admits(self, index: int, cell: Block, terrain: Terrain) -> bool:
        """Whether the real world lets one of the blocks into a cell."""
        return cell in self.holes or cell == self.starts[index] or not terrain.at(cell)

    def start(self, context: BoardContext) -> Pushes:
        return Pushes(self.starts)

    def progress(self, state: Pushes) -> int:
        return len(self._fillable.intersection(state.blocks))

    def draw(self, state: Pushes) -> Mapping[Block, Look]:
        return self.holes | dict.fromkeys(state.blocks, Look(self.puzzle.block_material))

    def clickable(self, state: Pushes) -> Collection[Block]:
        return (*state.blocks, *self.holes)

    def watched(self) -> list[Box]:
        return [Box.around([block], YARD) for block in (*self.starts, *self.holes)]

    def wants(self, state: Pushes, event: Input) -> bool:
        return isinstance(event, Click) and event.block in state.blocks

    def on_input(
        self, state: Pushes, event: Input, context: BoardContext
    ) -> Reaction[Pushes] | None:
        if not isinstance(event, Click) or (way := _way_of(event)) is None:
            return None
        index, target = state.blocks.index(event.block), event.block.beside(way)
        if target in state.blocks or not self.admits(index, target, context.terrain):
            if (index, way) in state.refused:
                return None
            return Reaction(replace(state, refused=(*state.refused, (index, way))), Verdict.SLIP)
        context.play(self.puzzle.push_sound)
        state = Pushes((*state.blocks[:index], target, *state.blocks[index + 1 :]))
        done = self.progress(state) == len(state.blocks) == self.puzzle.steps
        return Reaction(state, Verdict.SOLVED if done else Verdict.NONE)

    def solve(self, terrain: Terrain, effort: float) -> Answer:
        return block_push_search.solve(self, terrain, effort)


def _way_of(click: Click) -> Face | None:
    """The way the player faces; if the server gave no level one, away from the clicked side."""
    ways = click.facing, click.face and OPPOSITE[click.face]
    return next((way for way in ways if way in COMPASS), None)
