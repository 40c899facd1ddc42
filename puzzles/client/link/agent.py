"""The agent's round: survey the folder, do what the hub orders, send what has changed.

It is the same whether ``puzzlehub link`` runs it over a socket, or the hub runs it itself.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import NoReturn

from puzzles.client.link import frames
from puzzles.client.link.commands import Commands
from puzzles.client.link.console import Console
from puzzles.client.link.content import Content, digests
from puzzles.client.link.extensions import Jars
from puzzles.client.link.faults import Kind, LinkError, OutageError, Troubles
from puzzles.client.link.figures import Figures
from puzzles.client.link.folder import Folder
from puzzles.client.link.prizes import Prizes
from puzzles.client.link.server_log import ServerLog
from puzzles.client.link.worlds import WorldReader

#: Gives the hub a frame, and returns its answer.
Ask = Callable[[frames.Frame], Awaitable[frames.Frame]]
LOCAL_POLL, SFTP_POLL = 0.4, 2.0
#: Seconds to the next round while a change is under way.
_SOON = 0.3
#: Seconds before a write that failed is tried again, since it sends whole files.
_RETRY_WRITE = 15
#: Jars seldom change, so their folder is listed only once in this many polls.
_POLLS_FOR_JARS = 5


class Agent:
    def __init__(
        self, folder: Folder, log: ServerLog, console: Console | None, *, poll: float,
        troubles: Troubles,
    ) -> None:  # fmt: skip
        self.folder, self.troubles, self._log = folder, troubles, log
        #: Seconds between rounds while nothing is under way.
        self.poll = poll
        #: Set to end a rest early.
        self.is_wanted = asyncio.Event()
        self.content = Content(folder, troubles)
        self.figures = Figures(folder, troubles)
        self._jars = Jars(folder, poll * _POLLS_FOR_JARS)
        self._commands = Commands(console, log, troubles) if console else None
        self._prizes = Prizes(console, troubles) if console else None
        self._worlds = WorldReader(folder, self._commands)
        #: An older hub does not, and knows none of the frames for that, nor the one for a rest.
        self._hub_reads_worlds = False
        self.rounds = 0
        self._scanned: object = None
        self._retry_at: dict[Kind, float] = {}
        #: The log's count of loads at the last survey; and those of them that are no news of the
        #: pages, or of the panel, because the hub has been told or the files were written since.
        self._loads = self._page_loads = self._panel_loads = 0

    async def converse(self, welcome: frames.Welcome, ask: Ask) -> NoReturn:
        """Go on through the server's outages, until a ``SetupError`` or a fault of ``ask``."""
        self.figures.meet(welcome.read)
        while True:
            await self.round_and_rest(ask, is_remote=True)

    async def round_and_rest(self, ask: Ask, *, is_remote: bool = False) -> None:
        self.is_wanted.clear()
        is_busy = await self.round(ask)
        self.rounds += 1
        await asyncio.sleep(min(_SOON, self.poll))
        seconds = 0 if is_busy else self.poll - _SOON
        if is_remote and self._hub_reads_worlds and self.poll > LOCAL_POLL:
            is_woken = await _rest_at_hub(seconds, ask)
        else:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self.is_wanted.wait()
            is_woken = self.is_wanted.is_set()
        if is_woken and self._hub_reads_worlds and self._scanned is not None:
            order = frames.WorldOrder.model_validate(await ask(frames.Woken()))
            await self._worlds.carry_out(order, ask)

    async def round(self, ask: Ask) -> bool:
        """Returns whether a change is under way."""
        survey = await self.survey()
        orders = await self.report(survey, ask)
        readable, is_busy = self._scanned is not None, False
        if self._commands:
            is_settled = survey.files is not None and orders.artifacts is not None
            await self._commands.carry_out(orders, ask, is_settled=is_settled)
        # During a reload, Typewriter is reading both folders, and writing one of them.
        if self._commands and self._commands.is_reloading:
            is_busy = True
        elif survey.files is not None:
            staged = [each for each in orders.writes if frames.is_page(each.path, frames.STAGING)]
            pages = [each for each in orders.writes if each not in staged]
            is_busy = await self._write(pages, Kind.WRITING)
            is_busy |= await self._write(staged, Kind.STAGING)
        if self._prizes and orders.list_players:
            await self._prizes.pay(ask)
        self._hub_reads_worlds = orders.world is not None
        if readable and orders.world:
            is_busy |= await self._worlds.carry_out(orders.world, ask)
        if readable and orders.artifacts is not None:
            await self.figures.send_changes(orders.artifacts, ask)
        if readable and orders.jars is not None:
            is_busy |= await self._jars.send_changes(orders.jars, ask)
        return is_busy or (readable and survey.files is None)

    async def survey(self) -> frames.Survey:
        """The log comes first, so that the files are seen as they were after what it tells of."""
        log, content = self._log, self.content
        await log.follow()
        if log.loads > self._loads and self._commands:
            self._commands.check_soon()
        self._loads = log.loads
        files = staged = None
        try:
            await content.scan()
        except OutageError as cause:
            self.troubles.note("The folder", cause, Kind.FILES)
            self._scanned = None
        else:
            self.troubles.clear("The folder")
            now = (
                digests(content.files),
                None if content.staged is None else digests(content.staged),
            )
            # Only what two scans agree on, so that no save is caught half done.
            if self._scanned == now:
                files, staged = now
            self._scanned = now
        return self._survey(files, staged)

    async def report_fault(self, fault: LinkError, ask: Ask) -> None:
        """Tell the hub what has ended ``converse``."""
        self.troubles.note("The folder", fault, Kind.FILES)
        await ask(self._survey(None, None))

    def _survey(self, files: dict[str, str] | None, staged: dict[str, str] | None) -> frames.Survey:
        log, troubles = self._log, self.troubles.all
        return frames.Survey(
            agent=frames.AGENT_VERSION,
            files=files,
            staged=staged,
            restored=sorted(self.content.restored),
            staging=self.content.staging,
            rcon=self._commands is not None,
            kinds=[kind.value for kind, _ in troubles],
            troubles=[text for _, text in troubles],
            loaded=files is not None and self._loads > self._page_loads,
            panel_loaded=files is not None and self._loads > self._panel_loads,
            stopped=log.stopped,
            joined=sorted(log.joined)[: frames.SLICE] if log.is_readable else None,
            minecraft=log.minecraft,
        )

    async def report(self, survey: frames.Survey, ask: Ask) -> frames.Orders:
        orders = frames.Orders.model_validate(await ask(survey))
        if orders.need:
            files = self.content.files | (self.content.staged or {})
            survey.contents = {path: files[path].data for path in orders.need if path in files}
            orders = frames.Orders.model_validate(await ask(survey))
        self._log.joined.clear()
        if survey.files is not None:
            self._page_loads = self._panel_loads = self._loads
            self.content.restored.clear()
        return orders

    async def _write(self, writes: Sequence[frames.Write], kind: Kind) -> bool:
        subject = "Writing" if kind is Kind.WRITING else "Writing staging/"
        if not writes:
            self.troubles.clear(subject)
        if not writes or time.monotonic() < self._retry_at.get(kind, 0):
            return False
        self._scanned = None
        try:
            await self.content.write(writes)
            self.troubles.clear(subject)
        except OutageError as cause:
            # A lost connection is the folder's trouble, and passes with it.
            if cause.kind is None:
                self._retry_at[kind] = time.monotonic() + _RETRY_WRITE
                self.troubles.note(subject, cause, kind)
        # A load up to now may have come before the write.
        await self._log.follow()
        self._panel_loads = self._log.loads
        if kind is Kind.WRITING:
            self._page_loads = self._log.loads
        return True


async def _rest_at_hub(seconds: float, ask: Ask) -> bool:
    """Returns whether the hub cut it short."""
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        rested = await ask(frames.Rest(seconds=min(left, frames.LONGEST_REST)))
        if frames.Rested.model_validate(rested).wanted:
            return True
    return False
