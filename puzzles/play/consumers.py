"""The game socket."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Protocol

from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer

from puzzles.play.protocol import framing
from puzzles.play.protocol.framing import Arrival, Close, HangUpError, Hello, Received
from puzzles.play.runtime.clock import hub_date
from puzzles.play.runtime.scheduler import CommitScheduler
from puzzles.play.runtime.server_connection import ServerConnection
from puzzles.servers.actions import bearer, server_with_token
from puzzles.servers.models import LINK, GameServer

HELLO_TIME = 10


class LinkMode(Protocol):
    """What takes the frames of a socket whose hello asked for link mode."""

    async def receive(self, text: str) -> None: ...

    async def watch(self) -> HangUpError: ...

    async def close(self) -> None: ...


OpenLink = Callable[[GameServer, Callable[[str], Awaitable[None]]], Awaitable[LinkMode]]


class GameConsumer(AsyncWebsocketConsumer):
    def __init__(self, scheduler: CommitScheduler, open_link: OpenLink) -> None:
        super().__init__()
        self.scheduler, self.open_link = scheduler, open_link
        self.server: GameServer | None = None
        self.connection: ServerConnection | None = None
        self.link: LinkMode | None = None
        self.task: asyncio.Task[None] | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # Channels would start a task and visit the database thread for every frame. Only the writer
        # needs the database, and the scheduler listens to the layer for all sockets at once.
        self.scope, self.base_send = scope, send
        with suppress(StopConsumer):
            while message := await receive():
                await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        header = dict(self.scope["headers"]).get(b"authorization", b"").decode("latin-1")
        if token := bearer(header):
            self.server = await database_sync_to_async(server_with_token)(token)
        # A refused handshake could carry no close code, and so no "do not reconnect".
        await self.accept()
        if self.server is None:
            await self._hang_up(HangUpError(Close.REVOKED, "The token is missing or not valid."))
        else:
            self.task = asyncio.create_task(self._await_hello())

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.server is None:
            return
        try:
            if text_data is None:
                raise HangUpError(Close.PROTOCOL, "Frames must be text.")
            if self.link:
                await self.link.receive(text_data)
            elif self.connection:
                await self.scheduler.submit(self.connection, Arrival(text_data, hub_date()))
            else:
                await self._open(self.server, framing.read(text_data, hub_date()))
        except HangUpError as reason:
            await self._hang_up(reason)

    async def disconnect(self, code: int) -> None:
        if self.task:
            self.task.cancel()
        if self.connection:
            self.scheduler.disconnect(self.connection)
        if self.link:
            await self.link.close()

    async def _open(self, server: GameServer, frame: Hello | Received) -> None:
        if not isinstance(frame, Hello):
            raise HangUpError.out_of_turn()
        if frame.protocol != framing.VERSION:
            message = f"This hub speaks protocol {framing.VERSION}, not {frame.protocol}."
            raise HangUpError(Close.PROTOCOL, message)
        if self.task:
            self.task.cancel()
        if LINK in frame.features:
            self.link = await self.open_link(server, self.send)
            self.task = asyncio.create_task(self._watch(self.link))
        else:
            self.connection = self.scheduler.connect(server, frame)
            self.task = asyncio.create_task(self._relay(self.connection))

    async def _await_hello(self) -> None:
        await asyncio.sleep(HELLO_TIME)
        await self._hang_up(HangUpError(Close.RETRY, f"No hello came in {HELLO_TIME} seconds."))

    async def _watch(self, link: LinkMode) -> None:
        await self._hang_up(await link.watch())

    async def _relay(self, connection: ServerConnection) -> None:
        with suppress(OSError):
            while isinstance(frame := await connection.outgoing.get(), str):
                if self.server:
                    await self.send(frame)
                connection.unsent -= len(frame)
            await self._hang_up(frame)

    async def _hang_up(self, reason: HangUpError) -> None:
        self.server = None
        # The peer may have gone first, or the other of our two tasks may have closed already.
        with suppress(OSError, RuntimeError):
            await self.send(reason.frame)
            await self.close(
                int(reason.close), str(reason).encode("ascii", "replace")[:120].decode()
            )
