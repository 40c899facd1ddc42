"""Reading blocks into the store from a folder or a schematic on this machine."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Iterator, Sequence
from pathlib import Path

from puzzles.content.queries.wanted import MOST_CHUNKS, wanted_chunks
from puzzles.formats.minecraft.files import LocalFiles
from puzzles.formats.minecraft.regions import Reading, read_chunks
from puzzles.formats.minecraft.schematic import read_schematic
from puzzles.formats.minecraft.worlds import MAX_NAME, World, find_worlds, worlds_in
from puzzles.rules.space import Block, Box, Step
from puzzles.servers.actions import register_server
from puzzles.servers.blocks.drawn import place_schematic
from puzzles.servers.blocks.saved import Spot, store_chunks
from puzzles.servers.blocks.worlds import FoundWorld, store_worlds, world_called, worlds_of
from puzzles.servers.models import GameServer
from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.transactions import writing


def import_schematic(
    path: Path, server: str, world: str | None, at: Step | None, *, actor: Actor
) -> str:
    """Without ``at``, it goes where it was copied from. Returns a report."""
    _check_name(world)
    name = "".join(filter(str.isprintable, path.name))
    try:
        with path.open("rb") as file:
            schematic = read_schematic(file, name)
    except OSError as cause:
        raise _unreadable(path, cause) from cause
    own = register_server(server, actor=actor)
    first = next((each.name for each in worlds_of(own) if each.is_first), "world")
    corner = Block(world or first, *(at or schematic.corner))
    low, high = place_schematic(schematic, name, corner, own, actor=actor).box
    return f"Placed {name} in {low.world} on {own}, from {low} to {high}."


def import_world(
    path: Path, server: str, world: str | None, corners: tuple[Step, Step] | None, *, actor: Actor
) -> str:
    """A box, or else what lies around every position in the draft. Returns a report."""
    _check_name(world)
    worlds, is_whole = _worlds_at(path, world)
    found = [FoundWorld(e.name, e.uuid, is_whole and e is worlds[0], e.spawn) for e in worlds]
    chosen = world_called(world, found) if world else found[0]
    names = ", ".join(each.name for each in worlds)
    if chosen is None:
        raise RefusedError(f"{path} has no world named {world}. It has {names}.")
    is_doubtful = len(worlds) > 1 or (path / "server.properties").exists()
    if corners and not world and not worlds[0].is_main and is_doubtful:
        raise RefusedError(f"The main world of {path} is missing. Give --world: one of {names}.")
    spots = _spots_between(corners) if corners else []
    own = register_server(server, actor=actor)
    found = _keep_worlds(own, found, is_whole=is_whole)
    folders = {new.name: old.folder for new, old in zip(found, worlds, strict=True)}
    name = next(new.name for new, old in zip(found, worlds, strict=True) if old.name == chosen.name)
    wanted = {name: spots} if corners else wanted_chunks(own)
    lines = [
        line
        for each, its_spots in wanted.items()
        if each in folders and (each == name or not world)
        for line in _read(own, each, LocalFiles(path / folders[each]), its_spots)
    ]
    with writing():
        audit(actor, "import_world", own.name, after={"worlds": list(folders)})
    return "\n".join(lines) or (
        f"No position on the pages of {own} lies in {name if world else ', '.join(folders)}, so no "
        "blocks were read. Give a box with --from and --to, or the world's name with --world."
    )


def _worlds_at(path: Path, name: str | None) -> tuple[list[World], bool]:
    """Those of a server's folder, which are all that it has, or those of one world's."""
    files = LocalFiles(path)
    try:
        asyncio.run(files.folders("."))
    except OSError as cause:
        raise _unreadable(path, cause) from cause
    folder = path.resolve()
    own_name = (folder.parent if folder.name in ("DIM-1", "DIM1") else folder).name
    own_name = "world" if own_name == "overworld" else own_name
    if worlds := asyncio.run(worlds_in(files, ".", own_name)):
        if name and not world_called(name, [FoundWorld(each.name, each.uuid) for each in worlds]):
            return asyncio.run(worlds_in(files, ".", name))[:1], False
        _check_name(own_name)
        return [worlds[0]._replace(is_main=True), *worlds[1:]], False
    if worlds := asyncio.run(find_worlds(files)):
        is_server = (path / "server.properties").is_file() or (path / "plugins").is_dir()
        return worlds, is_server and worlds[0].is_main
    raise RefusedError(
        f"{path} holds no world. Give a server's folder, or one world's, such as world/."
    )


def _keep_worlds(
    server: GameServer, found: list[FoundWorld], *, is_whole: bool
) -> list[FoundWorld]:
    """A world that the hub knows keeps its name there, whatever its copy's folder is called."""
    known = [] if is_whole else worlds_of(server)
    same = (world_called(e.uuid or e.name, known) or world_called(e.name, known) for e in found)
    kept = [
        FoundWorld(old.name, new.uuid or old.uuid, spawn=new.spawn or old.spawn) if old else new
        for old, new in zip(same, found, strict=True)
    ]
    store_worlds(server, kept, is_whole=is_whole)
    return kept


def _spots_between(corners: tuple[Step, Step]) -> list[Spot]:
    low, high = box = Box.around(Block("", *corner) for corner in corners)
    count = ((high.x >> 4) - (low.x >> 4) + 1) * ((high.z >> 4) - (low.z >> 4) + 1)
    if count > MOST_CHUNKS:
        raise RefusedError(f"That box has {count:,} chunks, and the limit is {MOST_CHUNKS:,}.")
    return [(x, z) for _, x, z in box.chunks()]


def _read(server: GameServer, world: str, files: LocalFiles, spots: Sequence[Spot]) -> list[str]:
    reasons, frames = Counter[str](), 0
    for readings in _one_by_one(read_chunks(files, ".", dict.fromkeys(spots, ""))):
        chunks = [each.chunk for each in readings]
        store_chunks(server, world, chunks, is_imported=True)
        reasons.update(chunk.unknown for chunk in chunks)
        frames += sum(len(chunk.frames) for chunk in chunks)
    known = reasons.pop("", 0)
    return [
        f"{world}: chunks read: {known:,} of {len(spots):,}. Item frames: {frames:,}.",
        *(f"  {count:,} unknown: {reason}" for reason, count in reasons.most_common()),
    ]


def _one_by_one(batches: AsyncIterator[list[Reading]]) -> Iterator[list[Reading]]:
    """The database cannot be used inside an event loop, so the loop runs only between writes."""

    async def following() -> list[Reading] | None:
        return await anext(batches, None)

    with asyncio.Runner() as runner:
        while batch := runner.run(following()):
            yield batch


def _check_name(world: str | None) -> None:
    if world is not None and not (0 < len(world) <= MAX_NAME and world.isprintable()):
        raise RefusedError(f"A world's name has 1 to {MAX_NAME} printable characters.")


def _unreadable(path: Path, cause: OSError) -> RefusedError:
    return RefusedError(f"{path} cannot be read: {cause.strerror}.")
