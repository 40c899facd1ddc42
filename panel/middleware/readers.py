"""The limit on how long a socket may leave its frames unread.

The server's ping timeout closes such a socket only once its buffer drains, which is never. Its
consumer would keep its place, and whatever is queued for it, for as long as the peer liked.
"""

import asyncio
from contextlib import suppress

from panel.middleware.asgi import Application, Message, Receive, Send

#: In seconds.
UNREAD = 60
_ABNORMAL_CLOSURE = 1006


class Peer:
    """Tells the consumer that its socket has gone, once a frame has waited too long."""

    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive, self._send = receive, send
        self._is_stuck = False
        self._listening: asyncio.Timeout | None = None

    async def receive(self) -> Message:
        if not self._is_stuck:
            try:
                with suppress(TimeoutError):
                    async with asyncio.timeout(None) as self._listening:
                        return await self._receive()
            finally:
                self._listening = None
        return {"type": "websocket.disconnect", "code": _ABNORMAL_CLOSURE}

    async def send(self, message: Message) -> None:
        if self._is_stuck:
            return
        try:
            async with asyncio.timeout(UNREAD):
                await self._send(message)
        except TimeoutError:
            self._is_stuck = True
            if self._listening and not self._listening.expired():
                self._listening.reschedule(0)


def limit_unread(application: Application) -> Application:
    async def limited(scope: Message, receive: Receive, send: Send) -> None:
        peer = Peer(receive, send)
        await application(scope, peer.receive, peer.send)

    return limited
