"""Areas compiled for play, and found by place at a cost that does not grow with their number."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import get_args

from puzzles.rules.areas.checks import count_chests
from puzzles.rules.areas.components import AreaComponent, Kind
from puzzles.rules.areas.conditions import Condition
from puzzles.rules.areas.state import VICTORY
from puzzles.rules.entries.areas import Area
from puzzles.rules.space import COMPASS, STEPS, Block, Box, Chunk, Face

LONGEST_BEAM = 256
#: A wider area is checked on every move in its world, rather than indexed.
_MOST_CHUNKS_INDEXED = 4096
#: From a player's feet to a block that they can break, with some to spare for lag.
_REACH = 8


class Layout:
    def __init__(self, area: Area, areas: Mapping[str, Area]) -> None:
        self.area, self.id, self.box = area, area.id, area.box
        self.parts = {part.id: part for part in area.components}
        self.at = {part.block: part for part in area.components}
        self.of: dict[Kind, list[AreaComponent]] = {k: area.of_kind(k) for k in get_args(Kind)}
        #: The cells that belong to components, whatever the real world has there.
        self.owned = {cell for part in area.components for cell in part.shaft}
        self.owned.update(part.outlet for part in area.components if part.outlet)
        #: Where feet press each plate. A player who jumps on the spot stays on it.
        self.treads = {
            cell: plate.id
            for plate in self.of["PRESSURE_PLATE"]
            if plate.activable_by_players
            for cell in (plate.block, plate.block.beside("UP"))
        }
        self.rules = _in_order(area)
        self.mods = {rule.mod for rule in self.rules.values()}
        self._areas = areas

    @cached_property
    def keys_needed(self) -> dict[str, int]:
        locks = self.of["LOCK"]
        return {each.id: each.keys or count_chests(self.area, each, self._areas) for each in locks}

    @cached_property
    def marks(self) -> list[int]:
        """The milliseconds into a run at which a condition on time changes."""
        timed = [rule for rule in self.rules.values() if rule.mod == "TIME"]
        seconds = {rule.min for rule in timed} | {r.max + 1 for r in timed if r.max is not None}
        return sorted(second * 1000 for second in seconds)

    @cached_property
    def _listening(self) -> list[Block]:
        """The blocks at which a redstone signal counts."""
        return [
            part.block
            for part in self.area.components
            if part.kind == "REDSTONE_SENSOR" or (part.rule and part.rule.mod == "REDSTONE")
        ]

    def minds(self, surveyed: Box) -> bool:
        """False for the report of one block that lies outside, or that the hub has set itself."""
        block = surveyed.low
        if block != surveyed.high or block in self._listening:
            return True
        return self.box.holds(block) and block not in self.owned

    def watched(self) -> Iterator[Box]:
        """The parts of the real world that the area needs to know."""
        if self.of["CUBE_DISTRIBUTOR"]:
            yield self.box
            return
        yield from (Box(block, block) for block in self._listening)
        for part in self.area.components:
            if part.kind in ("LASER_SENDER", "MIRROR"):
                turns = COMPASS if part.kind == "MIRROR" and part.rotatable else ()
                yield from (self._ray(part.block, face) for face in (part.direction, *turns))

    def _ray(self, start: Block, face: Face) -> Box:
        far = start.shifted(*(LONGEST_BEAM * step for step in STEPS[face]))
        spans = zip(far[1:], self.box.low[1:], self.box.high[1:], strict=True)
        return Box.around([start, Block(start.world, *(min(max(n, a), b) for n, a, b in spans))])


def _in_order(area: Area) -> dict[str, Condition]:
    """Each condition by the id of its component, after that of the component which it follows."""
    rules = {part.id: part.rule for part in area.components if part.rule}
    follows = {
        key: [rule.target] if rule.mod == "COMPONENT_STATE" else [] for key, rule in rules.items()
    }
    try:
        order = list(TopologicalSorter(follows).static_order())
    except CycleError:
        # No release has one, but a draft can be playtested.
        order = list(rules)
    return {key: rules[key] for key in order if key in rules} | {VICTORY: area.victory}


class AreaLayouts(dict[str, Layout]):
    """The areas of one rulebook, by id."""

    def __init__(self, areas: Iterable[Area]) -> None:
        by_id = {area.id: area for area in areas}
        super().__init__({key: Layout(area, by_id) for key, area in by_id.items()})
        self._by_chunk: dict[Chunk, list[Layout]] = defaultdict(list)
        self._sets: dict[frozenset[str], frozenset[str]] = {}
        self._by_world: dict[str, list[Layout]] = defaultdict(list)
        for layout in self.values():
            low, high = layout.box
            if (high.x - low.x + 16) * (high.z - low.z + 16) > 256 * _MOST_CHUNKS_INDEXED:
                self._by_world[low.world].append(layout)
                continue
            for chunk in Box.around(layout.box, margin=_REACH).chunks():
                self._by_chunk[chunk].append(layout)

    def in_chunk(self, chunk: Chunk) -> list[Layout]:
        return [*self._by_world.get(chunk[0], ()), *self._by_chunk.get(chunk, ())]

    def holding(self, block: Block) -> list[Layout]:
        return [layout for layout in self.in_chunk(block.chunk) if layout.box.holds(block)]

    def within_reach(self, block: Block) -> frozenset[str]:
        """Those whose own blocks one might reach from here. Equal sets are one object."""
        near = frozenset(
            layout.id
            for layout in self.in_chunk(block.chunk)
            if layout.owned and layout.box.distance(block) <= _REACH
        )
        return self._sets.setdefault(near, near)

    @cached_property
    def watched(self) -> list[Box]:
        """Each within one chunk."""
        boxes = (box for layout in self.values() for box in layout.watched())
        return list(dict.fromkeys(box.within(chunk) for box in boxes for chunk in box.chunks()))
