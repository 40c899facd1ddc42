"""The ways into areas: players who come, act and go, time, the world and a new rulebook."""

from collections.abc import Iterator
from heapq import heappush

from puzzles.rules.areas import circuit, earning, guards, machines, player_data, runs, scenery
from puzzles.rules.areas.handling import Hand
from puzzles.rules.areas.server_area import ServerArea
from puzzles.rules.effects import point_of
from puzzles.rules.engine import facts
from puzzles.rules.engine.messenger import PlayerMessenger
from puzzles.rules.engine.server_state import ServerState, Timer
from puzzles.rules.events import Click, GameMode
from puzzles.rules.rulebook import Rulebook
from puzzles.rules.space import Block, Box
from puzzles.rules.state import Player, Visit


def follow(server_state: ServerState, player: Player, came_from: Block | None = None) -> None:
    """Bring a player's visits into line with where they are. Exits come before entries.

    Only a move has a ``came_from``. Without one they have appeared, as at a login.
    """
    feet = player.position.block
    for server_area in _visited(server_state, player) if player.visits else ():
        if server_area.layout.box.holds(feet):
            _walk(server_area, player, feet)
        else:
            _see_off(server_area, player, won=runs.is_won(server_area, player, feet))
            _update(server_area)
    for layout in server_state.rulebook.areas.holding(feet):
        if layout.id not in player.visits and not player.dead and player.mode != "SPECTATOR":
            _enter(ServerArea(server_state, layout), player, came_from)


def click(server_state: ServerState, player: Player, event: Click) -> None:
    for server_area in _visited(server_state, player) if event.button == "right" else ():
        if Hand(server_area, event).use(event):
            if run := player.visits[server_area.id].run:
                run.actions += 1
            else:
                runs.taint(server_area)
            server_area.state.under_way = True
            server_state.touch(player)
            _update(server_area)


def set_mode(server_state: ServerState, player: Player, mode: GameMode) -> None:
    player.mode = mode
    server_state.touch(player)
    for server_area in _visited(server_state, player):
        if mode == "SPECTATOR":
            _leave(server_area, player)
        elif mode == "CREATIVE":
            runs.end(server_area, player, won=False)
        elif player.visits[server_area.id].run is None:
            runs.begin(server_area, player, midway=True)
    follow(server_state, player)


def abandon(server_state: ServerState, player: Player) -> None:
    for server_area in _visited(server_state, player):
        _leave(server_area, player)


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
        if not saved["position"]:
            player.sent_back = True
            if visit := player.visits.get(layout.id):
                visit.way_in, visit.unearned, player.sent_back = None, False, False
        position = saved["position"] or point_of(layout.area.checkpoint)
        PlayerMessenger(server_state, player).emit(
            {"type": "teleport", "player": player.uuid, "position": position}
        )


def recount_bonuses(server_state: ServerState, player: Player) -> None:
    for server_area in _visited(server_state, player):
        count, visit = (
            len(player_data.held(server_state, player.uuid, "bonus")),
            player.visits[server_area.id],
        )
        if count != visit.lifetime_bonuses:
            visit.lifetime_bonuses = count
            _update(server_area)


def wake(server_state: ServerState, key: str) -> None:
    state = server_state.areas.get(key)
    if state and state.wake_at is not None and state.wake_at <= server_state.now:
        _update(ServerArea(server_state, server_state.rulebook.areas[key]))


def look_around(server_state: ServerState, surveyed: Box) -> None:
    for layout in server_state.rulebook.areas.in_chunk(surveyed.low.chunk):
        if server_state.visitors.get(layout.id) and layout.minds(surveyed):
            _update(ServerArea(server_state, layout))


def timers(server_state: ServerState) -> Iterator[Timer]:
    due = ((key, state.wake_at) for key, state in server_state.areas.items())
    return (Timer(due_at, "area", key) for key, due_at in due if due_at is not None)


def restore(server_state: ServerState) -> None:
    for player in server_state.players.values():
        player.within_reach = frozenset()
        guards.locate(server_state, player)
        for key in player.visits:
            server_state.visitors.setdefault(key, {})[player.uuid] = player
    for server_area in _server_areas(server_state):
        if server_area.inside:
            scenery.redraw(server_area)
        elif server_area.state.started_at is not None:
            # Its last player was erased.
            _update(server_area)


def close_changed(server_state: ServerState, rulebook: Rulebook) -> None:
    """Empty the areas that another rulebook changes, and take up the blocks that it drops."""
    for server_area in _server_areas(server_state):
        if server_state.rulebook.fingerprint(server_area.id) == rulebook.fingerprint(
            server_area.id
        ):
            continue
        _send_out(server_area)
        server_state.area_pictures.pop(server_area.id, None)
        if layout := rulebook.areas.get(server_area.id):
            _update(ServerArea(server_state, layout))
            guards.renew(server_state, layout, server_state.reaching[layout.id].values())
        else:
            scenery.lay(server_state, server_area.state, {})
            del server_state.areas[server_area.id], server_state.visitors[server_area.id]
            server_state.changed_areas.add(server_area.id)


def suspend(server_state: ServerState) -> None:
    """End every run. The server is away, so its blocks are put right when someone next enters."""
    for server_area in _server_areas(server_state):
        _send_out(server_area)
        circuit.reset(server_area)
        server_area.state.laid = False
        server_state.changed_areas.add(server_area.id)


def tidy(server_state: ServerState) -> None:
    """Put back the blocks of every area, on a server that may have restarted in mid-run."""
    for server_area in _server_areas(server_state):
        _update(server_area)


def _server_areas(server_state: ServerState) -> list[ServerArea]:
    """The areas that anyone has ever entered."""
    return [
        ServerArea(server_state, server_state.rulebook.areas[key]) for key in server_state.areas
    ]


def _visited(server_state: ServerState, player: Player) -> list[ServerArea]:
    return [ServerArea(server_state, server_state.rulebook.areas[key]) for key in player.visits]


def _enter(server_area: ServerArea, player: Player, came_from: Block | None) -> None:
    server_state, area, messenger = (
        server_area.server_state,
        server_area.layout.area,
        PlayerMessenger(server_area.server_state, player),
    )
    if not server_area.inside:
        circuit.start(server_area)
    visit = player.visits[server_area.id] = Visit(player.position.block)
    server_area.inside[player.uuid] = player
    if "SERVER_BONUS" in server_area.layout.mods:
        visit.lifetime_bonuses = len(player_data.held(server_state, player.uuid, "bonus"))
    midway = earning.arrive(server_area, player, came_from)
    if player.mode != "CREATIVE":
        runs.begin(server_area, player, midway=midway)
    saved = {"area": server_area.id, "position": None}
    if area.checkpoint.world and player_data.set_checkpoint(server_state, player.uuid, saved):
        messenger.tell(server_state.rulebook.snippets["area.checkpoint"], "action_bar")
    server_state.touch(player)
    facts.status_changed(server_state, player, server_area.id)
    scenery.reveal(server_area, messenger)
    machines.greet(server_area, messenger)
    _update(server_area)


def _walk(server_area: ServerArea, player: Player, feet: Block) -> None:
    visit, treads = player.visits[server_area.id], server_area.layout.treads
    last, visit.feet = visit.feet, feet
    if visit.run:
        visit.run.steps += runs.strides(last, feet)
    server_area.server_state.touch(player)
    if treads and treads.get(last) != treads.get(feet):
        _update(server_area)


def _leave(server_area: ServerArea, player: Player) -> None:
    earning.pause(server_area, player)
    _see_off(server_area, player, won=False)
    _update(server_area)


def _send_out(server_area: ServerArea) -> None:
    for player in list(server_area.inside.values()):
        earning.pause(server_area, player)
        _see_off(server_area, player, won=False)


def _see_off(server_area: ServerArea, player: Player, *, won: bool) -> None:
    messenger = PlayerMessenger(server_area.server_state, player)
    runs.end(server_area, player, won=won)
    scenery.conceal(server_area, messenger)
    machines.see_off(server_area, messenger)
    del player.visits[server_area.id], server_area.inside[player.uuid]
    server_area.server_state.touch(player)
    facts.status_changed(server_area.server_state, player, server_area.id)


def _update(server_area: ServerArea) -> None:
    """Settle an area, or reset one that is empty, and show the result."""
    server_state = server_area.server_state
    server_state.changed_areas.add(server_area.id)
    if not server_area.inside:
        circuit.reset(server_area)
        scenery.paint(server_area)
        return
    machines.move_elevators(server_area)
    wiring, state = circuit.Circuit(server_area), server_area.state
    before = set(state.active)
    wiring.settle()
    if state.active != before and server_state.now != state.started_at:
        state.under_way = True
    machines.plan_elevators(server_area)
    machines.play_music(server_area)
    scenery.paint(server_area)
    times = *wiring.deadlines(), state.lift_at, *state.music.values()
    wake_at = min((time for time in times if time is not None), default=None)
    if wake_at is not None and wake_at != state.wake_at:
        heappush(server_state.timers, Timer(wake_at, "area", server_area.id))
    state.wake_at = wake_at
