"""A realm's own state, to and from its rows."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter

from puzzles.play.models import PendingDelay, Presence, TerrainColumn
from puzzles.rules import engine
from puzzles.rules.realm import Realm
from puzzles.rules.space import Block, Chunk
from puzzles.rules.state import Delay, Player
from puzzles.rules.terrain import Column, Frame, Real, Terrain
from stats.database import upsert

PLAYER = TypeAdapter(Player)
_DELAY = TypeAdapter(Delay)


def load(realm: Realm, server: int) -> None:
    realm.terrain = load_terrain(server)
    players = Presence.objects.filter(server=server).order_by("pk").values_list("state", flat=True)
    delays = PendingDelay.objects.filter(server=server).values_list("state", flat=True)
    engine.restore(realm, map(PLAYER.validate_json, players), map(_DELAY.validate_json, delays))


def load_terrain(server: int) -> Terrain:
    rows = TerrainColumn.objects.filter(server=server).values_list("world", "x", "z", "contents")
    return Terrain({(world, x, z): _column(world, contents) for world, x, z, contents in rows})


@dataclass
class Changes:
    """The changed rows of any number of realms, to be written together."""

    presences: list[tuple[Any, ...]] = field(default_factory=list)
    delays: list[tuple[Any, ...]] = field(default_factory=list)
    columns: list[tuple[Any, ...]] = field(default_factory=list)

    def take_from(self, realm: Realm, server: int) -> None:
        for uuid in realm.changed_players & realm.players.keys():
            player = realm.players[uuid]
            state = PLAYER.dump_json(player).decode()
            self.presences.append((server, uuid, state, player.next_lifespan))
        for key in realm.changed_delays & realm.delays.keys():
            delay = realm.delays[key]
            self.delays.append((key, server, delay.player.uuid, _DELAY.dump_json(delay).decode()))
        self.columns += ((server, *chunk, contents) for chunk, contents in _changed(realm.terrain))
        if gone := realm.changed_players - realm.players.keys():
            Presence.objects.filter(server=server, player__in=gone).delete()
        if ended := realm.changed_delays - realm.delays.keys():
            PendingDelay.objects.filter(pk__in=ended).delete()
        realm.changed_players.clear()
        realm.changed_delays.clear()
        realm.terrain.changed.clear()

    def write(self) -> None:
        fields = "server", "player", "state", "lifespan_at"
        upsert(Presence, fields, self.presences, key=fields[:2])
        upsert(PendingDelay, ("id", "server", "player", "state"), self.delays, key=("id",))
        key = "server", "world", "x", "z"
        upsert(TerrainColumn, (*key, "contents"), self.columns, key=key)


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
