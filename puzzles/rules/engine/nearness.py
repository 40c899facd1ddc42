"""Which puzzles a place is within reach of, at a cost that does not grow with their number."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import dist, floor, inf
from typing import NamedTuple, Self

from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.events import Point
from puzzles.rules.space import Block, Box, Chunk

#: A puzzle that reaches further is checked on every move in its world, rather than indexed.
_WIDEST_INDEXED = 256
_BLOCKS_REMEMBERED = 16_384
#: A little over the distance from a block's centre to its corners.
_TO_CORNER = 0.87

Spot = tuple[float, float, float]
#: A puzzle, one of its positions, and its radius.
Edge = tuple[str, Spot, float]


class Reach(NamedTuple):
    puzzle: str
    world: str
    spots: tuple[Spot, ...]
    radius: float
    #: No spot is further than this from the first.
    spread: float

    @classmethod
    def of(cls, puzzle: Puzzle) -> Iterator[Self]:
        positions = [position for position in puzzle.positions.values() if position.is_set]
        radius = puzzle.activation_radius if puzzle.activation_radius > 0 else inf
        for world in dict.fromkeys(position.world for position in positions):
            spots = tuple((p.x, p.y, p.z) for p in positions if p.world == world)
            yield cls(puzzle.id, world, spots, radius, max(dist(spots[0], s) for s in spots))


class Nearness:
    def __init__(self, puzzles: Iterable[Puzzle]) -> None:
        self._by_chunk: dict[Chunk, list[Reach]] = {}
        self._by_world: dict[str, list[Reach]] = {}
        self.of_block = lru_cache(_BLOCKS_REMEMBERED)(self._of_block)
        for puzzle in puzzles:
            for reach in Reach.of(puzzle):
                self._add(reach)

    def _add(self, reach: Reach) -> None:
        if reach.radius + reach.spread > _WIDEST_INDEXED:
            self._by_world.setdefault(reach.world, []).append(reach)
            return
        blocks = (Block.containing(reach.world, *spot) for spot in reach.spots)
        for chunk in Box.around(blocks, margin=floor(reach.radius) + 1).chunks():
            self._by_chunk.setdefault(chunk, []).append(reach)

    def at(self, point: Point) -> frozenset[str]:
        x, y, z = spot = point.x, point.y, point.z
        within, edges = self.of_block(point.world, floor(x), floor(y), floor(z))
        for puzzle, centre, radius in edges:
            if dist(spot, centre) <= radius:
                within = _shared(within | {puzzle})
        return within

    def _of_block(self, world: str, x: int, y: int, z: int) -> tuple[frozenset[str], list[Edge]]:
        """The puzzles that reach all of a block, and the reaches that end inside it."""
        within, edges = [], []
        centre = x + 0.5, y + 0.5, z + 0.5
        for puzzle, _, spots, radius, _ in (
            *self._by_chunk.get((world, x >> 4, z >> 4), ()),
            *self._by_world.get(world, ()),
        ):
            beyond = {spot: dist(centre, spot) - radius for spot in spots}
            if min(beyond.values()) < -_TO_CORNER:
                within.append(puzzle)
            else:
                edges += [(puzzle, spot, radius) for spot in spots if beyond[spot] <= _TO_CORNER]
        return _shared(frozenset(within)), edges


@lru_cache(_BLOCKS_REMEMBERED)
def _shared(puzzles: frozenset[str]) -> frozenset[str]:
    """One object for equal sets, which then stays in the processor's cache."""
    return puzzles
