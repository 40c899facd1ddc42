"""The files that worlds are read from, on this machine or on a host."""

from collections.abc import Collection
from pathlib import Path
from typing import Protocol


class Files(Protocol):
    """Paths are relative, with forward slashes. What cannot be read raises ``OSError``."""

    async def folders(self, path: str) -> Collection[str]:
        """The names of the folders in this one, if it exists."""

    async def read(self, path: str, start: int, size: int) -> bytes | None:
        """None if there is no such file."""


class LocalFiles:
    """It blocks, so it is for commands and not for the link."""

    def __init__(self, root: Path) -> None:
        self._root = root

    async def folders(self, path: str) -> Collection[str]:
        folder = self._root / path
        return [each.name for each in folder.iterdir() if each.is_dir()] if folder.is_dir() else []

    async def read(self, path: str, start: int, size: int) -> bytes | None:
        if not (file := self._root / path).is_file():
            return None
        with file.open("rb") as opened:
            opened.seek(start)
            return opened.read(size)
