"""What game servers share, as rows, for the length of one ``writing()`` transaction."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from uuid import UUID

from django.db.models import Q

from puzzles.play import feed
from puzzles.play.models import ChainProgress, Completion, Fact, GroupBoard, GroupSolve, HeldReward
from puzzles.rules.effects import Effect
from puzzles.rules.entries.facts import Written
from puzzles.rules.ledger import ChainStep, GroupRecord, Score
from puzzles.rules.notices import Notice
from puzzles.rules.state import Run
from stats import reading
from stats.database import to_datetime, to_milliseconds, upsert
from stats.recording import RunReport, record_names, record_runs


class DatabaseLedger:
    """Frequent writes are gathered until ``flush``; the rest go straight to their rows."""

    def __init__(self) -> None:
        #: Whose turn it is. The panel has no id and no name.
        self.server_id: int | None = None
        self.server = ""
        self.release = 0
        #: Names seen in joins, by UUID.
        self.names: dict[str, str] = {}
        #: The last bulletin that ``flush`` posted.
        self.posted = 0
        self._facts: dict[tuple[str, str], Written | None] = {}
        self._new_facts: dict[tuple[str, str], tuple[Written, str]] = {}
        self._chains: dict[str, dict[str, ChainStep]] = {}
        self._records: dict[tuple[str, str], GroupRecord | None] = {}
        self._runs: dict[str, RunReport] = {}
        self._notices: dict[int | None, list[Notice]] = defaultdict(list)

    def flush(self) -> None:
        self._flush_statistics()
        facts = (
            (*key, written.value, to_datetime(written.date), origin)
            for key, (written, origin) in self._new_facts.items()
        )
        fields = "entry", "group", "value", "updated_at", "origin"
        upsert(Fact, fields, facts, key=fields[:2])
        for origin, notices in self._notices.items():
            self.posted = feed.post(notices, origin)
        self._new_facts.clear()
        self._notices.clear()

    def fact(self, fact: str, group: str) -> Written | None:
        if (fact, group) not in self._facts:
            rows = Fact.objects.filter(entry=fact, group=group).values_list("value", "updated_at")
            found = (Written(value, to_milliseconds(updated_at)) for value, updated_at in rows)
            self._facts[fact, group] = next(found, None)
        return self._facts[fact, group]

    def set_fact(self, fact: str, group: str, written: Written) -> None:
        self._facts[fact, group] = written
        self._new_facts[fact, group] = written, self.server

    def chains(self, player: str) -> dict[str, ChainStep]:
        if player not in self._chains:
            self._chains[player] = {
                row.chain: ChainStep(row.puzzle, to_milliseconds(row.started_at))
                for row in ChainProgress.objects.filter(player=player)
            }
        return self._chains[player]

    def set_chain(self, player: str, chain: str, step: ChainStep | None) -> None:
        if step is None:
            self.chains(player).pop(chain, None)
            ChainProgress.objects.filter(player=player, chain=chain).delete()
        else:
            self.chains(player)[chain] = step
            row = player, chain, step.puzzle, to_datetime(step.start_date)
            fields = "player", "chain", "puzzle", "started_at"
            upsert(ChainProgress, fields, [row], key=fields[:2])

    def completions(self, player: str) -> Mapping[str, str | None]:
        rows = Completion.objects.filter(player=player).values_list("puzzle", "group")
        return {puzzle: group or None for puzzle, group in rows}

    def complete(self, player: str, puzzle: str, group: str | None) -> bool:
        defaults = {"group": group or ""}
        return Completion.objects.get_or_create(player=player, puzzle=puzzle, defaults=defaults)[1]

    def group_record(self, puzzle: str, group: str) -> GroupRecord | None:
        if (puzzle, group) not in self._records:
            rows = GroupBoard.objects.filter(puzzle=puzzle, group=group)
            self._records[puzzle, group] = next((GroupRecord(*row.record) for row in rows), None)
        return self._records[puzzle, group]

    def set_group_record(self, puzzle: str, group: str, record: GroupRecord) -> None:
        self._records[puzzle, group] = record
        fields = "group", "puzzle", "record"
        upsert(GroupBoard, fields, [(group, puzzle, record)], key=fields[:2])

    def group_solves(self, groups: Collection[str]) -> Collection[tuple[str, str]]:
        return list(GroupSolve.objects.filter(group__in=groups).values_list("puzzle", "group"))

    def solve_for_group(self, puzzle: str, group: str) -> bool:
        return GroupSolve.objects.get_or_create(puzzle=puzzle, group=group)[1]

    def reopen(self, puzzle: str, player: str, group: str | None) -> None:
        concerned = Q(player=player) | Q(group=group) if group else Q(player=player)
        Completion.objects.filter(concerned, puzzle=puzzle).delete()
        if group:
            self._records[puzzle, group] = None
            GroupBoard.objects.filter(puzzle=puzzle, group=group).delete()
            GroupSolve.objects.filter(puzzle=puzzle, group=group).delete()

    def hold(self, player: str, effect: Effect) -> None:
        HeldReward.objects.create(player=player, effect=effect)

    def collect(self, player: str) -> Sequence[Effect]:
        held = HeldReward.objects.filter(player=player)
        effects = list(held.order_by("pk").values_list("effect", flat=True))
        if effects:
            held.delete()
        return effects

    def announce(self, notice: Notice) -> None:
        self._notices[self.server_id].append(notice)

    def record(self, run: Run, attempts: int) -> None:
        if run.id not in self._runs:
            self._runs[run.id] = RunReport(run, self.server, self.release)
        self._runs[run.id].new_attempts += attempts

    def scores(self, puzzle: str, player: str) -> tuple[Score, Sequence[Score]]:
        self._flush_statistics()
        own = reading.row_of(puzzle, UUID(player))
        top = [_score(row) for row in reading.top(puzzle, 10)]
        return _score(own) if own else Score(0, "", 0, 0, 0), top

    def find_player(self, name: str) -> tuple[str, str] | None:
        self._flush_statistics()
        player = reading.player_named(name)
        return (str(player.uuid), player.name) if player else None

    def _flush_statistics(self) -> None:
        if self.names:
            record_names(self.names)
        if self._runs:
            record_runs(self._runs.values())
        self.names, self._runs = {}, {}


def _score(row: reading.Row) -> Score:
    return Score(row.rank, row.name, row.solves, row.best_time_ms or 0, row.attempts)
