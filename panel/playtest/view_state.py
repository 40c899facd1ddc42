"""A playtest as its browser draws it. panel/editor/src/playtest/session.ts has the same shapes."""

from collections.abc import Mapping
from math import ceil
from typing import Any

from panel.playtest import areas
from panel.playtest.fake_server import PlaytestPlayer
from panel.playtest.playtest import Playtest
from panel.playtest.walls import surroundings
from puzzles.rules.engine import facts
from puzzles.rules.engine.play import Play
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.fake_client import Json
from puzzles.rules.state import Player


def view_state_of(playtest: Playtest) -> Json:
    """All that the watched player sees. No part of it changes afterwards."""
    server, setup, watched = playtest.server, playtest.setup, playtest.watched
    server_state = server.server_state
    player, around = server_state.players[watched.uuid], surroundings(setup.puzzle.anchors[0])
    columns = filter(None, map(server_state.terrain.columns.get, around.chunks()))
    keys = dict.fromkeys([*setup.facts, *(key for key, _ in server.memory_game.store.facts)])
    return {
        "solving": playtest.is_solving,
        "linked": {"servers": setup.linked, "departures": setup.departures},
        "has_teams": setup.has_teams,
        "players": [_player(playtest, each) for each in playtest.players],
        "watched": playtest.players.index(watched),
        "inventory": [
            {
                "material": stack["material"],
                "amount": stack["amount"],
                "held": stack is watched.held,
            }
            for stack in watched.inventory
        ],
        "drawn": [
            {**shown["block"], "material": shown["material"], "state": shown.get("state", {})}
            for shown in watched.blocks.values()
        ],
        "built": [{**at.json(), "material": material} for at, material in server.built.items()],
        "frames": [
            {**at.json(), "item": frame.item, "rotation": frame.rotation}
            for column in columns
            for at, frame in column.frames.items()
        ],
        "dropped": [
            {**place.block.json(), "material": item["material"]}
            for item, place in server.dropped.values()
        ],
        "beams": [line for lines in watched.lines.values() for line in lines],
        "clicks": [block for guard in watched.guards.values() for block in guard["clicks"]],
        "placements": [
            block
            for key, guard in watched.guards.items()
            if key not in server_state.rulebook.areas
            for block in guard["placements"]
        ],
        "chat": list(map(_line, watched.chat_messages)),
        "action_bar": watched.action_bar_message and _line(watched.action_bar_message),
        "title": watched.title and _title(watched.title),
        "log": list(server.log),
        "timers": _timers(server_state, player, setup.puzzle.id),
        "facts": [
            {
                "key": key,
                "value": facts.read(server_state, player, key),
                "settable": playtest.can_set(key),
            }
            for key in keys
        ],
    }


def _line(message: Mapping[str, Any]) -> Json:
    return {key: message[key] for key in ("id", "at", "text")}


def _title(title: Mapping[str, Any]) -> Json:
    return {key: title[key] for key in ("id", "at", "subtitle")} | {"text": title["title"]}


def _player(playtest: Playtest, client: PlaytestPlayer) -> Json:
    server_state, key = playtest.server.server_state, playtest.setup.puzzle.id
    player = server_state.players[client.uuid]
    return {
        **player.position.block.json(),
        "name": client.name,
        "team": client.team,
        **_standing(server_state, player, key),
    }


def _standing(server_state: ServerState, player: Player, key: str) -> Json:
    if key in server_state.rulebook.areas:
        return {"status": areas.status(player, key)}
    if session := player.sessions.get(key):
        play = Play(server_state, player, session)
        return {
            "status": "locked" if play.locked else "playing",
            "progress": play.board.progress(session.state),
            "steps": play.puzzle.steps,
            "mistakes": session.mistakes,
        }
    reasons = {
        "solved": facts.is_solved(server_state, player, key),
        "away": key not in player.nearby,
        "expired": key in player.spent,
        "stopped": key in player.stopped,
    }
    return {"status": next((name for name, holds in reasons.items() if holds), "kept_out")}


def _timers(server_state: ServerState, player: Player, key: str) -> list[Json]:
    """Whole seconds, so that the view state stays the same for a while."""
    timers: list[tuple[str, int | None]] = []
    if session := player.sessions.get(key):
        timers += [
            ("Time limit", session.timeout_at),
            ("Lifespan", session.lifespan_at),
            ("Cooldown", session.cooldown_until),
            ("Hold", session.wake_at if session.station is not None else None),
        ]
    for delay in server_state.delays.values():
        if delay.player.uuid == player.uuid:
            timers.append(
                (server_state.rulebook.entries[delay.entry].name or delay.entry, delay.due_at)
            )
    running = [
        {"name": name, "seconds": ceil((due_at - server_state.now) / 1000)}
        for name, due_at in timers
        if due_at and due_at > server_state.now
    ]
    stay = session or player.visits.get(key)
    played = (
        {"name": "Played", "seconds": (server_state.now - stay.started_at) // 1000}
        if stay
        else None
    )
    return [played, *running] if played else running
