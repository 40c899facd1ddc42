"""What the board view and a playtest need to know of an area."""

from itertools import product
from math import dist
from typing import Any
from uuid import UUID

from panel.playtest.ground import Ground
from puzzles.rules import events
from puzzles.rules.areas.components import Kind
from puzzles.rules.catalog import EntryData
from puzzles.rules.engine.in_memory_game import InMemoryGame
from puzzles.rules.entries.areas import Area
from puzzles.rules.rulebook import Rulebook
from puzzles.rules.space import Block
from puzzles.rules.terrain import Terrain

#: How far from the middle of an area a place to stand is sought.
_REACH = 4
#: With more, tracing at each edit would hold up live play, which shares the process.
_MOST_SENDERS = 50


def ground_of(area: Area, terrain: Terrain) -> Ground:
    """The assumed floor is level with its lowest component, or lower if an exit is."""
    low, high = area.box
    heights = [each.block.y for each in area.components] or [low.y]
    exits = [zone.box for zone in area.victory_zones]

    def cells(*kinds: Kind) -> set[Block]:
        return {cell for kind in kinds for each in area.of_kind(kind) for cell in each.shaft}

    return Ground(
        terrain,
        max(low.y, min(*heights, *(box.high.y for box in exits), high.y - 1)),
        plates=cells("PRESSURE_PLATE"),
        stairs=cells("ELEVATOR", "APPEARING_BLOCK"),
        names={each.block: each.id for each in area.components},
        doors=cells("DISAPPEARING_BLOCK", "APPEARING_BLOCK", "BURNABLE_BLOCK"),
        exits=exits,
    )


def places_to_stand(area: Area, ground: Ground) -> list[Block]:
    """Cells about its middle; first the free ones inside."""
    (low, high), taken = area.box, ground.names
    middle = Block(low.world, (low.x + high.x) // 2, ground.level, (low.z + high.z) // 2)
    cells = (middle.shifted(x, 0, z) for x, z in product(range(-_REACH, _REACH + 1), repeat=2))

    def drawbacks(cell: Block) -> tuple[bool, bool, float]:
        blocked = cell in taken or cell.beside("UP") in taken or not ground.fits(cell)
        return not area.box.holds(cell), blocked, dist(cell[1:], middle[1:])

    return sorted((ground.foothold(cell) or cell for cell in cells), key=drawbacks)


def first_beams(area: Area, data: EntryData, terrain: Terrain) -> dict[str, Any]:
    """The beams that the first player in finds, and how many receivers they light."""
    flawed = any(problem.severity == "error" for problem in area.problems({}))
    if flawed or not 0 < len(area.of_kind("LASER_SENDER")) <= _MOST_SENDERS:
        return {"beams": [], "lit": 0}
    memory_game = InMemoryGame(Rulebook([data]))
    server_state = memory_game.server_states[0]
    server_state.terrain = terrain
    memory_game.apply(events.Join(str(UUID(int=1)), "Steve", events.Point(*area.box.low)))
    lit = sum(
        each.id in server_state.areas[area.id].active for each in area.of_kind("LASER_RECEIVER")
    )
    return {"beams": server_state.area_pictures[area.id].lines, "lit": lit}
