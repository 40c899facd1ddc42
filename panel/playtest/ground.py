"""Where a stand-in can stand, and which steps it can take from there.

Where no floor is known, a level one is assumed. Nor is the height of a wall known there, so from
such a floor a stand-in climbs only what is built to be stood on.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from math import ceil, dist

from puzzles.rules.areas.server_area import CUBE
from puzzles.rules.materials import real_of
from puzzles.rules.space import COMPASS, Block, Box, Face
from puzzles.rules.terrain import Real, Terrain

#: How far down a floor is sought.
_DEEPEST = 24
#: How far a player's arm reaches, and how high their eyes are.
_ARM, _EYES = 4.5, 1.62
_LADDERS = re.compile(r"LADDER|SCAFFOLDING|WATER|VINE|.*_VINES(_PLANT)?")
#: Solid to a beam, but a player walks over it or opens it by hand.
_NO_HINDRANCE = re.compile(r".*_CARPET|REPEATER|COMPARATOR|(?!IRON_).*_(DOOR|FENCE_GATE)")
_TOO_HIGH_TO_JUMP = "_FENCE", "_WALL", "LAVA"


@dataclass
class Ground:
    terrain: Terrain
    #: The height of the feet on the assumed floor.
    level: int
    #: Pressure plates. Each has a floor, whether or not it is known.
    plates: Collection[Block] = ()
    #: The cells of elevators and appearing blocks.
    stairs: Collection[Block] = ()
    #: The area's components by cell, and those of them that are doors.
    names: Mapping[Block, str] = field(default_factory=dict)
    doors: Collection[Block] = ()
    #: The victory zones. From an assumed floor, one can always get down to them.
    exits: Collection[Box] = ()
    #: The blocks that this player alone is shown, which stop them as real ones do.
    drawn: Mapping[Block, str] = field(default_factory=dict)

    def at(self, cell: Block) -> Real | None:
        return real_of(self.drawn[cell]) if cell in self.drawn else self.terrain.at(cell)

    def is_filled(self, cell: Block) -> bool:
        if (real := self.at(cell)) is None:
            return False
        is_piece = cell in self.drawn or cell in self.names
        if is_piece and cell in self.plates and real.material != CUBE:
            return False
        return _hinders(real) or (cell in self.doors and real.solid)

    def fits(self, feet: Block) -> bool:
        return not (self.is_filled(feet) or self.is_filled(feet.beside("UP")))

    def is_floored(self, feet: Block) -> bool:
        """Whether what holds up a player here is known, and not assumed."""
        return self._is_ladder(feet) or self.is_filled(feet.beside("DOWN"))

    def landing(self, cell: Block) -> Block:
        """Where a player who is let go in a cell comes to rest."""
        for drop in range(_DEEPEST):
            below = cell.shifted(0, -drop, 0)
            if self.is_floored(below) or below in self.plates:
                return below
        near = [box for box in self.exits if box.distance(cell._replace(y=box.low.y)) <= 1]
        if near and all(box.high.y < cell.y for box in near):
            return cell._replace(y=max(self.level, *(box.low.y for box in near)))
        # Anyone who is higher has come by an elevator or a teleport, to a storey of its own.
        return cell.beside("DOWN") if cell.y == self.level + 1 else cell

    def foothold(self, cell: Block) -> Block | None:
        """The place to stand in, just above or below a cell."""
        free = filter(self.fits, (cell, cell.beside("UP"), cell.beside("DOWN")))
        return next(map(self.landing, free), None)

    def step(self, feet: Block, way: Face) -> Block | None:
        """Where one step leads, with a jump or a fall if it takes one."""
        ahead = feet.beside(way)
        if self.fits(ahead):
            return self.landing(ahead)
        if not self.fits(above := ahead.beside("UP")) or self.is_filled(feet.shifted(0, 2, 0)):
            return None
        material = real.material if (real := self.at(ahead)) else ""
        can_jump = self.is_floored(feet) or ahead in self.stairs or material == CUBE
        return above if can_jump and not material.endswith(_TOO_HIGH_TO_JUMP) else None

    def steps(self, feet: Block) -> Iterator[Block]:
        yield from filter(None, (self.step(feet, way) for way in COMPASS))
        if self._is_ladder(feet):
            if self.fits(above := feet.beside("UP")):
                yield above
                yield from filter(None, (self.step(above, way) for way in COMPASS))
            if self.fits(below := feet.beside("DOWN")):
                yield self.landing(below)

    def can_touch(self, feet: Block, block: Block) -> bool:
        """Whether a block is within reach and in sight."""
        is_known = self.is_floored(feet)
        eyes = feet.x + 0.5, feet.y + _EYES if is_known else block.y + 0.5, feet.z + 0.5
        nearest = [
            min(max(eye, at + 0.05), at + 0.95) for eye, at in zip(eyes, block[1:], strict=True)
        ]
        if (length := dist(eyes, nearest)) > _ARM:
            return False
        samples = ceil(length * 8)
        for sample in range(samples):
            point = (a + (b - a) * sample / samples for a, b in zip(eyes, nearest, strict=True))
            cell = Block.containing(feet.world, *point)
            if cell != block and self._hides(cell):
                return False
            if not is_known and cell != block and self._hides(cell._replace(y=feet.y)):
                return False
        return True

    def obstacle(self, feet: Block) -> str:
        """A sentence on what leaves no room to stand in a cell."""
        cell = feet if self.is_filled(feet) else feet.beside("UP")
        material = real.material.replace("_", " ").lower() if (real := self.at(cell)) else "air"
        if cell in self.names:
            return f"{self.names[cell]} is in the way: {material} at {cell}."
        return f"A {'piece' if cell in self.drawn else 'wall'} is in the way: {material} at {cell}."

    def _hides(self, cell: Block) -> bool:
        return self.is_filled(cell) and (cell in self.doors or cell not in self.names)

    def _is_ladder(self, cell: Block) -> bool:
        real = self.at(cell)
        return real is not None and bool(_LADDERS.fullmatch(real.material))


@lru_cache(maxsize=4096)
def _hinders(real: Real) -> bool:
    material = real.material
    if material == "IRON_DOOR":
        return not real.powered
    is_passed = _NO_HINDRANCE.fullmatch(material) or _LADDERS.fullmatch(material)
    return material == "LAVA" or (real.solid and not is_passed)
