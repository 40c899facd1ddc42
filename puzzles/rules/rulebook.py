"""The entries that run on one game server, compiled for play."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar

from puzzles.rules import catalog
from puzzles.rules.areas.layout import AreaLayouts
from puzzles.rules.boards.board import Board
from puzzles.rules.effects import VariableJson, Watch
from puzzles.rules.engine.nearness import Nearness
from puzzles.rules.entries.actions.flow import GroupTrigger
from puzzles.rules.entries.areas import Area
from puzzles.rules.entries.chains import Chain
from puzzles.rules.entries.entry import Entry, Foreign
from puzzles.rules.entries.facts import (
    CountdownFact,
    CriteriaAudience,
    Criterion,
    CronFact,
    Fact,
    PlayerGroup,
    StatusFact,
    TimedFact,
)
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.entries.word_game import WordGame
from puzzles.rules.space import Block, Box, Chunk
from puzzles.rules.texts import snippets
from puzzles.rules.texts.placeholders import PLACEHOLDER
from puzzles.rules.texts.storable import mended

E = TypeVar("E", bound=Entry)
AnyBoard = Board[Any, Any]
#: The placeholders that the hub fills by itself.
OWN_PLACEHOLDERS = frozenset({"player_name", "player_uuid", "player_world"})
_BLOCKS_REMEMBERED = 16_384


class Ground(NamedTuple):
    """What a player who steps onto a block may set off."""

    #: The puzzles that reach it, if nothing depends on where in the block they stand.
    plain: frozenset[str] | None
    in_area: bool
    #: The areas whose blocks are guarded for them there.
    within_reach: frozenset[str]


class Rulebook:
    """Immutable, so every server that runs the same pages can share one."""

    def __init__(
        self, entries: Iterable[catalog.EntryData] = (), texts: Mapping[str, object] | None = None
    ) -> None:
        self.parsed = {p.entry.id: p for p in map(catalog.parse, entries) if p.entry}
        self.entries = {key: p.entry for key, p in self.parsed.items() if p.entry}
        self.boards = {p.id: board_for(p) for p in self.all(Puzzle)}
        self.nearness = Nearness(self.all(Puzzle))
        self.areas = AreaLayouts(self.all(Area))
        self.ground = lru_cache(_BLOCKS_REMEMBERED)(self._ground)
        self.word_game = next(self.all(WordGame), None)
        self.snippets = {
            key: mended(text)
            if isinstance(text := (texts or {}).get(snippets.PREFIX + key), str)
            else default
            for key, default in snippets.DEFAULTS.items()
        }

    def all(self, kind: type[E]) -> Iterator[E]:
        return (entry for entry in self.entries.values() if isinstance(entry, kind))

    def get(self, key: str, kind: type[E]) -> E | None:
        entry = self.entries.get(key)
        return entry if isinstance(entry, kind) else None

    def _ground(self, world: str, x: int, y: int, z: int) -> Ground:
        within, edges = self.nearness.of_block(world, x, y, z)
        in_area = bool(self.areas.holding(block := Block(world, x, y, z)))
        plain = not (edges or in_area) and self.cooperative.isdisjoint(within)
        return Ground(within if plain else None, in_area, self.areas.within_reach(block))

    def can_be_won(self, key: str) -> bool:
        """Whether a puzzle or an area has this id."""
        return key in self.boards or key in self.areas

    def fingerprint(self, key: str) -> str | None:
        return self.parsed[key].fingerprint if key in self.parsed else None

    @cached_property
    def filters(self) -> dict[str, list[CriteriaAudience | Foreign]]:
        """The audience filters that list each entry as a child."""
        filters = defaultdict(list)
        for entry in self.entries.values():
            if isinstance(entry, CriteriaAudience | Foreign):
                for child in entry.children:
                    filters[child].append(entry)
        return dict(filters)

    @cached_property
    def readers(self) -> dict[str, set[str]]:
        """The puzzles whose audience depends on each fact."""
        readers = defaultdict(set)
        for puzzle in self.boards:
            for fact in self.facts_gating(puzzle):
                readers[fact].add(puzzle)
        return dict(readers)

    def facts_gating(self, puzzle: str) -> set[str]:
        facts: set[str] = set()
        seen, waiting = {puzzle}, [self.entries[puzzle]]
        while waiting:
            entry = waiting.pop()
            facts.update(criterion.fact for _, criterion in entry.values_of(Criterion))
            above = [each for each in self.filters.get(entry.id, ()) if each.id not in seen]
            seen.update(each.id for each in above)
            waiting += above
        return facts

    @cached_property
    def status_facts(self) -> dict[str, list[StatusFact]]:
        """The Solved and Active facts that look at each puzzle."""
        facts = defaultdict(list)
        for fact in self.all(StatusFact):
            facts[str(fact.puzzle_id)].append(fact)
        return dict(facts)

    @cached_property
    def group_kinds(self) -> frozenset[str]:
        """The group entries in use in which a player may have company."""
        used = {e.group for e in self.entries.values() if isinstance(e, Fact | GroupTrigger)}
        return frozenset(used.intersection(self.entries) - {g.id for g in self.all(PlayerGroup)})

    @cached_property
    def sharing_groups(self) -> frozenset[str]:
        """The group entries by which a puzzle is shared, or may be through a variable."""
        facts = (
            self.get(puzzle.fact, Fact)
            for puzzle in self.all(Puzzle)
            if puzzle.shares_progress or self.parsed[puzzle.id].variables
        )
        return frozenset(fact.group for fact in facts if fact and fact.group in self.entries)

    @cached_property
    def fading(self) -> dict[str, list[str]]:
        """The facts that gate each puzzle and change with time alone."""
        fading = defaultdict(list)
        for fact, puzzles in self.readers.items():
            if isinstance(self.entries.get(fact), TimedFact | CronFact | CountdownFact):
                for puzzle in puzzles:
                    fading[puzzle].append(fact)
        return dict(fading)

    @cached_property
    def chained(self) -> frozenset[str]:
        return frozenset(key for chain in self.all(Chain) for key in chain.puzzle_entry_ids)

    @cached_property
    def cooperative(self) -> frozenset[str]:
        return frozenset(key for key, board in self.boards.items() if board.cooperative)

    @cached_property
    def asked(self) -> frozenset[str]:
        """The placeholders and variables whose values are worth keeping."""
        keys = (variable["key"] for variable in self.watch["variables"])
        return frozenset([*self.watch["placeholders"], *keys])

    @cached_property
    def variable_puzzles(self) -> list[catalog.Parsed]:
        return [self.parsed[key] for key in self.boards if self.parsed[key].variables]

    @cached_property
    def chunks(self) -> frozenset[Chunk]:
        """All that a game server is asked to watch."""
        return frozenset(Block(**box["low"]).chunk for box in self.watch["boxes"])

    @cached_property
    def watchers(self) -> dict[Chunk, dict[str, Box]]:
        """For each chunk, the part of it that each puzzle needs to know."""
        watchers: dict[Chunk, dict[str, Box]] = defaultdict(dict)
        for key, board in self.boards.items():
            for box in board.watched() if board.puzzle.anchors else ():
                for chunk in box.chunks():
                    part = box.within(chunk)
                    watchers[chunk][key] = Box.around([*part, *watchers[chunk].get(key, part)])
        return dict(watchers)

    @cached_property
    def watch(self) -> Watch:
        boxes = dict.fromkeys(box for parts in self.watchers.values() for box in parts.values())
        boxes |= dict.fromkeys(self.areas.watched)
        own = [p for p in self.parsed.values() if not isinstance(p.entry, Foreign)]
        texts = json.dumps([[p.data for p in own], self.snippets], ensure_ascii=False)
        variables: dict[str, VariableJson] = {
            v.key: {"key": v.key, "ref": v.ref, "data": v.data} for p in own for v in p.variables
        }
        for entry in self.entries.values():
            for _, criterion in entry.values_of(Criterion):
                if self.get(fact := str(criterion.fact), Foreign):
                    variables[fact] = {"key": fact, "ref": fact, "data": None}
        return {
            "type": "watch",
            "boxes": [{"low": low.json(), "high": high.json()} for low, high in boxes],
            "placeholders": sorted(set(PLACEHOLDER.findall(texts)) - OWN_PLACEHOLDERS),
            "variables": list(variables.values()),
        }


def board_for(puzzle: Puzzle) -> AnyBoard:
    return catalog.board_type(puzzle)(puzzle)
