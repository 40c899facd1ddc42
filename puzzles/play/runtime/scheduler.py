"""Decides, on the event loop, which sockets go into the writer's next commit."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

from django import db

from puzzles.play.protocol.framing import Arrival, Close, HangUpError, Hello
from puzzles.play.runtime import checkpoints, metrics, watch, writer
from puzzles.play.runtime.clock import hub_date
from puzzles.play.runtime.faults import Faults, RulesFaultError
from puzzles.play.runtime.runner import ServerRunner
from puzzles.servers import notice_batches
from puzzles.servers.models import HEARTBEAT, GameServer
from stats.core import wakeups
from stats.core.transactions import BlockedError, ClashError, taking_turns

logger = logging.getLogger(__name__)
T = TypeVar("T")

TICK = 0.05
#: A server that plays hears the notices with its next batch, rather than in a commit of its own,
#: unless it has had no turn for this long.
LULL = 1.5 * TICK
#: With every wake-up lost, notices are still found this soon, in seconds.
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
#: After a clash with another hub, the two take turns for this many seconds.
_TURNS = 10
#: Seconds for which a server that waits for another's row sits out, so that the rest go on.
_SIT_OUT = 0.5
#: A turn that clashes this often in a row has some other cause.
_MOST_CLASHES = 20


class ServerConnection:
    """One socket, between its consumer and the writer."""

    def __init__(self, server: GameServer, hello: Hello) -> None:
        self.server = server
        self.hello = hello
        self.runner: ServerRunner | None = None
        self.faults = Faults()
        self.inbox: deque[Arrival] = deque()
        self.waiting_text = 0
        self.has_room = asyncio.Event()
        self.outgoing: asyncio.Queue[str | HangUpError] = asyncio.Queue()
        self.unsent = 0
        self.leaving = False
        self.closed = False
        self.last_turn = 0.0
        self.alone_until = self.out_until = 0.0
        self.clashes = 0

    def wants_turn(self, head: int, date: int, now: float) -> bool:
        return now >= self.out_until and (
            self.runner is None
            or self.runner.is_stale
            or bool(self.inbox)
            or self.leaving
            or now - self.last_turn > HEARTBEAT.seconds
            or self.runner.has_timer_due(date)
            or (now - self.last_turn > LULL and self.runner.has_notices(head))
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
        return writer.Job(self.server, self.hello, self.runner, arrivals, last, self.faults)

    def take_back(self, job: writer.Job) -> None:
        """Its commit was rolled back, and its batches are played again."""
        if self.runner:
            self.runner.is_stale = True
        if not self.closed:
            self.inbox.extendleft(reversed(job.arrivals))
            self.waiting_text += sum(len(arrival.text) for arrival in job.arrivals)

    def finish(self, job: writer.Job) -> None:
        self.runner, self.clashes = job.runner, 0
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
        self.closed, self.runner = True, None
        self.inbox.clear()
        self.waiting_text = 0
        self.has_room.set()
        self.outgoing.put_nowait(reason)


class CommitScheduler:
    def __init__(self) -> None:
        self._connections: dict[int, ServerConnection] = {}
        self._work = asyncio.Event()
        self._thread = ThreadPoolExecutor(1, "writer", checkpoints.exempt_this_thread)
        self._head = 0
        self._next_poll = 0.0
        #: Until when it takes turns with other hubs, and until when it has given up on that.
        self._turns_until = self._no_turns_until = 0.0
        self._suspects: set[int] = set()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        tasks = [
            asyncio.create_task(wakeups.listen(notice_batches.TOPIC, self._on_wake)),
            asyncio.create_task(checkpoints.keep_up(self._write)),
            asyncio.create_task(watch.keep_watch()),
            asyncio.create_task(self._run()),
        ]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await self._write(db.connections.close_all)
            self._thread.shutdown()

    def connect(self, server: GameServer, hello: Hello) -> ServerConnection:
        if (older := self._connections.get(server.pk)) and not older.closed:
            if older.server.token_hash == server.token_hash:
                reason = HangUpError.replaced()
            else:
                reason = HangUpError.revoked()
            older.hang_up(reason)
        connection = self._connections[server.pk] = ServerConnection(server, hello)
        if server.pk in self._suspects:
            connection.alone_until = time.monotonic() + QUARANTINE
        self._work.set()
        return connection

    async def submit(self, connection: ServerConnection, arrival: Arrival) -> None:
        """Queue a batch. This waits while the connection is full, which slows that socket alone."""
        while len(connection.inbox) >= MOST_WAITING or connection.waiting_text >= MOST_TEXT_WAITING:
            connection.has_room.clear()
            await connection.has_room.wait()
        if not connection.closed:
            connection.inbox.append(arrival)
            connection.waiting_text += len(arrival.text)
            self._work.set()

    def disconnect(self, connection: ServerConnection) -> None:
        connection.leaving = True
        self._work.set()

    def _on_wake(self) -> None:
        self._next_poll = 0
        self._work.set()

    async def _run(self) -> None:
        while True:
            # Python 3.11's wait_for loses a cancel that comes with work, and so would never stop.
            with suppress(TimeoutError):
                async with asyncio.timeout(TICK if self._connections else 1):
                    await self._work.wait()
            self._work.clear()
            try:
                await self._keep_up()
            except Exception as cause:  # noqa: BLE001 - the database may come back
                logger.warning("The database cannot be reached: %s", cause)
            self._connections = {
                pk: connection
                for pk, connection in self._connections.items()
                if not connection.closed
            }
            metrics.SOCKETS.set(len(self._connections))
            date, now = hub_date(), time.monotonic()
            busy = [
                connection
                for connection in self._connections.values()
                if connection.wants_turn(self._head, date, now)
            ]
            alone = [connection for connection in busy if connection.alone_until > now]
            for group in (
                [connection for connection in busy if connection not in alone],
                *([one] for one in alone),
            ):
                await self._commit([connection for connection in group if not connection.closed])
            if busy:
                self._work.set()

    async def _keep_up(self) -> None:
        now = time.monotonic()
        # A commit reads the notices itself.
        if self._connections and now >= self._next_poll and not self._has_batches():
            self._next_poll = now + POLL
            self._head = await self._write(notice_batches.head)

    def _has_batches(self) -> bool:
        return any(connection.inbox for connection in self._connections.values())

    async def _commit(self, connections: list[ServerConnection]) -> None:
        if not connections:
            return
        jobs = [connection.job() for connection in connections]
        try:
            with metrics.COMMIT_SECONDS.time():
                self._head = max(self._head, await self._write(lambda: self._in_turn(jobs)))
        except (RulesFaultError, ClashError) as cause:
            for connection, job in zip(connections, jobs, strict=True):
                connection.take_back(job)
                self._before_replay(connection, cause, is_alone=len(jobs) == 1)
            return
        except Exception:
            metrics.FAILED_COMMITS.inc()
            logger.exception("A commit failed; its servers will reconnect and resend.")
            for connection in connections:
                self._give_up_on(connection)
            return
        metrics.BATCHES.inc(sum(len(job.batches) for job in jobs))
        metrics.EVENTS.inc(sum(len(batch.events) for job in jobs for batch in job.batches))
        now = time.monotonic()
        for connection, job in zip(connections, jobs, strict=True):
            if 0 < connection.alone_until < now:
                self._suspects.discard(connection.server.pk)
            if not connection.closed:
                connection.finish(job)

    def _in_turn(self, jobs: list[writer.Job]) -> int:
        if not self._no_turns_until < time.monotonic() < self._turns_until:
            return writer.commit(jobs)
        with taking_turns() as has_turn:
            if not has_turn:
                self._no_turns_until = time.monotonic() + _TURNS
            return writer.commit(jobs)

    def _before_replay(
        self, connection: ServerConnection, cause: Exception, *, is_alone: bool
    ) -> None:
        now = time.monotonic()
        if isinstance(cause, RulesFaultError):
            if connection.server.pk == cause.server:
                connection.alone_until = now + QUARANTINE
            return
        metrics.CLASHES.inc()
        if isinstance(cause, BlockedError):
            # Each commits alone once, which shows who it is that has to wait.
            connection.alone_until = now + (QUARANTINE if is_alone else _SIT_OUT)
            connection.out_until = now + _SIT_OUT * is_alone
            return
        self._turns_until = now + _TURNS
        connection.clashes += 1
        if connection.clashes > _MOST_CLASHES:
            logger.error("%s: its commits keep clashing: %s", connection.server.name, cause)
            self._give_up_on(connection)

    def _give_up_on(self, connection: ServerConnection) -> None:
        self._suspects.add(connection.server.pk)
        connection.hang_up(HangUpError(Close.RETRY, "The hub could not save. Resend."))

    async def _write(self, step: Callable[[], T]) -> T:
        def guarded() -> T:
            try:
                return step()
            except (RulesFaultError, ClashError):
                raise
            except Exception:
                # The next step opens a fresh connection, in case this one is what failed.
                db.connections.close_all()
                raise

        return await asyncio.get_running_loop().run_in_executor(self._thread, guarded)
