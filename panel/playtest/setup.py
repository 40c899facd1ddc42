"""What a playtest is played on: the draft's rules and the known world, around one entry."""

from dataclasses import dataclass
from functools import cached_property
from math import dist

from panel.playtest import areas
from panel.playtest.ground import Ground
from panel.playtest.walls import surroundings, walls_at
from puzzles.content.queries.snapshot import Snapshot
from puzzles.link.validation import linked_servers
from puzzles.rules import catalog
from puzzles.rules.entries.areas import Area
from puzzles.rules.entries.entry import Foreign
from puzzles.rules.entries.facts import Fact, PlaceholderGroup
from puzzles.rules.entries.fields import FactRef
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.footprints import boxes_of
from puzzles.rules.rulebook import Rulebook, board_for
from puzzles.rules.space import COMPASS, Block, Box
from puzzles.rules.terrain import Terrain
from puzzles.rules.typewriter.departures import departures
from stats.core.errors import RefusedError

#: Enough to find a place to stand.
_MOST_ANCHORS = 50


@dataclass
class PlaytestSetup:
    draft: Snapshot
    parsed: catalog.Parsed
    puzzle: Puzzle | Area
    #: The game server whose pages and walls are used.
    server: str | None
    terrain: Terrain
    #: The linked servers that run the entry.
    linked: list[str]

    @cached_property
    def departures(self) -> list[str]:
        """How those servers would play it otherwise."""
        return list(departures(self.puzzle, self.rulebook.entries)) if self.linked else []

    @cached_property
    def rulebook(self) -> Rulebook:
        """The server's entries, less other puzzles that are too unfinished to publish."""
        running = [each.data for page in self.draft.pages_on(self.server) for each in page.enabled]
        others = [catalog.parse(data) for data in running if data["id"] != self.parsed.data["id"]]
        ready = [each.data for each in others if not _flaw(each)]
        return Rulebook([*ready, self.parsed.data], self.draft.snippets)

    @cached_property
    def facts(self) -> list[str]:
        """The facts that gate the puzzle, and those that it and its triggers read or write."""
        entries, gating = self.rulebook.entries, self.rulebook.facts_gating(self.puzzle.id)
        keys = dict.fromkeys(sorted(gating & entries.keys()))
        reached = [self.puzzle.id]
        for key in reached:
            for _, ref in entries[key].references():
                if ref in entries and ref not in reached:
                    reached.append(str(ref))
                if ref in entries and (isinstance(ref, FactRef) or isinstance(entries[ref], Fact)):
                    keys[str(ref)] = None
        return list(keys)

    @cached_property
    def groups(self) -> list[str]:
        """The group entries whose members only a game server knows. Teams stand in for them."""
        entries = self.rulebook.entries
        named = {getattr(entry, "group", "") for entry in entries.values()}
        return [key for key in named if isinstance(entries.get(key), Foreign | PlaceholderGroup)]

    @cached_property
    def has_teams(self) -> bool:
        facts = (self.rulebook.get(key, Fact) for key in self.facts)
        return any(fact and fact.group in self.groups for fact in facts)

    @cached_property
    def ground(self) -> Ground:
        if isinstance(self.puzzle, Area):
            return areas.ground_of(self.puzzle, self.terrain)
        anchors = self.puzzle.anchors
        plates = set(anchors) if board_for(self.puzzle).cooperative else set()
        return Ground(self.terrain, min(anchor.y for anchor in anchors), plates)

    @cached_property
    def places_to_stand(self) -> list[Block]:
        """Cells on the puzzle's side of any wall; first the free ones within its radius."""
        if isinstance(self.puzzle, Area):
            return areas.places_to_stand(self.puzzle, self.ground)
        anchors, radius = self.puzzle.anchors[:_MOST_ANCHORS], self.puzzle.activation_radius
        low, high = Box.around(anchors)
        cells = {anchor._replace(y=low.y) for anchor in anchors}
        taken = set(cells)
        for _ in range(3):
            beside = {cell.beside(way) for cell in cells for way in COMPASS}
            cells |= {cell for cell in beside if not self.terrain.is_solid(cell)}
        # North-west of the middle, since a pattern's grid lies south-east of its one position.
        best = (low.x + high.x) / 2 - 1, low.y, (low.z + high.z) / 2 - 1

        def drawbacks(cell: Block) -> tuple[bool, bool, float, Block]:
            away = min(dist(cell[1:], anchor[1:]) for anchor in anchors)
            return 0 < radius < away + 1, cell in taken, dist(cell[1:], best), cell

        free = {self.ground.landing(cell) for cell in cells if self.ground.fits(cell)}
        return sorted(free or cells, key=drawbacks)


def load_setup(row: int, server: str | None) -> PlaytestSetup:
    draft = Snapshot.of_draft()
    found = [(page, each) for page in draft.pages for each in page.entries if each.pk == row]
    if not found:
        raise RefusedError("That entry is not in the draft.")
    page, parsed = found[0][0], catalog.parse(found[0][1].data)
    if flaw := _flaw(parsed):
        raise RefusedError(flaw)
    puzzle = parsed.entry
    if not isinstance(puzzle, Puzzle | Area) or not puzzle.anchors:
        raise RefusedError("Only a puzzle with pieces at fixed positions can be playtested.")
    boxes = [surroundings(puzzle.anchors[0]), *boxes_of(puzzle)]
    world = walls_at(puzzle.anchors[0], page.servers, server, boxes)
    server, terrain = world.server, world.terrain()
    if isinstance(puzzle, Puzzle):
        board_for(puzzle).assume_unreported(terrain, world.has_seen)
    if server is None and page.servers:
        server = page.servers[0]
    linked = list(filter(page.runs_on, linked_servers()))
    return PlaytestSetup(draft, parsed, puzzle, server, terrain, linked)


def _flaw(parsed: catalog.Parsed) -> str | None:
    """Why an entry cannot be played."""
    problems = list(parsed.problems)
    if isinstance(parsed.entry, Puzzle | Area):
        problems += parsed.entry.problems({})
    for problem in problems:
        if problem.severity == "error":
            return f"{'.'.join(map(str, problem.path))}: {problem.message}"
    return None
