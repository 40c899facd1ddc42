"""Chunks and schematics as they are stored: compressed MessagePack."""

import zlib
from typing import TypeVar

from msgspec import DecodeError, msgpack

from puzzles.rules.chunks import SavedChunk
from puzzles.rules.volume import Schematic

T = TypeVar("T", SavedChunk, Schematic)


def pack(blocks: SavedChunk | Schematic) -> bytes:
    return zlib.compress(msgpack.encode(blocks), 3)


def unpack(contents: bytes | memoryview, kind: type[T]) -> T | None:
    """None if it is damaged."""
    try:
        return msgpack.decode(zlib.decompress(contents), type=kind)
    except (zlib.error, DecodeError):
        return None
