"""Where one player stands in play: their facts, puzzles and chains."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from random import Random
from uuid import UUID

from django.utils import timezone

from panel.console.linking.facts import Gap, LinkedFacts
from puzzles.content.queries.published import published
from puzzles.play import models
from puzzles.play.runtime.clock import hub_date
from puzzles.play.storage.journal import player_on
from puzzles.play.storage.shared_store import DatabaseStore
from puzzles.rules.engine import facts
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.entries.facts import GlobalGroup, PlayerGroup, StoredFact, Written
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.rulebook import Rulebook
from puzzles.rules.state import Session
from puzzles.rules.texts.rewards import summary_of
from puzzles.rules.typewriter.paying_once import closing_facts
from stats.core.database import to_milliseconds
from stats.ingest.families import Families
from stats.models import Leaderboard

_MOST_GROUPS = 200


@dataclass(frozen=True)
class FactRow:
    id: str
    name: str
    kind: str
    shared: bool
    #: None if it is shared, and the hub cannot tell which group the player is in.
    group: str | None
    value: int
    updated_at: datetime | None
    gaps: Sequence[Gap] = ()


@dataclass(frozen=True)
class PuzzleRow:
    id: str
    title: str
    state: str
    session: Session | None
    shared: bool
    group: str | None
    #: The facts by which a solve keeps the player from the puzzle, or from its reward.
    locks: list[FactRow]

    def groups_with_progress(self) -> list[str]:
        """To choose from, when the hub cannot tell which is the player's."""
        boards = models.GroupBoard.objects.filter(puzzle=self.id).values_list("group", flat=True)
        solves = models.GroupSolve.objects.filter(puzzle=self.id).values_list("group", flat=True)
        return list(boards.union(solves).order_by("group")[:_MOST_GROUPS])


@dataclass(frozen=True)
class ChainRow:
    title: str
    puzzle: str
    started_at: datetime


class PlayerProgress:
    def __init__(self, uuid: UUID) -> None:
        self._uuid = str(uuid)
        self._family = Families().of(self._uuid)
        presences = models.Presence.objects.filter(player=uuid).select_related("server__stream")
        presence = max(presences, key=lambda p: (p.server.stream.online, p.pk), default=None)
        self.server = presence.server.name if presence else None
        self.online = presence is not None and presence.server.stream.online
        self._player = player_on(presence.server_id, self._uuid) if presence else None
        if presence and self._player and presence.server.stream.lapsed:
            self._player.sessions = {}

    def facts(self) -> list[FactRow]:
        entries = published(StoredFact, self.server)
        groups = {key: self._group(book, fact.group) for key, (fact, book) in entries.items()}
        own = {self._uuid, *filter(None, groups.values())}
        stored = {(row.entry, row.group): row for row in models.Fact.objects.filter(group__in=own)}
        linked = LinkedFacts(UUID(self._uuid), own)
        known = [
            self._fact(fact, groups[key], stored.get((key, groups[key] or "")), linked)
            for key, (fact, _) in entries.items()
        ]
        others = [
            FactRow(key, key, "Not in the release", False, group, row.value, row.updated_at)
            for (key, group), row in stored.items()
            if key not in entries and group == self._uuid
        ]
        return sorted(known + others, key=lambda row: (row.updated_at is None, row.name.casefold()))

    def puzzles(self) -> list[PuzzleRow]:
        """Those that the player has to do with come first."""
        return sorted(self._puzzles(), key=lambda row: (not row.state, row.title.casefold()))

    def chains(self) -> list[ChainRow]:
        steps = models.ChainProgress.objects.filter(player__in=self._family)
        boards = Leaderboard.objects.in_bulk([key for s in steps for key in (s.chain, s.puzzle)])
        title = {key: str(board) for key, board in boards.items()}
        return [
            ChainRow(title.get(s.chain, s.chain), title.get(s.puzzle, s.puzzle), s.started_at)
            for s in steps
        ]

    def waiting_rewards(self) -> list[tuple[str, int]]:
        """Each reward in words, oldest first, and how many times it will be paid."""
        held = models.HeldReward.objects.filter(player__in=self._family).order_by("pk")
        return list(Counter(summary_of(each.effect) for each in held).items())

    def _fact(
        self, fact: StoredFact, group: str | None, row: models.Fact | None, linked: LinkedFacts
    ) -> FactRow:
        value = 0
        if row:
            written = Written(row.value, to_milliseconds(row.updated_at))
            value = fact.reading(written, hub_date(), timezone.get_default_timezone())
        updated_at = row.updated_at if row else None
        is_hubs = bool(row and not row.origin)
        gaps = list(linked.gaps(fact, group, value, is_hubs=is_hubs)) if group else []
        return FactRow(
            fact.id, fact.label, fact.title, group != self._uuid, group, value, updated_at, gaps
        )

    def _puzzles(self) -> Iterator[PuzzleRow]:
        store, fact_rows = DatabaseStore(), self.facts()
        completions = store.completions(self._uuid)
        for key, (puzzle, rulebook) in published(Puzzle, self.server).items():
            kind = puzzle.shared_by(rulebook.entries)
            group = kind and (self._group(rulebook, kind) or completions.get(key))
            session = self._player.sessions.get(key) if self._player else None
            lasting = key in completions and bool(puzzle.solve_once or puzzle.shares_progress)
            state = "Solved for good" if lasting else self._passing_state(key)
            if lasting and key in store.reopened(self._uuid):
                state = "Reset, if they are still in this group"
            closing = closing_facts(puzzle, rulebook.entries)
            locks = [row for row in fact_rows if row.id in closing]
            yield PuzzleRow(key, puzzle.heading, state, session, bool(kind), group, locks)

    def _passing_state(self, key: str) -> str:
        if (player := self._player) is None:
            return ""
        states = {
            "Playing": player.sessions,
            "Solved until they die or leave": player.solved,
            "Out of time": player.spent,
            "Stopped": player.stopped,
        }
        return next((state for state, keys in states.items() if key in keys), "")

    def _group(self, rulebook: Rulebook, kind: str) -> str | None:
        if self._player:
            return facts.group_id(_server_state(rulebook), self._player, kind)
        entry = rulebook.entries.get(kind)
        if isinstance(entry, GlobalGroup):
            return "global"
        return self._uuid if isinstance(entry, PlayerGroup | None) else None


def _server_state(rulebook: Rulebook) -> ServerState:
    return ServerState(rulebook, DatabaseStore(), Random())  # noqa: S311 - nothing is drawn from it
