"""One level of a Block Push as a grid. A set of cells is an integer with a bit for each."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from puzzles.rules.space import Block, Box, Face
from puzzles.rules.terrain import Terrain

#: How far around each block and hole the real walls are known: the usual activation radius.
YARD = 16
#: Open ground around all that is known: room to push a block out, walk round it and push it back.
_RIM = 3
UNREACHABLE = 1_000_000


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

    def entrances(self) -> list[int]:
        """Where a player may begin: outside or, if the blocks are walled in, beside any of them."""
        beside = self.around(self.starts) & self.walkable & ~self.starts
        return [0] if self.reach(0, self.starts) & beside else list(cells_in(beside))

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
