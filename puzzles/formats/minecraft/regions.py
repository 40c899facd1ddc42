"""Reading some of a world's chunks, and no more of its region files than they take."""

import asyncio
import struct
import time
from collections.abc import AsyncIterator, Callable, Collection, Mapping
from typing import Any, NamedTuple, TypeVar

from puzzles.formats.minecraft import nbt
from puzzles.formats.minecraft.chunks import UnfinishedError, read_frames, read_sections
from puzzles.formats.minecraft.compression import unpack
from puzzles.formats.minecraft.files import Files
from puzzles.rules.chunks import SavedChunk

T = TypeVar("T")
#: A chunk's x and z.
Column = tuple[int, int]
SECTOR = 4096
#: Added to a chunk's compression where it has a file of its own.
EXTERNAL = 128
NEVER_SAVED = "The server has not saved this chunk. Go there in the game, then refresh."
#: Chunks that are asked for together, so that a distant host's delay is not paid for each.
_AT_ONCE = 16
#: Seconds. A header keeps whole ones, so it may not show a second save this soon after the first.
_COARSE = 2
_HEAD = struct.Struct(">IB")


class Reading(NamedTuple):
    chunk: SavedChunk
    #: What the headers said of it. Blank if the same headers might yet give another chunk.
    version: str


class _Entry(NamedTuple):
    """A chunk's row in a header."""

    sector: int
    sectors: int
    saved_at: int


async def read_chunks(
    files: Files, folder: str, versions: Mapping[Column, str]
) -> AsyncIterator[list[Reading]]:
    """Those chunks whose version is no longer the one given, a few at a time."""
    regions = await _open_regions(files, folder, versions)
    changed = [each for each in versions if not regions[each].is_at(each, versions[each])]
    for start in range(0, len(changed), _AT_ONCE):
        batch = changed[start : start + _AT_ONCE]
        found = await asyncio.gather(*(regions[each].read(each) for each in batch))
        readings = dict(zip(batch, found, strict=True))
        # A running server moves a chunk as it saves it, and uses the old place for another.
        doubtful = [each for each in batch if not readings[each].version]
        for column, region in (await _open_regions(files, folder, doubtful)).items():
            if region.version(column) != regions[column].version(column):
                readings[column] = await region.read(column)
        yield list(readings.values())


async def _open_regions(
    files: Files, folder: str, columns: Collection[Column]
) -> dict[Column, "_Region"]:
    places = list(dict.fromkeys((x >> 5, z >> 5) for x, z in columns))
    opened = await asyncio.gather(*(_Region.open(files, folder, place) for place in places))
    regions = dict(zip(places, opened, strict=True))
    return {(x, z): regions[x >> 5, z >> 5] for x, z in columns}


class _RegionFile:
    def __init__(self, files: Files, folder: str, place: Column) -> None:
        self._files, self._folder = files, folder
        self._path = f"{folder}/r.{place[0]}.{place[1]}.mca"
        self._header = bytes(2 * SECTOR)
        self.fault: Exception | None = None

    async def read_header(self) -> None:
        try:
            header = await self._files.read(self._path, 0, 2 * SECTOR)
        except OSError as cause:
            self.fault = cause
            return
        # A server leaves a file empty until it has a chunk to put there.
        if header and len(header) < 2 * SECTOR:
            self.fault = nbt.DamagedError("is in a file that is cut short")
        elif header:
            self._header = header

    def entry(self, column: Column) -> _Entry:
        at = 4 * (column[0] % 32 + 32 * (column[1] % 32))
        place, saved_at = (int.from_bytes(self._header[n : n + 4]) for n in (at, SECTOR + at))
        return _Entry(place >> 8, place & 0xFF, saved_at if place else 0)

    async def read(
        self, column: Column, decode: Callable[[dict[str, Any], int, int], T]
    ) -> T | None:
        """None if it was never saved."""
        if self.fault:
            raise self.fault
        if not any(entry := self.entry(column)):
            return None
        method, data = await self._packed(column, entry)
        return await asyncio.to_thread(lambda: decode(nbt.parse(unpack(method, data)), *column))

    async def _packed(self, column: Column, entry: _Entry) -> tuple[int, bytes]:
        start = entry.sector * SECTOR
        if entry.sector < 2 or not entry.sectors:
            raise nbt.DamagedError("has no place in its file")
        data = await self._files.read(self._path, start, entry.sectors * SECTOR) or b""
        length, method = _HEAD.unpack_from(data.ljust(_HEAD.size, b"\0"))
        if length and method & EXTERNAL:
            path = f"{self._folder}/c.{column[0]}.{column[1]}.mcc"
            return method - EXTERNAL, await self._files.read(path, 0, nbt.MAX_BYTES + 1) or b""
        if entry.sectors == 0xFF and len(data) < 4 + length <= nbt.MAX_BYTES:
            # Spigot once let a chunk run on past the most sectors that a header can count.
            data = await self._files.read(self._path, start, 4 + length) or b""
        if not 0 < length <= len(data) - 4:
            raise nbt.DamagedError("is cut short")
        return method, data[_HEAD.size : 4 + length]


class _Region(NamedTuple):
    blocks: _RegionFile
    entities: _RegionFile

    @classmethod
    async def open(cls, files: Files, folder: str, place: Column) -> "_Region":
        both = [_RegionFile(files, f"{folder}/{kind}", place) for kind in ("region", "entities")]
        await asyncio.gather(*(file.read_header() for file in both))
        return cls(*both)

    def version(self, column: Column) -> str:
        if self.blocks.fault or self.entities.fault:
            return ""
        return ".".join(f"{number:x}" for file in self for number in file.entry(column))

    def is_at(self, column: Column, version: str) -> bool:
        return bool(version) and version == self.version(column)

    async def read(self, column: Column) -> Reading:
        sections, frames = await asyncio.gather(
            self.blocks.read(column, read_sections),
            self.entities.read(column, read_frames),
            return_exceptions=True,
        )
        entries = [entry for file in self if any(entry := file.entry(column))]
        faults = [each for each in (sections, frames) if isinstance(each, BaseException)]
        reasons = [*map(_reason, faults), NEVER_SAVED if sections is None else ""]
        if isinstance(sections, UnfinishedError):
            sections = sections.sections
        chunk = SavedChunk(
            *column,
            sections=sections if isinstance(sections, dict) else {},
            frames=frames if isinstance(frames, tuple) else (),
            saved_at=max((entry.saved_at for entry in entries), default=0),
            unknown=reasons[0],
        )
        may_pass = any(isinstance(each, OSError | nbt.DamagedError) for each in faults)
        is_dated = all(e.saved_at and abs(time.time() - e.saved_at) > _COARSE for e in entries)
        return Reading(chunk, self.version(column) if is_dated and not may_pass else "")


def _reason(fault: BaseException) -> str:
    match fault:
        case nbt.DamagedError():
            return f"This chunk is half-written or damaged: it {fault}."
        case nbt.NbtError():
            return f"This chunk {fault}."
        case OSError():
            return f"This chunk's file cannot be read: {str(fault.strerror or fault).rstrip('.')}."
    raise fault
