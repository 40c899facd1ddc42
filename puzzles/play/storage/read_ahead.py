"""Reading the shared rows that a commit's events will want with one query for each table.

On PostgreSQL each query is a round trip, and on SQLite it gives up the GIL. A wrong guess costs
only time: a row that was not expected is read by itself.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db.models import Model

from puzzles.play.models import (
    ChainProgress,
    Completion,
    Fact,
    GroupBoard,
    GroupSolve,
    HeldReward,
    PrizePayment,
)
from puzzles.rules.engine import facts
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.entries.facts import StoredFact
from puzzles.rules.events import Click, Join, Place, Taken
from puzzles.rules.state import Player
from stats.core.sql import Fields, look_up, select, uuid_hex

Key = tuple[str, ...]


class ReadAhead:
    def __init__(self) -> None:
        self._expected: dict[type[Model], set[Key]] = defaultdict(set)
        self._found: dict[tuple[type[Model], Key], list[Any]] = {}

    def expect(self, server_state: ServerState, events: Iterable[object]) -> None:
        expected, players = self._expected, server_state.players
        for event in events:
            if isinstance(event, Join):
                for model in (Completion, HeldReward, PrizePayment, ChainProgress):
                    expected[model].add((uuid_hex(event.player),))
                expected[GroupSolve].update((group,) for group in event.groups.values() if group)
            elif isinstance(event, Click | Place | Taken) and (player := players.get(event.player)):
                self._expect_a_try(server_state, player)

    def select(self, model: type[Model], fields: Fields, **equal: str) -> list[Any]:
        """As ``stats.core.sql.select``. A table is always asked for the same fields."""
        key, keys = tuple(equal.values()), self._expected[model]
        if key in keys and len(keys) > 1:
            del self._expected[model]
            found: dict[Key, list[Any]] = {each: [] for each in keys}
            for row in look_up(model, tuple(equal), keys, fields):
                own = tuple(part.hex if type(part) is UUID else part for part in row[: len(key)])
                found[own].append(row[len(key) :])
            self._found |= {(model, each): rows for each, rows in found.items()}
        rows = self._found.pop((model, key), None)
        return select(model, fields, **equal) if rows is None else rows

    def forget(self) -> None:
        """The transaction has written, so what was read ahead may be out of date."""
        self._found.clear()

    def _expect_a_try(self, server_state: ServerState, player: Player) -> None:
        for key, session in player.sessions.items():
            if session.group:
                self._expected[GroupBoard].add((session.group, key))
            if key in server_state.rulebook.chained:
                self._expected[ChainProgress].add((uuid_hex(player.uuid),))
            puzzle = server_state.board(player, key).puzzle
            if session.run.progress + 1 >= puzzle.reward:
                self._expected[Completion].add((uuid_hex(player.uuid),))
                fact = server_state.rulebook.get(puzzle.fact, StoredFact)
                if fact and (group := facts.group_id(server_state, player, fact.group)):
                    self._expected[Fact].add((fact.id, group))
