"""The list of each server's worlds, and the names that positions give them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from puzzles.rules.space import Step
from puzzles.servers.blocks.changes import note_change
from puzzles.servers.models import GameServer, World, WorldChunk
from stats.core.transactions import writing


class FoundWorld(NamedTuple):
    #: Bukkit's name for it, of 200 characters at most.
    name: str
    #: With dashes. Blank if it is not known.
    uuid: str = ""
    is_first: bool = False
    spawn: Step | None = None


def store_worlds(server: GameServer, found: Iterable[FoundWorld], *, is_whole: bool = True) -> None:
    """Record a server's worlds. A whole list drops the others, and what was read of them."""
    given = {each.name: each._replace(uuid=each.uuid.lower()) for each in found}
    before = {each.name: each for each in worlds_of(server)}
    if not is_whole:
        kept = {name for name, each in before.items() if each.is_first}
        given = before | {name: new._replace(is_first=name in kept) for name, new in given.items()}
    if given == before:
        return
    with writing():
        World.objects.filter(server=server).delete()
        World.objects.bulk_create(World(server=server, **each._asdict()) for each in given.values())
        WorldChunk.objects.filter(server=server, world__in=before.keys() - given.keys()).delete()
        note_change()


def worlds_of(server: GameServer | None) -> list[FoundWorld]:
    """The first world, then the others by name. Empty if its folder was never read.

    With None, they are those of every server.
    """
    rows = World.objects.filter(server=server) if server else World.objects.all()
    return [FoundWorld(e.name, e.uuid, e.is_first, e.spawn and tuple(e.spawn)) for e in rows]


def world_called(given: str, worlds: Sequence[FoundWorld]) -> FoundWorld | None:
    """As Typewriter looks for it: as a UUID, as a name, and then in any case."""
    # From Minecraft 26.1 a folder keeps only a name's key: `Xmas Town` lies in `xmas_town`.
    key = given.lower().replace(" ", "_")
    found = (
        [each for each in worlds if each.uuid and each.uuid == given.lower()]
        or [each for each in worlds if each.name == given]
        or [each for each in worlds if each.name.lower() == given.lower()]
        or [each for each in worlds if each.name == key]
    )
    return found[0] if found else None


def names_of(given: str, worlds: Sequence[FoundWorld]) -> list[str]:
    """All under which a world's rows may be stored, its own name first."""
    found = world_called(given, worlds)
    return list(dict.fromkeys((found.name, found.uuid or given, given))) if found else [given]
