"""Every block of one box, as a number for each cell, so that a whole room is quick to handle."""

import sys
from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from puzzles.rules.chunks import HungFrame
from puzzles.rules.materials import real_of
from puzzles.rules.space import Block, Box, Step
from puzzles.rules.terrain import Frame, Real

#: The first two places in a volume's palette.
UNKNOWN, EMPTY = 0, 1
_MOST_KINDS = 2**16


class Schematic(Struct, frozen=True):
    """A box of blocks that lies in no world yet."""

    #: Along x, y and z.
    size: Step
    #: As a ``Section`` has them.
    palette: tuple[str, ...]
    indices: bytes
    #: Counted from the lowest corner.
    frames: tuple[HungFrame, ...] = ()
    #: Where that corner was when it was copied.
    corner: Step = (0, 0, 0)


class Kind(NamedTuple):
    """An entry of a volume's palette."""

    #: None for air, and for what is unknown.
    real: Real | None
    #: The block state, where the source gives one.
    state: str = ""
    is_painted: bool = False


def unpacked(indices: bytes) -> Sequence[int]:
    numbers = array("H", indices)
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers


def packed(numbers: Iterable[int]) -> bytes:
    """Two bytes for each, the low one first."""
    pairs = array("H", numbers)
    if sys.byteorder == "big":
        pairs.byteswap()
    return pairs.tobytes()


class Volume:
    """All of it is unknown until something is laid on it. What is laid later lies on top."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self.palette = [Kind(None), Kind(None, "minecraft:air")]
        #: Places in the palette, in y, z, x order.
        self.cells = array("H", [UNKNOWN]) * box.volume
        self.frames: dict[Block, HungFrame] = {}
        self._places: dict[Kind, int] = {}
        self._width, _, self._depth = box.size

    def place_at(self, block: Block) -> int:
        return self.cells[self._index(block.x, block.y, block.z)]

    def put(self, block: Block, kind: Kind) -> None:
        if self.box.holds(block):
            self.cells[self._index(block.x, block.y, block.z)] = self._place(kind)

    def hang(self, frames: Iterable[HungFrame]) -> None:
        spots = ((Block(self.box.low.world, each.x, each.y, each.z), each) for each in frames)
        self.frames.update((block, frame) for block, frame in spots if self.box.holds(block))

    def lay(
        self,
        where: Box,
        palette: Sequence[str] = ("air",),
        indices: bytes = b"",
        *,
        air: int = EMPTY,
    ) -> None:
        """Replace the blocks and frames of a box. With no indices, it is all one block state."""
        if (part := self.box.overlap(where)) is None:
            return
        self.frames = {at: frame for at, frame in self.frames.items() if not part.holds(at)}
        places = [self._place_of_state(state, air) for state in palette]
        (low, high), length = part, part.size[0]
        width, _, depth = where.size
        numbers, row = unpacked(indices), array("H", places[:1]) * length
        for y in range(low.y, high.y + 1):
            for z in range(low.z, high.z + 1):
                if indices:
                    at = ((y - where.low.y) * depth + z - where.low.z) * width + low.x - where.low.x
                    row = array("H", [places[number] for number in numbers[at : at + length]])
                start = self._index(low.x, y, z)
                self.cells[start : start + length] = row

    def rows(self) -> Iterator[tuple[int, int, Sequence[int]]]:
        """The y, the z and the cells of each row along x."""
        low, high = self.box
        for y in range(low.y, high.y + 1):
            for z in range(low.z, high.z + 1):
                start = self._index(low.x, y, z)
                yield y, z, self.cells[start : start + self._width]

    def reals(self, unknown: Real | None = None) -> dict[Block, Real]:
        """All that is not air. Each unknown block is left out, or taken to be ``unknown``."""
        world, west = self.box.low[:2]
        reals = [unknown, *(kind.real for kind in self.palette[EMPTY:])]
        return {
            Block(world, x, y, z): real
            for y, z, row in self.rows()
            if unknown or max(row) > EMPTY
            for x, place in enumerate(row, west)
            if (real := reals[place])
        }

    def real_frames(self) -> dict[Block, Frame]:
        return {at: Frame(one.item, one.rotation) for at, one in self.frames.items()}

    def _index(self, x: int, y: int, z: int) -> int:
        low = self.box.low
        return ((y - low.y) * self._depth + z - low.z) * self._width + x - low.x

    def _place_of_state(self, state: str, air: int) -> int:
        return self._place(Kind(real, state)) if (real := real_of(state)) else air

    def _place(self, kind: Kind) -> int:
        if kind not in self._places:
            if len(self.palette) == _MOST_KINDS:
                return UNKNOWN
            self._places[kind] = len(self.palette)
            self.palette.append(kind)
        return self._places[kind]
