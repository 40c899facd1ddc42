"""The ways into areas: players who come, act and go, time, the world and a new rulebook."""

from collections.abc import Iterator
from heapq import heappush

from puzzles.rules.areas import circuit, machines, player_data, runs, scenery
from puzzles.rules.areas.handling import Hand
from puzzles.rules.areas.room import Room
from puzzles.rules.engine import facts
from puzzles.rules.engine.messenger import Voice
from puzzles.rules.engine.server_state import Realm, Timer
from puzzles.rules.entries.actions import point
from puzzles.rules.events import Click, GameMode
from puzzles.rules.rulebook import Rulebook
from puzzles.rules.space import Block, Box
from puzzles.rules.state import Player, Visit


def follow(realm: Realm, player: Player, *, midway: bool = False) -> None:
    """Bring a player's visits into line with where they are. Exits come before entries."""
    feet = player.position.block
    for room in _visited(realm, player) if player.visits else ():
        if room.layout.box.holds(feet):
            _walk(room, player, feet)
        else:
            _leave(room, player, won=runs.is_won(room, player.visits[room.id].feet, feet))
    for layout in realm.rulebook.areas.holding(feet):
        if layout.id not in player.visits and not player.dead and player.mode != "SPECTATOR":
            _enter(Room(realm, layout), player, midway=midway)


def click(realm: Realm, player: Player, event: Click) -> None:
    for room in _visited(realm, player) if event.button == "right" else ():
        if Hand(room, event).use(event):
            if run := player.visits[room.id].run:
                run.actions += 1
            realm.touch(player)
            _update(room)


def set_mode(realm: Realm, player: Player, mode: GameMode, *, arriving: bool = False) -> None:
    player.mode = mode
    realm.touch(player)
    for room in _visited(realm, player):
        if mode == "SPECTATOR":
            _leave(room, player)
        elif mode == "CREATIVE":
            runs.end(room, player, won=False)
        elif player.visits[room.id].run is None:
            runs.begin(room, player, midway=True)
    follow(realm, player, midway=not arriving)


def abandon(realm: Realm, player: Player) -> None:
    for room in _visited(realm, player):
        _leave(room, player)


def respawn(realm: Realm, player: Player) -> None:
    """Send a player back to their checkpoint, if its area runs on this server."""
    saved = player_data.checkpoint(realm, player.uuid) if realm.rulebook.areas else None
    follow(realm, player)
    layout = saved and realm.rulebook.areas.get(saved["area"])
    if saved and layout and layout.area.checkpoint.world:
        # They may have come back to life in a hub, whose checkpoint must not replace it.
        player_data.set_checkpoint(realm, player.uuid, saved)
        position = saved["position"] or point(layout.area.checkpoint)
        Voice(realm, player).emit({"type": "teleport", "player": player.uuid, "position": position})


def recount_bonuses(realm: Realm, player: Player) -> None:
    for room in _visited(realm, player):
        count, visit = len(player_data.held(realm, player.uuid, "bonus")), player.visits[room.id]
        if count != visit.lifetime_bonuses:
            visit.lifetime_bonuses = count
            _update(room)


def wake(realm: Realm, key: str) -> None:
    state = realm.areas.get(key)
    if state and state.wake_at is not None and state.wake_at <= realm.now:
        _update(Room(realm, realm.rulebook.areas[key]))


def look_around(realm: Realm, surveyed: Box) -> None:
    for layout in realm.rulebook.areas.in_chunk(surveyed.low.chunk):
        if realm.visitors.get(layout.id) and layout.minds(surveyed):
            _update(Room(realm, layout))


def timers(realm: Realm) -> Iterator[Timer]:
    due = ((key, state.wake_at) for key, state in realm.areas.items())
    return (Timer(due_at, "area", key) for key, due_at in due if due_at is not None)


def restore(realm: Realm) -> None:
    for player in realm.players.values():
        for key in player.visits:
            realm.visitors.setdefault(key, {})[player.uuid] = player
    for room in _rooms(realm):
        if room.inside:
            scenery.redraw(room)
        elif room.state.started_at is not None:
            # Its last player was erased.
            _update(room)


def close_changed(realm: Realm, rulebook: Rulebook) -> None:
    """Empty the areas that another rulebook changes, and take up the blocks that it drops."""
    for room in _rooms(realm):
        if realm.rulebook.fingerprint(room.id) == rulebook.fingerprint(room.id):
            continue
        _send_out(room)
        realm.area_pictures.pop(room.id, None)
        if layout := rulebook.areas.get(room.id):
            _update(Room(realm, layout))
        else:
            scenery.lay(realm, room.state, {})
            del realm.areas[room.id], realm.visitors[room.id]
            realm.changed_areas.add(room.id)


def suspend(realm: Realm) -> None:
    """End every run. The server is away, so its blocks are put right when someone next enters."""
    for room in _rooms(realm):
        _send_out(room)
        circuit.reset(room)
        room.state.laid = False
        realm.changed_areas.add(room.id)


def tidy(realm: Realm) -> None:
    """Put back the blocks of every area, on a server that may have restarted in mid-run."""
    for room in _rooms(realm):
        _update(room)


def _rooms(realm: Realm) -> list[Room]:
    """The areas that anyone has ever entered."""
    return [Room(realm, realm.rulebook.areas[key]) for key in realm.areas]


def _visited(realm: Realm, player: Player) -> list[Room]:
    return [Room(realm, realm.rulebook.areas[key]) for key in player.visits]


def _enter(room: Room, player: Player, *, midway: bool) -> None:
    realm, area, voice = room.realm, room.layout.area, Voice(room.realm, player)
    if not room.inside:
        circuit.start(room)
    visit = player.visits[room.id] = Visit(player.position.block)
    room.inside[player.uuid] = player
    if "SERVER_BONUS" in room.layout.mods:
        visit.lifetime_bonuses = len(player_data.held(realm, player.uuid, "bonus"))
    if player.mode != "CREATIVE":
        runs.begin(room, player, midway=midway)
    saved = {"area": room.id, "position": None}
    if area.checkpoint.world and player_data.set_checkpoint(realm, player.uuid, saved):
        voice.tell(realm.rulebook.snippets["area.checkpoint"], "action_bar")
    realm.touch(player)
    facts.status_changed(realm, player, room.id)
    scenery.reveal(room, voice)
    machines.greet(room, voice)
    _update(room)


def _walk(room: Room, player: Player, feet: Block) -> None:
    visit, treads = player.visits[room.id], room.layout.treads
    last, visit.feet = visit.feet, feet
    if visit.run:
        visit.run.steps += runs.strides(last, feet)
    room.realm.touch(player)
    if treads and treads.get(last) != treads.get(feet):
        _update(room)


def _leave(room: Room, player: Player, *, won: bool = False) -> None:
    _see_off(room, player, won=won)
    _update(room)


def _send_out(room: Room) -> None:
    for player in list(room.inside.values()):
        _see_off(room, player, won=False)


def _see_off(room: Room, player: Player, *, won: bool) -> None:
    voice = Voice(room.realm, player)
    runs.end(room, player, won=won)
    scenery.conceal(room, voice)
    machines.see_off(room, voice)
    del player.visits[room.id], room.inside[player.uuid]
    room.realm.touch(player)
    facts.status_changed(room.realm, player, room.id)


def _update(room: Room) -> None:
    """Settle an area, or reset one that is empty, and show the result."""
    realm = room.realm
    realm.changed_areas.add(room.id)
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
        heappush(realm.timers, Timer(wake_at, "area", room.id))
    state.wake_at = wake_at
