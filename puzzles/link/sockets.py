"""A game socket whose hello asked for link mode."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Self

from pydantic import ValidationError

from puzzles.client.link import frames
from puzzles.link import claims
from puzzles.link.claims import Claim
from puzzles.link.conversation import Conversation, in_thread
from puzzles.link.worlds import ASKED
from puzzles.play.protocol.framing import Close, HangUpError
from puzzles.servers.models import HEARTBEAT, GameServer
from stats.core.wakeups import listen

Send = Callable[[str], Awaitable[None]]
_WATCH = 0.5


class LinkSocket:
    def __init__(self, conversation: Conversation, send: Send) -> None:
        self._conversation, self._claim, self._send = conversation, conversation.claim, send
        self._parts: list[str] = []
        self._length = 0
        self._is_asked = asyncio.Event()

    @classmethod
    async def open(cls, server: GameServer, send: Send) -> Self:
        conversation = Conversation(await in_thread(lambda: Claim.take(server)))
        socket = cls(conversation, send)
        await socket._reply(await in_thread(conversation.welcome))
        return socket

    async def receive(self, text: str) -> None:
        frame = _read(text)
        if isinstance(frame, frames.Part):
            self._parts.append(frame.text)
            self._length += max(len(frame.text), frames.PART)
            if self._length > frames.LONGEST:
                raise HangUpError(Close.PROTOCOL, "The frame is too long.")
            if not frame.last:
                return
            whole, self._parts, self._length = "".join(self._parts), [], 0
            frame = await asyncio.to_thread(_read, whole)
        if isinstance(frame, frames.Rest):
            await self._reply(await self._rest(frame.seconds))
        else:
            await self._reply(await self._conversation.ask(frame))

    async def watch(self) -> HangUpError:
        """Keep the server online, and return why the socket must close once it must."""
        beaten_at = time.monotonic()
        listening = asyncio.create_task(listen(ASKED, self._is_asked.set))
        try:
            while True:
                await asyncio.sleep(_WATCH)
                await in_thread(self._claim.check)
                if time.monotonic() - beaten_at > HEARTBEAT.seconds:
                    beaten_at = time.monotonic()
                    await in_thread(lambda: claims.beat([self._claim]))
        except HangUpError as reason:
            return reason
        finally:
            listening.cancel()

    async def close(self) -> None:
        with suppress(HangUpError):
            await in_thread(lambda: claims.release([self._claim]))

    async def _rest(self, seconds: float) -> frames.Rested:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._is_asked.wait(), seconds)
            self._is_asked.clear()
            return frames.Rested(wanted=await in_thread(self._conversation.worlds.is_asked_for))
        return frames.Rested()

    async def _reply(self, answer: frames.Answer) -> None:
        # If the agent has gone, it will ask again.
        with suppress(OSError, RuntimeError):
            for text in frames.in_parts(answer):
                await self._send(text)


def _read(text: str) -> frames.Request | frames.Part:
    try:
        return frames.REQUESTS.validate_json(text)
    except ValidationError as invalid:
        first = invalid.errors(include_input=False)[0]
        message = f"Bad frame: {'.'.join(map(str, first['loc'])):.100}: {first['msg']:.200}."
        raise HangUpError(Close.PROTOCOL, message) from invalid
