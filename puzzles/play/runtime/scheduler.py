"""Decides, on the event loop, which sockets go into the writer's next commit."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

from django.db import connections

from puzzles.play.protocol.framing import Arrival, Close, HangUpError, Hello
from puzzles.play.runtime import checkpoints, metrics, writer
from puzzles.play.runtime.clock import hub_date
from puzzles.play.runtime.runner import Host
from puzzles.servers import notice_batches
from puzzles.servers.models import HEARTBEAT, GameServer
from stats.core import wakeups

logger = logging.getLogger(__name__)
T = TypeVar("T")

TICK = 0.05
#: A server that plays hears the news with its next batch, rather than in a commit of its own,
#: unless it has had no turn for this long.
LULL = 1.5 * TICK
#: With every wake-up lost, news is still found this soon, in seconds.
POLL = 0.25
#: A socket's share of one commit, in batches, and how many may wait before it is no longer read.
MOST_BATCHES = 20
MOST_WAITING = 40
#: The same two in characters, since one batch can be as large as thousands.
MOST_TEXT = 256 * 1024
MOST_TEXT_WAITING = 1024 * 1024
#: A server that leaves this many characters unread is cut off, and resumes when it can.
MOST_UNSENT = 32 * 1024 * 1024
#: Back from a failed commit, a server commits alone for this many seconds, in case it caused it.
QUARANTINE = 10


class Line:
    """One socket, between its consumer and the writer."""

    def __init__(self, server: GameServer, hello: Hello) -> None:
        self.server = server
        self.hello = hello
        self.host: Host | None = None
        self.inbox: deque[Arrival] = deque()
        self.waiting_text = 0
        self.has_room = asyncio.Event()
        self.outgoing: asyncio.Queue[str | HangUpError] = asyncio.Queue()
        self.unsent = 0
        self.leaving = False
        self.closed = False
        self.last_turn = 0.0
        self.alone_until = 0.0

    def wants_turn(self, head: int, date: int, now: float) -> bool:
        return (
            self.host is None
            or bool(self.inbox)
            or self.leaving
            or now - self.last_turn > HEARTBEAT.seconds
            or self.host.has_timer_due(date)
            or (now - self.last_turn > LULL and self.host.has_news(head))
        )

    def job(self) -> writer.Job:
        arrivals: list[Arrival] = []
        text = 0
        while self.inbox and len(arrivals) < MOST_BATCHES and text < MOST_TEXT:
            arrivals.append(self.inbox.popleft())
            text += len(arrivals[-1].text)
        self.waiting_text -= text
        self.has_room.set()
        self.last_turn = time.monotonic()
        last = self.leaving and not self.inbox
        return writer.Job(self.server, self.hello, self.host, arrivals, last)

    def finish(self, job: writer.Job) -> None:
        self.host = job.host
        if self.unsent > MOST_UNSENT:
            # It may never read them, and its resume sends again those that matter.
            while not self.outgoing.empty():
                self.outgoing.get_nowait()
            self.hang_up(HangUpError(Close.RETRY, "The server is not reading its effects."))
            return
        for frame in job.frames:
            self.unsent += len(frame)
            self.outgoing.put_nowait(frame)
        if job.hang_up:
            self.hang_up(job.hang_up)
        self.closed |= job.leaving

    def hang_up(self, reason: HangUpError) -> None:
        self.closed, self.host = True, None
        self.inbox.clear()
        self.waiting_text = 0
        self.has_room.set()
        self.outgoing.put_nowait(reason)


class Switchboard:
    def __init__(self) -> None:
        self._lines: dict[int, Line] = {}
        self._work = asyncio.Event()
        self._thread = ThreadPoolExecutor(1, "writer", checkpoints.exempt_this_thread)
        self._head = 0
        self._next_poll = self._next_beat = 0.0
        self._suspects: set[int] = set()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        tasks = [
            asyncio.create_task(wakeups.listen(notice_batches.TOPIC, self._on_wake)),
            asyncio.create_task(checkpoints.keep_up(self._write)),
            asyncio.create_task(self._run()),
        ]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await self._write(connections.close_all)
            self._thread.shutdown()

    def connect(self, server: GameServer, hello: Hello) -> Line:
        if (older := self._lines.get(server.pk)) and not older.closed:
            if older.server.token_hash == server.token_hash:
                reason = HangUpError.replaced()
            else:
                reason = HangUpError.revoked()
            older.hang_up(reason)
        line = self._lines[server.pk] = Line(server, hello)
        if server.pk in self._suspects:
            line.alone_until = time.monotonic() + QUARANTINE
        self._work.set()
        return line

    async def submit(self, line: Line, arrival: Arrival) -> None:
        """Queue a batch. This waits while the line is full, which slows that socket alone."""
        while len(line.inbox) >= MOST_WAITING or line.waiting_text >= MOST_TEXT_WAITING:
            line.has_room.clear()
            await line.has_room.wait()
        if not line.closed:
            line.inbox.append(arrival)
            line.waiting_text += len(arrival.text)
            self._work.set()

    def disconnect(self, line: Line) -> None:
        line.leaving = True
        self._work.set()

    def _on_wake(self) -> None:
        self._next_poll = 0
        self._work.set()

    async def _run(self) -> None:
        while True:
            # Python 3.11's wait_for loses a cancel that comes with work, and so would never stop.
            with suppress(TimeoutError):
                async with asyncio.timeout(TICK if self._lines else 1):
                    await self._work.wait()
            self._work.clear()
            try:
                await self._keep_up()
            except Exception as cause:  # noqa: BLE001 - the database may come back
                logger.warning("The database cannot be reached: %s", cause)
            self._lines = {pk: line for pk, line in self._lines.items() if not line.closed}
            metrics.SOCKETS.set(len(self._lines))
            date, now = hub_date(), time.monotonic()
            busy = [line for line in self._lines.values() if line.wants_turn(self._head, date, now)]
            alone = [line for line in busy if line.alone_until > now]
            for group in ([line for line in busy if line not in alone], *([one] for one in alone)):
                await self._commit([line for line in group if not line.closed])
            if busy:
                self._work.set()

    async def _keep_up(self) -> None:
        now = time.monotonic()
        if now >= self._next_beat:
            self._next_beat = now + HEARTBEAT.seconds
            await self._write(writer.beat)
        # A commit reads the news itself.
        if self._lines and now >= self._next_poll and not self._has_batches():
            self._next_poll = now + POLL
            self._head = await self._write(notice_batches.head)

    def _has_batches(self) -> bool:
        return any(line.inbox for line in self._lines.values())

    async def _commit(self, lines: list[Line]) -> None:
        if not lines:
            return
        jobs = [line.job() for line in lines]
        try:
            with metrics.COMMIT_SECONDS.time():
                self._head = max(self._head, await self._write(lambda: writer.commit(jobs)))
        except Exception:
            metrics.FAILED_COMMITS.inc()
            logger.exception("A commit failed; its servers will reconnect and resend.")
            for line in lines:
                self._suspects.add(line.server.pk)
                line.hang_up(HangUpError(Close.RETRY, "The hub could not save. Resend."))
            return
        metrics.BATCHES.inc(sum(len(job.batches) for job in jobs))
        metrics.EVENTS.inc(sum(len(batch.events) for job in jobs for batch in job.batches))
        now = time.monotonic()
        for line, job in zip(lines, jobs, strict=True):
            if 0 < line.alone_until < now:
                self._suspects.discard(line.server.pk)
            if not line.closed:
                line.finish(job)

    async def _write(self, step: Callable[[], T]) -> T:
        def guarded() -> T:
            try:
                return step()
            except Exception:
                # The next step opens a fresh connection, in case this one is what failed.
                connections.close_all()
                raise

        return await asyncio.get_running_loop().run_in_executor(self._thread, guarded)
