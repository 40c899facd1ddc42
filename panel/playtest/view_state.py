"""A playtest as its browser draws it. panel/editor/src/playtest/session.ts has the same shapes."""

from collections.abc import Mapping
from math import ceil
from typing import Any

from panel.playtest.fake_server import FakeServer, PlaytestPlayer
from panel.playtest.playtest import Playtest
from panel.playtest.walls import surroundings
from puzzles.rules.engine import facts
from puzzles.rules.engine.play import Play
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.events import Place
from puzzles.rules.fake_client import Json
from puzzles.rules.space import Block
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
        **_board(playtest),
        "built": [{**at.json(), "material": material} for at, material in server.built.items()],
        "uncounted": [at.json() for at in _uncounted(server, player)],
        "trail": [at.json() for at in watched.trail],
        "frames": [
            {**at.json(), "item": frame.item, "rotation": frame.rotation}
            for column in columns
            for at, frame in column.frames.items()
        ],
        "dropped": [
            {**place.block.json(), "material": item["material"]}
            for item, place in server.dropped.values()
        ],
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


def _board(playtest: Playtest) -> Json:
    watched = playtest.watched
    drawn = [
        {**shown["block"], "material": shown["material"], "state": shown.get("state", {})}
        for shown in watched.blocks.values()
    ]
    beams = [line for lines in watched.lines.values() for line in lines]
    if solved := playtest.solved_board:
        beams += solved.lines
        drawn += (
            {**at.json(), "material": look.material, "state": dict(look.state)}
            for at, look in solved.blocks.items()
        )
    return {"drawn": drawn, "beams": beams}


def _uncounted(server: FakeServer, player: Player) -> list[Block]:
    """Blocks that still stand in the world, where a board that has been reset wants one again."""
    return [
        at
        for play in Play.of_player(server.server_state, player)
        for at in play.board.placeable(play.session.state)
        if (material := server.built.get(at))
        and play.board.wants(play.session.state, Place(player.uuid, at, {"material": material}))
    ]


def _line(message: Mapping[str, Any]) -> Json:
    return {key: message[key] for key in ("id", "at", "text")}


def _title(title: Mapping[str, Any]) -> Json:
    return {key: title[key] for key in ("id", "at", "subtitle")} | {"text": title["title"]}


def _player(playtest: Playtest, client: PlaytestPlayer) -> Json:
    server_state, key = playtest.server.server_state, playtest.setup.puzzle.id
    player = server_state.players[client.uuid]
    standing = _in_area if key in server_state.rulebook.areas else _at_board
    return {
        **player.position.block.json(),
        "name": client.name,
        "team": client.team,
        **standing(playtest.server, player, key),
    }


def _in_area(server: FakeServer, player: Player, key: str) -> Json:
    """Outside, it is the last run that counts, whatever was won before."""
    if visit := player.visits.get(key):
        return {"status": "tainted" if visit.run and visit.run.tainted else "playing"}
    runs = reversed(server.memory_game.store.runs.values())
    last = next((run for run in runs if (run.player, run.entry) == (player.uuid, key)), None)
    if last and last.ending == "solved":
        return {"status": "solved"}
    loss = server.losses.get((player.uuid, key))
    return {"status": "lost", **loss._asdict()} if loss else {"status": "outside"}


def _at_board(server: FakeServer, player: Player, key: str) -> Json:
    server_state = server.server_state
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
