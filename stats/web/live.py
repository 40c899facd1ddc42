"""Live updates for open pages: one reader in a process, which fans out from memory.

A topic is rendered once however many pages watch it, and a page is owed only the newest frame
of each panel. The reader rests in proportion to its work, so a crowd slows the updates, not play.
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
from django.http import Http404
from django.urls import set_script_prefix

from stats.core.audit import audit_head
from stats.core.errors import RefusedError
from stats.rankings import feed
from stats.web import panels

logger = logging.getLogger(__name__)

MOST_WATCHERS = 5000
MOST_TOPICS = 200
#: The frame that tells a page that its board is not public, or never was.
GONE = "null"

_LEAST_REST = 0.5
_REST_PER_WORK = 10
#: Attempts, names, first imports and silent servers change pages with no solve or audit record.
_REFRESH = 15
#: Frames are handed out this many at a time, with a pause in which play's sockets are served.
_BURST, _PAUSE = 4, 0.01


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
        self._version: object = None

    def admit(self, topic: str) -> Watcher | None:
        """None if there is no room."""
        crowd = sum(map(len, self._watchers.values()))
        if crowd >= MOST_WATCHERS or len(self._watchers.keys() | {topic}) > MOST_TOPICS:
            return None
        watcher = Watcher(topic)
        self._watchers.setdefault(topic, set()).add(watcher)
        if self._reader is None or self._reader.done():
            self._reader = asyncio.create_task(self._read())
        return watcher

    def dismiss(self, watcher: Watcher) -> None:
        self._watchers[watcher.topic].remove(watcher)
        if not self._watchers[watcher.topic]:
            del self._watchers[watcher.topic]

    async def _read(self) -> None:
        render = database_sync_to_async(self._render, thread_sensitive=False)
        while self._watchers:
            # A page that opens during the render may be newer than it, and waits for the next.
            watchers = [watcher for some in self._watchers.values() for watcher in some]
            try:
                worked = await render(list(self._watchers))
            except Exception:
                logger.exception("Live updates could not be read.")
                watchers, worked = [], 1
            behind = [each for each in watchers if each.frames != self._frames[each.topic]]
            for number, watcher in enumerate(behind, 1):
                watcher.frames = self._frames[watcher.topic]
                watcher.is_owed.set()
                if number % _BURST == 0:
                    await asyncio.sleep(_PAUSE)
            await asyncio.sleep(max(_LEAST_REST, _REST_PER_WORK * worked))

    def _render(self, topics: Collection[str]) -> float:
        """Returns the processor time that it took."""
        started = thread_time()
        set_script_prefix(settings.FORCE_SCRIPT_NAME or "/")
        version = feed.head(), audit_head(), monotonic() // _REFRESH
        fresh = self._frames if version == self._version else {}
        self._frames = {topic: fresh.get(topic) or _frames(topic) for topic in topics}
        self._version = version
        return thread_time() - started


def _frames(topic: str) -> frozenset[str]:
    with suppress(Http404, RefusedError):
        rendered = panels.render_live(topic).items()
        return frozenset(json.dumps([name, " ".join(html.split())]) for name, html in rendered)
    return frozenset({GONE})
