"""Which chunks of a server's worlds the hub wants to know."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

from puzzles.content.queries.releases import live_release_id, rulebook_of
from puzzles.content.queries.snapshot import Snapshot
from puzzles.rules import catalog
from puzzles.rules.entries.areas import Area
from puzzles.rules.entries.entry import Entry
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.footprints import boxes_of, positions_of
from puzzles.rules.space import WORLD_EDGE, Box, Chunk
from puzzles.servers.blocks.requests import viewed_chunks
from puzzles.servers.blocks.saved import Spot
from puzzles.servers.blocks.worlds import world_called, worlds_of
from puzzles.servers.models import GameServer

#: How far around a position the world is read, in blocks.
REACH = 24
MOST_CHUNKS = 8192
_MOST_FOR_AN_ENTRY = 512


def wanted_chunks(server: GameServer) -> dict[str, list[Spot]]:
    """By ``World.name``, so store the server's worlds first. The most urgent come first.

    That is where builders have looked lately, then where the draft's and the live release's
    entries stand, then what lies around those. It reads the whole draft.
    """
    pages = Snapshot.of_draft().pages_on(server.name)
    drafted = (catalog.parse(each.data) for page in pages for each in page.entries)
    live = rulebook_of(live_release_id(), server.name).entries.values()
    places = [*map(_places_of_parsed, drafted), *map(_places_of, live)]
    under = chain.from_iterable(each[0] for each in places)
    around = chain.from_iterable(each[1] for each in places)
    worlds, found = worlds_of(server), defaultdict[str, dict[Spot, None]](dict)
    chunks = dict.fromkeys(chain(viewed_chunks(server), under, around))
    called = {name: world_called(name, worlds) for name in {chunk[0] for chunk in chunks}}
    real = ((world.name, x, z) for name, x, z in chunks if (world := called[name]))
    for name, x, z in islice(real, MOST_CHUNKS):
        found[name][x, z] = None
    return {name: list(spots) for name, spots in found.items()}


@lru_cache(maxsize=20_000)
def _places_of_parsed(parsed: catalog.Parsed) -> tuple[list[Chunk], list[Chunk]]:
    return _places_of(parsed.entry) if parsed.entry else ([], [])


def _places_of(entry: Entry) -> tuple[list[Chunk], list[Chunk]]:
    """The chunks that hold its positions, and those around them."""
    blocks = [at for at in positions_of(entry) if max(abs(at.x), abs(at.z)) <= WORLD_EDGE]
    if not blocks:
        return [], []
    boxes = [Box(block, block).grown(REACH, 0) for block in blocks]
    if isinstance(entry, Puzzle | Area):
        boxes += boxes_of(entry)
    if isinstance(entry, Area):
        boxes.append(entry.box)
    return [block.chunk for block in blocks], list(islice(_chunks(boxes), _MOST_FOR_AN_ENTRY))


def _chunks(boxes: list[Box]) -> Iterator[Chunk]:
    seen: set[Chunk] = set()
    for chunk in chain.from_iterable(box.chunks() for box in boxes):
        if chunk not in seen and max(abs(chunk[1]), abs(chunk[2])) <= WORLD_EDGE >> 4:
            seen.add(chunk)
            yield chunk
        elif chunk not in seen:
            return
