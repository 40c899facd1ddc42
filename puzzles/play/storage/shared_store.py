"""What game servers share, as rows, for the length of one transaction."""

import json
import weakref
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from django.db.models import Model
from django.utils import timezone
from msgspec.json import decode

from puzzles.play.models import (
    ChainProgress,
    Completion,
    Fact,
    GroupBoard,
    GroupSolve,
    HeldReward,
    PlayerAreaData,
    PrizePayment,
    WithheldReward,
)
from puzzles.play.storage import prizes
from puzzles.play.storage.erased_names import reward_to_store
from puzzles.play.storage.families import for_the_others
from puzzles.play.storage.outbox import withhold_rewards
from puzzles.play.storage.read_ahead import ReadAhead
from puzzles.rules.effects import Effect
from puzzles.rules.engine.shared_store import Bests, ChainStep, GroupRecord, Score
from puzzles.rules.entries.facts import Written
from puzzles.rules.notices import Notice
from puzzles.rules.state import AreaRun, Run
from puzzles.rules.texts.storable import mended
from puzzles.servers import notice_batches
from puzzles.servers.encoding import to_json
from puzzles.words.word_store import DatabaseWordStore
from stats.core.database import to_datetime, to_milliseconds
from stats.core.sql import db_datetime, delete, insert, select, upsert, uuid_hex
from stats.ingest import outcomes, overlay
from stats.ingest.families import Families
from stats.ingest.outcomes import Join, Played
from stats.ingest.overlay import Overlay
from stats.models import Player
from stats.rankings import reading
from stats.rankings.results import AreaResult, PuzzleResult, Result, RunReport


@dataclass(slots=True)
class _Unwritten:
    """Each by its table's unique key."""

    facts: dict[tuple[str, str], tuple[Written, str]] = field(default_factory=dict)
    chains: dict[tuple[str, str], ChainStep | None] = field(default_factory=dict)
    records: dict[tuple[str, str], GroupRecord] = field(default_factory=dict)
    completions: list[tuple[str, str, str]] = field(default_factory=list)
    solves: list[tuple[str, str]] = field(default_factory=list)
    area_data: dict[tuple[str, str], Any] = field(default_factory=dict)
    #: The merged players who have earned something.
    owners: set[str] = field(default_factory=set)

    def write(self) -> None:
        if self.owners:
            # Written though unchanged, so that two of their UUIDs cannot earn one thing at once.
            Player.objects.filter(pk__in=self.owners).update(merged_into=None)
        facts = [
            (*key, written.value, db_datetime(to_datetime(written.date)), origin)
            for key, (written, origin) in self.facts.items()
        ]
        upsert(Fact, ("entry", "group"), ("value", "updated_at", "origin"), facts)
        steps = [
            (*key, step.puzzle, db_datetime(to_datetime(step.start_date)))
            for key, step in self.chains.items()
            if step
        ]
        upsert(ChainProgress, ("player", "chain"), ("puzzle", "started_at"), steps)
        ended = [key for key, step in self.chains.items() if step is None]
        delete(ChainProgress, ("player", "chain"), ended)
        records = [(*key, to_json(record)) for key, record in self.records.items()]
        upsert(GroupBoard, ("group", "puzzle"), ("record",), records)
        insert(Completion, ("player", "puzzle", "group"), self.completions)
        # Written though unchanged, so that a claim clashes with a reset that deletes its solve.
        for puzzle, group in {each[1:] for each in self.completions if each[2]}:
            if (group, puzzle) not in self.solves:
                GroupSolve.objects.filter(group=group, puzzle=puzzle).update(puzzle=puzzle)
        solves = [(*key, db_datetime(timezone.now())) for key in self.solves]
        insert(GroupSolve, ("group", "puzzle", "solved_at"), solves)
        kept = [(*key, json.dumps(v)) for key, v in self.area_data.items() if v is not None]
        upsert(PlayerAreaData, ("player", "name"), ("value",), kept)
        delete(
            PlayerAreaData, ("player", "name"), [k for k, v in self.area_data.items() if v is None]
        )


class DatabaseStore:
    """Reads each row once, and gathers its writes until ``flush``.

    If another writer has changed a row that this one writes, the transaction is rolled back and
    played again; see ``playing``. So no step of a fact is lost, and no solve counts twice.

    Merged UUIDs are read as one player, and cached under the first of their family.
    """

    def __init__(self) -> None:
        #: Whose turn it is. The panel has no id and no name.
        self.server_id: int | None = None
        self.server = ""
        self.release = 0
        #: The last notice batch that ``flush`` posted.
        self.posted = 0
        self.ahead = ReadAhead()
        # A cycle would keep every commit's rows until the collector ran, and play waits for that.
        self.words = DatabaseWordStore(weakref.proxy(self))
        self._families = Families()
        self._family = self._families.of
        self._facts: dict[tuple[str, str], Written | None] = {}
        self._chains: dict[str, dict[str, ChainStep]] = {}
        self._completions: dict[str, dict[str, str | None]] = {}
        self._reopened: dict[str, set[str]] = {}
        self._records: dict[tuple[str, str], GroupRecord | None] = {}
        self._solves: dict[str, set[str]] = {}
        self._doubts: dict[tuple[str, str], bool] = {}
        self._area_data: dict[str, dict[str, Any]] = {}
        self._outcomes: dict[int, Played] = {}
        self._unwritten = _Unwritten()
        self._joins: list[Join] = []
        self._runs: dict[str, RunReport] = {}
        self._notices: dict[int | None, list[Notice]] = defaultdict(list)

    def flush(self) -> None:
        self._flush_rows()
        outcomes.append(self._joins, self._runs.values())
        self._joins, self._runs = [], {}
        if self._notices:
            self.posted = notice_batches.post_from_play(self._notices)
            self._notices.clear()

    def unwritten(self) -> list[Any]:
        """All that ``flush`` would encode."""
        tables = (getattr(self._unwritten, each.name) for each in fields(_Unwritten))
        rows = [list(each.items()) if isinstance(each, dict) else each for each in tables]
        return [rows, self._joins, self._runs, list(self._notices.values())]

    def fact(self, fact: str, group: str) -> Written | None:
        family = self._family(group)
        if (key := (fact, family[0])) not in self._facts:
            # An import writes for one UUID only.
            found = (
                Written(value, to_milliseconds(updated_at))
                for each in family
                for value, updated_at in self.ahead.select(
                    Fact, ("value", "updated_at"), entry=fact, group=each
                )
            )
            self._facts[key] = max(found, key=lambda written: written.date, default=None)
        return self._facts[key]

    def set_fact(self, fact: str, group: str, written: Written) -> None:
        for each in self._family(group):
            self._facts[fact, each] = written
            self._unwritten.facts[fact, each] = written, self.server

    def chains(self, player: str) -> dict[str, ChainStep]:
        if (player := self._family(player)[0]) not in self._chains:
            rows = self._rows_of(player, ChainProgress, "chain", "puzzle", "started_at")
            self._chains[player] = {
                chain: ChainStep(puzzle, to_milliseconds(started))
                for chain, puzzle, started in rows
            }
        return self._chains[player]

    def set_chain(self, player: str, chain: str, step: ChainStep | None) -> None:
        if step is None:
            self.chains(player).pop(chain, None)
        else:
            self.chains(player)[chain] = step
        for each in self._family(player):
            self._unwritten.chains[uuid_hex(each), chain] = step if each == player else None

    def completions(self, player: str) -> dict[str, str | None]:
        if (player := self._family(player)[0]) not in self._completions:
            rows = self._rows_of(player, Completion, "puzzle", "group", "reopened")
            # Of two UUIDs' completions, one that no reset has touched counts.
            rows = list({row[0]: row for row in sorted(rows, key=lambda row: not row[2])}.values())
            self._completions[player] = {puzzle: group or None for puzzle, group, _ in rows}
            self._reopened[player] = {puzzle for puzzle, _, reopened in rows if reopened}
        return self._completions[player]

    def reopened(self, player: str) -> set[str]:
        self.completions(player)
        return self._reopened[self._family(player)[0]]

    def keep_completion(self, player: str, puzzle: str, group: str) -> None:
        self._flush_rows()
        self.completions(player)[puzzle] = group
        self.reopened(player).discard(puzzle)
        rows = Completion.objects.filter(player__in=self._family(player), puzzle=puzzle)
        rows.update(group=group, reopened=False)

    def complete(self, player: str, puzzle: str, group: str | None) -> bool:
        if puzzle in self.completions(player):
            return False
        self.completions(player)[puzzle] = group
        self._note_earning(player)
        self._unwritten.completions.append((uuid_hex(player), puzzle, group or ""))
        return True

    def group_record(self, puzzle: str, group: str) -> GroupRecord | None:
        family = self._family(group)
        if (key := (family[0], puzzle)) not in self._records:
            found = (
                GroupRecord(*decode(record))
                for each in family
                for (record,) in self.ahead.select(
                    GroupBoard, ("record",), group=each, puzzle=puzzle
                )
            )
            self._records[key] = max(found, key=lambda record: record.version, default=None)
        return self._records[key]

    def set_group_record(self, puzzle: str, group: str, record: GroupRecord) -> None:
        self._records[self._family(group)[0], puzzle] = record
        self._unwritten.records[group, puzzle] = record

    def group_solves(self, groups: Collection[str]) -> Collection[tuple[str, str]]:
        return [(puzzle, group) for group in groups for puzzle in self._solved_by(group)]

    def solve_for_group(self, puzzle: str, group: str) -> bool:
        if puzzle in self._solved_by(group):
            return False
        self._doubts[group, puzzle] = False
        self._solved_by(group).add(puzzle)
        self._unwritten.solves.append((group, puzzle))
        return True

    def reopen(self, puzzle: str, player: str, group: str | None) -> None:
        self._flush_rows()
        self._completions, self._records, self._solves = {}, {}, {}
        Completion.objects.filter(player__in=self._family(player), puzzle=puzzle).delete()
        if group:
            concerned = {"puzzle": puzzle, "group__in": self._family(group)}
            Completion.objects.filter(**concerned).update(reopened=True)
            GroupBoard.objects.filter(**concerned).delete()
            GroupSolve.objects.filter(**concerned).delete()

    def area_data(self, player: str) -> dict[str, Any]:
        if (player := self._family(player)[0]) not in self._area_data:
            data = self._area_data[player] = {}
            for name, text in self._rows_of(player, PlayerAreaData, "name", "value"):
                value = json.loads(text)
                if isinstance(value, list):
                    data[name] = data.get(name, []) + value
                else:
                    data.setdefault(name, value)
        return self._area_data[player]

    def set_area_data(self, player: str, name: str, value: Any) -> None:
        self.area_data(player)[name] = value
        if value is None:
            del self.area_data(player)[name]
        elif value is True:
            self._note_earning(player)
        for each in self._family(player):
            self._unwritten.area_data[uuid_hex(each), name] = value if each == player else None

    def bests(self, area: str, player: str) -> tuple[Bests, Bests]:
        own, anyone = Overlay(area, player, self._pending()).area_records()
        return Bests(*own), Bests(*anyone)

    def hold(self, player: str, effect: Effect) -> None:
        if "prize" in effect:
            prizes.move(prizes.payment_of(effect), PrizePayment.State.WAITING)
        else:
            HeldReward.objects.create(player=player, effect=reward_to_store(effect, player))
        self.ahead.forget()

    def withhold(self, player: str, effect: Effect) -> None:
        withhold_rewards([(player, effect)], WithheldReward.Cause.RESTORE)

    def is_in_doubt(self, puzzle: str, group: str) -> bool:
        if (group, puzzle) not in self._doubts:
            rows = select(GroupSolve, ("in_doubt_until",), group=group, puzzle=puzzle)
            now = to_milliseconds(timezone.now())
            self._doubts[group, puzzle] = any(at and to_milliseconds(at) > now for (at,) in rows)
        return self._doubts[group, puzzle]

    def collect(self, player: str) -> Sequence[Effect]:
        rows = sorted(self._rows_of(player, HeldReward, "id", "effect"))
        if rows:
            HeldReward.objects.filter(player__in=self._family(player)).delete()
        won = sorted(self._rows_of(player, PrizePayment, "id", "state", "command"))
        return [mended(json.loads(effect)) for _, effect in rows] + [
            prizes.as_effect(pk, command, player)
            for pk, state, command in won
            if state == PrizePayment.State.WAITING and prizes.claim(pk, self.server_id)
        ]

    def announce(self, notice: Notice) -> None:
        self._notices[self.server_id].append(notice)
        if others := for_the_others(notice, self._families):
            # From no server, so that this one hears them too.
            self._notices[None] += others

    def record_join(self, player: str, name: str) -> None:
        self._joins.append(Join(player, name, self.server))

    def record(self, run: Run) -> None:
        self._runs[run.id] = report_of(run, self.server, self.release)

    def scores(self, puzzle: str, player: str) -> tuple[Score, Sequence[Score]]:
        board = Overlay(puzzle, player, self._pending())
        own, top = board.own_row(), [_score(row) for row in board.top(10)]
        return _score(own) if own else Score(0, "", 0, 0, 0), top

    def find_player(self, name: str) -> tuple[str, str] | None:
        found = overlay.player_named(name, self._pending())
        return (str(found[0]), found[1]) if found else None

    def _solved_by(self, group: str) -> set[str]:
        family = self._family(group)
        if family[0] not in self._solves:
            self._solves[family[0]] = {
                row[0]
                for each in family
                for row in self.ahead.select(GroupSolve, ("puzzle",), group=each)
            }
        return self._solves[family[0]]

    def _rows_of(self, player: str, model: type[Model], *fields: str) -> list[Any]:
        family = self._family(player)
        return [
            row
            for each in family
            for row in self.ahead.select(model, fields, player=uuid_hex(each))
        ]

    def _note_earning(self, player: str) -> None:
        if len(family := self._family(player)) > 1:
            self._unwritten.owners.add(family[0])

    def _flush_rows(self) -> None:
        self._unwritten.write()
        self._unwritten = _Unwritten()
        self.ahead.forget()

    def _pending(self) -> list[Played]:
        """All that the statistics' rows still lack, this transaction's own play included."""
        own = Played(timezone.now(), self._joins, list(self._runs.values()))
        self._outcomes |= outcomes.pending(after=max(self._outcomes, default=0))
        return [*self._outcomes.values(), own]


def report_of(run: Run, server: str, release: int) -> RunReport:
    result: Result
    if isinstance(run, AreaRun):
        result = AreaResult(
            run.ending, run.time_ms, run.steps, run.actions, len(run.bonuses), run.tainted,
            tuple(run.bonuses),
        )  # fmt: skip
    else:
        result = PuzzleResult(
            run.ending, run.time_ms, run.attempts, run.mistakes, run.timeouts, run.progress,
            dict(run.failed_steps),
        )  # fmt: skip
    return RunReport(run.id, run.entry, run.player, server, release, run.start_date, result)


def _score(row: reading.Row) -> Score:
    return Score(row.rank, row.name, row.solves, row.best_time_ms or 0, row.attempts)
