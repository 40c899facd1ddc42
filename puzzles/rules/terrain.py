"""What is known of a game server's real world. What it never reported counts as air."""

from collections.abc import Callable, Container, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count, repeat
from typing import Any, TypeVar, cast

from puzzles.rules.events import BadEventError, Survey
from puzzles.rules.space import Block, Box, Chunk, Step

T = TypeVar("T")
_MOST_DERIVED = 512
_MOST_BOXES = 256
AIR = frozenset({"AIR", "CAVE_AIR", "VOID_AIR"})


@dataclass(frozen=True, slots=True)
class Real:
    material: str
    solid: bool = True
    powered: bool = False


@dataclass(frozen=True, slots=True)
class Frame:
    item: str | None = None
    rotation: int = 0


@dataclass(slots=True)
class Column:
    """What was reported of one chunk."""

    blocks: dict[Block, Real] = field(default_factory=dict)
    frames: dict[Block, Frame] = field(default_factory=dict)
    loaded: bool = True
    #: The parts that were surveyed. With none, as an older hub stored it, all counts as surveyed.
    boxes: list[Box] = field(default_factory=list)


class Terrain:
    def __init__(self, columns: dict[Chunk, Column] | None = None) -> None:
        self.columns = columns or {}
        #: The chunks whose blocks changed, and the frames that did, since the owner last looked.
        self.changed: set[Chunk] = set()
        self.changed_frames: set[Block] = set()
        self._derived: dict[Hashable, Any] = {}

    def derive(self, key: Hashable, work: Callable[[], T]) -> T:
        """Work something out from the blocks, once for as long as they stay as they are."""
        if key not in self._derived:
            if len(self._derived) >= _MOST_DERIVED:
                self._derived.clear()
            self._derived[key] = work()
        return cast("T", self._derived[key])

    def at(self, block: Block) -> Real | None:
        column = self.columns.get(block.chunk)
        return column.blocks.get(block) if column else None

    def is_solid(self, block: Block) -> bool:
        real = self.at(block)
        return real is not None and real.solid

    def stops_light(self, block: Block) -> bool:
        """Whether a block is solid, or lies beyond the edge of the loaded world."""
        column = self.columns.get(block.chunk)
        if column is None:
            return False
        real = column.blocks.get(block)
        return not column.loaded or (real is not None and real.solid)

    def open_cells(self, start: Block, step: Step, most: int, ignored: Container[Block]) -> int:
        """How many cells in a row beside ``start`` let light through, going a chunk at a time."""
        (world, x, y, z), (dx, dy, dz), done = start, step, 0
        while done < most:
            first = x + dx * (done + 1), y + dy * (done + 1), z + dz * (done + 1)
            across = first[0] if dx else first[2]
            in_chunk = most if dy else 16 - (across & 15) if dx + dz > 0 else (across & 15) + 1
            size = min(in_chunk, most - done)
            column = self.columns.get((world, first[0] >> 4, first[2] >> 4))
            if column and (column.blocks or not column.loaded):
                # A plain tuple equals its block, and is made far faster.
                cells: Iterator[Any] = zip(
                    repeat(world, size), *map(count, first, step), strict=False
                )
                for cell in filter(column.blocks.__contains__, cells) if column.loaded else cells:
                    if cell not in ignored and self.stops_light(block := Block(*cell)):
                        return abs(block.x - x + block.y - y + block.z - z) - 1
            done += size
        return most

    def is_known(self, box: Box) -> bool:
        """Whether a game server has reported on every chunk of the box."""
        return all(chunk in self.columns for chunk in box.chunks())

    def blocks_in(self, box: Box) -> dict[Block, Real]:
        columns = filter(None, map(self.columns.get, box.chunks()))
        return {at: real for each in columns for at, real in each.blocks.items() if box.holds(at)}

    def copy(self) -> "Terrain":
        return Terrain({
            chunk: Column(dict(column.blocks), dict(column.frames), column.loaded)
            for chunk, column in self.columns.items()
        })  # fmt: skip

    def all_loaded(self) -> "Terrain":
        """The world as it was last seen, which is how a player who goes there will find it."""
        return Terrain({
            chunk: column if column.loaded else Column(column.blocks, column.frames)
            for chunk, column in self.columns.items()
            if column.loaded or column.blocks or column.frames
        })  # fmt: skip

    def frame(self, block: Block) -> Frame | None:
        column = self.columns.get(block.chunk)
        return column.frames.get(block) if column else None

    def set_frame(self, block: Block, frame: Frame) -> None:
        self._column(block.chunk).frames[block] = frame
        self.changed_frames.add(block)

    def clear(self, block: Block) -> None:
        if self.at(block):
            del self.columns[block.chunk].blocks[block]
            self._note_change(block.chunk)

    def record(self, survey: Survey) -> Box:
        box = Box.around([survey.low, survey.high])
        if survey.low.chunk != survey.high.chunk:
            raise BadEventError("A survey must stay within one chunk.")
        listed = [real.block for real in survey.blocks] + [one.block for one in survey.frames]
        if not all(map(box.holds, listed)):
            raise BadEventError("A survey lists a block outside its own box.")
        column = self._column(box.low.chunk)
        changed, column.loaded = column.loaded != survey.loaded, survey.loaded
        if survey.loaded:
            reals = (real for real in survey.blocks if real.material not in AIR)
            blocks = {real.block: Real(real.material, real.solid, real.powered) for real in reals}
            frames = {one.block: Frame(one.item, one.rotation) for one in survey.frames}
            changed |= bool(_replace(column.blocks, box, blocks))
            self.changed_frames |= _replace(column.frames, box, frames)
            if not any(each.holds(box.low) and each.holds(box.high) for each in column.boxes):
                others = [old for old in column.boxes if not all(map(box.holds, old))]
                column.boxes, changed = [*others[-_MOST_BOXES:], box], True
        if changed:
            self._note_change(box.low.chunk)
        return box

    def _column(self, chunk: Chunk) -> Column:
        if chunk not in self.columns:
            self.columns[chunk] = Column()
            self._note_change(chunk)
        return self.columns[chunk]

    def _note_change(self, chunk: Chunk) -> None:
        self.changed.add(chunk)
        self._derived.clear()


def _replace(held: dict[Block, T], box: Box, new: Mapping[Block, T]) -> set[Block]:
    """Make these all that is in a box. Returns the blocks at which that changed something."""
    inside = {box.low} & held.keys() if box.low == box.high else set(filter(box.holds, held))
    changed = {block for block in inside.union(new) if held.get(block) != new.get(block)}
    for block in inside.difference(new):
        del held[block]
    held.update(new)
    return changed
