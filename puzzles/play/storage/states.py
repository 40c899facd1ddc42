"""A server state's own state, to and from its rows."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import QuerySet
from msgspec import DecodeError
from msgspec.json import Decoder
from msgspec.structs import replace

from puzzles.play.models import AreaRecord, PendingDelay, Presence
from puzzles.play.storage import journal
from puzzles.play.storage.erased_names import without_name
from puzzles.play.storage.journal import Journal
from puzzles.rules.areas.state import AreaState
from puzzles.rules.engine import dispatch
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.state import Delay
from puzzles.servers.encoding import to_json
from puzzles.servers.terrain import TerrainChanges, load_terrain
from stats.core.sql import delete, select, upsert, uuid_hex
from stats.ingest.identities import erased_among

logger = logging.getLogger(__name__)
T = TypeVar("T")

_ABSENT = object()
_AREA = Decoder(AreaState)
_DELAY = Decoder(Delay)


@dataclass
class Stored:
    """What the database has of one server's players, so that only what differs is written."""

    journal: Journal
    #: The ``lifespan_at`` of each ``Presence``.
    lifespans: dict[str, int | None]
    #: Those of its players whose names may not be stored.
    erased: set[str]


def load(server_state: ServerState, server: int) -> Stored:
    server_state.terrain = load_terrain(server)
    written = journal.read(server)
    players = {uuid: player for uuid, each in written.items() if (player := each.parse())}
    # One whose state cannot be read has left, until their server repeats their join.
    rows = select(Presence, ("player",), server=server)
    lost = {uuid_hex(uuid) for (uuid,) in rows}.difference(map(uuid_hex, players))
    delete(Presence, ("server", "player"), [(server, uuid) for uuid in lost])
    lifespans = {uuid: player.next_lifespan for uuid, player in players.items()}
    delays = _readable(_DELAY, PendingDelay.objects.filter(server=server))
    server_state.areas = _readable(_AREA, AreaRecord.objects.filter(server=server), "area")
    dispatch.restore(server_state, players.values(), delays.values())
    return Stored(Journal(server, written), lifespans, _erased(players))


def _erased(players: Collection[str]) -> set[str]:
    found = erased_among(players)
    return {uuid for uuid in players if uuid_hex(uuid) in found} if found else set()


def drop_players(server: int) -> None:
    """They have left, until their server repeats their joins. Their delays go on."""
    Presence.objects.filter(server=server).delete()
    AreaRecord.objects.filter(server=server).delete()


def _readable(kind: Decoder[T], rows: QuerySet[Any], by: str = "pk") -> dict[Any, T]:
    """Stored states. One that cannot be read is deleted, or it would bar its server."""
    found = {}
    for key, state in rows.order_by("pk").values_list(by, "state"):
        try:
            found[key] = kind.decode(state)
        except DecodeError:
            logger.exception("An unreadable %s is dropped: %s", rows.model.__name__, state)
            rows.filter(**{by: key}).delete()
    return found


@dataclass
class Changes:
    """The changed rows of any number of server states, to be written together."""

    pages: list[tuple[int, int, int, str]] = field(default_factory=list)
    presences: list[tuple[int, str, int | None]] = field(default_factory=list)
    gone: list[tuple[int, str]] = field(default_factory=list)
    #: The erased players whom earlier pages may still name.
    unnamed: list[tuple[str, int]] = field(default_factory=list)
    delays: list[tuple[str, int, str, str]] = field(default_factory=list)
    ended: list[tuple[str]] = field(default_factory=list)
    terrain: TerrainChanges = field(default_factory=TerrainChanges)
    areas: list[tuple[int, str, str]] = field(default_factory=list)
    dropped: list[tuple[int, str]] = field(default_factory=list)
    #: Whether each player who is expected to join is erased.
    _erasures: dict[str, bool] = field(default_factory=dict)

    def expect_joins(self, players: Collection[str]) -> None:
        """Look up the erasures of a whole commit's newcomers at once."""
        erased = _erased(players)
        self._erasures = {uuid: uuid in erased for uuid in players}

    def take_from(self, server_state: ServerState, stored: Stored) -> None:
        server = stored.journal.server
        if server_state.changed_players:
            self._take_players(server_state, stored, server)
        for key in server_state.changed_delays:
            if delay := server_state.delays.get(key):
                uuid = delay.player.uuid
                if uuid in (stored.erased if uuid in stored.lifespans else _erased([uuid])):
                    delay = replace(delay, player=without_name(delay.player))
                self.delays.append(
                    (uuid_hex(key), server, uuid_hex(delay.player.uuid), to_json(delay))
                )
            else:
                self.ended.append((uuid_hex(key),))
        for key in server_state.changed_areas:
            if area := server_state.areas.get(key):
                self.areas.append((server, key, to_json(area)))
            else:
                self.dropped.append((server, key))
        server_state.changed_delays.clear()
        server_state.changed_areas.clear()
        self.terrain.take_from(server_state.terrain, server)

    def write(self) -> None:
        for uuid, server in self.unnamed:
            journal.remove_player(uuid, server)
        journal.write(self.pages)
        erased = erased_among(uuid for _, uuid in self.gone)
        for server, uuid in self.gone:
            if uuid in erased:
                journal.remove_player(str(UUID(uuid)), server)
        upsert(Presence, ("server", "player"), ("lifespan_at",), self.presences)
        delete(Presence, ("server", "player"), self.gone)
        upsert(PendingDelay, ("id",), ("server", "player", "state"), self.delays)
        delete(PendingDelay, ("id",), self.ended)
        upsert(AreaRecord, ("server", "area"), ("state",), self.areas)
        delete(AreaRecord, ("server", "area"), self.dropped)
        self.terrain.write()

    def _take_players(self, server_state: ServerState, stored: Stored, server: int) -> None:
        players, lifespans = server_state.players, stored.lifespans
        # Those who have joined, or of whom a notice has come, as one does at an erasure.
        if new := [u for u in server_state.changed_players if u not in lifespans and u in players]:
            erased = {uuid for uuid in new if self._erasures.get(uuid)}
            erased |= _erased([uuid for uuid in new if uuid not in self._erasures])
            self.unnamed += ((uuid, server) for uuid in erased - stored.erased)
            stored.erased = stored.erased.difference(new) | erased
        if stored.erased:
            stored.erased &= players.keys()
            players = players | {uuid: without_name(players[uuid]) for uuid in stored.erased}
        self.pages.append(stored.journal.next_page(players, server_state.changed_players))
        for uuid in server_state.changed_players:
            if (player := server_state.players.get(uuid)) is None:
                lifespans.pop(uuid, None)
                self.gone.append((server, uuid_hex(uuid)))
            elif lifespans.get(uuid, _ABSENT) != (due_at := player.next_lifespan):
                lifespans[uuid] = due_at
                self.presences.append((server, uuid_hex(uuid), due_at))
        server_state.changed_players.clear()
