"""Keeping the chunks that were read from a server's files. A world goes by its ``World.name``."""

from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, datetime
from itertools import islice

from django.utils import timezone
from msgspec import structs

from puzzles.rules.chunks import SavedChunk
from puzzles.servers.blocks.changes import note_change
from puzzles.servers.blocks.packing import pack
from puzzles.servers.models import GameServer, WorldChunk
from stats.core.sql import look_up
from stats.core.transactions import writing

#: A chunk's x and z.
Spot = tuple[int, int]
#: The most chunks that one transaction writes, so that play never waits long.
_AT_ONCE = 32
_CHANGING = ("stamp", "saved_at", "read_at", "is_imported", "unknown", "contents")


def store_chunks(
    server: GameServer,
    world: str,
    chunks: Iterable[SavedChunk],
    *,
    stamps: Mapping[Spot, str] | None = None,
    is_imported: bool = False,
) -> None:
    """Replace what is known of these chunks. Call it outside ``writing()``, since it compresses.

    ``stamps_of`` gives the stamps back. Imported chunks are never pruned.
    """
    now, remaining = timezone.now(), iter(chunks)
    while some := {(each.x, each.z): each for each in islice(remaining, _AT_ONCE)}:
        rows = [
            WorldChunk(
                server=server, world=world, x=chunk.x, z=chunk.z, read_at=now,
                stamp=(stamps or {}).get(spot, ""), is_imported=is_imported, unknown=chunk.unknown,
                saved_at=datetime.fromtimestamp(chunk.saved_at, UTC) if chunk.saved_at else None,
                contents=pack(structs.replace(chunk, saved_at=0)),
            )
            for spot, chunk in some.items()
        ]  # fmt: skip
        with writing():
            before = _contents(server, world, some)
            WorldChunk.objects.bulk_create(
                rows,
                update_conflicts=True,
                unique_fields=("server", "world", "x", "z"),
                update_fields=_CHANGING,
            )
            # A server saves a chunk again and again while a player is near it.
            if _contents(server, world, some) != before:
                note_change()


def stamps_of(server: GameServer, world: str) -> dict[Spot, str]:
    """Every stored chunk of a world, known or not, with the stamp that it was stored with."""
    rows = WorldChunk.objects.filter(server=server, world=world).values_list("x", "z", "stamp")
    return {(x, z): stamp for x, z, stamp in rows}


def confirm_chunks(server: GameServer, world: str, spots: Collection[Spot]) -> None:
    """Note that the files were looked at just now, and hold these chunks as they are stored."""
    rows = WorldChunk.objects.filter(server=server, world=world).values_list("pk", "x", "z")
    unchanged = set(spots)
    keys = [key for key, x, z in rows if (x, z) in unchanged]
    for start in range(0, len(keys), 8 * _AT_ONCE):
        with writing():
            some = WorldChunk.objects.filter(pk__in=keys[start : start + 8 * _AT_ONCE])
            some.update(read_at=timezone.now())


def drop_chunks_but(server: GameServer, wanted: Mapping[str, Collection[Spot]]) -> None:
    """Forget what a link has read and nobody wants any more."""
    rows = WorldChunk.objects.filter(server=server, is_imported=False)
    kept = {(world, *spot) for world, spots in wanted.items() for spot in spots}
    stored = rows.values_list("pk", "world", "x", "z")
    keys = [key for key, world, x, z in stored if (world, x, z) not in kept]
    for start in range(0, len(keys), _AT_ONCE):
        with writing():
            rows.filter(pk__in=keys[start : start + _AT_ONCE]).delete()
            note_change()


def _contents(server: GameServer, world: str, spots: Iterable[Spot]) -> set[tuple[int, int, bytes]]:
    keys = [(server.pk, world, *spot) for spot in spots]
    rows = look_up(WorldChunk, ("server", "world", "x", "z"), keys, ("contents",))
    return {(x, z, bytes(contents)) for _, _, x, z, contents in rows}
