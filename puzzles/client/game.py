"""A client for the game socket, which resends, reconnects and applies each effect once."""

import asyncio
import json
import logging
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit
from uuid import uuid4

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from puzzles.client.journal import Journal, Sealed

logger = logging.getLogger(__name__)

Json = dict[str, Any]
_FINAL_CLOSES = (1009, 4400, 4401, 4409)
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 5.0


class RejectedError(Exception):
    """The hub closed the socket with a code that means: do not reconnect."""

    def __init__(self, code: int, reason: str) -> None:
        super().__init__(reason or f"The hub closed the socket with code {code}.")
        self.code = code


def socket_url(hub: str) -> str:
    """The game socket's address, from the hub's own or from the socket's."""
    url = urlsplit(hub)
    scheme = {"http": "ws", "https": "wss"}.get(url.scheme, url.scheme)
    if scheme not in ("ws", "wss") or not url.hostname:
        raise ValueError(f"The hub's address must look like https://example.org, not {hub!r}.")
    return f"{scheme}://{url.netloc}{url.path.rstrip('/').removesuffix('/ws/game')}/ws/game/"


class GameClient:
    """One run of a game server. Use it with ``async with``.

    ``on_effect`` is called for each effect, and once only for a numbered one; it returns False if
    the effect's player has left. ``on_error`` gets the hub's reports of bad events.

    ``journal`` is a file that carries ``applied`` and unacknowledged batches over to the next run.
    Without one, pass as ``applied`` the value of that attribute when the last run ended.
    """

    def __init__(
        self,
        hub: str,
        token: str,
        *,
        on_effect: Callable[[Json], object] | None = None,
        on_error: Callable[[Json], object] | None = None,
        features: Iterable[str] = (),
        applied: int = 0,
        journal: str | PathLike[str] | None = None,
    ) -> None:
        self._journal = None if journal is None else Path(journal)
        saved = Journal.read(self._journal) if self._journal else Journal()
        self.applied = self._reported = max(applied, saved.applied)
        self._url = socket_url(hub)
        self._token = token
        self._on_effect = on_effect or (lambda effect: None)
        self._on_error = on_error or (lambda error: logger.warning("%s", error.get("message")))
        self._features = list(features)
        self._stream = uuid4().hex
        self._seq = 0
        self._saved_seq = self._acknowledged_seq = 0
        self._unacknowledged = deque(saved.batches)
        self._undelivered: list[Json] = []
        self._online: dict[str, Json] = {}
        self._welcomes = 0
        self._stirred = asyncio.Event()
        self._unsaved = asyncio.Event()
        self._changed = asyncio.Condition()
        self._failure: Exception | None = None
        self._task: asyncio.Task[None] | None = None
        self._saver: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        """Start connecting. Events can be posted at once; they wait for the socket."""
        self._task = asyncio.create_task(self._run())
        if self._journal:
            self._saver = asyncio.create_task(self._keep_saving(self._journal))
        return self

    async def __aexit__(self, *exception: object) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        self._task = None
        if self._saver:
            self._unsaved.set()
            await self._saver

    def post(self, events: Sequence[Json], *, at: int | None = None) -> None:
        """Queue a batch, without waiting. ``at`` is its time in milliseconds, by default now."""
        for event in events:
            self._track(event)
        batch = {
            "type": "events",
            "seq": self._seq + 1,
            "at": time.time_ns() // 1_000_000 if at is None else at,
            "applied": self.applied,
            "events": [*self._undelivered, *events],
        }
        self._unacknowledged.append(Sealed(self._stream, self._seq + 1, json.dumps(batch)))
        self._seq += 1
        self._undelivered, self._reported = [], self.applied
        if self._journal:
            self._unsaved.set()
        else:
            self._release(self._seq)

    async def send(self, events: Sequence[Json] = (), *, at: int | None = None) -> None:
        """Post a batch, and wait until the hub has committed it and its effects are applied.

        This waits through an outage, and raises ``RejectedError`` if the hub refuses the server.
        """
        self.post(events, at=at)
        seq = self._seq
        async with self._changed:
            await self._changed.wait_for(lambda: self._failure or seq <= self._acknowledged_seq)
        if self._failure:
            raise self._failure

    def _release(self, seq: int) -> None:
        self._saved_seq = seq
        self._stirred.set()

    async def _keep_saving(self, path: Path) -> None:
        """A batch is sent only once it is saved: the hub must not act on what a crash can undo."""
        last = False
        while not last:
            await self._unsaved.wait()
            self._unsaved.clear()
            last, seq = self._task is None, self._seq
            journal = Journal(self._reported, list(self._unacknowledged))
            try:
                await asyncio.to_thread(journal.write, path)
            except OSError as cause:
                await self._fail(cause)
                return
            self._release(seq)

    async def _fail(self, cause: Exception) -> None:
        async with self._changed:
            self._failure = cause
            self._changed.notify_all()

    def _track(self, event: Json) -> None:
        player = str(event.get("player"))
        if event.get("type") == "join":
            self._online[player] = dict(event)
        elif event.get("type") == "quit":
            self._online.pop(player, None)
        elif event.get("type") in ("move", "respawn") and player in self._online:
            self._online[player]["position"] = event.get("position")

    async def _run(self) -> None:
        pause = _FIRST_PAUSE
        while not self._failure:
            welcomes = self._welcomes
            try:
                await self._converse()
            except ConnectionClosed as closed:
                if closed.rcvd and closed.rcvd.code in _FINAL_CLOSES:
                    await self._fail(RejectedError(closed.rcvd.code, closed.rcvd.reason))
            except (OSError, WebSocketException) as cause:
                logger.info("The hub cannot be reached: %s", cause)
            except Exception as cause:  # noqa: BLE001 - raised again from ``send``
                await self._fail(cause)
            pause = _FIRST_PAUSE if self._welcomes > welcomes else min(pause * 2, _LONGEST_PAUSE)
            await asyncio.sleep(pause)

    @property
    def _oldest_stream(self) -> str:
        """The stream to speak on: an earlier run's, for as long as it has batches left."""
        return self._unacknowledged[0].stream if self._unacknowledged else self._stream

    async def _converse(self) -> None:
        stream = self._oldest_stream
        held = [each.seq for each in self._unacknowledged if each.stream == stream]
        headers = {"Authorization": f"Bearer {self._token}"}
        async with connect(self._url, additional_headers=headers, max_size=None) as socket:
            hello = {
                "type": "hello",
                "protocol": 1,
                "stream": stream,
                "applied": self.applied,
                "sent": self._seq if stream == self._stream else held[-1],
                "features": self._features,
            }
            await socket.send(json.dumps(hello))
            if stream == self._stream and self._welcomes and self._online:
                self.post(list(self._online.values()))
            sender = asyncio.create_task(self._keep_sending(socket, stream))
            try:
                while stream == self._oldest_stream:
                    await self._receive(json.loads(await socket.recv()), stream)
            finally:
                sender.cancel()

    async def _keep_sending(self, socket: ClientConnection, stream: str) -> None:
        sent = 0
        with suppress(ConnectionClosed):
            while True:
                self._stirred.clear()
                for batch in list(self._unacknowledged):
                    unsaved = stream == self._stream and batch.seq > self._saved_seq
                    if batch.stream != stream or unsaved:
                        break
                    if batch.seq > sent:
                        await socket.send(batch.frame)
                        sent = batch.seq
                await self._stirred.wait()

    async def _receive(self, frame: Json, stream: str) -> None:
        if frame["type"] == "error" and "seq" in frame:
            self._on_error(frame)
        elif frame["type"] == "welcome":
            self._welcomes += 1
        elif frame["type"] == "effects":
            # While an earlier run's stream is finished, effects are left: the hub resends them.
            if stream == self._stream:
                self._apply(frame["effects"])
            await self._acknowledge(stream, frame["ack"])

    async def _acknowledge(self, stream: str, ack: int) -> None:
        waiting = self._unacknowledged
        while waiting and waiting[0].stream == stream and waiting[0].seq <= ack:
            seq = waiting.popleft().seq
            self._unsaved.set()
            if stream == self._stream:
                self._acknowledged_seq = seq
        async with self._changed:
            self._changed.notify_all()

    def _apply(self, effects: list[Json]) -> None:
        before = self.applied
        for effect in effects:
            if "id" not in effect:
                self._on_effect(effect)
            elif effect["id"] > self.applied:
                # Raised only afterwards: a batch posted from the callback must not yet cover it.
                if self._on_effect(effect) is False:
                    self._undelivered.append({"type": "undelivered", "id": effect["id"]})
                self.applied = effect["id"]
        if self.applied > before:
            self.post(())
