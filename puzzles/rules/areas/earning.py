"""Whether a stay in an area was played: how it began, and whether its win is paid.

A *course* is an area that is won by leaving through a victory zone, so each player's way through
it is their own. Any other area is solved for all who are inside, once in each *round*, which lasts
from its start to its reset.
"""

from puzzles.rules.areas import player_data
from puzzles.rules.areas.server_area import ServerArea
from puzzles.rules.space import Block, Box
from puzzles.rules.state import Player

#: A longer move is a teleport.
LONGEST_STRIDE = 8
#: A longer move into an area did not pass over its edge.
_LONGEST_STEP = 2
#: One who is teleported this near to a victory zone has not run the course.
_AT_THE_EXIT = 3
#: Of one area: more than there are servers on which friends could hold it open at once.
_ROUNDS_KEPT = 32


def arrive(server_area: ServerArea, player: Player, came_from: Block | None) -> bool:
    """Note how a new visit began. True if it began midway, as at a login, and not by an entry."""
    area, visit = server_area.layout.area, player.visits[server_area.id]
    # The place that they came from is inside if the server was away, or a publish moved the area.
    if came_from and area.box.holds(came_from):
        came_from = None
    at_checkpoint = bool(area.checkpoint.world) and visit.feet == area.checkpoint.block
    sent_back, player.sent_back = player.sent_back and at_checkpoint, False
    if not area.is_course:
        return sent_back or came_from is None
    store, name = server_area.server_state.store, player_data.name_of("paused", area.id)
    if paused := store.area_data(player.uuid).get(name):
        store.set_area_data(player.uuid, name, None)
    zones = [zone.box for zone in area.victory_zones]
    if came_from and _distance(came_from, visit.feet) <= _LONGEST_STEP:
        if any(zone.holds(visit.feet) or zone.holds(came_from) for zone in zones):
            visit.way_in = visit.feet
        return sent_back
    at_exit = any(zone.distance(visit.feet) <= _AT_THE_EXIT for zone in zones)
    if came_from and (at_checkpoint or not at_exit):
        return sent_back
    if paused and _distance(Block(*paused["feet"]), visit.feet) <= LONGEST_STRIDE:
        visit.way_in = paused["way_in"] and Block(*paused["way_in"])
        visit.unearned = paused["unearned"]
    else:
        visit.unearned = player_data.has(server_area.server_state, player.uuid, "win", area.id)
    return True


def pause(server_area: ServerArea, player: Player) -> None:
    """Keep a player's place in a course that they did not walk out of, should they come back."""
    if server_area.layout.area.is_course:
        visit = player.visits[server_area.id]
        way_in = visit.way_in and list(visit.way_in)
        paused = {"feet": list(visit.feet), "way_in": way_in, "unearned": visit.unearned}
        name = player_data.name_of("paused", server_area.id)
        server_area.server_state.store.set_area_data(player.uuid, name, paused)


def exits(server_area: ServerArea, player: Player) -> list[Box]:
    """The victory zones, less the one that the player walked in by."""
    way_in, box = player.visits[server_area.id].way_in, server_area.layout.box
    zones = [zone.box for zone in server_area.layout.area.victory_zones]
    return [
        zone
        for zone in zones
        # One that covers the whole area is every way in.
        if not way_in or zone.distance(way_in) > _LONGEST_STEP or all(map(zone.holds, box))
    ]


def claim(server_area: ServerArea, player: Player) -> bool:
    """Whether a player's win is paid. If so, another in this round is not."""
    if server_area.layout.area.is_course:
        return not player.visits[server_area.id].unearned
    server_state, state = server_area.server_state, server_area.state
    name = player_data.name_of("rounds", server_area.id)
    won = server_state.store.area_data(player.uuid).get(name, [])
    if state.round in won:
        return False
    # The round ends as the last player leaves, so their win needs no note.
    if len(server_area.inside) > 1:
        state.round = state.round or server_state.new_id()
        server_state.store.set_area_data(player.uuid, name, [*won, state.round][-_ROUNDS_KEPT:])
    return True


def _distance(one: Block, other: Block) -> float:
    return Box(one, one).distance(other)
