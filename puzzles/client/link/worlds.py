"""The agent's work on the server's saved worlds, which it only ever reads."""

import asyncio
import time
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager
from uuid import UUID

from msgspec import structs

from puzzles.client.link import frames
from puzzles.client.link.commands import Commands
from puzzles.client.link.faults import LinkError, OutageError, one_line, reason
from puzzles.client.link.folder import Folder
from puzzles.formats.minecraft.regions import Reading, read_chunks
from puzzles.formats.minecraft.worlds import find_worlds

Ask = Callable[[frames.Frame], Awaitable[frames.Frame]]
#: The server's own folder, from Typewriter's.
_ROOT = "../.."
#: Seconds after which the rest waits for the next round, so that pages are not held up.
_TURN = 1.5
_OPEN_FILES = 16


class WorldReader:
    def __init__(self, folder: Folder, commands: Commands | None) -> None:
        self._folder, self._commands = folder, commands
        #: By name. The hub gives only names, so it cannot have any other folder read.
        self._folders: dict[str, str] = {}

    async def carry_out(self, order: frames.WorldOrder, ask: Ask) -> bool:
        """Returns whether steps are left."""
        files, end = _ServerFiles(self._folder), time.monotonic() + _TURN
        while order.step != "none" and time.monotonic() < end:
            try:
                report = await self._take_step(order, files, ask)
            except OutageError:
                # The next survey reports the lost connection, and the hub orders the step again.
                return False
            order = frames.WorldOrder.model_validate(await ask(report))
        return order.step != "none"

    async def _take_step(
        self, order: frames.WorldOrder, files: "_ServerFiles", ask: Ask
    ) -> frames.Frame:
        if order.step == "save" and self._commands:
            return await self._commands.save_worlds()
        if order.step == "save":
            return frames.Saved(problem="Its link has no console.")
        if order.step == "list" or not order.chunks.keys() <= self._folders.keys():
            worlds = await find_worlds(files)
            self._folders = {world.name: world.folder for world in worlds}
            rows = [(each.name, UUID(each.uuid) if each.uuid else None) for each in worlds]
            spawns = {each.name: each.spawn for each in worlds if each.spawn}
            return frames.Worlds(rows=rows, spawns=spawns)
        for world, chunks in order.chunks.items():
            stamps = {(x, z): stamp for x, z, stamp in chunks}
            async for readings in read_chunks(files, self._folders[world], stamps):
                await ask(frames.Chunks(world=world, rows=list(map(_row, readings))))
        return frames.Looked()


def _row(reading: Reading) -> frames.ChunkRow:
    chunk = reading.chunk
    sections = [
        frames.ChunkSection(
            y=y, palette=list(each.palette), indices=each.indices and zlib.compress(each.indices, 1)
        )
        for y, each in chunk.sections.items()
    ]
    return frames.ChunkRow(
        x=chunk.x, z=chunk.z, stamp=reading.version, saved_at=chunk.saved_at,
        unknown=one_line(chunk.unknown), sections=sections,
        frames=list(map(structs.astuple, chunk.frames)),
    )  # fmt: skip


class _ServerFiles:
    """A fault of one file is an ``OSError``. A fault of the host ends all reading."""

    def __init__(self, folder: Folder) -> None:
        self._folder, self._open = folder, asyncio.Semaphore(_OPEN_FILES)
        self._lost: LinkError | None = None

    async def folders(self, path: str) -> Collection[str]:
        async with self._reading():
            listed = await self._folder.list(f"{_ROOT}/{path}") or {}
        return [name for name, stamp in listed.items() if stamp.is_folder]

    async def read(self, path: str, start: int, size: int) -> bytes | None:
        async with self._reading():
            return await self._folder.read(f"{_ROOT}/{path}", start, size)

    @asynccontextmanager
    async def _reading(self) -> AsyncIterator[None]:
        async with self._open:
            if self._lost:
                raise self._lost
            try:
                yield
            except LinkError as fault:
                if fault.kind is None:
                    raise OSError(reason(fault.__cause__ or fault)) from fault
                self._lost = fault
                raise
