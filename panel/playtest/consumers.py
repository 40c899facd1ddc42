"""The playtest's socket. Nothing that is played here reaches the database."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, ClassVar, TypeVar

from channels.db import database_sync_to_async
from pydantic import ValidationError

from panel.accounts.consumers import StaffSocket
from panel.playtest import commands
from panel.playtest.playtest import BEAT, Playtest
from panel.playtest.scene import load_scene
from panel.playtest.view_state import sight_of
from puzzles.rules.fake_client import Json
from stats.core.errors import RefusedError

logger = logging.getLogger(__name__)
T = TypeVar("T")

#: In one process, at once.
MOST_PLAYTESTS = 8
#: Seconds without an order after which a playtest ends.
IDLE = 15 * 60
#: For one socket: orders in all, orders waiting, and the characters of one.
_MOST_ORDERS, _MOST_WAITING, _LONGEST_ORDER = 20_000, 100, 2000
#: A playtest rests this many times as long as it has computed, which leaves the GIL to live play.
_REST = 3
#: What the server raises if the browser has gone, and ``disconnect`` has yet to be called.
_HUNG_UP = OSError, RuntimeError
_THREADS = ThreadPoolExecutor(MOST_PLAYTESTS, "playtest")


class PlaytestSocket(StaffSocket):
    """Takes orders, and sends the parts of the playtest's sight that have changed."""

    _open: ClassVar[set["PlaytestSocket"]] = set()
    _task: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        self._orders: asyncio.Queue[str] = asyncio.Queue(_MOST_WAITING)
        self._playtest: Playtest | None = None
        self._sent: Json = {}
        self._owed_rest = 0.0
        await self.accept()
        if len(self._open) < MOST_PLAYTESTS:
            self._open.add(self)
            self._task = asyncio.create_task(self._run())
        else:
            await self._end(f"{MOST_PLAYTESTS} playtests are open already. Close one first.")

    async def disconnect(self, code: int) -> None:
        self._open.discard(self)
        if self._task:
            self._task.cancel()

    async def receive(self, text_data: str | None = None, *args: Any, **kwargs: Any) -> None:
        try:
            self._orders.put_nowait((text_data or "")[:_LONGEST_ORDER])
        except asyncio.QueueFull:
            await self._say("refused", message="Too many orders are waiting.")

    async def _run(self) -> None:
        try:
            reason = await self._play()
        except Exception:
            logger.exception("A playtest failed")
            reason = "The playtest failed. The hub's log says why."
        await self._end(reason)

    async def _play(self) -> str:
        """Returns why it ended."""
        self._clock = last_order = time.monotonic()
        taken = 0
        while taken < _MOST_ORDERS:
            text = None
            with suppress(TimeoutError):
                async with asyncio.timeout(BEAT / 1000):
                    text = await self._orders.get()
            await self._catch_up()
            if text is not None:
                taken, last_order = taken + 1, time.monotonic()
                await self._follow(text)
            elif time.monotonic() - last_order > IDLE:
                return "The playtest ended because nobody was playing."
            await self._show()
            rest, self._owed_rest = self._owed_rest, 0
            await asyncio.sleep(rest)
        return "The playtest has run for as long as one may."

    async def _catch_up(self) -> None:
        before, self._clock = self._clock, time.monotonic()
        if self._playtest:
            passed = int(self._clock * 1000) - int(before * 1000)
            await self._compute(self._playtest.pass_time, passed)

    async def _follow(self, text: str) -> None:
        try:
            order = commands.ORDER.validate_json(text)
            if isinstance(order, commands.Start):
                await self._start(order)
            elif self._playtest:
                await self._compute(self._playtest.obey, order)
            else:
                await self._say("refused", message="No playtest has started.")
        except ValidationError as error:
            first = error.errors()[0]
            cause = f"{'.'.join(map(str, first['loc'])) or 'order'}: {first['msg']}."
            await self._say("refused", message=cause)
        except RefusedError as refusal:
            await self._say("refused", message=str(refusal))

    async def _start(self, order: commands.Start) -> None:
        earlier, self._playtest, self._sent = self._playtest, None, {}
        try:
            scene = await database_sync_to_async(load_scene)(order.entry, order.server)
        except RefusedError as refusal:
            await self._say("unplayable", message=str(refusal))
            return
        self._playtest = playtest = await self._compute(Playtest, scene, earlier)
        self._clock = time.monotonic()
        if order.solve:
            await self._compute(playtest.show_solution)

    async def _show(self) -> None:
        if self._playtest:
            sight = await self._compute(sight_of, self._playtest)
            news = {key: part for key, part in sight.items() if part != self._sent.get(key, ...)}
            kind, self._sent = "changed" if self._sent else "started", sight
            if news:
                await self._say(kind, sight=news)

    async def _compute(self, job: Callable[..., T], *arguments: object) -> T:
        def timed() -> T:
            began = time.thread_time()
            try:
                return job(*arguments)
            finally:
                self._owed_rest += _REST * (time.thread_time() - began)

        return await asyncio.get_running_loop().run_in_executor(_THREADS, timed)

    async def _end(self, reason: str) -> None:
        await self._say("ended", message=reason)
        with suppress(*_HUNG_UP):
            await self.close()

    async def _say(self, kind: str, **parts: object) -> None:
        with suppress(*_HUNG_UP):
            await self.send_json({"type": kind, **parts})
