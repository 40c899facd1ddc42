"""The agent's round: survey the folder, do what the hub orders, send what play has changed."""

import asyncio
import socket
import ssl
import time
from typing import NoReturn, TypeVar
from uuid import uuid4

from pydantic import ValidationError
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, InvalidURI, WebSocketException

from puzzles.client.game import socket_url
from puzzles.client.link import frames
from puzzles.client.link.content import Content
from puzzles.client.link.faults import OutageError, SetupError, Troubles, logger, reason
from puzzles.client.link.figures import Figures
from puzzles.client.link.folder import Folder, check_is_typewriters
from puzzles.client.link.rcon import RELOAD, Rcon, reset_command

A = TypeVar("A", bound=frames.Frame)
_FINAL_CLOSES = (4400, 4401, 4409)
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 5.0
#: Seconds before what failed is tried again. A write sends whole files, and RCON may hang.
_RETRY_WRITE, _RETRY_RELOAD, _RETRY_SIGN_IN = 15, 5, 60


class Agent:
    def __init__(
        self, folder: Folder, hub: str, token: str, *, rcon: Rcon | None, poll: float
    ) -> None:
        try:
            self._url = socket_url(hub)
        except ValueError as cause:
            raise SetupError(str(cause)) from cause
        self._folder, self._hub, self._token = folder, hub, token
        self._rcon, self._poll = rcon, poll
        self._troubles, self._hub_trouble = Troubles(), Troubles()
        self._content = Content(folder)
        self._figures = Figures(folder, self._troubles)
        self._welcomes = self._rounds = 0
        self._scanned: dict[str, str] | None = None
        self._failed_at: dict[str, float] = {}
        self._rcon_works = False

    async def run(self) -> NoReturn:
        """Keep going through any outage. Only a ``SetupError`` ends it."""
        try:
            await self._await_folder()
            pause = _FIRST_PAUSE
            while True:
                rounds = self._rounds
                try:
                    await self._converse()
                except (OSError, ValueError, WebSocketException) as cause:
                    self._hub_trouble.note("The hub", self._outage(cause))
                worked = self._rounds > rounds + 1
                pause = _FIRST_PAUSE if worked else min(pause * 2, _LONGEST_PAUSE)
                await asyncio.sleep(pause)
        finally:
            await self._folder.close()

    async def _await_folder(self) -> None:
        while True:
            try:
                return await check_is_typewriters(self._folder)
            except OutageError as cause:
                self._troubles.note("The folder", cause)
            await asyncio.sleep(_LONGEST_PAUSE)

    def _outage(self, cause: Exception) -> OutageError:
        """Raises instead if trying again cannot help."""
        if isinstance(cause, ConnectionClosed):
            if cause.rcvd and cause.rcvd.code in _FINAL_CLOSES:
                raise SetupError(f"The hub refused this link: {cause.rcvd.reason}") from cause
            said = cause.rcvd and cause.rcvd.reason.rstrip(".")
            why = f'it said "{said}"' if said else "the connection was lost"
        elif isinstance(cause, InvalidStatus):
            why = f"it answers HTTP {cause.response.status_code}, not as a hub does"
        elif isinstance(cause, ValidationError):
            why = "its answers are not understood; run the same version on both sides"
        else:
            why = reason(cause)
        text = f"Cannot reach the hub at {self._hub}: {why}."
        mistyped = isinstance(cause, socket.gaierror | ssl.SSLError | InvalidURI | ValueError) or (
            isinstance(cause, InvalidStatus) and cause.response.status_code < 500
        )
        if mistyped and not self._welcomes:
            raise SetupError(text) from cause
        return OutageError(f"{text} Trying again.")

    async def _converse(self) -> None:
        headers = {"Authorization": f"Bearer {self._token}"}
        async with connect(self._url, additional_headers=headers, max_size=None) as hub:
            await hub.send(frames.hello(uuid4().hex))
            welcome = await _answer(hub, frames.Welcome)
            self._hub_trouble.clear("The hub")
            if not self._welcomes:
                logger.info(
                    "Linked %s as %s. Press Ctrl-C to stop.", self._folder.address, welcome.server
                )
            self._welcomes += 1
            self._figures.meet(welcome.read)
            while True:
                await self._round(hub)
                self._rounds += 1
                await asyncio.sleep(self._poll)

    async def _round(self, hub: ClientConnection) -> None:
        readable = await self._scan()
        digests = self._content.digests
        # Only what two scans agree on, so that no save is caught half done.
        settled = readable and digests == self._scanned
        self._scanned = digests if readable else None
        survey = frames.Survey(
            files=digests if settled else None,
            staging=self._content.staging,
            rcon=self._rcon is not None,
            troubles=self._troubles.all,
        )
        orders = await _ask(hub, survey, frames.Orders)
        if orders.need:
            files = self._content.files
            survey.contents = {path: files[path].data for path in orders.need if path in files}
            orders = await _ask(hub, survey, frames.Orders)
        await self._write(orders.writes, settled=settled)
        if self._rcon:
            await self._command(hub, self._rcon, orders)
        if readable and orders.artifacts is not None:
            await self._figures.send_changes(
                orders.artifacts, lambda frame: _ask(hub, frame, frames.Stored)
            )

    async def _scan(self) -> bool:
        try:
            await self._content.scan()
        except OutageError as cause:
            self._troubles.note("The folder", cause)
            return False
        self._troubles.clear("The folder")
        return True

    async def _write(self, writes: list[frames.Write], *, settled: bool) -> None:
        if not settled or (writes and self._is_resting("Writing", _RETRY_WRITE)):
            return
        try:
            if writes:
                self._scanned = None
                await self._content.write(writes)
            self._troubles.clear("Writing")
        except OutageError as cause:
            self._fail("Writing", cause)

    async def _command(self, hub: ClientConnection, rcon: Rcon, orders: frames.Orders) -> None:
        for reset in orders.resets:
            try:
                answer = await rcon.run(reset_command(reset.player, reset.puzzle)) or "Done."
            except (OutageError, ValueError) as cause:
                answer = str(cause)
            await _ask(hub, frames.ResetDone(id=reset.id, answer=answer), frames.Stored)
        # Signing in once at the start shows a bad password before it matters.
        rest = _RETRY_SIGN_IN if orders.reload is None else _RETRY_RELOAD
        if (orders.reload is None and self._rcon_works) or self._is_resting("RCON", rest):
            return
        try:
            await rcon.run(None if orders.reload is None else RELOAD)
        except OutageError as cause:
            self._rcon_works = False
            self._fail("RCON", cause)
            return
        self._rcon_works = True
        self._troubles.clear("RCON")
        if orders.reload is not None:
            logger.info("Sent %s.", RELOAD)
            await _ask(hub, frames.Reloaded(ticket=orders.reload), frames.Stored)

    def _fail(self, subject: str, cause: OutageError) -> None:
        self._failed_at[subject] = time.monotonic()
        self._troubles.note(subject, cause)

    def _is_resting(self, subject: str, seconds: float) -> bool:
        failed_at = self._failed_at.get(subject)
        return failed_at is not None and time.monotonic() - failed_at < seconds


async def _ask(hub: ClientConnection, frame: frames.Frame, expected: type[A]) -> A:
    for text in frames.in_parts(frame):
        await hub.send(text)
    return await _answer(hub, expected)


async def _answer(hub: ClientConnection, expected: type[A]) -> A:
    parts = []
    while True:
        frame = frames.ANSWERS.validate_json(await hub.recv())
        if isinstance(frame, frames.Part):
            parts.append(frame.text)
            if not frame.last:
                continue
            frame = frames.ANSWERS.validate_json("".join(parts))
        # An error is followed by the close, whose code says whether to come back.
        if not isinstance(frame, frames.Error):
            return expected.model_validate(frame)
