"""The real blocks that are known around a puzzle."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from puzzles.rules.space import Block, Box
from puzzles.rules.terrain import Terrain
from puzzles.servers.blocks.reading import KnownWorld, servers_knowing

#: How far from a puzzle its surroundings are shown, in blocks: across, and up and down.
_REACH, _RISE = 48, 12


class ReportedWorld(NamedTuple):
    #: The game servers that know the place.
    servers: list[str]
    #: The one whose world this is. Without one, it has only schematics and paint.
    server: str | None
    terrain: Terrain


def walls_at(
    spot: Block, among: Collection[str] | None, wanted: str | None, boxes: Iterable[Box]
) -> ReportedWorld:
    """These boxes of the wanted server's world if it knows the spot, or of the first that does.

    Where none does, it is the world of schematics and paint alone.
    """
    knowing = servers_knowing(Box(spot, spot).grown(16, 0), among)
    names = [server.name for server in knowing]
    server = knowing[names.index(wanted) if wanted in names else 0] if knowing else None
    terrain = KnownWorld(server).terrain(boxes)
    return ReportedWorld(names, server.name if server else None, terrain)


def surroundings(spot: Block) -> Box:
    return Box(spot.shifted(-_REACH, -_RISE, -_REACH), spot.shifted(_REACH, _RISE, _REACH))


def blocks_around(spot: Block, terrain: Terrain) -> list[dict[str, object]]:
    return [
        {"x": at.x, "y": at.y, "z": at.z, "material": real.material, "solid": real.solid}
        for at, real in terrain.blocks_in(surroundings(spot)).items()
    ]
