"""Following the server's log, which says when Typewriter has loaded and who has logged in."""

import math
import re
import time
from collections.abc import Iterator

from puzzles.client.link.console import LONGEST_ANSWER
from puzzles.client.link.faults import OutageError
from puzzles.client.link.folder import Folder, Stamp

LOG = "../../logs/latest.log"
#: The most that is read at once. Of a longer stretch, the end counts.
_MOST = 1024 * 1024
#: Read again each time, to tell the same log from a new one that has grown as long.
_OVERLAP = 200
#: Anchored, so that a player cannot pass for the server by what they say in chat.
_LINE = re.compile(rf"\[[^\]]{{1,80}}\](?: \[[^\]]{{1,80}}\])?: (.{{1,{LONGEST_ANSWER}}})")
_COLOURS = re.compile(r"\x1b\[[0-9;]{0,40}m|§.")
_LOADED = re.compile(r"\[Typewriter\] Loaded \d+ entries from \d+ pages", re.IGNORECASE)
_STARTED = re.compile(r"Starting minecraft server version ([0-9.]{1,20})")
_STOPPED = re.compile(r"Stopping (the )?server$")
_JOINED = re.compile(r"([\w.*+-]{1,64})(?:\[/\S{1,80} logged in with entity id| joined the game)")


class ServerLog:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._stamp: Stamp | None = None
        #: How far it has been read, or None before the first look; and the bytes just before that.
        self._end: int | None = None
        self._last = b""
        self.is_readable = False
        self.minecraft, self.stopped = "", False
        #: How often Typewriter has loaded its pages since the first look.
        self.loads = 0
        #: When the last of them was seen, on the monotonic clock.
        self.loaded_at = -math.inf
        #: Until their reader clears them.
        self.joined: set[str] = set()

    async def follow(self) -> list[str]:
        """The messages since the last look. A log that cannot be read is as good as none."""
        is_first = self._end is None
        try:
            messages = list(_messages(await self._news()))
        except OutageError:
            self.is_readable = False
            return []
        for message in messages:
            self._note(message)
        if is_first:
            # Nothing says whether those came before the last write or after it.
            self.loads, self.loaded_at = 0, -math.inf
            return []
        return messages

    def _note(self, message: str) -> None:
        if started := _STARTED.match(message):
            self.minecraft, self.stopped = started[1], False
        elif _STOPPED.match(message):
            self.stopped = True
        elif _LOADED.match(message):
            self.loads, self.loaded_at, self.stopped = self.loads + 1, time.monotonic(), False
        elif joined := _JOINED.match(message):
            self.joined.add(joined[1])

    async def _news(self) -> bytes:
        stamp = await self._folder.stamp(LOG)
        self.is_readable = stamp is not None
        if stamp is None:
            self._stamp, self._end, self._last = None, 0, b""
            return b""
        if stamp == self._stamp:
            return b""
        start, head = self._end or 0, b""
        if start and await self._read(start - len(self._last), len(self._last)) != self._last:
            start, self._last = 0, b""
        if stamp.size - start > _MOST:
            # A log begins with the server's version.
            head = b"" if start else await self._read(0, _MOST // 16) + b"\n"
            start, self._last = stamp.size - _MOST, b""
        data = await self._read(start, stamp.size - start) if stamp.size > start else b""
        lines = data[: data.rfind(b"\n") + 1]
        self._stamp, self._end = stamp, start + len(lines)
        self._last = (self._last + lines)[-_OVERLAP:]
        return head + lines

    async def _read(self, start: int, size: int) -> bytes:
        return await self._folder.read(LOG, start, size) or b""


def _messages(data: bytes) -> Iterator[str]:
    for line in data.decode(errors="replace").split("\n"):
        if found := _LINE.match(plain(line)):
            yield found[1].strip()


def plain(text: str) -> str:
    return _COLOURS.sub("", text)
