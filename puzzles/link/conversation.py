"""The hub's answers to an agent, whether it asks over a socket or runs in the hub itself."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from channels.db import DatabaseSyncToAsync

from puzzles.client.link import frames
from puzzles.link import commands, figures, reloads
from puzzles.link.claims import Claim
from puzzles.link.extensions import JarSync
from puzzles.link.prizes import PrizeSync
from puzzles.link.syncing import Sync
from puzzles.link.worlds import WorldSync
from puzzles.play.protocol.framing import Close, HangUpError

logger = logging.getLogger(__name__)
T = TypeVar("T")

#: Apart from Django's one database thread and from play's writer, so that neither waits on these.
_THREADS = ThreadPoolExecutor(4, thread_name_prefix="link")
#: Seconds left after a full slice, so that live play gets the lock.
_PAUSE = 0.03


class HubFaultError(HangUpError):
    """The hub failed on a frame, and may well fail on it again."""


class Conversation:
    """With one agent. The answers use the database, so ``ask`` works them out in a thread."""

    def __init__(self, claim: Claim) -> None:
        self.claim, self._sync, self.worlds = claim, Sync(claim), WorldSync(claim)
        self._jars, self._prizes = JarSync(claim), PrizeSync(claim)

    def welcome(self) -> frames.Welcome:
        return frames.Welcome(server=self.claim.server.name, read=self.claim.link(light=True).read)

    def answer(self, frame: frames.Frame) -> frames.Answer:
        claim = self.claim
        match frame:
            case frames.Survey():
                orders = self._sync.answer(frame)
                orders.world = None if orders.need else self.worlds.order(frame)
                orders.jars = self._jars.stamps
                orders.list_players = self._prizes.wants_list(frame)
                return orders
            case (
                frames.Saved()
                | frames.Worlds()
                | frames.Chunks()
                | frames.Looked()
                | frames.Woken()
            ):
                return self.worlds.answer(frame)
            case frames.Totals():
                figures.store_totals(claim, frame)
            case frames.Facts():
                figures.store_facts(claim, frame)
            case frames.Names():
                figures.store_names(claim, frame)
            case frames.Read():
                figures.note_read(claim, frame)
            case frames.Jar() | frames.Jars():
                self._jars.store(frame)
            case frames.Reloaded():
                with claim.writing():
                    link = claim.link()
                    reloads.confirm_reload(link, frame.ticket, actor=link.actor)
            case frames.ResetDone():
                commands.note_answer(claim, frame)
            case frames.Online():
                return self._prizes.hand_over(frame)
            case frames.PrizeDone():
                self._prizes.note_outcome(frame)
            case _:
                raise HangUpError(Close.PROTOCOL, "Parts cannot be made of parts.")
        return frames.Stored()

    async def ask(self, frame: frames.Frame) -> frames.Answer:
        answer = await in_thread(lambda: self.answer(frame))
        if len(getattr(frame, "rows", ())) == frames.SLICE:
            await asyncio.sleep(_PAUSE)
        return answer


async def in_thread(step: Callable[[], T]) -> T:
    try:
        result: T = await DatabaseSyncToAsync(step, thread_sensitive=False, executor=_THREADS)()
    except HangUpError:
        raise
    except Exception as cause:
        logger.exception("A linked server's frame failed; it will reconnect and resend.")
        raise HubFaultError(Close.RETRY, "The hub could not save. Resend.") from cause
    return result
