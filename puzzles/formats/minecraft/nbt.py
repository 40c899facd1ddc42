"""NBT, Minecraft's binary format, read into plain values within fixed limits."""

import io
import struct
import zlib
from typing import Any

import pynbt

#: The most that one chunk or schematic may unpack to.
MAX_BYTES = 32 * 2**20
#: Lists and compounds inside each other.
MAX_DEPTH = 256
#: Names, types and values together. An array is one value.
MAX_PARTS = 2_000_000


class NbtError(ValueError):
    """Its text finishes a sentence that begins with the file or the chunk: "is cut short"."""


class DamagedError(NbtError):
    """Not over a limit, but broken, as when it is read while it is written."""


def inflate(data: bytes) -> bytes:
    """Unpack gzip or zlib, and check its checksum."""
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)
    try:
        unpacked = unpacker.decompress(data, MAX_BYTES + 1)
    except zlib.error as cause:
        raise DamagedError("cannot be unpacked") from cause
    check_size(len(unpacked))
    if not unpacker.eof:
        raise DamagedError("is cut short")
    return unpacked


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise NbtError(f"unpacks to more than {MAX_BYTES // 2**20} MB")


def parse(data: bytes) -> dict[str, Any]:
    """The root compound. A byte array is ``bytes``, and any other array a tuple of signed ints."""
    check_size(len(data))
    try:
        root: dict[str, Any] = _plain(pynbt.NBTFile(_Source(data)), 1)
    except RecursionError as cause:
        raise _too_deep() from cause
    except NbtError:
        raise
    except (OSError, IndexError, ValueError, RuntimeError, struct.error) as cause:
        raise DamagedError("is not in Minecraft's NBT format") from cause
    return root


class _Source:
    """The library trusts what it reads, so the limits are kept here."""

    def __init__(self, data: bytes) -> None:
        self._read = io.BytesIO(data).read
        self._parts = self._last = 0

    def read(self, size: int) -> bytes:
        self._parts += 1
        if self._parts > MAX_PARTS:
            raise NbtError(f"has more than {MAX_PARTS:,} parts")
        if size < 0 and self._last == 2:
            # The library takes a text's two bytes of length as signed. Java does not.
            size += 2**16
        data = self._read(size)
        if len(data) != size:
            raise DamagedError("is cut short")
        self._last = size
        return data


def _plain(tag: Any, depth: int) -> Any:
    if not isinstance(tag, dict | list):
        return bytes(tag.value) if isinstance(tag.value, bytearray) else tag.value
    if depth > MAX_DEPTH:
        raise _too_deep()
    if isinstance(tag, dict):
        return {name: _plain(child, depth + 1) for name, child in tag.items()}
    return [_plain(_unwrapped(child), depth + 1) for child in tag]


def _unwrapped(tag: Any) -> Any:
    """In a list of mixed types, each value that is no compound is put in one, with no name."""
    return tag[""] if isinstance(tag, dict) and tag.keys() == {""} else tag


def _too_deep() -> NbtError:
    return NbtError(f"is nested more than {MAX_DEPTH} deep")
