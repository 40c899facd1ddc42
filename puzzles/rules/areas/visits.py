"""The ways into areas: players who come, act and go, time, the world and a new rulebook."""

from collections.abc import Iterator
from heapq import heappush

from puzzles.rules.areas import circuit, machines, player_data, runs, scenery
from puzzles.rules.areas.handling import Hand
from puzzles.rules.areas.room import Room
from puzzles.rules.effects import point_of
from puzzles.rules.engine import facts
from puzzles.rules.engine.messenger import PlayerMessenger
from puzzles.rules.engine.server_state import ServerState, Timer
from puzzles.rules.events import Click, GameMode
from puzzles.rules.rulebook import Rulebook
from puzzles.rules.space import Block, Box
from puzzles.rules.state import Player, Visit


def follow(server_state: ServerState, player: Player, *, midway: bool = False) -> None:
    """Bring a player's visits into line with where they are. Exits come before entries."""
    feet = player.position.block
    for room in _visited(server_state, player) if player.visits else ():
        if room.layout.box.holds(feet):
            _walk(room, player, feet)
        else:
            _leave(room, player, won=runs.is_won(room, player.visits[room.id].feet, feet))
    for layout in server_state.rulebook.areas.holding(feet):
        if layout.id not in player.visits and not player.dead and player.mode != "SPECTATOR":
            _enter(Room(server_state, layout), player, midway=midway)


def click(server_state: ServerState, player: Player, event: Click) -> None:
    for room in _visited(server_state, player) if event.button == "right" else ():
        if Hand(room, event).use(event):
            if run := player.visits[room.id].run:
                run.actions += 1
            server_state.touch(player)
            _update(room)


def set_mode(
    server_state: ServerState, player: Player, mode: GameMode, *, arriving: bool = False
) -> None:
    player.mode = mode
    server_state.touch(player)
    for room in _visited(server_state, player):
        if mode == "SPECTATOR":
            _leave(room, player)
        elif mode == "CREATIVE":
            runs.end(room, player, won=False)
        elif player.visits[room.id].run is None:
            runs.begin(room, player, midway=True)
    follow(server_state, player, midway=not arriving)


def abandon(server_state: ServerState, player: Player) -> None:
    for room in _visited(server_state, player):
        _leave(room, player)


def respawn(server_state: ServerState, player: Player) -> None:
    """Send a player back to their checkpoint, if its area runs on this server."""
    saved = (
        player_data.checkpoint(server_state, player.uuid) if server_state.rulebook.areas else None
    )
    follow(server_state, player)
    layout = saved and server_state.rulebook.areas.get(saved["area"])
    if saved and layout and layout.area.checkpoint.world:
        # They may have come back to life in a hub, whose checkpoint must not replace it.
        player_data.set_checkpoint(server_state, player.uuid, saved)
        position = saved["position"] or point_of(layout.area.checkpoint)
        PlayerMessenger(server_state, player).emit(
            {"type": "teleport", "player": player.uuid, "position": position}
        )


def recount_bonuses(server_state: ServerState, player: Player) -> None:
    for room in _visited(server_state, player):
        count, visit = (
            len(player_data.held(server_state, player.uuid, "bonus")),
            player.visits[room.id],
        )
        if count != visit.lifetime_bonuses:
            visit.lifetime_bonuses = count
            _update(room)


def wake(server_state: ServerState, key: str) -> None:
    state = server_state.areas.get(key)
    if state and state.wake_at is not None and state.wake_at <= server_state.now:
        _update(Room(server_state, server_state.rulebook.areas[key]))


def look_around(server_state: ServerState, surveyed: Box) -> None:
    for layout in server_state.rulebook.areas.in_chunk(surveyed.low.chunk):
        if server_state.visitors.get(layout.id) and layout.minds(surveyed):
            _update(Room(server_state, layout))


def timers(server_state: ServerState) -> Iterator[Timer]:
    due = ((key, state.wake_at) for key, state in server_state.areas.items())
    return (Timer(due_at, "area", key) for key, due_at in due if due_at is not None)


def restore(server_state: ServerState) -> None:
    for player in server_state.players.values():
        for key in player.visits:
            server_state.visitors.setdefault(key, {})[player.uuid] = player
    for room in _rooms(server_state):
        if room.inside:
            scenery.redraw(room)
        elif room.state.started_at is not None:
            # Its last player was erased.
            _update(room)


def close_changed(server_state: ServerState, rulebook: Rulebook) -> None:
    """Empty the areas that another rulebook changes, and take up the blocks that it drops."""
    for room in _rooms(server_state):
        if server_state.rulebook.fingerprint(room.id) == rulebook.fingerprint(room.id):
            continue
        _send_out(room)
        server_state.area_pictures.pop(room.id, None)
        if layout := rulebook.areas.get(room.id):
            _update(Room(server_state, layout))
        else:
            scenery.lay(server_state, room.state, {})
            del server_state.areas[room.id], server_state.visitors[room.id]
            server_state.changed_areas.add(room.id)


def suspend(server_state: ServerState) -> None:
    """End every run. The server is away, so its blocks are put right when someone next enters."""
    for room in _rooms(server_state):
        _send_out(room)
        circuit.reset(room)
        room.state.laid = False
        server_state.changed_areas.add(room.id)


def tidy(server_state: ServerState) -> None:
    """Put back the blocks of every area, on a server that may have restarted in mid-run."""
    for room in _rooms(server_state):
        _update(room)


def _rooms(server_state: ServerState) -> list[Room]:
    """The areas that anyone has ever entered."""
    return [Room(server_state, server_state.rulebook.areas[key]) for key in server_state.areas]


def _visited(server_state: ServerState, player: Player) -> list[Room]:
    return [Room(server_state, server_state.rulebook.areas[key]) for key in player.visits]


def _enter(room: Room, player: Player, *, midway: bool) -> None:
    server_state, area, messenger = (
        room.server_state,
        room.layout.area,
        PlayerMessenger(room.server_state, player),
    )
    if not room.inside:
        circuit.start(room)
    visit = player.visits[room.id] = Visit(player.position.block)
    room.inside[player.uuid] = player
    if "SERVER_BONUS" in room.layout.mods:
        visit.lifetime_bonuses = len(player_data.held(server_state, player.uuid, "bonus"))
    if player.mode != "CREATIVE":
        runs.begin(room, player, midway=midway)
    saved = {"area": room.id, "position": None}
    if area.checkpoint.world and player_data.set_checkpoint(server_state, player.uuid, saved):
        messenger.tell(server_state.rulebook.snippets["area.checkpoint"], "action_bar")
    server_state.touch(player)
    facts.status_changed(server_state, player, room.id)
    scenery.reveal(room, messenger)
    machines.greet(room, messenger)
    _update(room)


def _walk(room: Room, player: Player, feet: Block) -> None:
    visit, treads = player.visits[room.id], room.layout.treads
    last, visit.feet = visit.feet, feet
    if visit.run:
        visit.run.steps += runs.strides(last, feet)
    room.server_state.touch(player)
    if treads and treads.get(last) != treads.get(feet):
        _update(room)


def _leave(room: Room, player: Player, *, won: bool = False) -> None:
    _see_off(room, player, won=won)
    _update(room)


def _send_out(room: Room) -> None:
    for player in list(room.inside.values()):
        _see_off(room, player, won=False)


def _see_off(room: Room, player: Player, *, won: bool) -> None:
    messenger = PlayerMessenger(room.server_state, player)
    runs.end(room, player, won=won)
    scenery.conceal(room, messenger)
    machines.see_off(room, messenger)
    del player.visits[room.id], room.inside[player.uuid]
    room.server_state.touch(player)
    facts.status_changed(room.server_state, player, room.id)


def _update(room: Room) -> None:
    """Settle an area, or reset one that is empty, and show the result."""
    server_state = room.server_state
    server_state.changed_areas.add(room.id)
    if not room.inside:
        circuit.reset(room)
        scenery.paint(room)
        return
    machines.move_elevators(room)
    wiring, state = circuit.Circuit(room), room.state
    wiring.settle()
    machines.plan_elevators(room)
    machines.play_music(room)
    scenery.paint(room)
    times = *wiring.deadlines(), state.lift_at, *state.music.values()
    wake_at = min((time for time in times if time is not None), default=None)
    if wake_at is not None and wake_at != state.wake_at:
        heappush(server_state.timers, Timer(wake_at, "area", room.id))
    state.wake_at = wake_at
