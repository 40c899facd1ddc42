"""Running an agent against a hub elsewhere, over the game socket."""

import asyncio
import socket
import ssl
from functools import partial
from typing import NoReturn
from uuid import uuid4

from pydantic import ValidationError
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, InvalidURI, WebSocketException

from puzzles.client.game import socket_url
from puzzles.client.link import frames
from puzzles.client.link.agent import Agent
from puzzles.client.link.faults import Kind, OutageError, SetupError, Troubles, logger, reason
from puzzles.client.link.folder import check_is_typewriters

_FINAL_CLOSES = (4400, 4401, 4409)
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 5.0


class RemoteLink:
    def __init__(self, agent: Agent, hub: str, token: str) -> None:
        try:
            self._url = socket_url(hub)
        except ValueError as cause:
            raise SetupError(str(cause)) from cause
        self._agent, self._hub, self._token = agent, hub, token
        self._hub_trouble = Troubles()
        self._welcomes = 0

    async def run(self) -> NoReturn:
        """Keep going through any outage. Only a ``SetupError`` ends it."""
        try:
            await self._await_folder()
            pause = _FIRST_PAUSE
            while True:
                rounds = self._agent.rounds
                try:
                    await self._converse()
                except (OSError, ValueError, WebSocketException) as cause:
                    self._hub_trouble.note("The hub", self._outage(cause))
                worked = self._agent.rounds > rounds + 1
                pause = _FIRST_PAUSE if worked else min(pause * 2, _LONGEST_PAUSE)
                await asyncio.sleep(pause)
        finally:
            await self._agent.folder.close()

    async def _await_folder(self) -> None:
        while True:
            try:
                return await check_is_typewriters(self._agent.folder)
            except OutageError as cause:
                self._agent.troubles.note("The folder", cause, Kind.FILES)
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
            welcome = frames.Welcome.model_validate(await _answer(hub))
            self._hub_trouble.clear("The hub")
            if not self._welcomes:
                folder = self._agent.folder.address
                logger.info("Linked %s as %s. Press Ctrl-C to stop.", folder, welcome.server)
            self._welcomes += 1
            await self._agent.converse(welcome, partial(_ask, hub))


async def _ask(hub: ClientConnection, frame: frames.Frame) -> frames.Answer:
    for text in frames.in_parts(frame):
        await hub.send(text)
    return await _answer(hub)


async def _answer(hub: ClientConnection) -> frames.Answer:
    parts = []
    while True:
        frame = frames.ANSWERS.validate_json(await hub.recv())
        if isinstance(frame, frames.Part):
            parts.append(frame.text)
            if not frame.last:
                continue
            frame = frames.ANSWERS.validate_json("".join(parts))
        # An error is followed by the close, whose code says whether to come back.
        if not isinstance(frame, frames.Error | frames.Part):
            return frame
