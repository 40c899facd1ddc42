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
from panel.playtest.playtest import TIME_STEP, Playtest
from panel.playtest.setup import load_setup
from panel.playtest.view_state import view_state_of
from puzzles.rules.fake_client import Json
from stats.core.errors import RefusedError

logger = logging.getLogger(__name__)
T = TypeVar("T")

#: In one process, at once.
MOST_PLAYTESTS = 8
#: Seconds without a command after which a playtest ends.
IDLE = 15 * 60
#: For one socket: commands in all, commands waiting, and the characters of one.
_MOST_COMMANDS, _MOST_WAITING, _LONGEST_COMMAND = 20_000, 100, 2000
#: A playtest rests this many times as long as it has computed, which leaves the GIL to live play.
_REST = 3
#: What the server raises if the browser has gone, and ``disconnect`` has yet to be called.
_HUNG_UP = OSError, RuntimeError
_THREADS = ThreadPoolExecutor(MOST_PLAYTESTS, "playtest")


class PlaytestSocket(StaffSocket):
    """Takes commands, and sends the parts of the view state that have changed."""

    _open: ClassVar[set["PlaytestSocket"]] = set()
    _task: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        self._commands: asyncio.Queue[str] = asyncio.Queue(_MOST_WAITING)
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
            self._commands.put_nowait((text_data or "")[:_LONGEST_COMMAND])
        except asyncio.QueueFull:
            await self._say("refused", message="Too many commands are waiting.")

    async def _run(self) -> None:
        try:
            reason = await self._play()
        except Exception:
            logger.exception("A playtest failed")
            reason = "The playtest failed. The hub's log says why."
        await self._end(reason)

    async def _play(self) -> str:
        """Returns why it ended."""
        self._clock = last_command = time.monotonic()
        taken = 0
        while taken < _MOST_COMMANDS:
            text = None
            with suppress(TimeoutError):
                async with asyncio.timeout(TIME_STEP / 1000):
                    text = await self._commands.get()
            await self._catch_up()
            if text is not None:
                taken, last_command = taken + 1, time.monotonic()
                await self._follow(text)
            elif time.monotonic() - last_command > IDLE:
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
            command = commands.COMMAND.validate_json(text)
            if isinstance(command, commands.Start):
                await self._start(command)
            elif self._playtest:
                await self._compute(self._playtest.carry_out, command)
            else:
                await self._say("refused", message="No playtest has started.")
        except ValidationError as error:
            first = error.errors()[0]
            cause = f"{'.'.join(map(str, first['loc'])) or 'command'}: {first['msg']}."
            await self._say("refused", message=cause)
        except RefusedError as refusal:
            await self._say("refused", message=str(refusal))

    async def _start(self, command: commands.Start) -> None:
        earlier, self._playtest, self._sent = self._playtest, None, {}
        try:
            setup = await database_sync_to_async(load_setup)(command.entry, command.server)
        except RefusedError as refusal:
            await self._say("unplayable", message=str(refusal))
            return
        self._playtest = playtest = await self._compute(Playtest, setup, earlier)
        self._clock = time.monotonic()
        if command.solve:
            await self._compute(playtest.show_solution)

    async def _show(self) -> None:
        if self._playtest:
            view_state = await self._compute(view_state_of, self._playtest)
            changed = {
                key: part for key, part in view_state.items() if part != self._sent.get(key, ...)
            }
            kind, self._sent = "changed" if self._sent else "started", view_state
            if changed:
                await self._say(kind, sight=changed)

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
