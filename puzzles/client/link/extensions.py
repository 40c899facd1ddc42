"""Telling the hub what the jars in ``extensions/`` say, when one comes, changes or goes."""

import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from functools import partial

from puzzles.client.link import frames
from puzzles.client.link.faults import OutageError, one_line
from puzzles.client.link.folder import Folder, Stamp
from puzzles.formats.typewriter import limits
from puzzles.formats.typewriter.extensions import EXTENSIONS, fetch_description, is_jar
from puzzles.rules.texts.files import BadFileError

logger = logging.getLogger(__name__)
Send = Callable[[frames.Frame], Awaitable[object]]
#: Seconds for which one round reads jars, so that pages do not wait for them all.
_TURN = 1.5


class Jars:
    def __init__(self, folder: Folder, pause: float) -> None:
        self._folder, self._pause = folder, pause
        self._due = 0.0

    async def send_changes(self, at_hub: Mapping[str, str], send: Send) -> bool:
        """Returns whether there are more to send."""
        started = time.monotonic()
        if started < self._due:
            return False
        try:
            stamps = await self._list()
            for name, stamp in stamps.items():
                if at_hub.get(name) != _mark(stamp) and (frame := await self._read(name, stamp)):
                    if frame.stamp == at_hub.get(name):
                        continue
                    await send(frame)
                    if time.monotonic() - started > _TURN:
                        return True
            # Last, so that an extension which is replaced by its next version is never missing.
            if at_hub.keys() - stamps.keys():
                await send(frames.Jars(files=list(stamps)))
        except OutageError as cause:
            # The hub keeps what it has. A lost connection is reported as the folder's trouble.
            logger.debug("The extensions were not read: %s", cause)
        self._due = time.monotonic() + self._pause
        return False

    async def _list(self) -> dict[str, Stamp]:
        listed = await self._folder.list(EXTENSIONS) or {}
        names = sorted(
            name
            for name, stamp in listed.items()
            if is_jar(name) and name.isprintable() and not stamp.is_folder
        )
        return {name: listed[name] for name in names[: limits.JARS]}

    async def _read(self, name: str, stamp: Stamp) -> frames.Jar | None:
        """None if it is still being uploaded."""
        path, frame = f"{EXTENSIONS}/{name}", frames.Jar(file=name, stamp=_mark(stamp))
        try:
            read = partial(self._folder.read, path)
            frame.description = await fetch_description(name, stamp.size, read)
        except BadFileError as fault:
            frame.problem = one_line(fault.cause)
        except OutageError as cause:
            if cause.kind:
                raise
            # Under a stamp that no file has, so that it is tried again.
            frame.stamp, frame.problem = "unread", one_line(str(cause))
        return frame if await self._folder.stamp(path) == stamp else None


def _mark(stamp: Stamp) -> str:
    return f"{stamp.size} {stamp.modified}"
