"""The socket through which public pages are kept up to date."""

import asyncio
from contextlib import suppress
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer

from stats.web.live import LiveBroadcaster, Watcher

_broadcaster = LiveBroadcaster()


class PageSocket(AsyncWebsocketConsumer):
    """Sends ``[panel, html]`` for each panel that has changed. Its topic is its query string."""

    # The broadcaster is in the groups for all pages, or each message would be handled once a page.
    channel_layer_alias = "none"

    async def connect(self) -> None:
        if watcher := _broadcaster.admit(self.scope["query_string"].decode("latin-1")):
            self._sender = asyncio.create_task(self._send_frames(watcher))
            self._sender.add_done_callback(lambda _: _broadcaster.dismiss(watcher))
        else:
            await self.close()

    async def receive(self, *args: Any, **kwargs: Any) -> None:
        """A page has nothing to say."""
        await self.close()

    async def disconnect(self, code: int) -> None:
        if hasattr(self, "_sender"):
            self._sender.cancel()

    async def _send_frames(self, watcher: Watcher) -> None:
        # The server raises either of these for a socket that has just closed.
        with suppress(OSError, RuntimeError):
            await self.accept()
            sent: frozenset[str] = frozenset()
            while await watcher.is_owed.wait():
                watcher.is_owed.clear()
                changed, sent = watcher.frames - sent, watcher.frames
                for frame in changed:
                    await self.send(frame)


ROUTES: dict[str, Any] = {"ws/live/": PageSocket.as_asgi()}
