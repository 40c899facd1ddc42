"""Tracing an area's beams, at a cost that hardly grows with their length."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping

from puzzles.rules.areas.layout import LONGEST_BEAM
from puzzles.rules.boards.beams import HIGHEST, LOWEST, Beam, Stretch, follow
from puzzles.rules.space import Block, Box, Face, Step
from puzzles.rules.terrain import Terrain

#: An axis, as an index into a block, and the other two coordinates of a line along it.
_Line = tuple[int, int, int]


class Reaches:
    """How far a beam can go among the real blocks, which stay as they are while an area settles."""

    def __init__(self, box: Box, terrain: Terrain, own: Container[Block]) -> None:
        self._box, self._terrain, self._own = box, terrain, own
        self._known: dict[tuple[Block, Step], int] = {}

    def of(self, start: Block, step: Step) -> int:
        """The number of open cells beside ``start``, up to a wall or the area's edge."""
        if (start, step) not in self._known:
            room = 0
            if self._box.holds(start.shifted(*step)):
                axis, way = _axis_of(step)
                edge = self._box.high if way > 0 else self._box.low
                room = min(abs(edge[1:][axis] - start[1:][axis]), LONGEST_BEAM)
            self._known[start, step] = self._terrain.open_cells(start, step, room, self._own)
        return self._known[start, step]


class AreaOptics:
    """What ``Optics`` does a cell at a time, for beams that run along the axes."""

    def __init__(
        self, mirrors: Mapping[Block, Face], targets: Collection[Block],
        obstacles: Iterable[Block], reaches: Reaches,
    ) -> None:  # fmt: skip
        self._mirrors, self._targets, self._reaches = mirrors, targets, reaches
        self._stops: dict[_Line, list[int]] = defaultdict(list)
        for _, x, y, z in sorted({*mirrors, *targets, *obstacles}):
            self._stops[0, y, z].append(x)
            self._stops[1, x, z].append(y)
            self._stops[2, x, y].append(z)

    def trace(self, source: Block, step: Step) -> Beam:
        return follow(
            source, step, self._stretch, self._mirrors, self._targets, LONGEST_BEAM, LONGEST_BEAM
        )

    def _stretch(self, start: Block, step: Step, longest: int) -> Stretch:
        (axis, way), (dx, dy, dz) = _axis_of(step), step
        if not LOWEST <= start.y + dy <= HIGHEST:
            return Stretch(start, 0, met=False)
        if dy:
            longest = min(longest, HIGHEST - start.y if dy > 0 else start.y - LOWEST)
        length = min(longest, self._reaches.of(start, step))
        # A piece counts before the real block in its cell does.
        gap = self._gap(start, axis, way)
        if gap and gap <= min(longest, length + 1):
            cell = start.shifted(dx * gap, dy * gap, dz * gap)
            if cell in self._targets or cell in self._mirrors:
                return Stretch(cell, gap, met=True)
            length = gap - 1
        return Stretch(start.shifted(dx * length, dy * length, dz * length), length, met=False)

    def _gap(self, start: Block, axis: int, way: int) -> int:
        """How far it is to the next of the area's own blocks, or 0 if there is none."""
        _, x, y, z = start
        line, at = (((0, y, z), x), ((1, x, z), y), ((2, x, y), z))[axis]
        stops = self._stops.get(line, ())
        index = bisect_right(stops, at) if way > 0 else bisect_left(stops, at) - 1
        return abs(stops[index] - at) if 0 <= index < len(stops) else 0


def _axis_of(step: Step) -> tuple[int, int]:
    way = sum(step)
    return step.index(way), way
