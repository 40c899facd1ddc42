"""Live updates for open pages: one member of the groups in a process, which fans out from memory.

A topic is rendered once however many pages watch it, and a page is owed only the newest frame
of each panel. It rests in proportion to its work, so a crowd slows the updates, not play.
"""

import asyncio
import json
import logging
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic, thread_time

from channels.db import database_sync_to_async
from django.conf import settings
from django.db import Error as DatabaseError
from django.http import Http404
from django.urls import set_script_prefix

from stats.core import wakeups
from stats.core.errors import RefusedError
from stats.web import panels

logger = logging.getLogger(__name__)

MOST_WATCHERS = 5000
MOST_TOPICS = 200
#: With this many topics open, the rest of the room is for the tops of boards.
MOST_PERSONAL = 100
#: The frame that tells a page that its board is not public, or never was.
GONE = "null"

#: From the start of one render to the next: seconds, and times the processor time that it took.
_LEAST_REST, _REST_PER_WORK = 0.5, 8
#: With no message for this many seconds, it reads the rows: a linked server falls silent, and a
#: day ends, by time alone.
SLOW_TIMER = 15
#: Frames are handed out this many at a time, with a pause in which play's sockets are served.
_BURST, _PAUSE = 10, 0.01


@dataclass(eq=False)
class Watcher:
    topic: str
    #: A frame for each panel, as it now is.
    frames: frozenset[str] = frozenset()
    is_owed: asyncio.Event = field(default_factory=asyncio.Event)


class LiveBroadcaster:
    """The pages that one process has open."""

    def __init__(self) -> None:
        self._watchers: dict[str, set[Watcher]] = {}
        self._reader: asyncio.Task[None] | None = None
        self._frames: dict[str, frozenset[str]] = {}
        self._stale_at = self._worked = 0.0
        self._has_work = asyncio.Event()

    def admit(self, topic: str) -> Watcher | None:
        """None if there is no room."""
        crowd = sum(map(len, self._watchers.values()))
        most = MOST_PERSONAL if panels.is_personal(topic) else MOST_TOPICS
        if crowd >= MOST_WATCHERS or (topic not in self._watchers and len(self._watchers) >= most):
            return None
        watcher = Watcher(topic)
        self._watchers.setdefault(topic, set()).add(watcher)
        if self._reader is None or self._reader.done():
            self._has_work, self._stale_at = asyncio.Event(), 0
            self._reader = asyncio.create_task(self._follow())
        self._has_work.set()
        return watcher

    def dismiss(self, watcher: Watcher) -> None:
        self._watchers[watcher.topic].remove(watcher)
        if not self._watchers[watcher.topic]:
            del self._watchers[watcher.topic]
            self._has_work.set()

    def _on_message(self) -> None:
        self._stale_at = 0
        self._has_work.set()

    async def _follow(self) -> None:
        groups = wakeups.PLAYED, wakeups.CHANGED
        listeners = [asyncio.create_task(wakeups.listen(each, self._on_message)) for each in groups]
        try:
            await asyncio.sleep(0)  # So that they join before the first reading.
            while self._watchers:
                self._has_work.clear()
                await self._update()
                with suppress(TimeoutError):
                    async with asyncio.timeout(self._stale_at - monotonic()):
                        await self._has_work.wait()
        finally:
            for listener in listeners:
                listener.cancel()

    async def _update(self) -> None:
        if monotonic() >= self._stale_at:
            self._frames, self._stale_at = {}, monotonic() + SLOW_TIMER
        # A page that opens during the render may be newer than it, and waits for the next.
        watchers = [watcher for some in self._watchers.values() for watcher in some]
        render, started = database_sync_to_async(self._render, thread_sensitive=False), monotonic()
        try:
            worked = await render(list(self._watchers))
        except Exception:
            logger.exception("Live updates could not be read.")
            watchers, worked, self._stale_at = [], 1, 0
        # One slow render, such as the first of a busy period, does not hold every page back.
        usual, self._worked = min(worked, self._worked), worked
        rested_at = started + max(_LEAST_REST, _REST_PER_WORK * usual)
        behind = [each for each in watchers if each.frames != self._frames[each.topic]]
        for number, watcher in enumerate(behind, 1):
            watcher.frames = self._frames[watcher.topic]
            watcher.is_owed.set()
            if number % _BURST == 0:
                await asyncio.sleep(_PAUSE)
        await asyncio.sleep(rested_at - monotonic())

    def _render(self, topics: Collection[str]) -> float:
        """Render the topics that have no frames, and return the processor time that it took."""
        started = thread_time()
        set_script_prefix(settings.FORCE_SCRIPT_NAME or "/")
        self._frames = {topic: self._frames.get(topic) or _frames(topic) for topic in topics}
        return thread_time() - started


def _frames(topic: str) -> frozenset[str]:
    try:
        rendered = panels.render_live(topic).items()
    except (Http404, RefusedError):
        return frozenset({GONE})
    except DatabaseError:
        raise
    except Exception:
        # Its pages keep what they show, and the others still get their updates.
        logger.exception("The live update of %r could not be made.", topic)
        return frozenset()
    return frozenset(json.dumps([name, " ".join(html.split())]) for name, html in rendered)
