"""One level of a Block Push as a grid. A set of cells is an integer with a bit for each."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from math import ceil, floor, sqrt
from typing import NamedTuple

from puzzles.rules.space import Block, Box, Face
from puzzles.rules.terrain import Terrain

#: How far around each block and hole the real walls are known: the usual activation radius.
YARD = 16
#: Open ground around all that is known: room to push a block out, walk round it and push it back.
_RIM = 3
UNREACHABLE = 1_000_000
#: A cell of the open ground.
OUTSIDE = 0
#: In cells. A smaller space beside the blocks, shut off from another, is a pocket.
_SMALLEST_ROOM = 9


class Entrances(NamedTuple):
    """A cell of each space from which a player could begin to push."""

    #: Outside or, if the blocks are walled in, the room, which may have a door or stairs.
    usual: int | None
    pockets: list[int]


def cells_in(cells: int) -> Iterator[int]:
    while cells:
        lowest = cells & -cells
        yield lowest.bit_length() - 1
        cells ^= lowest


class PushGrid:
    def __init__(
        self, starts: Collection[Block], holes: Collection[Block], terrain: Terrain
    ) -> None:
        pieces = {*starts, *holes}
        reals = terrain.blocks_in(Box.around(pieces, YARD))
        self._corner, far = Box.around([*pieces, *reals], _RIM)
        # One unused cell ends each row, so that a step sideways never wraps into the next.
        width, depth = far.x - self._corner.x + 1, far.z - self._corner.z + 1
        self.row = width + 1
        self.size = self.row * depth
        self.ways: dict[Face, int] = {"NORTH": -self.row, "EAST": 1, "SOUTH": self.row, "WEST": -1}
        everywhere = sum((2**width - 1) << z * self.row for z in range(depth))
        inner = sum((2 ** (width - 2) - 1) << z * self.row + 1 for z in range(1, depth - 1))
        self.edge = everywhere ^ inner
        self.starts, self.holes = self.cells(starts), self.cells(holes)
        self.walkable = everywhere & ~self.cells(at for at, real in reals.items() if real.solid)
        self.open = everywhere & ~self.cells(reals.keys() - pieces)

    @cached_property
    def distances(self) -> dict[int, dict[int, int]]:
        """For each hole, the pushes that bring a lone block there from each cell."""
        return {hole: self._pushes_to(hole) for hole in cells_in(self.holes)}

    def cell(self, block: Block) -> int:
        return (block.z - self._corner.z) * self.row + block.x - self._corner.x

    def cells(self, blocks: Iterable[Block]) -> int:
        return sum(1 << self.cell(block) for block in blocks)

    def block(self, cell: int) -> Block:
        return self._corner.shifted(cell % self.row, 0, cell // self.row)

    def around(self, cells: int) -> int:
        return cells << 1 | cells >> 1 | cells << self.row | cells >> self.row

    def reach(self, player: int, blocks: int) -> int:
        """The cells to which a player can walk."""
        free, row = self.walkable & ~blocks, self.row
        reached, before = 1 << player, 0
        while reached != before:
            before = reached
            reached |= (reached << 1 | reached >> 1 | reached << row | reached >> row) & free
        return reached

    def jammed(self, blocks: int) -> int:
        """The blocks outside holes that walls and each other keep from ever moving."""
        before = 0
        while blocks != before:
            before, stand, room = blocks, self.walkable & ~blocks, self.open & ~blocks
            for step in (1, self.row):
                blocks &= ~(stand << step & room >> step | stand >> step & room << step)
        return blocks & ~self.holes

    def entrances(self) -> Entrances:
        beside = self.around(self.starts) & self.walkable & ~self.starts
        outside, sizes = self.reach(0, self.starts), {}
        left = beside & ~outside
        while left:
            cell = next(cells_in(left))
            region = self.reach(cell, self.starts)
            sizes[cell], left = region.bit_count(), left & ~region
        if outside & beside or not sizes:
            return Entrances(OUTSIDE, list(sizes))
        largest = max(sizes, key=sizes.__getitem__)
        room = largest if len(sizes) == 1 or sizes[largest] >= _SMALLEST_ROOM else None
        return Entrances(room, [cell for cell in sizes if cell != room])

    def within(self, radius: float, spots: Iterable[tuple[float, float, float]]) -> int:
        """The cells whose middle is no further than this from one of the spots."""
        corner, cells = self._corner, 0
        for x, y, z in spots:
            for row in range(self.size // self.row):
                left = radius**2 - (corner.y - y) ** 2 - (corner.z + row + 0.5 - z) ** 2
                middle, half = x - 0.5 - corner.x, sqrt(max(left, 0))
                first, last = max(0, ceil(middle - half)), min(self.row - 2, floor(middle + half))
                if left >= 0 and first <= last:
                    cells |= (2 << last) - (1 << first) << row * self.row
        return cells

    def _pushes_to(self, hole: int) -> dict[int, int]:
        pushes, waiting = {hole: 0}, deque([hole])
        while waiting:
            cell = waiting.popleft()
            for way in self.ways.values():
                before, player = cell - way, cell - 2 * way
                if before in pushes or player < 0 or before < 0:
                    continue
                if self.open >> before & 1 and self.walkable >> player & 1:
                    pushes[before] = pushes[cell] + 1
                    waiting.append(before)
        return pushes
