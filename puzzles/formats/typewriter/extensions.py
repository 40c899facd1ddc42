"""Reading ``extension.json`` out of an extension's jar. Nothing else in a jar is unpacked."""

import asyncio
import io
from collections.abc import Awaitable, Callable
from typing import IO, NamedTuple, cast
from zipfile import ZipFile

from puzzles.formats.typewriter import limits
from puzzles.formats.typewriter.archives import ZIP_FAULTS, unzip
from puzzles.formats.typewriter.text import Document, to_json
from puzzles.rules.extensions.described import Extension, NoExtensionError
from puzzles.rules.texts.files import MB, BadFileError
from puzzles.rules.texts.storable import flaw_in, mended

EXTENSIONS, DESCRIPTION = "extensions", "extension.json"
_READ: tuple[str, ...] = "extension", "entries", "globalContextKeys"
#: The least that is asked of a host at a time. The end of a zip is found within this much.
_BLOCK = 66 * 1024


class FoundExtension(NamedTuple):
    file: str
    extension: Extension
    #: The parts of its ``extension.json`` that the hub reads, as JSON.
    text: bytes


def is_jar(name: str) -> bool:
    return name.lower().endswith(".jar") and not name.startswith(".")


def read_description(file: str, data: bytes) -> FoundExtension:
    """``file`` names the jar that ``data`` is the ``extension.json`` of, or that file itself."""
    try:
        document = Document.of(DESCRIPTION, data, limits.EXTENSION_BYTES)
        whole = document.parse()
        document.check_nesting(whole)
        content = {key: whole[key] for key in _READ if key in whole}
        if flaw_in(content) and (flaw := flaw_in(content := mended(content))):
            raise BadFileError(DESCRIPTION, flaw)
        return FoundExtension(file, Extension.of(content), to_json(content))
    except NoExtensionError as fault:
        raise BadFileError(file, f"{DESCRIPTION}: {fault}") from fault
    except BadFileError as fault:
        raise BadFileError(file, str(fault)) from fault


def description_in(file: str, jar: IO[bytes]) -> bytes:
    try:
        with ZipFile(jar) as archive:
            member = archive.getinfo(DESCRIPTION)
            if member.file_size > limits.EXTENSION_BYTES:
                cause = f"It is larger than the limit of {limits.EXTENSION_BYTES // MB} MB."
                raise BadFileError(DESCRIPTION, cause)
            return unzip(archive, member)
    except KeyError:
        cause = f"It has no {DESCRIPTION}, so it is no extension of Typewriter 0.6 or later."
        raise BadFileError(file, cause) from None
    except BadFileError as fault:
        raise BadFileError(file, str(fault)) from fault
    except (*ZIP_FAULTS, OSError) as fault:
        raise BadFileError(file, "It is not a jar, or it is damaged or was cut short.") from fault


async def fetch_description(
    file: str, size: int, read: Callable[[int, int], Awaitable[bytes | None]]
) -> bytes:
    """From a jar on a host, of which ``read`` is asked only for the index and for that one file."""
    jar = _PartlyRead(size)
    while True:
        try:
            return await asyncio.to_thread(description_in, file, cast("IO[bytes]", jar))
        except _NotReadError as missing:
            start, length = missing.args
        # What is read first lies at the end, and the index just before that.
        start, length = min(start, max(0, size - _BLOCK)), max(length, _BLOCK)
        length = min(length, size - start)
        if sum(map(len, jar.pieces.values())) + length > limits.JAR_FETCHED_BYTES:
            limit = limits.JAR_FETCHED_BYTES // MB
            raise BadFileError(file, f"Its index and {DESCRIPTION} are past {limit} MB together.")
        data = await read(start, length)
        if data is None or len(data) != length:
            raise BadFileError(file, "It changed while it was being read.")
        jar.pieces[start] = data


class _NotReadError(Exception):
    """With the start and the length of what is wanted."""


class _PartlyRead(io.RawIOBase):
    """``zipfile`` cannot wait for a host, so it is stopped, and started again with more to read."""

    def __init__(self, size: int) -> None:
        self.pieces: dict[int, bytes] = {}
        self._size, self._position = size, 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise OSError("That is before the start.")
        self._position = position
        return position

    def read(self, size: int = -1, /) -> bytes:
        left = max(0, self._size - self._position)
        length = left if size < 0 else min(size, left)
        for start, piece in self.pieces.items():
            if start <= self._position and self._position + length <= start + len(piece):
                self._position += length
                return piece[self._position - length - start : self._position - start]
        if length:
            raise _NotReadError(self._position, length)
        return b""
