"""The real blocks that game servers have reported around a puzzle."""

from collections.abc import Collection
from typing import NamedTuple

from puzzles.rules.space import Block, Box
from puzzles.rules.terrain import Terrain
from puzzles.servers.models import TerrainColumn
from puzzles.servers.terrain import load_terrain

#: How far from a puzzle its surroundings are shown, in blocks: across, and up and down.
_REACH, _RISE = 48, 12


class ReportedWorld(NamedTuple):
    #: The game servers that have reported on the place.
    servers: list[str]
    #: The one whose world this is. Without one, the world is empty.
    server: str | None
    terrain: Terrain


def walls_at(
    spot: Block, among: Collection[str] | None, wanted: str | None = None
) -> ReportedWorld:
    """The world of the wanted server if it knows the spot, or else of the first that does."""
    world, x, z = spot.chunk
    columns = TerrainColumn.objects.filter(
        world=world, x__range=(x - 1, x + 1), z__range=(z - 1, z + 1)
    )
    if among is not None:
        columns = columns.filter(server__name__in=among)
    keys = dict(columns.order_by("server__name").values_list("server__name", "server"))
    server = wanted if wanted in keys else next(iter(keys), None)
    terrain = load_terrain(keys[server]).all_loaded() if server else Terrain()
    return ReportedWorld(list(keys), server, terrain)


def surroundings(spot: Block) -> Box:
    return Box(spot.shifted(-_REACH, -_RISE, -_REACH), spot.shifted(_REACH, _RISE, _REACH))


def blocks_around(spot: Block, terrain: Terrain) -> list[dict[str, object]]:
    return [
        {"x": at.x, "y": at.y, "z": at.z, "material": real.material, "solid": real.solid}
        for at, real in terrain.blocks_in(surroundings(spot)).items()
    ]
