"""What a player keeps from areas, on every server: wins, bonuses, keys and a checkpoint."""

import json
from collections.abc import Iterable
from typing import Any, Literal

from puzzles.rules.engine.server_state import Realm

Sort = Literal["win", "bonus", "key", "checkpoint"]


def name_of(sort: Sort, *parts: str) -> str:
    return json.dumps([sort, *parts], ensure_ascii=False)


def held(realm: Realm, player: str, sort: Sort, *parts: str) -> list[str]:
    """The names of a player's keepsakes that begin with these parts and have more."""
    start = name_of(sort, *parts).removesuffix("]") + ","
    return [name for name in realm.ledger.keepsakes(player) if name.startswith(start)]


def earn(realm: Realm, player: str, sort: Sort, *parts: str) -> bool:
    """False if the player had it already."""
    name = name_of(sort, *parts)
    if name in realm.ledger.keepsakes(player):
        return False
    realm.ledger.set_keepsake(player, name, True)
    return True


def give_up(realm: Realm, player: str, names: Iterable[str]) -> None:
    for name in names:
        realm.ledger.set_keepsake(player, name, None)


def checkpoint(realm: Realm, player: str) -> Any:
    """The ``area`` that set it and its ``position``, or None."""
    return realm.ledger.keepsakes(player).get(name_of("checkpoint"))


def set_checkpoint(realm: Realm, player: str, saved: Any) -> bool:
    """False if that was their checkpoint already."""
    if checkpoint(realm, player) == saved:
        return False
    realm.ledger.set_keepsake(player, name_of("checkpoint"), saved)
    return True
