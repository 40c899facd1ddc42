"""Each kind of socket, with a peer that reads nothing."""

import asyncio
import json

import pytest

from panel import asgi
from panel.middleware import readers
from puzzles.client.link.frames import FEATURE
from puzzles.servers.actions import add_server
from tests.support.draft import ACTOR
from tests.support.hub import PATIENCE
from tests.support.staff import cookie_of, signed_in

HELLO = {"type": "hello", "protocol": 1, "stream": "first"}
#: Each route, and what makes the hub speak on it.
KINDS = [
    ("/ws/live/", None),
    ("/ws/console/", None),
    ("/ws/editor/", None),
    ("/ws/playtest/", {"type": "die"}),
    ("/ws/game/", HELLO),
    ("/ws/game/", HELLO | {"features": [FEATURE]}),
]


class Socket:
    """Stands in for the server, whose ``send`` waits while the peer's buffer is full."""

    def __init__(self, path, frame, headers, *, reads):
        self.reads, self.spoken_to, self.inbox = reads, asyncio.Event(), asyncio.Queue()
        self.inbox.put_nowait({"type": "websocket.connect"})
        if frame:
            self.inbox.put_nowait({"type": "websocket.receive", "text": json.dumps(frame)})
        pairs = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
        scope = {"type": "websocket", "path": path, "query_string": b"", "headers": pairs}
        self.consumer = asyncio.create_task(asgi.application(scope, self.inbox.get, self.send))
        self.lost = asyncio.Event()

    async def send(self, message):
        if message["type"] == "websocket.send":
            self.spoken_to.set()
            if not self.reads:
                await self.lost.wait()

    async def hang_up(self):
        self.lost.set()
        self.inbox.put_nowait({"type": "websocket.disconnect", "code": 1000})
        await self.consumer


@pytest.mark.once
def test_a_peer_that_does_not_read_delays_nobody_and_is_let_go(transactional_db, monkeypatch):
    staff = cookie_of(signed_in()) | {"Host": "hub", "Origin": "http://hub"}

    def open_each(name, *, reads):
        tokens = (add_server(f"{name}{number}", actor=ACTOR) for number in range(len(KINDS)))
        return [
            Socket(path, frame, staff | {"Authorization": f"Bearer {token}"}, reads=reads)
            for (path, frame), token in zip(KINDS, tokens, strict=True)
        ]

    async def visit():
        async with asgi.scheduler.running(), asyncio.timeout(PATIENCE / 2):
            stuck = open_each("stuck", reads=False)
            await asyncio.gather(*(each.spoken_to.wait() for each in stuck))
            sound = open_each("sound", reads=True)
            await asyncio.gather(*(each.spoken_to.wait() for each in sound))
            assert not any(each.consumer.done() for each in stuck + sound)

            monkeypatch.setattr(readers, "UNREAD", 0)
            overdue = open_each("overdue", reads=False)
            await asyncio.gather(*(each.consumer for each in overdue))
            assert all(each.spoken_to.is_set() for each in overdue)
            await asyncio.gather(*(each.hang_up() for each in stuck + sound))

    asyncio.run(visit())
