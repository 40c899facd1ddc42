"""A client for the game socket, which resends, reconnects and applies each effect once."""

import asyncio
import json
import logging
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, Self
from urllib.parse import urlsplit
from uuid import uuid4

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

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
    the effect's player has left. ``applied`` is the value of that attribute when the last run
    ended. ``on_error`` gets the hub's reports of bad events.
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
    ) -> None:
        self.applied = applied
        self._url = socket_url(hub)
        self._token = token
        self._on_effect = on_effect or (lambda effect: None)
        self._on_error = on_error or (lambda error: logger.warning("%s", error.get("message")))
        self._features = list(features)
        self._stream = uuid4().hex
        self._seq = 0
        self._unacknowledged: dict[int, str] = {}
        self._undelivered: list[Json] = []
        self._online: dict[str, Json] = {}
        self._welcomes = 0
        self._stirred = asyncio.Event()
        self._changed = asyncio.Condition()
        self._failure: Exception | None = None
        self._task: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        """Start connecting. Events can be posted at once; they wait for the socket."""
        self._task = asyncio.create_task(self._run())
        return self

    async def __aexit__(self, *exception: object) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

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
        self._unacknowledged[self._seq + 1] = json.dumps(batch)
        self._seq += 1
        self._undelivered = []
        self._stirred.set()

    async def send(self, events: Sequence[Json] = (), *, at: int | None = None) -> None:
        """Post a batch, and wait until the hub has committed it and its effects are applied.

        This waits through an outage, and raises ``RejectedError`` if the hub refuses the server.
        """
        self.post(events, at=at)
        seq = self._seq
        async with self._changed:
            await self._changed.wait_for(lambda: self._failure or seq not in self._unacknowledged)
        if self._failure:
            raise self._failure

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
                    self._failure = RejectedError(closed.rcvd.code, closed.rcvd.reason)
            except (OSError, WebSocketException) as cause:
                logger.info("The hub cannot be reached: %s", cause)
            except Exception as cause:  # noqa: BLE001 - raised again from ``send``
                self._failure = cause
            pause = _FIRST_PAUSE if self._welcomes > welcomes else min(pause * 2, _LONGEST_PAUSE)
            await asyncio.sleep(0 if self._failure else pause)
        async with self._changed:
            self._changed.notify_all()

    async def _converse(self) -> None:
        headers = {"Authorization": f"Bearer {self._token}"}
        async with connect(self._url, additional_headers=headers, max_size=None) as socket:
            hello = {
                "type": "hello",
                "protocol": 1,
                "stream": self._stream,
                "applied": self.applied,
                "sent": self._seq,
                "features": self._features,
            }
            await socket.send(json.dumps(hello))
            if self._welcomes and self._online:
                self.post(list(self._online.values()))
            sender = asyncio.create_task(self._keep_sending(socket))
            try:
                while True:
                    await self._receive(json.loads(await socket.recv()))
            finally:
                sender.cancel()

    async def _keep_sending(self, socket: ClientConnection) -> None:
        sent = 0
        with suppress(ConnectionClosed):
            while True:
                self._stirred.clear()
                for seq, batch in list(self._unacknowledged.items()):
                    if seq > sent:
                        await socket.send(batch)
                        sent = seq
                await self._stirred.wait()

    async def _receive(self, frame: Json) -> None:
        if frame["type"] == "error" and "seq" in frame:
            self._on_error(frame)
        elif frame["type"] == "welcome":
            self._welcomes += 1
        elif frame["type"] == "effects":
            self._apply(frame["effects"])
            async with self._changed:
                for seq in [seq for seq in self._unacknowledged if seq <= frame["ack"]]:
                    del self._unacknowledged[seq]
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
