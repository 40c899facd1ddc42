"""A game socket whose hello asked for link mode."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Self, TypeVar

from channels.db import DatabaseSyncToAsync
from pydantic import ValidationError

from puzzles.client.link import frames
from puzzles.link import figures, reloads, resets
from puzzles.link.claims import Claim
from puzzles.link.syncing import Sync
from puzzles.play.models import HEARTBEAT, GameServer
from puzzles.play.protocol import Close, HangUpError

logger = logging.getLogger(__name__)
T = TypeVar("T")
Send = Callable[[str], Awaitable[None]]

#: Apart from Django's one database thread and from play's writer, so that neither waits on these.
_THREADS = ThreadPoolExecutor(4, thread_name_prefix="link")
_WATCH = 0.5
#: Seconds left after a full slice, so that live play gets the lock.
_PAUSE = 0.03


class Conversation:
    """The hub's answers to one agent. They use the database, so they run in a thread."""

    def __init__(self, claim: Claim) -> None:
        self.claim, self._sync = claim, Sync(claim)

    def welcome(self) -> frames.Welcome:
        return frames.Welcome(server=self.claim.server.name, read=self.claim.link().read)

    def answer(self, frame: frames.Request | frames.Part) -> frames.Answer:
        claim = self.claim
        match frame:
            case frames.Survey():
                return self._sync.answer(frame)
            case frames.Totals():
                figures.store_totals(claim, frame)
            case frames.Facts():
                figures.store_facts(claim, frame)
            case frames.Names():
                figures.store_names(claim, frame)
            case frames.Read():
                figures.note_read(claim, frame)
            case frames.Reloaded():
                with claim.writing():
                    link = claim.link()
                    reloads.confirm_reload(link, frame.ticket, actor=link.actor)
            case frames.ResetDone():
                resets.note_answer(claim, frame)
            case frames.Part():
                raise HangUpError(Close.PROTOCOL, "Parts cannot be made of parts.")
        return frames.Stored()


class LinkSocket:
    def __init__(self, conversation: Conversation, send: Send) -> None:
        self._conversation, self._claim, self._send = conversation, conversation.claim, send
        self._parts: list[str] = []
        self._length = 0

    @classmethod
    async def open(cls, server: GameServer, send: Send) -> Self:
        conversation = Conversation(await _in_thread(lambda: Claim.take(server)))
        socket = cls(conversation, send)
        await socket._reply(await _in_thread(conversation.welcome))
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
        answer = await _in_thread(lambda: self._conversation.answer(frame))
        if len(getattr(frame, "rows", ())) == frames.SLICE:
            await asyncio.sleep(_PAUSE)
        await self._reply(answer)

    async def watch(self) -> HangUpError:
        """Keep the server online, and return why the socket must close once it must."""
        beaten_at = time.monotonic()
        try:
            while True:
                await asyncio.sleep(_WATCH)
                if due := time.monotonic() - beaten_at > HEARTBEAT.seconds:
                    beaten_at = time.monotonic()
                await _in_thread(self._claim.beat if due else self._claim.check)
        except HangUpError as reason:
            return reason

    async def close(self) -> None:
        with suppress(HangUpError):
            await _in_thread(self._claim.release)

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


async def _in_thread(step: Callable[[], T]) -> T:
    try:
        result: T = await DatabaseSyncToAsync(step, thread_sensitive=False, executor=_THREADS)()
    except HangUpError:
        raise
    except Exception as cause:
        logger.exception("A linked server's frame failed; it will reconnect and resend.")
        raise HangUpError(Close.RETRY, "The hub could not save. Resend.") from cause
    return result
