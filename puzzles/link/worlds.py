"""Deciding which chunks a linked server's agent looks at, and when.

An order is given again until the agent reports on it, so either side may stop at any moment.
"""

import math
import time
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice

from django.db.models import Max, OuterRef, Subquery
from django.utils import timezone

from puzzles.client.link import frames
from puzzles.client.link.frames import READS_WORLDS, WorldOrder
from puzzles.content.models import Revision
from puzzles.content.queries.wanted import wanted_chunks
from puzzles.link.chunks import store_rows
from puzzles.link.claims import Claim
from puzzles.link.models import Link
from puzzles.play.protocol.framing import Close, HangUpError
from puzzles.rules.space import Chunk
from puzzles.servers.blocks import requests
from puzzles.servers.blocks.saved import Spot, confirm_chunks, drop_chunks_but, stamps_of
from puzzles.servers.blocks.worlds import FoundWorld, store_worlds, world_called
from puzzles.servers.models import GameServer, ViewedChunk

#: The group that is woken when a builder asks something of a world.
ASKED = "world-asked"
#: Seconds between looks at all that is wanted: for up to 600 chunks, and for each one beyond.
_ALL, _EACH = 60, 0.1
#: Seconds between looks at what a builder has in view, and how long a place counts as in view.
_IN_VIEW, _STAYS_IN_VIEW = 5, timedelta(minutes=2)
#: Seconds for which what is wanted is trusted, if no entry changes.
_TRUSTED = 600
#: Working that out reads the whole draft, so over a minute a link gives it one part in this many.
_THRIFT = 200
#: The most chunks in one order, and of those the most that are sure to be read.
_ORDERED, _UNREAD = 256, 48
_LAST_SAVE = "This is its last save, which may be some minutes old."

#: When a builder last looked at a new place, and last asked for a refresh.
Requests = tuple[datetime | None, datetime | None]


def requests_of(servers: Collection[int]) -> dict[int, Requests]:
    views = ViewedChunk.objects.filter(server=OuterRef("pk")).order_by("-viewed_at")
    rows = GameServer.objects.filter(pk__in=servers).values_list(
        "pk", Subquery(views.values("viewed_at")[:1]), "worldrefresh__asked_at"
    )
    return {pk: (viewed_at, asked_at) for pk, viewed_at, asked_at in rows}


def why_unread(server: GameServer, *, has_worlds: bool) -> str:
    """Why a server's link does not read its worlds, if it is linked and does not."""
    if (link := Link.objects.current().light().filter(pk=server.pk).first()) is None:
        return ""
    if not link.server.stream.online or link.down_since:
        return f"The link cannot reach the files of {server} now, so this place is not read yet."
    if link.adopted_at and link.agent < READS_WORLDS:
        return _too_old(server)
    return "" if has_worlds else _no_worlds(server)


@dataclass
class _Refresh:
    asked_at: datetime
    #: None until the server has been asked to save.
    problem: str | None = None


class WorldSync:
    def __init__(self, claim: Claim) -> None:
        self._claim, self._server = claim, claim.server
        self._agent, self._has_console = READS_WORLDS, False
        #: As the agent last listed them.
        self._worlds: list[FoundWorld] = []
        self._must_list = True
        self._refresh: _Refresh | None = None
        #: What is still to be looked at, the most urgent first.
        self._waiting: dict[Chunk, None] = {}
        #: Those of the last order that have not been sent.
        self._ordered: set[Chunk] = set()
        self._wanted: list[Chunk] = []
        self._requests: Requests = None, None
        self._revision: int | None = None
        #: On the monotonic clock.
        self._all_at = self._view_at = self._draft_at = self._trusted_until = 0.0

    def is_asked_for(self) -> bool:
        return self._requests_now() != self._requests

    def order(self, survey: frames.Survey) -> WorldOrder:
        self._agent, self._has_console = survey.agent, survey.rcon
        return self._order()

    def _order(self) -> WorldOrder:
        before, self._requests = self._requests, self._requests_now()
        if self._requests[1] != before[1] and (asked_at := requests.pending_refresh(self._server)):
            self._start_refresh(asked_at)
        if self._agent < READS_WORLDS:
            return WorldOrder()
        now = time.monotonic()
        if now >= self._all_at and not self._waiting:
            self._must_list = True
        if self._worlds and not self._must_list and now >= self._draft_at:
            self._follow_draft()
        if self._requests[0] != before[0]:
            # The builder may have just made the world that they look at.
            self._must_list |= not self._queue_views(_STAYS_IN_VIEW)
        elif now >= self._view_at:
            self._queue_views(_STAYS_IN_VIEW)
        return self._next()

    def answer(self, frame: frames.WorldReport) -> frames.Answer:
        self._claim.check()
        match frame:
            case frames.Woken():
                return self._order() if self.is_asked_for() else WorldOrder()
            case frames.Chunks():
                sent = {(frame.world, row.x, row.z) for row in frame.rows}
                if not sent <= self._ordered:
                    raise HangUpError(Close.PROTOCOL, "Send only the chunks that were ordered.")
                store_rows(self._server, frame)
                self._settle(sent)
                return frames.Stored()
            case frames.Looked():
                for world, spots in _by_world(self._ordered).items():
                    confirm_chunks(self._server, world, spots)
                self._settle(set(self._ordered))
            case frames.Worlds():
                self._note_worlds(frame)
            case frames.Saved() if self._refresh:
                self._refresh.problem = frame.problem and (
                    f"{self._server} may not have saved. {frame.problem} {_LAST_SAVE}"
                )
        return self._next()

    def _requests_now(self) -> Requests:
        return requests_of([self._server.pk]).get(self._server.pk, (None, None))

    def _start_refresh(self, asked_at: datetime) -> None:
        server, self._must_list = self._server, True
        if self._agent < READS_WORLDS:
            requests.finish_refresh(server, asked_at, has_saved=False, problem=_too_old(server))
        elif self._has_console:
            self._refresh = _Refresh(asked_at)
        else:
            self._refresh = _Refresh(
                asked_at,
                f"The link to {server} has no console, so the server was not asked to save. "
                f"{_LAST_SAVE} Run /save-all in the game, then refresh again.",
            )

    def _note_worlds(self, frame: frames.Worlds) -> None:
        before = self._worlds
        self._worlds = [
            FoundWorld(name, str(uuid or ""), is_first=not number, spawn=frame.spawns.get(name))
            for number, (name, uuid) in enumerate(dict(frame.rows).items())
        ]
        self._must_list, self._waiting, self._ordered = False, {}, set()
        if not self._worlds:
            # A link that is kept out of the server's folder must not undo an import.
            self._wanted = []
        else:
            store_worlds(self._server, self._worlds)
            if self._worlds != before or self._refresh or time.monotonic() > self._trusted_until:
                self._revision = None
            self._follow_draft()
            self._waiting = dict.fromkeys(self._wanted)
            self._queue_views(requests.LATELY)
        self._all_at = time.monotonic() + max(_ALL, _EACH * len(self._waiting))

    def _follow_draft(self) -> None:
        """Look at the places that entries have moved to, and forget those that they have left."""
        revision = Revision.objects.aggregate(last=Max("pk", default=0))["last"]
        if revision == self._revision:
            return
        began, known = time.thread_time(), set(self._wanted)
        wanted = wanted_chunks(self._server)
        drop_chunks_but(self._server, wanted)
        self._wanted = self._as_listed((w, *spot) for w, spots in wanted.items() for spot in spots)
        self._waiting |= dict.fromkeys(chunk for chunk in self._wanted if chunk not in known)
        now, spent = time.monotonic(), time.thread_time() - began
        self._revision, self._trusted_until = revision, now + _TRUSTED
        self._draft_at = min(max(self._draft_at, now - _ALL) + _THRIFT * spent, now + _ALL)

    def _queue_views(self, age: timedelta) -> bool:
        """Returns whether the server is known to have all the worlds that were viewed."""
        viewed = requests.viewed_chunks(self._server, timezone.now() - age)
        listed = self._as_listed(viewed)
        self._waiting = dict.fromkeys(listed) | self._waiting
        self._view_at = time.monotonic() + _IN_VIEW if viewed else math.inf
        return len(listed) == len(viewed)

    def _as_listed(self, chunks: Iterable[Chunk]) -> list[Chunk]:
        """With worlds by their own names. The chunks of one that the server lacks are left out."""
        chunks = list(chunks)
        called = {name: world_called(name, self._worlds) for name in {each[0] for each in chunks}}
        return [(world.name, x, z) for name, x, z in chunks if (world := called[name])]

    def _settle(self, chunks: set[Chunk]) -> None:
        self._ordered -= chunks
        for chunk in chunks:
            self._waiting.pop(chunk, None)

    def _next(self) -> WorldOrder:
        self._ordered = set()
        if self._refresh and self._refresh.problem is None:
            return WorldOrder(step="save")
        if self._must_list:
            return WorldOrder(step="list")
        if self._waiting:
            return self._read_order()
        if refresh := self._refresh:
            problem = (refresh.problem or "") if self._worlds else _no_worlds(self._server)
            requests.finish_refresh(
                self._server, refresh.asked_at, has_saved=not refresh.problem, problem=problem
            )
            self._refresh = None
        return WorldOrder()

    def _read_order(self) -> WorldOrder:
        first, unread = list(islice(self._waiting, _ORDERED)), 0
        stamps = {world: stamps_of(self._server, world) for world in {each[0] for each in first}}
        order = WorldOrder(step="read")
        for world, x, z in first:
            stamp = stamps[world].get((x, z), "")
            if (unread := unread + (not stamp)) > _UNREAD:
                break
            order.chunks.setdefault(world, []).append((x, z, stamp))
            self._ordered.add((world, x, z))
        return order


def _by_world(chunks: Iterable[Chunk]) -> dict[str, list[Spot]]:
    spots = defaultdict(list)
    for world, x, z in chunks:
        spots[world].append((x, z))
    return spots


def _too_old(server: GameServer) -> str:
    return (
        f"The link agent of {server} is too old to read worlds. Update Puzzlehub on the machine "
        "that runs puzzlehub link, and start that again."
    )


def _no_worlds(server: GameServer) -> str:
    return (
        f"The link has found no world of {server} yet. It looks in the folder that holds plugins/, "
        "so it must be allowed to read there."
    )
