"""The real blocks that are known around a puzzle."""

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from puzzles.rules.space import Block, Box
from puzzles.rules.terrain import Column, Real, Terrain
from puzzles.rules.volume import UNKNOWN, Volume
from puzzles.servers.blocks.reading import KnownWorld, servers_knowing

#: How far from a puzzle its surroundings are shown, in blocks: across, and up and down.
_REACH, _RISE = 48, 12


class _ColumnOnDemand(Column):
    """Listing a chunk's blocks is most of the cost of reading it, and few chunks are looked at."""

    def __init__(self, volume: Volume) -> None:
        self._volume, self.loaded, self.boxes = volume, True, []
        self.frames = volume.real_frames()

    @cached_property
    def blocks(self) -> dict[Block, Real]:  # type: ignore[override]
        return self._volume.reals()


class ReportedWorld(NamedTuple):
    #: The game servers that know the place.
    servers: list[str]
    #: The one whose world this is. Without one, it has only schematics and paint.
    server: str | None
    #: One for each chunk of which anything is known.
    volumes: list[Volume]

    def terrain(self) -> Terrain:
        return Terrain({each.box.low.chunk: _ColumnOnDemand(each) for each in self.volumes})

    def has_seen(self, block: Block) -> bool:
        """Whether anything but paint tells what is in a cell."""
        for volume in self.volumes:
            if volume.box.holds(block):
                place = volume.place_at(block)
                return place != UNKNOWN and not volume.palette[place].is_painted
        return False

    def blocks(self) -> list[dict[str, object]]:
        found: list[dict[str, object]] = []
        for volume in self.volumes:
            reals = [kind.real for kind in volume.palette]
            found += [
                {"x": x, "y": y, "z": z, "material": real.material, "solid": real.solid}
                for y, z, row in volume.rows()
                for x, place in enumerate(row, volume.box.low.x)
                if (real := reals[place])
            ]
        return found


def walls_at(
    spot: Block, among: Collection[str] | None, wanted: str | None, boxes: Iterable[Box]
) -> ReportedWorld:
    """These boxes of the wanted server's world if it knows the spot, or of the first that does.

    Where none does, it is the world of schematics and paint alone.
    """
    knowing = servers_knowing(Box(spot, spot).grown(16, 0), among)
    names = [server.name for server in knowing]
    server = knowing[names.index(wanted) if wanted in names else 0] if knowing else None
    volumes = [each.volume for each in KnownWorld(server).readings(boxes) if each.sources]
    return ReportedWorld(names, server.name if server else None, volumes)


def surroundings(spot: Block) -> Box:
    return Box(spot.shifted(-_REACH, -_RISE, -_REACH), spot.shifted(_REACH, _RISE, _REACH))


def part_of(terrain: Terrain, boxes: Iterable[Box]) -> Terrain:
    """The chunks that these boxes touch, as plain columns that another process can be sent."""
    touched = {chunk for box in boxes for chunk in box.chunks()}
    return Terrain({
        chunk: Column(column.blocks, column.frames)
        for chunk, column in terrain.columns.items()
        if chunk in touched
    })  # fmt: skip
