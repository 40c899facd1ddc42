"""The live puzzles that can no longer be solved in their rooms."""

from collections.abc import Iterator
from typing import NamedTuple

from puzzles.content.queries.releases import live_release_id, snapshot_of
from puzzles.content.queries.snapshot import EntrySnapshot, PageSnapshot
from puzzles.content.validation.rooms import Room, Visit, is_fixed, rooms_of
from puzzles.content.validation.solver_pool import answer
from puzzles.rules import catalog
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.needs import MISSING_BLOCK
from puzzles.rules.solvers.answers import NoSolution
from puzzles.servers.blocks.reading import KnownWorld
from puzzles.servers.models import GameServer


class BrokenRoom(NamedTuple):
    server: GameServer
    page: PageSnapshot
    entry: EntrySnapshot
    puzzle: Puzzle
    #: Whole sentences.
    reason: str


def broken_rooms(*, only: int | None = None) -> list[BrokenRoom]:
    """Those of every server, or of the one with this key."""
    servers = GameServer.objects.all() if only is None else GameServer.objects.filter(pk=only)
    return [broken for server in servers for broken in _broken_on(server)]


def _broken_on(server: GameServer) -> Iterator[BrokenRoom]:
    world = KnownWorld(server)
    pages = snapshot_of(live_release_id()).pages_on(server.name) if world.version else ()
    rows = ((page, row, catalog.parse(row.data)) for page in pages for row in page.enabled)
    visits = [
        (page, row, Visit(parsed, parsed.entry, world))
        for page, row, parsed in rows
        if isinstance(parsed.entry, Puzzle) and is_fixed(parsed, parsed.entry)
    ]
    rooms = rooms_of([visit for *_, visit in visits])
    for (page, row, visit), room in zip(visits, rooms, strict=True):
        if room.sources & {"files", "survey"} and (reason := _reason(visit, room)):
            if room.sources & {"schematic", "paint"}:
                reason += " This also goes by paint or a schematic, which players do not meet."
            yield BrokenRoom(server, page, row, visit.puzzle, reason)


def _reason(visit: Visit, room: Room) -> str | None:
    if isinstance(room.answer, NoSolution) and not isinstance(answer(visit.parsed), NoSolution):
        return room.answer.reason
    return next((each.message for each in room.problems if each.code == MISSING_BLOCK), None)
