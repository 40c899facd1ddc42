"""Play with no hub behind it: the real rules on a store in memory, for playtests and tests."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from random import Random
from typing import Any

from puzzles.rules.effects import Effect
from puzzles.rules.engine import dispatch, facts
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.engine.shared_store import Bests, ChainStep, GroupRecord, Score
from puzzles.rules.entries.facts import Fact, Written
from puzzles.rules.events import Join, PlayerEvent, Survey, Values
from puzzles.rules.notices import FactChanged, LifespansDue, Notice
from puzzles.rules.rulebook import Rulebook
from puzzles.rules.state import AreaRun, Run
from puzzles.rules.words.events import WordEvent
from puzzles.rules.words.word_store import MemoryWordStore

ALL_FEATURES = frozenset({"guards", "world", "items", "values"})
#: In one wait. The rest of it passes in a single step.
_MOST_STOPS = 200


class MemoryStore:
    def __init__(self) -> None:
        self.facts: dict[tuple[str, str], Written] = {}
        self.runs: dict[str, Run] = {}
        self.notices: list[Notice] = []
        self.names: dict[str, str] = {}
        self.withheld: dict[str, list[Effect]] = defaultdict(list)
        self.words = MemoryWordStore()
        self._chains: dict[str, dict[str, ChainStep]] = defaultdict(dict)
        self._completions: dict[str, dict[str, str | None]] = defaultdict(dict)
        self._reopened: dict[str, set[str]] = defaultdict(set)
        self._records: dict[tuple[str, str], GroupRecord] = {}
        self._solves: set[tuple[str, str]] = set()
        self._area_data: dict[str, dict[str, Any]] = defaultdict(dict)
        self._held: dict[str, list[Effect]] = defaultdict(list)

    def fact(self, fact: str, group: str) -> Written | None:
        return self.facts.get((fact, group))

    def set_fact(self, fact: str, group: str, written: Written) -> None:
        self.facts[fact, group] = written

    def chains(self, player: str) -> Mapping[str, ChainStep]:
        return self._chains[player]

    def set_chain(self, player: str, chain: str, step: ChainStep | None) -> None:
        if step:
            self._chains[player][chain] = step
        else:
            self._chains[player].pop(chain, None)

    def completions(self, player: str) -> Mapping[str, str | None]:
        return self._completions[player]

    def reopened(self, player: str) -> Collection[str]:
        return self._reopened[player]

    def keep_completion(self, player: str, puzzle: str, group: str) -> None:
        self._completions[player][puzzle] = group
        self._reopened[player].discard(puzzle)

    def complete(self, player: str, puzzle: str, group: str | None) -> bool:
        first = puzzle not in self._completions[player]
        self._completions[player].setdefault(puzzle, group)
        return first

    def group_record(self, puzzle: str, group: str) -> GroupRecord | None:
        return self._records.get((puzzle, group))

    def set_group_record(self, puzzle: str, group: str, record: GroupRecord) -> None:
        self._records[puzzle, group] = record

    def group_solves(self, groups: Collection[str]) -> Collection[tuple[str, str]]:
        return [solve for solve in self._solves if solve[1] in groups]

    def solve_for_group(self, puzzle: str, group: str) -> bool:
        first = (puzzle, group) not in self._solves
        self._solves.add((puzzle, group))
        return first

    def reopen(self, puzzle: str, player: str, group: str | None) -> None:
        for uuid, completions in self._completions.items():
            if uuid == player:
                completions.pop(puzzle, None)
                self._reopened[uuid].discard(puzzle)
            elif group and completions.get(puzzle) == group:
                self._reopened[uuid].add(puzzle)
        if group:
            self._solves.discard((puzzle, group))
            self._records.pop((puzzle, group), None)

    def area_data(self, player: str) -> Mapping[str, Any]:
        return self._area_data[player]

    def set_area_data(self, player: str, name: str, value: Any) -> None:
        self._area_data[player][name] = value
        if value is None:
            del self._area_data[player][name]

    def bests(self, area: str, player: str) -> tuple[Bests, Bests]:
        runs = (run for run in self.runs.values() if run.entry == area and run.ending == "solved")
        wins = [run for run in runs if isinstance(run, AreaRun) and not run.tainted]
        return _best_of([run for run in wins if run.player == player]), _best_of(wins)

    def hold(self, player: str, effect: Effect) -> None:
        self._held[player].append(effect)

    def withhold(self, player: str, effect: Effect) -> None:
        self.withheld[player].append(effect)

    def is_in_doubt(self, puzzle: str, group: str) -> bool:
        return False

    def collect(self, player: str) -> Sequence[Effect]:
        return self._held.pop(player, [])

    def announce(self, notice: Notice) -> None:
        self.notices.append(notice)

    def record_join(self, player: str, name: str) -> None:
        self.names.pop(player, None)
        self.names[player] = name

    def record(self, run: Run) -> None:
        # In the order of their last change, which tells who reached a score first.
        self.runs.pop(run.id, None)
        self.runs[run.id] = run

    def scores(self, puzzle: str, player: str) -> tuple[Score, Sequence[Score]]:
        runs = [run for run in self.runs.values() if run.entry == puzzle]
        solvers = dict.fromkeys(run.player for run in reversed(runs) if run.ending == "solved")
        scores = {}
        for uuid in [*reversed(solvers), player]:
            own = [run for run in runs if run.player == uuid]
            times = [run.time_ms for run in own if run.ending == "solved"]
            best, attempts = min(filter(None, times), default=0), sum(run.attempts for run in own)
            scores[uuid] = Score(0, self.names.get(uuid, uuid[:8]), len(times), best, attempts)
        ranked = sorted(
            (uuid for uuid, score in scores.items() if score.solves),
            key=lambda uuid: _standing(scores[uuid]),
        )
        for rank, uuid in enumerate(ranked, 1):
            scores[uuid] = scores[uuid]._replace(rank=rank)
        return scores[player], [scores[uuid] for uuid in ranked[:10]]

    def find_player(self, name: str) -> tuple[str, str] | None:
        latest = reversed(self.names.items())
        return next((each for each in latest if each[1].casefold() == name.casefold()), None)


def _best_of(wins: Sequence[AreaRun]) -> Bests:
    if not wins:
        return Bests()
    times, actions, steps, bonuses = zip(*map(Bests.of, wins), strict=True)
    return Bests(min(times), min(actions), min(steps), max(bonuses))


def _standing(score: Score) -> tuple[int, ...]:
    return -score.solves, not score.best_time_ms, score.best_time_ms, score.attempts


class InMemoryGame:
    """Game servers that share one store and one clock. Most rehearsals need only the first."""

    def __init__(
        self, rulebook: Rulebook, *, seed: int = 0, date: int = 0, servers: int = 1
    ) -> None:
        self.store = MemoryStore()
        self.server_states = [
            ServerState(rulebook, self.store, Random(seed + index), features=ALL_FEATURES)  # noqa: S311
            for index in range(servers)
        ]
        for server_state in self.server_states:
            server_state.date, server_state.fired = date, []

    def apply(self, event: PlayerEvent | Survey | WordEvent, server: int = 0) -> None:
        server_state = self.server_states[server]
        if isinstance(event, Join):
            self.store.record_join(event.player, event.name)
        dispatch.apply(server_state, event)
        self._pass_notices(server_state)

    def set_fact(self, player: str, key: str, value: int, server: int = 0) -> None:
        """Write a player's fact by hand. Another extension's is reported, as its server would."""
        server_state = self.server_states[server]
        fact = server_state.rulebook.get(key, Fact)
        if fact is None:
            self.apply(Values(player, variables={key: value}), server)
        elif group := facts.group_id(server_state, server_state.players[player], fact.group):
            self.store.set_fact(key, group, Written(value, server_state.date))
            for each in self.server_states:
                dispatch.hear(each, FactChanged(key, group))
                self._pass_notices(each)

    def wait(self, milliseconds: int) -> None:
        """Let time pass, stopping at each deadline so that the date keeps step with the clock."""
        for _ in range(_MOST_STOPS):
            step = min(self._times_to_deadlines(), default=milliseconds)
            if step >= milliseconds:
                break
            self._advance(step)
            milliseconds -= step
        self._advance(milliseconds)

    def take_effects(self, server: int = 0) -> list[Effect]:
        server_state = self.server_states[server]
        effects, server_state.effects = server_state.effects, []
        return effects

    def _times_to_deadlines(self) -> Iterator[int]:
        for server_state in self.server_states:
            times = [player.next_lifespan for player in server_state.players.values()]
            times += (timer.due_at for timer in server_state.timers[:1])
            yield from (max(0, time - server_state.now) for time in times if time is not None)

    def _advance(self, milliseconds: int) -> None:
        for server_state in self.server_states:
            server_state.date += milliseconds
        for server_state in self.server_states:
            dispatch.advance(server_state, server_state.now + milliseconds)
            # The work of the hub's lifespan sweep.
            dispatch.hear(server_state, LifespansDue(tuple(server_state.players)))
            self._pass_notices(server_state)

    def _pass_notices(self, origin: ServerState) -> None:
        notices, self.store.notices = self.store.notices, []
        for server_state in self.server_states:
            if server_state is not origin and notices:
                for notice in notices:
                    dispatch.hear(server_state, notice)
                self._pass_notices(server_state)
