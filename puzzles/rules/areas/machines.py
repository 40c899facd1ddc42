"""The components that keep working while they are active: elevators and music."""

from msgspec.structs import replace

from puzzles.rules.areas.components import AreaComponent
from puzzles.rules.areas.server_area import ServerArea
from puzzles.rules.engine.messenger import PlayerMessenger

#: How long an elevator takes over one block.
LIFT_MS = 500
_SHORTEST_REPEAT_MS = 1000


def move_elevators(server_area: ServerArea) -> None:
    """Take each one block towards its stop, with its riders, if that is due."""
    state = server_area.state
    if state.lift_at is None or state.lift_at > server_area.server_state.now:
        return
    state.lift_at = None
    journeys = _journeys(server_area)
    floors = {
        part.block.shifted(0, state.lifts.get(part.id, 0) + 1, 0): step for part, step in journeys
    }
    for part, step in journeys:
        state.lifts[part.id] = state.lifts.get(part.id, 0) + step
    for player, visit in server_area.visits():
        if step := floors.get(visit.feet, 0):
            visit.feet = visit.feet.shifted(0, step, 0)
            at = player.position = replace(player.position, y=visit.feet.y)
            server_area.server_state.touch(player)
            PlayerMessenger(server_area.server_state, player).emit({
                "type": "teleport", "player": player.uuid,
                "position": {"world": at.world, "x": at.x, "y": at.y, "z": at.z},
            })  # fmt: skip


def plan_elevators(server_area: ServerArea) -> None:
    state = server_area.state
    state.lift_at = (
        (state.lift_at or server_area.server_state.now + LIFT_MS)
        if _journeys(server_area)
        else None
    )


def _journeys(server_area: ServerArea) -> list[tuple[AreaComponent, int]]:
    """The elevators that are not at their stop, each with the way that it must go."""
    state = server_area.state
    gaps = (
        (part, part.rise * (part.id in state.active) - state.lifts.get(part.id, 0))
        for part in server_area.layout.of["ELEVATOR"]
    )
    return [(part, 1 if gap > 0 else -1) for part, gap in gaps if gap]


def play_music(server_area: ServerArea) -> None:
    music, now = server_area.state.music, server_area.server_state.now
    for part in server_area.layout.of["MUSIC_BLOCK"]:
        playing, again_at = part.id in music, music.get(part.id)
        active = part.id in server_area.state.active
        if playing and (not active or (again_at is not None and again_at <= now)):
            del music[part.id]
            for messenger in server_area.voices():
                messenger.silence(part.sound)
        if active and part.id not in music:
            wait = max(round(part.repeat_after * 1000), _SHORTEST_REPEAT_MS)
            music[part.id] = now + wait if part.repeat_after else None
            for messenger in server_area.voices():
                messenger.play(part.sound)


def greet(server_area: ServerArea, messenger: PlayerMessenger) -> None:
    for key in server_area.state.music:
        messenger.play(server_area.layout.parts[key].sound)


def see_off(server_area: ServerArea, messenger: PlayerMessenger) -> None:
    for part in map(server_area.layout.parts.__getitem__, server_area.state.music):
        if part.stop_on_exit:
            messenger.silence(part.sound)
