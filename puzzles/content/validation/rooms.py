"""Each puzzle among the blocks that one server is known to have around it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from django.core.cache import caches

from puzzles.content.validation.solver_pool import FAILED, Question, Walls, answers
from puzzles.rules import catalog
from puzzles.rules.entries.fields import Position
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.footprints import boxes_of
from puzzles.rules.needs import found_at, unmet
from puzzles.rules.problems import Correction, Path, Problem, warning
from puzzles.rules.rulebook import board_for
from puzzles.rules.solvers.answers import Answer, Solution
from puzzles.rules.space import Block, Box
from puzzles.rules.terrain import Terrain
from puzzles.rules.typewriter.values import value_at
from puzzles.rules.volume import EMPTY, UNKNOWN
from puzzles.servers.blocks.reading import KnownWorld, Reading, Source, terrain_of


class Visit(NamedTuple):
    parsed: catalog.Parsed
    puzzle: Puzzle
    world: KnownWorld

    @property
    def key(self) -> str:
        return f"room.{self.parsed.fingerprint}.{self.world.version}"


@dataclass(frozen=True)
class Room:
    #: Empty if nothing is known of it.
    sources: frozenset[Source] = frozenset()
    #: The needs that it does not meet.
    problems: tuple[Problem, ...] = ()
    #: None unless the known blocks bear on whether it can be solved.
    answer: Answer | None = None
    #: Whether that answer takes some unknown block to be air.
    has_gaps: bool = False


def rooms_of(visits: Sequence[Visit]) -> list[Room]:
    """Each is remembered until its puzzle or any known block changes."""
    remembered = caches["solutions"]
    found: dict[str, Room] = remembered.get_many([visit.key for visit in visits])
    new = [visit for visit in visits if visit.key not in found]
    asked: list[tuple[Visit, Question, list[Box]]] = []
    for visit in new:
        readings = _readings(visit)
        terrain, gaps = terrain_of(readings), _gaps(visit.puzzle, readings)
        sources = frozenset(source for each in readings for source in each.sources)
        found[visit.key] = Room(sources, tuple(_unmet(visit, readings, terrain)))
        kind = catalog.board_type(visit.puzzle)
        # A search takes unknown blocks for air. Any other solver needs all that it watches.
        if sources and kind.assumption and (kind.searches or not gaps):
            asked.append((visit, Question(visit.parsed, visit.puzzle, Walls(terrain)), gaps))
    given = answers([question for _, question, _ in asked])
    for (visit, _, gaps), answer in zip(asked, given, strict=True):
        room, used = found[visit.key], _used(visit.puzzle, answer)
        # Whoever paints walls says that the rest is open.
        has_gaps = any(map(used.overlap, gaps)) and "paint" not in room.sources
        found[visit.key] = replace(room, answer=answer, has_gaps=has_gaps)
    remembered.set_many({v.key: found[v.key] for v in new if found[v.key].answer is not FAILED})
    return [found[visit.key] for visit in visits]


def is_fixed(parsed: catalog.Parsed, puzzle: Puzzle) -> bool:
    """False if a variable decides the board, of which its default then proves nothing."""
    deciding = "timeLimit", "lifespan", "activationRadius"
    return not any(each.path[0] in (*deciding, *puzzle.layout) for each in parsed.variables)


def moved(raw: Any, position: Position, **changes: object) -> dict[str, Any]:
    """A stored position with some of its parts changed."""
    return (raw if isinstance(raw, dict) else position.model_dump()) | changes


def _readings(visit: Visit) -> list[Reading]:
    """A server that knows nothing of the place is left to the world of no server."""
    world, near = visit.world, [Box(at, at) for at in {*visit.puzzle.anchors}]
    if world.server and not any(map(world.knows, near)):
        return []
    return world.readings(boxes_of(visit.puzzle))


def _gaps(puzzle: Puzzle, readings: list[Reading]) -> list[Box]:
    """The unknown parts of what its board watches."""
    unknown = {each.volume.box.low.chunk: each.unknown for each in readings if each.unknown}
    watched = board_for(puzzle).watched() if unknown else ()
    parts = (
        box.overlap(gap.box)
        for box in watched
        for chunk in box.chunks()
        for gap in unknown.get(chunk, ())
    )
    return list(filter(None, parts))


def _used(puzzle: Puzzle, answer: Answer) -> Box:
    """Around its pieces, and each cell from which its solution clicks."""
    steps = answer.steps if isinstance(answer, Solution) else ()
    sides = (Block(**s["block"]).beside(s["face"]) for s in steps if s["type"] == "click")
    return Box.around([*puzzle.anchors, *sides])


def _unmet(visit: Visit, readings: list[Reading], terrain: Terrain) -> Iterator[Problem]:
    parsed, puzzle, _ = visit
    by_chunk = {each.volume.box.low.chunk: each for each in readings}

    def is_known(block: Block) -> bool:
        if not ((reading := by_chunk.get(block.chunk)) and reading.volume.box.holds(block)):
            return False
        place = reading.volume.place_at(block)
        return place != UNKNOWN and not (place == EMPTY and reading.has_doubtful_air)

    def correction(path: Path, sought: str, to: Block) -> Correction:
        position = puzzle.positions[path]
        x, y, z = (new - old for new, old in zip(to[1:], position.block[1:], strict=True))
        shifted = {"x": position.x + x, "y": position.y + y, "z": position.z + z}
        value = moved(value_at(parsed.data, path), position, **shifted)
        return Correction(f"Use the {sought} at {to}", path, value)

    needs = puzzle.world_needs() if readings else ()
    for (need, path, block), better in unmet(needs, terrain, is_known, set(puzzle.anchors)):
        message = need.complaint.format(at=block, found=found_at(terrain, block))
        yield warning(need.code, path, message, better and correction(path, need.sought, better))
