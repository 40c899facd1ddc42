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
from puzzles.rules.solvers.answers import Answer, Solution, Undecided
from puzzles.rules.space import Block, Box
from puzzles.rules.terrain import Real, Terrain
from puzzles.rules.typewriter.values import value_at
from puzzles.rules.volume import EMPTY, UNKNOWN
from puzzles.servers.blocks.reading import KnownWorld, Reading, Source, terrain_of

_WALL = Real("BEDROCK")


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
    asked: list[tuple[Visit, Question]] = []
    partly_known: dict[str, list[Reading]] = {}
    for visit in new:
        readings = _readings(visit)
        terrain = terrain_of(readings)
        sources = frozenset(source for each in readings for source in each.sources)
        found[visit.key] = Room(sources, tuple(_unmet(visit, readings, terrain)))
        kind = catalog.board_type(visit.puzzle)
        if not (sources and kind.assumption):
            continue
        is_known = _is_all_known(visit.puzzle, readings)
        # A search takes unknown blocks for air. Any other solver needs all that it watches.
        if kind.searches or is_known:
            asked.append((visit, Question(visit.parsed, visit.puzzle, Walls(terrain))))
        if not (is_known or _is_painted(sources, terrain)):
            partly_known[visit.key] = readings
    for (visit, _), answer in zip(asked, answers([each for _, each in asked]), strict=True):
        has_gaps = visit.key in partly_known and _needs_gaps(visit, answer, partly_known[visit.key])
        found[visit.key] = replace(found[visit.key], answer=answer, has_gaps=has_gaps)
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


def _is_all_known(puzzle: Puzzle, readings: list[Reading]) -> bool:
    """Whether all that its board watches is known."""
    gaps = {each.volume.box.low.chunk: each.unknown for each in readings}
    return all(
        chunk in gaps and not any(box.overlap(gap.box) for gap in gaps[chunk])
        for box in board_for(puzzle).watched()
        for chunk in box.chunks()
    )


def _is_painted(sources: frozenset[Source], terrain: Terrain) -> bool:
    """Whoever paints walls where no server tells of any says that the rest is open."""
    has_walls = any(column.blocks for column in terrain.columns.values())
    return has_walls and "paint" in sources and not sources & {"files", "survey"}


def _needs_gaps(visit: Visit, found: Answer, readings: list[Reading]) -> bool:
    """Whether it is no longer solved as well once each unknown block is a wall."""
    if not isinstance(found, Solution):
        return isinstance(found, Undecided)
    walled = terrain_of(readings, unknown=_WALL)
    question = Question(visit.parsed, visit.puzzle, Walls(walled))
    is_cut_off = not walled.columns.keys() >= {*question.chunks}
    if is_cut_off or any(walled.at(piece) is _WALL for piece in visit.puzzle.anchors):
        return True
    [worst] = answers([question])
    return not (
        isinstance(worst, Solution)
        and worst.moves <= found.moves
        and worst.starts_in_pocket <= found.starts_in_pocket
    )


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
