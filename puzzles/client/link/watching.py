"""Telling that a file has changed without reading it each time."""

import time
from dataclasses import dataclass

from puzzles.client.link.faults import OutageError
from puzzles.client.link.folder import Folder, Stamp
from puzzles.client.link.frames import digest_of
from puzzles.rules.texts.files import MB, BadFileError, check_size

#: SFTP and FAT keep whole seconds or pairs of them, so a save this soon after another may leave
#: the same size and time.
_COARSE = 2.1


@dataclass
class Watched:
    path: str
    limit: int
    data: bytes = b""
    digest: str = ""
    _stamp: Stamp | None = None
    _doubtful_until: float | None = None

    async def refresh(self, folder: Folder, stamp: Stamp) -> bool:
        """Read it again if it may have changed. False if it has gone."""
        now = time.monotonic()
        doubt = self._doubtful_until
        if stamp == self._stamp and (doubt is None or (now < doubt and stamp.size > MB)):
            return True
        try:
            check_size(self.path, stamp.size, self.limit)
        except BadFileError as fault:
            raise OutageError(str(fault)) from fault
        data = await folder.read(self.path)
        if data is None:
            self.forget()
            return False
        if stamp != self._stamp:
            self._doubtful_until = now + _COARSE
        elif doubt and now >= doubt:
            self._doubtful_until = None
        self.data, self.digest, self._stamp = data, digest_of(data), stamp
        return True

    def forget(self) -> None:
        self._stamp = None
