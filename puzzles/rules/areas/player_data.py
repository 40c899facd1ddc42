"""What a player keeps on every server: areas' wins, bonuses, keys, a checkpoint, and chains won."""

import json
from collections.abc import Iterable
from typing import Any, Literal

from puzzles.rules.engine.server_state import ServerState

Sort = Literal[
    "win", "bonus", "key", "checkpoint", "chain", "untimed", "unplayed", "rounds", "paused"
]


def name_of(sort: Sort, *parts: str) -> str:
    return json.dumps([sort, *parts], ensure_ascii=False)


def held(server_state: ServerState, player: str, sort: Sort, *parts: str) -> list[str]:
    """The names of a player's area data that begin with these parts and have more."""
    start = name_of(sort, *parts).removesuffix("]") + ","
    return [name for name in server_state.store.area_data(player) if name.startswith(start)]


def has(server_state: ServerState, player: str, sort: Sort, *parts: str) -> bool:
    return name_of(sort, *parts) in server_state.store.area_data(player)


def earn(server_state: ServerState, player: str, sort: Sort, *parts: str) -> bool:
    """False if the player had it already."""
    name = name_of(sort, *parts)
    if name in server_state.store.area_data(player):
        return False
    server_state.store.set_area_data(player, name, True)
    return True


def give_up(server_state: ServerState, player: str, names: Iterable[str]) -> None:
    for name in names:
        server_state.store.set_area_data(player, name, None)


def checkpoint(server_state: ServerState, player: str) -> Any:
    """The ``area`` that set it and its ``position``, or None."""
    return server_state.store.area_data(player).get(name_of("checkpoint"))


def set_checkpoint(server_state: ServerState, player: str, saved: Any) -> bool:
    """False if that was their checkpoint already."""
    if checkpoint(server_state, player) == saved:
        return False
    server_state.store.set_area_data(player, name_of("checkpoint"), saved)
    return True
