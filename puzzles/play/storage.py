"""A realm's own state, to and from its rows."""

import json
import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from django.db.models import QuerySet
from pydantic import TypeAdapter, ValidationError

from puzzles.play.models import AreaRecord, PendingDelay, Presence, TerrainColumn
from puzzles.play.rows import delete, put
from puzzles.rules import engine
from puzzles.rules.areas.state import AreaState
from puzzles.rules.realm import Realm
from puzzles.rules.space import Block, Chunk
from puzzles.rules.state import Delay, Player
from puzzles.rules.terrain import Column, Frame, Real, Terrain
from stats.statements import digits

logger = logging.getLogger(__name__)
T = TypeVar("T")

PLAYER = TypeAdapter(Player)
_AREA = TypeAdapter(AreaState)
_DELAY = TypeAdapter(Delay)


def load(realm: Realm, server: int) -> None:
    realm.terrain = load_terrain(server)
    players = _readable(PLAYER, Presence.objects.filter(server=server))
    delays = _readable(_DELAY, PendingDelay.objects.filter(server=server))
    realm.areas = _readable(_AREA, AreaRecord.objects.filter(server=server), "area")
    engine.restore(realm, players.values(), delays.values())


def _readable(kind: TypeAdapter[T], rows: QuerySet[Any], by: str = "pk") -> dict[Any, T]:
    """Stored states. One that cannot be read is deleted, or it would bar its server."""
    found = {}
    for key, state in rows.order_by("pk").values_list(by, "state"):
        try:
            found[key] = kind.validate_json(state)
        except ValidationError:
            logger.exception("An unreadable %s is dropped: %s", rows.model.__name__, state)
            rows.filter(**{by: key}).delete()
    return found


def load_terrain(server: int) -> Terrain:
    rows = TerrainColumn.objects.filter(server=server).values_list("world", "x", "z", "contents")
    return Terrain({(world, x, z): _column(world, contents) for world, x, z, contents in rows})


@dataclass
class Changes:
    """The changed rows of any number of realms, to be written together."""

    presences: list[tuple[int, str, str, int | None]] = field(default_factory=list)
    gone: list[tuple[int, str]] = field(default_factory=list)
    delays: list[tuple[str, int, str, str]] = field(default_factory=list)
    ended: list[tuple[str]] = field(default_factory=list)
    columns: list[tuple[Any, ...]] = field(default_factory=list)
    areas: list[tuple[int, str, str]] = field(default_factory=list)
    dropped: list[tuple[int, str]] = field(default_factory=list)

    def take_from(self, realm: Realm, server: int) -> None:
        for uuid in realm.changed_players:
            if player := realm.players.get(uuid):
                state = PLAYER.dump_json(player).decode()
                self.presences.append((server, digits(uuid), state, player.next_lifespan))
            else:
                self.gone.append((server, digits(uuid)))
        for key in realm.changed_delays:
            if delay := realm.delays.get(key):
                state = _DELAY.dump_json(delay).decode()
                self.delays.append((digits(key), server, digits(delay.player.uuid), state))
            else:
                self.ended.append((digits(key),))
        for key in realm.changed_areas:
            if area := realm.areas.get(key):
                self.areas.append((server, key, _AREA.dump_json(area).decode()))
            else:
                self.dropped.append((server, key))
        self.columns += (
            (server, *chunk, json.dumps(held)) for chunk, held in _changed(realm.terrain)
        )
        realm.changed_players.clear()
        realm.changed_delays.clear()
        realm.changed_areas.clear()
        realm.terrain.changed.clear()

    def write(self) -> None:
        put(Presence, ("server", "player"), ("state", "lifespan_at"), self.presences)
        delete(Presence, ("server", "player"), self.gone)
        put(PendingDelay, ("id",), ("server", "player", "state"), self.delays)
        delete(PendingDelay, ("id",), self.ended)
        put(AreaRecord, ("server", "area"), ("state",), self.areas)
        delete(AreaRecord, ("server", "area"), self.dropped)
        put(TerrainColumn, ("server", "world", "x", "z"), ("contents",), self.columns)


def _changed(terrain: Terrain) -> Iterator[tuple[Chunk, dict[str, Any]]]:
    for chunk in terrain.changed:
        column = terrain.columns[chunk]
        blocks = [(*at[1:], r.material, r.solid, r.powered) for at, r in column.blocks.items()]
        frames = [(*at[1:], frame.item, frame.rotation) for at, frame in column.frames.items()]
        yield chunk, {"blocks": blocks, "frames": frames, "loaded": column.loaded}


def _column(world: str, contents: dict[str, Any]) -> Column:
    return Column(
        {Block(world, *row[:3]): Real(*row[3:]) for row in contents["blocks"]},
        {Block(world, *row[:3]): Frame(*row[3:]) for row in contents["frames"]},
        contents["loaded"],
    )
