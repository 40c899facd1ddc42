"""Why a run through an area is lost. The rules say nothing to a player who just leaves."""

from typing import NamedTuple

from puzzles.rules import events
from puzzles.rules.areas import earning, runs
from puzzles.rules.areas.server_area import ServerArea
from puzzles.rules.areas.state import VICTORY
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.space import Block
from puzzles.rules.state import Player


class Loss(NamedTuple):
    reason: str
    #: Whether it was lost for want of the victory condition, which the editor can put into words.
    unmet: bool = False


def losses_by(server_state: ServerState, event: object) -> dict[tuple[str, str], Loss]:
    """The runs that an event is about to lose, by player and area."""
    if not isinstance(event, events.Move | events.Death | events.Quit):
        return {}
    player, found = server_state.players[event.player], {}
    for key, visit in player.visits.items():
        server_area = ServerArea(server_state, server_state.rulebook.areas[key])
        if visit.run is None or server_area.layout.area.is_hub:
            continue
        if not isinstance(event, events.Move):
            deed = "died" if isinstance(event, events.Death) else "disconnected"
            found[player.uuid, key] = Loss(f"{player.name} {deed} inside.")
        elif loss := _by_moving(server_area, player, event.position.block):
            found[player.uuid, key] = loss
    return found


def _by_moving(server_area: ServerArea, player: Player, to: Block) -> Loss | None:
    area = server_area.layout.area
    if area.box.holds(to) or runs.is_won(server_area, player, to):
        return None
    last = player.visits[server_area.id].feet
    left = f"{player.name} left from {last}"
    if not area.is_course or VICTORY not in server_area.state.active:
        return Loss(f"{left} while the victory condition did not hold.", unmet=True)
    exits = earning.exits(server_area, player)
    entrances = [zone.box for zone in area.victory_zones if zone.box not in exits]
    if any(zone.distance(last) <= 1 for zone in entrances):
        return Loss(f"{left}, by the same victory zone as they came in.")
    return Loss(f"{left}, which is not in a victory zone.")
