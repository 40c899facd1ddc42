"""Finding a stand-in's way, a cell at a time."""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush

from panel.playtest.ground import Ground
from puzzles.rules.entries.areas import Area
from puzzles.rules.space import Block, Box, Face
from stats.core.errors import RefusedError

#: The longest walk, and the most cells that one search looks at: live play shares the process.
_FARTHEST, _MOST_CELLS = 256, 8000


def route_to(ground: Ground, start: Block, goal: Block, area: Area | None) -> list[Block]:
    """The cells from ``start`` to the column of ``goal``, whose height matters only for a plate."""
    _refuse_if_far(start, goal)
    is_plate = goal in ground.plates

    def has_arrived(feet: Block) -> bool:
        if is_plate and ground.is_floored(feet) and feet.y - goal.y not in (0, 1):
            return False
        return not _apart(feet, goal)

    line = _straight(ground, start, goal)
    will_do = has_arrived([start, *line][-1]) and _is_meant(area, start, line)
    route = line if will_do else _search(ground, start, goal, has_arrived, area)
    if route is None:
        raise RefusedError(f"There is no way there. {_hindrance(ground, start, goal)}".strip())
    end = [start, *route][-1]
    if is_plate and not ground.is_floored(end):
        # The stairs to a plate on another layer are not known, so they are assumed.
        way = 1 if goal.y > end.y else -1
        route += (end._replace(y=y + way) for y in range(end.y, goal.y, way))
    return route


def route_within_reach(ground: Ground, start: Block, block: Block, area: Area) -> list[Block]:
    """The cells to the nearest place in an area from which a block can be clicked."""
    _refuse_if_far(start, block)

    def has_arrived(feet: Block) -> bool:
        return area.box.holds(feet) and ground.can_touch(feet, block)

    if (route := _search(ground, start, block, has_arrived, area)) is None:
        raise RefusedError(f"That is out of reach. {_hindrance(ground, start, block)}".strip())
    return route


def _refuse_if_far(start: Block, goal: Block) -> None:
    if start.world != goal.world or max(_apart(start, goal), abs(start.y - goal.y)) > _FARTHEST:
        raise RefusedError(f"That is more than {_FARTHEST} blocks away. Press T to teleport.")


def _apart(one: Block, other: Block) -> int:
    return abs(one.x - other.x) + abs(one.z - other.z)


def _ways(start: Block, goal: Block) -> Iterator[Face]:
    """The steps that keep closest to the straight line."""
    east, south = goal.x - start.x, goal.z - start.z
    along_x: Face = "EAST" if east > 0 else "WEST"
    along_z: Face = "SOUTH" if south > 0 else "NORTH"
    legs = (abs(east), along_x), (abs(south), along_z)
    due = [((n + 0.5) / length, way) for length, way in legs for n in range(length)]
    return (way for _, way in sorted(due))


def _straight(ground: Ground, start: Block, goal: Block) -> list[Block]:
    """As far as the straight line can be walked on the level."""
    cells = [start]
    for way in _ways(start, goal):
        if (cell := ground.step(cells[-1], way)) is None or cell.y != start.y:
            break
        cells.append(cell)
    return cells[1:]


def _hindrance(ground: Ground, feet: Block, goal: Block) -> str:
    for way in _ways(feet, goal):
        if (cell := ground.step(feet, way)) is None:
            return ground.obstacle(feet.beside(way))
        feet = cell
    return ""


def _in_zone(area: Area, *cells: Block) -> bool:
    return any(zone.box.holds(cell) for zone in area.victory_zones for cell in cells)


def _is_meant(area: Area | None, start: Block, route: list[Block]) -> bool:
    """A straight line is not, if it cuts through an area, or leaves a course beside its exit."""
    if area is None:
        return True
    moves = zip([start, *route], route, strict=False)
    exits = [move for move in moves if area.box.holds(move[0]) and not area.box.holds(move[1])]
    return not exits or (
        area.box.holds(start) and (not area.is_course or _in_zone(area, *exits[0]))
    )


def _search(
    ground: Ground,
    start: Block,
    goal: Block,
    has_arrived: Callable[[Block], bool],
    area: Area | None,
) -> list[Block] | None:
    came_from: dict[Block, Block] = {}
    costs, queue = {start: 0}, [(0, 0, start)]
    for _ in range(_MOST_CELLS):
        if not queue:
            break
        feet = heappop(queue)[2]
        if has_arrived(feet):
            route = []
            while feet != start:
                route.append(feet)
                feet = came_from[feet]
            return route[::-1]
        for cell in ground.steps(feet):
            if area and not _may_cross(ground, area, feet, cell, goal):
                continue
            cost = costs[feet] + 1 + 2 * abs(cell.y - feet.y)
            if cost < costs.get(cell, cost + 1):
                costs[cell], came_from[cell], left = cost, feet, _apart(cell, goal)
                heappush(queue, (cost + left, left, cell))
    return None


def _may_cross(ground: Ground, area: Area, feet: Block, cell: Block, goal: Block) -> bool:
    """Leaving ends a run, so no detour leads out of an area."""
    low, high = box = area.box
    if not box.holds(feet) or box.holds(cell):
        return True
    nearest = goal._replace(x=min(max(goal.x, low.x), high.x), z=min(max(goal.z, low.z), high.z))
    if nearest == goal:
        return False
    if _in_zone(area, feet, cell):
        return True
    if not ground.is_floored(feet):
        # Where the room is not known, its walls are taken to be open only where the builder points.
        return not _apart(feet, nearest)
    # A click beyond a shut gate must not lead out by the entrance and round the building.
    sides = zip(_side(box, cell), _side(box, goal), strict=True)
    return all(taken in (0, meant) for taken, meant in sides)


def _side(box: Box, cell: Block) -> tuple[int, int]:
    """Along x and z: -1 before the box, 1 past it, and 0 level with it."""
    low, high = box
    return (cell.x > high.x) - (cell.x < low.x), (cell.z > high.z) - (cell.z < low.z)
