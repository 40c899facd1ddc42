"""Running every link that the hub has a connection for, each in one process at a time.

A link belongs to whichever process has a live ``Claim`` on its server. Where there are several
hubs, each has a runner, and the others take a link over once its heartbeat stops.
"""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from channels.db import database_sync_to_async
from django.db import Error as DatabaseError
from django.db.models import Count, Max
from django.utils import timezone

from puzzles.client.link.agent import SFTP_POLL, Agent
from puzzles.client.link.faults import Kind, OutageError, SetupError, Troubles
from puzzles.client.link.server_log import ServerLog
from puzzles.content.queries.releases import live_release_id
from puzzles.link import claims
from puzzles.link.claims import Claim
from puzzles.link.connections import console_of, folder_of
from puzzles.link.conversation import Conversation, HubFaultError, in_thread
from puzzles.link.credentials import Credentials
from puzzles.link.models import Command, Connection
from puzzles.link.worlds import requests_of
from puzzles.play.protocol.framing import HangUpError
from puzzles.servers.models import HEARTBEAT

logger = logging.getLogger(__name__)

#: Seconds between looks for connections that are new, changed or gone, or have work to do.
_LOOK = 0.5
#: Rounds a second that links with nothing under way make between them.
_IDLE_ROUNDS = 5
#: Seconds before a link starts again after a fault in the hub, and after one that needs the owner.
#: Hosts ban an address that keeps failing to sign in.
_AFTER_FAULT, _AFTER_OUTAGE, _AFTER_REFUSAL = 2, 30, 300


class _Wanted(NamedTuple):
    #: What the link is started from.
    version: tuple[int, str]
    #: This changes when the hub has something new for the server.
    work: object


@dataclass
class _Running:
    claim: Claim
    wanted: _Wanted
    task: asyncio.Task[None] = field(init=False)
    agent: Agent | None = None


class Runner:
    def __init__(self) -> None:
        self._running: dict[int, _Running] = {}
        self._beaten_at = 0.0

    async def run(self) -> None:
        """Until it is cancelled, when it lets go of its links so that no other has to wait."""
        try:
            while True:
                try:
                    await self._tend()
                except DatabaseError as cause:
                    logger.warning("The links cannot use the database: %s", cause)
                await asyncio.sleep(_LOOK)
        finally:
            with suppress(DatabaseError):
                await self._stop(list(self._running))

    async def _tend(self) -> None:
        wanted = await database_sync_to_async(_wanted)()
        await self._stop([
            pk
            for pk, each in self._running.items()
            if each.task.done() or pk not in wanted or wanted[pk].version != each.wanted.version
        ])  # fmt: skip
        if missing := wanted.keys() - self._running.keys():
            for connection in await database_sync_to_async(_unclaimed)(missing):
                await self._start(connection, wanted[connection.pk])
        for pk, each in self._running.items():
            if each.agent:
                each.agent.poll = max(SFTP_POLL, len(self._running) / _IDLE_ROUNDS)
                if wanted[pk] != each.wanted:
                    each.wanted = wanted[pk]
                    each.agent.is_wanted.set()
        if time.monotonic() - self._beaten_at > HEARTBEAT.seconds:
            self._beaten_at = time.monotonic()
            await database_sync_to_async(claims.beat)([e.claim for e in self._running.values()])

    async def _start(self, connection: Connection, wanted: _Wanted) -> None:
        credentials = Credentials.unseal(connection.sealed)
        server = connection.link.server
        if credentials and (claim := await database_sync_to_async(Claim.take_if_free)(server)):
            running = self._running[server.pk] = _Running(claim, wanted)
            running.task = asyncio.create_task(_run_link(running, connection, credentials))

    async def _stop(self, servers: list[int]) -> None:
        stopped = [self._running.pop(pk) for pk in servers]
        for each in stopped:
            each.task.cancel()
        await asyncio.gather(*(each.task for each in stopped), return_exceptions=True)
        await database_sync_to_async(claims.release)([each.claim for each in stopped])


def _wanted() -> dict[int, _Wanted]:
    live = live_release_id()
    due = Command.objects.filter(state=Command.State.WAITING, due_at__lte=timezone.now())
    counted = due.order_by().values_list("link").annotate(Count("pk"), Max("due_at"))
    commands = {pk: rest for pk, *rest in counted}
    rows = Connection.objects.current().values_list(
        "pk", "version", "sealed", "link__version", "link__reload_asked"
    )
    asked = requests_of([row[0] for row in rows])
    return {
        pk: _Wanted((version, sealed), (live, *orders, commands.get(pk), asked.get(pk)))
        for pk, version, sealed, *orders in rows
    }


def _unclaimed(servers: set[int]) -> list[Connection]:
    rows = Connection.objects.current().filter(pk__in=servers)
    lean = rows.defer("link__held", "link__apart", "link__replaced", "link__undone")
    joined = lean.select_related("link__server__stream")
    return [row for row in joined if not row.link.server.stream.online]


async def _run_link(running: _Running, connection: Connection, credentials: Credentials) -> None:
    claim = running.claim
    try:
        # A private key with a passphrase is slow to open, on purpose.
        folder = await asyncio.to_thread(folder_of, connection, credentials)
        log, troubles = ServerLog(folder), Troubles(f"{claim.server.name}: ")
        console = console_of(connection, credentials, log)
        running.agent = Agent(folder, log, console, poll=SFTP_POLL, troubles=troubles)
        try:
            await _converse(running.agent, claim)
        finally:
            await folder.close()
    except HangUpError as reason:
        logger.info("The link of %s starts again: %s", claim.server, reason)
    except Exception:
        logger.exception("The link of %s failed, and starts again.", claim.server)
    await asyncio.sleep(_AFTER_FAULT)


async def _converse(agent: Agent, claim: Claim) -> None:
    """A fault in the hub keeps the agent and its connection, and shows in the server's status."""
    hub, pause = Conversation(claim), _AFTER_FAULT
    agent.figures.meet((await in_thread(hub.welcome)).read)
    while True:
        try:
            await agent.round_and_rest(hub.ask)
        except SetupError as fault:
            await agent.report_fault(fault, hub.ask)
            await asyncio.sleep(_AFTER_OUTAGE if fault.kind is Kind.FILES else _AFTER_REFUSAL)
        except HubFaultError:
            text = "The hub fails on something that this server has. The hub's log says what."
            agent.troubles.note("The hub", OutageError(text), Kind.FILES)
            await asyncio.sleep(pause)
            pause = min(2 * pause, _AFTER_OUTAGE)
            agent.figures.meet((await in_thread(hub.welcome)).read)
        else:
            agent.troubles.clear("The hub")
            pause = _AFTER_FAULT
