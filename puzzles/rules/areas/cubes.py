"""Cubes: dispensed, carried, set down and falling. Each distributor has one at a time."""

from puzzles.rules.areas.components import AreaComponent
from puzzles.rules.areas.server_area import ServerArea
from puzzles.rules.events import Click
from puzzles.rules.space import Block
from puzzles.rules.state import Visit


def dispense(server_area: ServerArea, distributor: AreaComponent, presser: Visit) -> bool:
    """Replace a distributor's cube with a new one under it. False if there is no room."""
    cubes, key = server_area.state.cubes, distributor.id
    old, cell = cubes.pop(key, None), distributor.block.beside("DOWN")
    free = _Space(server_area)
    if not free.has(cell):
        cubes.update({key: old} if old else {})
        return False
    for player, visit in server_area.visits():
        if visit.cube == key:
            visit.cube = None
            server_area.server_state.touch(player)
    # Where the floor is not reported, it is taken to be the one that the player stands on.
    cubes[key] = free.under(
        cell, server_area.layout.box.low.y if _floor_is_known(server_area) else presser.feet.y
    )
    return True


def pick_up(server_area: ServerArea, visit: Visit, block: Block) -> bool:
    for key, cell in server_area.state.cubes.items():
        if cell == block:
            del server_area.state.cubes[key]
            visit.cube = key
            return True
    return False


def set_down(server_area: ServerArea, visit: Visit, click: Click) -> bool:
    """Put the carried cube on a clicked plate, or against the clicked side of any other block."""
    free, part = _Space(server_area), server_area.layout.at.get(click.block)
    on_plate = part and part.kind == "PRESSURE_PLATE" and free.has(click.block)
    cell = click.block if on_plate else click.block.beside(click.face or "UP")
    if visit.cube is None or not free.has(cell):
        return False
    server_area.state.cubes[visit.cube], visit.cube = cell, None
    return True


def let_fall(server_area: ServerArea) -> bool:
    """Drop each cube that has nothing under it. True if one fell."""
    cubes = server_area.state.cubes
    if not cubes or not _floor_is_known(server_area):
        return False
    before, free = dict(cubes), _Space(server_area)
    for key in sorted(cubes, key=lambda key: cubes[key].y):
        cubes[key] = free.under(cubes[key], server_area.layout.box.low.y)
        if cubes[key] != before[key]:
            free = _Space(server_area)
    return cubes != before


def _floor_is_known(server_area: ServerArea) -> bool:
    return server_area.sees_world and server_area.server_state.terrain.is_known(
        server_area.layout.box
    )


class _Space:
    """The cells that a cube can be in without replacing anything."""

    def __init__(self, server_area: ServerArea) -> None:
        self._room, self._obstacles, self._own = (
            server_area,
            server_area.obstacles(),
            server_area.own_cells(),
        )
        self._plates = {plate.block for plate in server_area.layout.of["PRESSURE_PLATE"]}
        self._obstacles.update(cell for cell, m in server_area.state.placed if m.endswith("_GLASS"))

    def has(self, cell: Block) -> bool:
        if cell in self._obstacles or not self._room.layout.box.holds(cell):
            return False
        return cell in self._own or self._room.server_state.terrain.at(cell) is None

    def under(self, cell: Block, lowest: int) -> Block:
        while cell.y > lowest and cell not in self._plates and self.has(cell.beside("DOWN")):
            cell = cell.beside("DOWN")
        return cell
