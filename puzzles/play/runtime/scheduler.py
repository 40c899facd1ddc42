"""Decides, on the event loop, which sockets go into the writer's next commit."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from functools import partial
from operator import attrgetter
from typing import TypeVar

from django import db

from puzzles.play.protocol.framing import Arrival, Close, HangUpError, Hello
from puzzles.play.runtime import checkpoints, metrics, watch, writer
from puzzles.play.runtime.clock import hub_date
from puzzles.play.runtime.faults import RulesFaultError
from puzzles.play.runtime.server_connection import (
    MOST_TEXT_WAITING,
    MOST_WAITING,
    TICK,
    ServerConnection,
    jobs_for,
)
from puzzles.servers import notice_batches
from puzzles.servers.models import GameServer
from stats.core import wakeups
from stats.core.transactions import BlockedError, ClashError

logger = logging.getLogger(__name__)
T = TypeVar("T")

#: With every wake-up lost, notices are still found this soon, in seconds.
POLL = 0.25
#: Back from a failed commit, a server commits alone for this many seconds, in case it caused it.
QUARANTINE = 10
#: After a clash with another hub, the two take turns for this many seconds.
_TURNS = 10
#: Seconds for which a server that waits for another's row sits out, so that the rest go on.
_SIT_OUT = 0.5
#: A turn that clashes this often in a row has some other cause.
_MOST_CLASHES = 20


class CommitScheduler:
    def __init__(self) -> None:
        self._connections: dict[int, ServerConnection] = {}
        self._work = asyncio.Event()
        self._thread = ThreadPoolExecutor(1, "writer", checkpoints.exempt_this_thread)
        self._head = 0
        self._next_poll = 0.0
        #: Until when other hubs wait for each of its commits.
        self._exclusive_until = 0.0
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
            # However many are behind, the others wait for one turn of theirs at most.
            behind = [connection for connection in busy if connection.is_behind]
            for group in (
                [each for each in busy if each not in alone and each not in behind],
                *([one] for one in alone if one not in behind),
                sorted(behind, key=attrgetter("last_turn"))[:1],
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
        jobs = jobs_for(connections)
        commit = partial(writer.commit, jobs, exclusive=time.monotonic() < self._exclusive_until)
        try:
            with metrics.COMMIT_SECONDS.time():
                self._head = max(self._head, await self._write(commit))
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
        done = [b for job in jobs for b in job.batches[: len(job.batches) - len(job.unfinished)]]
        metrics.BATCHES.inc(len(done))
        metrics.EVENTS.inc(sum(len(batch.events) for batch in done))
        now = time.monotonic()
        for connection, job in zip(connections, jobs, strict=True):
            if 0 < connection.alone_until < now:
                self._suspects.discard(connection.server.pk)
            if not connection.closed:
                connection.finish(job)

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
        self._exclusive_until = now + _TURNS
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
