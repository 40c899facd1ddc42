"""Cubes: dispensed, carried, set down and falling. Each distributor has one at a time."""

from puzzles.rules.areas.components import AreaComponent
from puzzles.rules.areas.room import Room
from puzzles.rules.events import Click
from puzzles.rules.space import Block
from puzzles.rules.state import Visit


def dispense(room: Room, distributor: AreaComponent, presser: Visit) -> bool:
    """Replace a distributor's cube with a new one under it. False if there is no room."""
    cubes, key = room.state.cubes, distributor.id
    old, cell = cubes.pop(key, None), distributor.block.beside("DOWN")
    free = _Space(room)
    if not free.has(cell):
        cubes.update({key: old} if old else {})
        return False
    for player, visit in room.visits():
        if visit.cube == key:
            visit.cube = None
            room.server_state.touch(player)
    # Where the floor is not reported, it is taken to be the one that the player stands on.
    cubes[key] = free.under(
        cell, room.layout.box.low.y if _floor_is_known(room) else presser.feet.y
    )
    return True


def pick_up(room: Room, visit: Visit, block: Block) -> bool:
    for key, cell in room.state.cubes.items():
        if cell == block:
            del room.state.cubes[key]
            visit.cube = key
            return True
    return False


def set_down(room: Room, visit: Visit, click: Click) -> bool:
    """Put the carried cube on a clicked plate, or against the clicked side of any other block."""
    free, part = _Space(room), room.layout.at.get(click.block)
    on_plate = part and part.kind == "PRESSURE_PLATE" and free.has(click.block)
    cell = click.block if on_plate else click.block.beside(click.face or "UP")
    if visit.cube is None or not free.has(cell):
        return False
    room.state.cubes[visit.cube], visit.cube = cell, None
    return True


def let_fall(room: Room) -> bool:
    """Drop each cube that has nothing under it. True if one fell."""
    cubes = room.state.cubes
    if not cubes or not _floor_is_known(room):
        return False
    before = dict(cubes)
    for key in sorted(cubes, key=lambda key: cubes[key].y):
        cubes[key] = _Space(room).under(cubes[key], room.layout.box.low.y)
    return cubes != before


def _floor_is_known(room: Room) -> bool:
    return room.sees_world and room.server_state.terrain.is_known(room.layout.box)


class _Space:
    """The cells that a cube can be in without replacing anything."""

    def __init__(self, room: Room) -> None:
        self._room, self._obstacles, self._own = room, room.obstacles(), room.own_cells()
        self._plates = {plate.block for plate in room.layout.of["PRESSURE_PLATE"]}
        self._obstacles.update(cell for cell, m in room.state.placed if m.endswith("_GLASS"))

    def has(self, cell: Block) -> bool:
        if cell in self._obstacles or not self._room.layout.box.holds(cell):
            return False
        return cell in self._own or self._room.server_state.terrain.at(cell) is None

    def under(self, cell: Block, lowest: int) -> Block:
        while cell.y > lowest and cell not in self._plates and self.has(cell.beside("DOWN")):
            cell = cell.beside("DOWN")
        return cell
