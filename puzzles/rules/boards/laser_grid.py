"""Laser Grid: turn mirrors until every receiver is lit in its colour."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal, get_args

from puzzles.rules.boards import beams, laser_grid_search
from puzzles.rules.boards.beams import LONGEST, Color, Optics
from puzzles.rules.boards.board import NO_WALLS, Board, BoardContext, Look, Reaction, Verdict
from puzzles.rules.effects import Line
from puzzles.rules.entries.entry import Entry
from puzzles.rules.entries.fields import (
    AnyCase,
    Fields,
    Int,
    Material,
    Position,
    ProgressText,
    widget,
)
from puzzles.rules.entries.puzzle import Puzzle, example_position
from puzzles.rules.events import Click, Input
from puzzles.rules.problems import Problem, warning
from puzzles.rules.solvers.answers import Answer
from puzzles.rules.space import COMPASS, STEPS, Block, Box, Face, Step
from puzzles.rules.terrain import Terrain

Direction = Literal[
    "NORTH", "EAST", "SOUTH", "WEST", "UP", "DOWN",
    "NORTH_EAST", "NORTH_WEST", "SOUTH_EAST", "SOUTH_WEST",
    "WEST_NORTH_WEST", "NORTH_NORTH_WEST", "NORTH_NORTH_EAST", "EAST_NORTH_EAST",
    "EAST_SOUTH_EAST", "SOUTH_SOUTH_EAST", "SOUTH_SOUTH_WEST", "WEST_SOUTH_WEST", "SELF",
]  # fmt: skip
USUAL_LENGTH = 64


def _step_of(direction: str) -> Step:
    """As in Bukkit, a diagonal is the sum of the directions in its name."""
    parts = [step for word in direction.split("_") for face, step in STEPS.items() if face == word]
    x, y, z = (sum(part[axis] for part in parts) for axis in range(3))
    return x, y, z


_DIRECTIONS = {direction: _step_of(direction) for direction in get_args(Direction)}


class Emitter(Fields):
    position: Position = Position()
    """The beam starts in the next block."""
    color: Annotated[Color, AnyCase] = "RED"
    """The beam's colour."""
    direction: Annotated[Direction, AnyCase] = "NORTH"
    """The way the beam goes."""

    @property
    def step(self) -> Step:
        return _DIRECTIONS[self.direction]


class Mirror(Fields):
    position: Position = Position()
    """Where the mirror is drawn."""
    rotatable: bool = True
    """Whether a right click turns it."""
    initial_direction: Annotated[Direction, AnyCase] = "NORTH"
    """The way it sends a beam at first: north, east, south or west."""
    mirror_material: Material = "WHITE_STAINED_GLASS"
    """The block that it is drawn as."""

    @property
    def facing(self) -> Face:
        return next((face for face in COMPASS if face == self.initial_direction), "NORTH")


class Receiver(Fields):
    position: Position = Position()
    """It stops every beam that enters this block."""
    required_color: Annotated[Color, AnyCase] = "RED"
    """The colour that lights it."""


class LaserGrid(Puzzle):
    """Turn mirrors until every receiver is hit by a beam of its colour."""

    blueprint = "puzzle_laser_grid"
    title = "Laser Grid"
    mark = "M2 16h12V3M11 6l3-3 3 3M11 22l10-10"
    hub_only = False
    needs = {"emitters": 1, "receivers": 1}
    extension_fails_when_locked = False
    example = {
        "emitters": [{"position": example_position(1, 1), "direction": "EAST"}],
        "mirrors": [{"position": example_position(5, 1)}],
        "receivers": [{"position": example_position(5, 5)}],
    }

    puzzle_type: str = "LASER_GRID"
    hint_message: ProgressText = "<yellow>Redirect the beams to the receivers!"
    emitters: tuple[Emitter, ...] = ()
    """The sources of the beams. They are not drawn, so build something there."""
    mirrors: tuple[Mirror, ...] = ()
    """Each sends a beam the way it faces, whichever side the beam came from."""
    receivers: tuple[Receiver, ...] = ()
    """All must be lit at once. They are not drawn, so build something there."""
    max_reflections: Int = 16
    """How many mirrors can turn one beam. It passes through any more."""
    max_beam_length: Annotated[Int, widget("number", unit="blocks")] = USUAL_LENGTH
    """How far a beam goes in all. 0 or less is 64."""
    beam_density: Annotated[float, widget("number", unit="particles per block")] = 0.5
    """How thickly a beam is drawn."""

    @property
    def steps(self) -> int:
        return len(self.receivers)

    @property
    def can_fail(self) -> bool:
        return False

    @property
    def beam_length(self) -> int:
        return min(self.max_beam_length, LONGEST) if self.max_beam_length > 0 else USUAL_LENGTH

    def problems(self, entries: Mapping[str, Entry]) -> Iterator[Problem]:
        yield from super().problems(entries)
        for index, emitter in enumerate(self.emitters):
            if emitter.direction == "SELF":
                message = "SELF is no direction, so this emitter sends no beam."
                yield warning("no_beam", ("emitters", index, "direction"), message)
        receivers = {receiver.position.block for receiver in self.receivers}
        for index, mirror in enumerate(self.mirrors):
            if mirror.facing != mirror.initial_direction:
                message = "A mirror faces north, east, south or west, so this one starts north."
                yield warning("mirror_direction", ("mirrors", index, "initialDirection"), message)
            if mirror.position.is_set and mirror.position.block in receivers:
                message = "A receiver is in the same block, so this mirror turns no beam."
                yield warning("hidden_mirror", ("mirrors", index, "position"), message)
        if self.max_beam_length > LONGEST:
            yield warning("too_long", ("maxBeamLength",), f"A beam ends after {LONGEST} blocks.")
        if self.beam_density <= 0:
            yield warning("unseen_beams", ("beamDensity",), "Players will not see the beams.")

    def extension_departures(self) -> Iterator[str]:
        yield "The hint is never sent."


@dataclass(frozen=True, slots=True)
class Lasers:
    facings: tuple[Face, ...]
    #: The corners of each emitter's beam, as it was last traced.
    paths: tuple[tuple[Block, ...], ...]
    lit: int


class LaserBoard(Board[LaserGrid, Lasers]):
    entry_type = LaserGrid
    state_type = Lasers
    searches = True
    assumption = NO_WALLS

    @cached_property
    def mirrors(self) -> tuple[Block, ...]:
        return tuple(mirror.position.block for mirror in self.puzzle.mirrors)

    @cached_property
    def turnable(self) -> dict[Block, int]:
        mirrors = enumerate(self.puzzle.mirrors)
        return {mirror.position.block: index for index, mirror in mirrors if mirror.rotatable}

    @cached_property
    def receivers(self) -> list[tuple[Block, Color]]:
        return [(each.position.block, each.required_color) for each in self.puzzle.receivers]

    @cached_property
    def _targets(self) -> frozenset[Block]:
        return frozenset(block for block, _ in self.receivers)

    @cached_property
    def _looks(self) -> dict[Block, Look]:
        return {each.position.block: Look(each.mirror_material) for each in self.puzzle.mirrors}

    @cached_property
    def first_facings(self) -> tuple[Face, ...]:
        return tuple(mirror.facing for mirror in self.puzzle.mirrors)

    def optics(self, facings: tuple[Face, ...], terrain: Terrain) -> Optics:
        mirrors, puzzle = dict(zip(self.mirrors, facings, strict=True)), self.puzzle
        return Optics(
            mirrors, self._targets, terrain.stops_light, puzzle.beam_length, puzzle.max_reflections
        )

    def traced(self, facings: tuple[Face, ...], terrain: Terrain) -> Lasers:
        return terrain.derive((self, facings), lambda: self._trace(facings, terrain))

    def _trace(self, facings: tuple[Face, ...], terrain: Terrain) -> Lasers:
        optics = self.optics(facings, terrain)
        paths, hits = [], set()
        for emitter in self.puzzle.emitters:
            source = emitter.position.block
            beam = optics.trace(source, emitter.step) if any(emitter.step) else None
            paths.append(beam.corners if beam else (source,))
            hits.add((beam and beam.hit, emitter.color))
        return Lasers(facings, tuple(paths), sum(each in hits for each in self.receivers))

    def start(self, context: BoardContext) -> Lasers:
        return self.traced(self.first_facings, context.terrain)

    def progress(self, state: Lasers) -> int:
        return state.lit

    def draw(self, state: Lasers) -> Mapping[Block, Look]:
        return self._looks

    def lines(self, state: Lasers) -> list[Line]:
        return [
            line
            for emitter, path in zip(self.puzzle.emitters, state.paths, strict=True)
            for line in beams.lines(path, emitter.color, self.puzzle.beam_density)
        ]

    def clickable(self, state: Lasers) -> Collection[Block]:
        return self._looks.keys()

    def watched(self) -> list[Box]:
        """Each line along which a beam can leave an emitter or a mirror."""
        rays = [(each.position.block, each.step) for each in self.puzzle.emitters]
        for mirror in self.puzzle.mirrors:
            faces = COMPASS if mirror.rotatable else (mirror.facing,)
            rays += ((mirror.position.block, STEPS[face]) for face in faces)
        length = self.puzzle.beam_length
        boxes: list[Box] = []
        for start, step in rays:
            # A diagonal's box would be a whole square, so it is covered a cell at a time.
            spans = [(1, length)] if step in STEPS.values() else [(n, n) for n in range(length + 1)]
            boxes += (Box.around(_along(start, step, n) for n in span) for span in spans)
        return boxes

    def wants(self, state: Lasers, event: Input) -> bool:
        return isinstance(event, Click) and event.button == "right" and event.block in self.turnable

    def on_input(
        self, state: Lasers, event: Input, context: BoardContext
    ) -> Reaction[Lasers] | None:
        if not isinstance(event, Click):
            return None
        facings, index = list(state.facings), self.turnable[event.block]
        facings[index] = beams.turned(facings[index], event.face)
        return self._judge(state, self.traced(tuple(facings), context.terrain))

    def on_surroundings(self, state: Lasers, context: BoardContext) -> Reaction[Lasers] | None:
        return self._judge(state, self.traced(state.facings, context.terrain))

    def adopt(self, own: Lasers, shared: Lasers, context: BoardContext) -> Lasers:
        return self.traced(shared.facings, context.terrain)

    def _judge(self, old: Lasers, new: Lasers) -> Reaction[Lasers] | None:
        if 0 < new.lit == len(self.receivers):
            return Reaction(new, Verdict.SOLVED)
        return None if new == old else Reaction(new)

    def solve(self, terrain: Terrain, effort: float) -> Answer:
        return laser_grid_search.solve(self, terrain, effort)


def _along(start: Block, step: Step, count: int) -> Block:
    cell = start.shifted(step[0] * count, step[1] * count, step[2] * count)
    return cell._replace(y=min(max(cell.y, beams.LOWEST), beams.HIGHEST))
