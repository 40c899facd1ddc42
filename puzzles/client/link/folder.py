"""A Typewriter folder, wherever it is, and the kind that is on this machine."""

import asyncio
import os
import re
import secrets
import shutil
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from puzzles.client.link.faults import OutageError, SetupError, reason

T = TypeVar("T")
#: A Typewriter folder has at least one of these, unless it is empty.
MARKS = {"pages", "staging", "extensions", "assets", "facts.json", "snippets.yml"}
_ASIDE = ".puzzlehub-aside"


class Stamp(NamedTuple):
    size: int
    modified: float
    is_folder: bool = False


class Folder(Protocol):
    """Paths are relative to it, with forward slashes. Every failure is an ``OutageError``."""

    @property
    def address(self) -> str: ...

    async def list(self, path: str) -> dict[str, Stamp] | None:
        """None if there is no such folder."""

    async def stamp(self, path: str) -> Stamp | None: ...

    async def read(self, path: str, start: int = 0, size: int = -1) -> bytes | None: ...

    async def create(self, path: str, data: bytes, *, like: str) -> None:
        """Make a new file and its folders, with the permissions of ``like`` if that exists."""

    async def replace(self, source: str, target: str) -> None:
        """Where that takes two steps, a cut between them leaves ``target`` at its ``aside``."""

    async def remove(self, path: str) -> None: ...

    async def remove_folder(self, path: str) -> None:
        """Call it only for an empty one: some hosts delete whatever it holds."""

    async def close(self) -> None: ...


def partial_beside(path: str) -> str:
    """Where a file is written before it takes its name. Typewriter loads only ``*.json``."""
    folder, slash, _ = path.rpartition("/")
    return f"{folder}{slash}.puzzlehub-{secrets.token_hex(8)}.partial"


def is_partial(name: str) -> bool:
    return bool(re.fullmatch(r"\.puzzlehub-[0-9a-f]{16}\.partial", name))


def aside(path: str) -> str:
    folder, slash, name = path.rpartition("/")
    return f"{folder}{slash}.{name}{_ASIDE}"


def set_aside(name: str) -> str | None:
    """The name of the file that this one is the ``aside`` of, if it is one."""
    own = name.removeprefix(".").removesuffix(_ASIDE)
    return own if aside(own) == name else None


async def check_is_typewriters(folder: Folder) -> None:
    names = await folder.list(".")
    if names is None:
        raise SetupError(f"There is no folder {folder.address}. Give plugins/Typewriter.")
    shown = {name for name in names if not name.startswith(".")}
    named = folder.address.lower().rstrip("/\\").endswith("typewriter")
    if shown and not named and (shown.isdisjoint(MARKS) or "server.properties" in shown):
        raise SetupError(f"{folder.address} is not Typewriter's folder. Give plugins/Typewriter.")


class LocalFolder:
    def __init__(self, root: Path) -> None:
        self._root = _tidied(root.expanduser().absolute())
        self.address = str(self._root)

    async def list(self, path: str) -> dict[str, Stamp] | None:
        def listed(folder: Path) -> dict[str, Stamp]:
            # A file that vanishes meanwhile must not read as "no such folder".
            found = ((child.name, _unless_missing(_stamp, child)) for child in folder.iterdir())
            return {name: stamp for name, stamp in found if stamp}

        return await self._do("read", path, lambda folder: _unless_missing(listed, folder))

    async def stamp(self, path: str) -> Stamp | None:
        return await self._do("read", path, lambda file: _unless_missing(_stamp, file))

    async def read(self, path: str, start: int = 0, size: int = -1) -> bytes | None:
        def read(file: Path) -> bytes:
            with file.open("rb") as opened:
                opened.seek(start)
                return opened.read(size)

        return await self._do("read", path, lambda file: _unless_missing(read, file))

    async def create(self, path: str, data: bytes, *, like: str) -> None:
        def create(file: Path) -> None:
            for folder in reversed(Path(path).parents[:-1]):
                with suppress(FileExistsError):
                    (self._root / folder).mkdir()
                    _give_to_owner(self._root / folder, self._root)
            with file.open("xb") as opened:
                opened.write(data)
                opened.flush()
                os.fsync(opened.fileno())
            _give_to_owner(file, self._root)
            with suppress(OSError):
                shutil.copymode(self._root / like, file)

        await self._do("write", path, create)

    async def replace(self, source: str, target: str) -> None:
        await self._do("write", target, (self._root / source).replace)

    async def remove(self, path: str) -> None:
        await self._do("remove", path, lambda file: file.unlink(missing_ok=True))

    async def remove_folder(self, path: str) -> None:
        await self._do("remove", path, Path.rmdir)

    async def close(self) -> None:
        pass

    async def _do(self, verb: str, path: str, step: Callable[[Path], T]) -> T:
        file = _tidied(self._root / path)
        try:
            return await asyncio.to_thread(step, file)
        except OSError as cause:
            raise OutageError(f"Cannot {verb} {file}: {reason(cause)}.") from cause


def _tidied(path: Path) -> Path:
    """Not resolved: above a linked folder lies the server's root, not the link's target's."""
    return Path(os.path.normpath(path))


def _stamp(path: Path) -> Stamp:
    found = path.stat()
    return Stamp(found.st_size, found.st_mtime, stat.S_ISDIR(found.st_mode))


def _unless_missing(step: Callable[[Path], T], path: Path) -> T | None:
    try:
        return step(path)
    except (FileNotFoundError, NotADirectoryError):
        return None


def _give_to_owner(path: Path, model: Path) -> None:
    """An agent run as root must not leave files that the game server cannot change."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            owner = model.stat()
            os.chown(path, owner.st_uid, owner.st_gid)
