"""The socket through which public pages are kept up to date."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

from stats.web.live import LiveBroadcaster, Watcher

Message = Mapping[str, Any]
Send = Callable[[Message], Awaitable[None]]

_broadcaster = LiveBroadcaster()


async def watch(scope: Message, receive: Callable[[], Awaitable[Message]], send: Send) -> None:
    """Plain ASGI: a Channels consumer would hop to the database thread for each page."""
    await receive()
    watcher = _broadcaster.admit(scope["query_string"].decode("latin-1"))
    if watcher is None:
        await send({"type": "websocket.close"})
        return
    sender = asyncio.create_task(_send_frames(watcher, send))
    try:
        # A page has nothing to say, so whatever comes next ends the socket.
        await receive()
    finally:
        sender.cancel()
        _broadcaster.dismiss(watcher)


async def _send_frames(watcher: Watcher, send: Send) -> None:
    # The server raises either of these for a socket that has just closed.
    with suppress(OSError, RuntimeError):
        await send({"type": "websocket.accept"})
        sent: frozenset[str] = frozenset()
        while await watcher.is_owed.wait():
            watcher.is_owed.clear()
            changed, sent = watcher.frames - sent, watcher.frames
            for frame in changed:
                await send({"type": "websocket.send", "text": frame})


ROUTES: dict[str, Any] = {"ws/live/": watch}
