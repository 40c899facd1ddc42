"""The path of a laser beam among mirrors and walls, and the colours of light."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from puzzles.rules.effects import Line
from puzzles.rules.space import COMPASS, OPPOSITE, STEPS, Block, Face, Step

Color = Literal["RED", "GREEN", "BLUE", "YELLOW", "PURPLE", "CYAN", "WHITE"]
RGB: dict[Color, int] = {
    "RED": 0xFF0000, "GREEN": 0x00FF00, "BLUE": 0x0000FF,
    "YELLOW": 0xFFFF00, "PURPLE": 0xFF00FF, "CYAN": 0x00FFFF, "WHITE": 0xFFFFFF,
}  # fmt: skip
_NAMES = {rgb: color for color, rgb in RGB.items()}
LOWEST, HIGHEST = -64, 320
#: The longest beam: twice the furthest that a game client can see.
LONGEST = 1024


def mix(colors: Iterable[Color]) -> Color | None:
    """The colour of several beams on one block: the union of their primaries."""
    rgb = 0
    for color in colors:
        rgb |= RGB[color]
    return _NAMES.get(rgb)


def turned(facing: Face, clicked: Face | None) -> Face:
    """A mirror faces away from a clicked side. Any other click turns it clockwise."""
    if clicked is not None and clicked in COMPASS:
        return OPPOSITE[clicked]
    return COMPASS[(COMPASS.index(facing) + 1) % len(COMPASS)] if facing in COMPASS else "NORTH"


class Beam(NamedTuple):
    #: Its source, each mirror that turned it, and the last cell that it entered.
    corners: tuple[Block, ...]
    #: The target on which it ended, if any.
    hit: Block | None

    def cells(self) -> Iterator[Block]:
        """The cells that a beam along the axes enters, in order."""
        for start, end in pairwise(self.corners):
            dx, dy, dz = ((b > a) - (b < a) for a, b in zip(start[1:], end[1:], strict=True))
            cell = start
            for _ in range(max(abs(end.x - start.x), abs(end.y - start.y), abs(end.z - start.z))):
                cell = cell.shifted(dx, dy, dz)
                yield cell


class Stretch(NamedTuple):
    """A straight part of a beam."""

    end: Block
    length: int
    #: Whether ``end`` is a mirror or a target, rather than the last cell before the beam dies.
    met: bool


@dataclass(frozen=True, slots=True)
class Optics:
    """All that a beam can meet. A piece counts before the real block in its cell does."""

    #: The way in which each mirror sends a beam, whichever side it came from.
    mirrors: Mapping[Block, Face]
    #: The pieces that absorb a beam, such as receivers.
    targets: Container[Block]
    is_wall: Callable[[Block], bool]
    longest: int
    #: A beam that has used these up passes straight through mirrors.
    reflections: int

    def trace(self, source: Block, step: Step) -> Beam:
        return follow(
            source, step, self.stretch, self.mirrors, self.targets, self.longest, self.reflections
        )

    def stretch(self, start: Block, step: Step, longest: int) -> Stretch:
        """Go straight from the cell beside ``start``, up to the next piece."""
        mirrors, targets, is_wall = self.mirrors, self.targets, self.is_wall
        world, x, y, z = last = start
        dx, dy, dz = step
        for length in range(longest):
            x, y, z = x + dx, y + dy, z + dz
            cell = Block(world, x, y, z)
            if not LOWEST <= y <= HIGHEST:
                return Stretch(last, length, met=False)
            if cell in targets or cell in mirrors:
                return Stretch(cell, length + 1, met=True)
            if is_wall(cell):
                return Stretch(last, length, met=False)
            last = cell
        return Stretch(last, longest, met=False)


def follow(
    source: Block, step: Step, stretch: Callable[[Block, Step, int], Stretch],
    mirrors: Mapping[Block, Face], targets: Container[Block], left: int, reflections: int,
) -> Beam:  # fmt: skip
    """A beam from one straight stretch to the next, for ``left`` cells at most."""
    corners, cell = [source], source
    while True:
        cell, length, met = stretch(cell, step, left)
        left -= length
        if not met or cell in targets:
            if cell != corners[-1]:
                corners.append(cell)
            return Beam(tuple(corners), cell if met else None)
        if reflections > 0:
            reflections -= 1
            step = STEPS[mirrors[cell]]
            corners.append(cell)


def lines(corners: Iterable[Block], color: Color, density: float) -> Iterator[Line]:
    """A beam as it is drawn. A stretch that it runs again is drawn once."""
    for start, end in dict.fromkeys(pairwise(corners)):
        shade = f"#{RGB[color]:06X}"
        yield {"start": start.json(), "end": end.json(), "color": shade, "density": density}
