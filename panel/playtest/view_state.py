"""A playtest as its browser draws it. panel/editor/src/playtest/session.ts has the same shapes."""

from math import ceil

from panel.playtest import areas
from panel.playtest.fake_server import Json, StandIn
from panel.playtest.playtest import Playtest
from panel.playtest.walls import surroundings
from puzzles.rules.engine import facts
from puzzles.rules.engine.play import Play
from puzzles.rules.engine.server_state import Realm
from puzzles.rules.state import Player


def sight_of(playtest: Playtest) -> Json:
    """All that the watched player sees. No part of it changes afterwards."""
    stage, scene, watched = playtest.stage, playtest.scene, playtest.watched
    realm = stage.realm
    player, around = realm.players[watched.uuid], surroundings(scene.puzzle.anchors[0])
    columns = filter(None, map(realm.terrain.columns.get, around.chunks()))
    keys = dict.fromkeys([*scene.facts, *(key for key, _ in stage.rehearsal.ledger.facts)])
    return {
        "solving": playtest.is_solving,
        "linked": {"servers": scene.linked, "departures": scene.departures},
        "has_teams": scene.has_teams,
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
            for shown in watched.drawn.values()
        ],
        "built": [{**at.json(), "material": material} for at, material in stage.built.items()],
        "frames": [
            {**at.json(), "item": frame.item, "rotation": frame.rotation}
            for column in columns
            for at, frame in column.frames.items()
        ],
        "dropped": [
            {**place.block.json(), "material": item["material"]}
            for item, place in stage.dropped.values()
        ],
        "beams": [line for lines in watched.lines.values() for line in lines],
        "clicks": [block for guard in watched.guards.values() for block in guard["clicks"]],
        "placements": [
            block
            for key, guard in watched.guards.items()
            if key not in realm.rulebook.areas
            for block in guard["placements"]
        ],
        "chat": list(watched.chat),
        "action_bar": watched.action_bar,
        "title": watched.title,
        "log": list(stage.log),
        "timers": _timers(realm, player, scene.puzzle.id),
        "facts": [
            {"key": key, "value": facts.read(realm, player, key), "settable": playtest.can_set(key)}
            for key in keys
        ],
    }


def _player(playtest: Playtest, stand_in: StandIn) -> Json:
    realm, key = playtest.stage.realm, playtest.scene.puzzle.id
    player = realm.players[stand_in.uuid]
    return {
        **player.position.block.json(),
        "name": stand_in.name,
        "team": stand_in.team,
        **_standing(realm, player, key),
    }


def _standing(realm: Realm, player: Player, key: str) -> Json:
    if key in realm.rulebook.areas:
        return {"status": areas.status(player, key)}
    if session := player.sessions.get(key):
        play = Play(realm, player, session)
        return {
            "status": "locked" if play.locked else "playing",
            "progress": play.board.progress(session.state),
            "steps": play.puzzle.steps,
            "mistakes": session.mistakes,
        }
    reasons = {
        "solved": facts.is_solved(realm, player, key),
        "away": key not in player.nearby,
        "expired": key in player.spent,
        "stopped": key in player.stopped,
    }
    return {"status": next((name for name, holds in reasons.items() if holds), "kept_out")}


def _timers(realm: Realm, player: Player, key: str) -> list[Json]:
    """Whole seconds, so that a sight stays the same for a while."""
    timers: list[tuple[str, int | None]] = []
    if session := player.sessions.get(key):
        timers += [
            ("Time limit", session.timeout_at),
            ("Lifespan", session.lifespan_at),
            ("Cooldown", session.cooldown_until),
            ("Hold", session.wake_at if session.station is not None else None),
        ]
    for delay in realm.delays.values():
        if delay.player.uuid == player.uuid:
            timers.append((realm.rulebook.entries[delay.entry].name or delay.entry, delay.due_at))
    running = [
        {"name": name, "seconds": ceil((due_at - realm.now) / 1000)}
        for name, due_at in timers
        if due_at and due_at > realm.now
    ]
    stay = session or player.visits.get(key)
    played = {"name": "Played", "seconds": (realm.now - stay.started_at) // 1000} if stay else None
    return [played, *running] if played else running
