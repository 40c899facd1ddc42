"""What entries set off, taken together: rewards that can be farmed, and loops of triggers."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from puzzles.rules.entries.actions.action import Action
from puzzles.rules.entries.actions.commands import ConsoleCommand, PlayerCommand
from puzzles.rules.entries.actions.flow import DelayedAction
from puzzles.rules.entries.actions.items import DropItem, GiveItem
from puzzles.rules.entries.entry import Entry, Foreign
from puzzles.rules.entries.facts import CriteriaAudience, Fact
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.problems import Problem, warning

_PAYING = GiveItem | DropItem | ConsoleCommand | PlayerCommand
_MOST_LOOPS = 20


class Consequences:
    def __init__(self, entries: Mapping[str, Entry]) -> None:
        self.entries = entries

    def problems(self, entry: Entry) -> Iterator[Problem]:
        if isinstance(entry, Puzzle) and self._is_farmable(entry):
            message = "A player can die or reconnect, solve it again and be rewarded again."
            yield warning("farmable", ("solveOnce",), message)
        for loop in self._loops.get(entry.id, ()):
            names = " → ".join(self.entries[key].label for key in loop)
            message = f"These trigger each other with no delay, until the hub cuts in: {names}."
            yield warning("trigger_loop", ("triggers",), message)

    def _is_farmable(self, puzzle: Puzzle) -> bool:
        fact = self.entries.get(puzzle.fact)
        if puzzle.solve_once or (puzzle.shares_progress and isinstance(fact, Fact) and fact.group):
            return False
        run = list(self._closure([puzzle.on_complete], self._unconditional_triggers))
        done = [each for each in run if isinstance(each, Action) and not each.criteria]
        written = {modifier.fact for action in done for modifier in action.modifiers}
        if not puzzle.fact and not any(isinstance(action, _PAYING) for action in done):
            return False
        gates = self._closure([puzzle.id], lambda entry: self._filters.get(entry.id, ()))
        read = {ref for gate in gates for path, ref in gate.references() if path[0] == "criteria"}
        return read.isdisjoint({puzzle.fact, *written})

    @staticmethod
    def _unconditional_triggers(entry: Entry) -> Iterable[str]:
        return entry.triggers if isinstance(entry, Action) and not entry.criteria else ()

    def _closure(self, keys: list[str], links: Callable[[Entry], Iterable[str]]) -> Iterator[Entry]:
        seen = set()
        while keys:
            if (entry := self.entries.get(keys.pop())) and entry.id not in seen:
                seen.add(entry.id)
                keys += links(entry)
                yield entry

    @cached_property
    def _filters(self) -> dict[str, list[str]]:
        filters = defaultdict(list)
        for entry in self.entries.values():
            if isinstance(entry, CriteriaAudience | Foreign):
                for child in entry.children:
                    filters[str(child)].append(entry.id)
        return filters

    @cached_property
    def _loops(self) -> dict[str, list[list[str]]]:
        """Each loop, under one of its actions. One that waits on its way round is a timer."""
        links = {
            key: [str(trigger) for trigger in entry.triggers]
            for key, entry in self.entries.items()
            if isinstance(entry, Action)
            and not (isinstance(entry, DelayedAction) and entry.duration > 0)
        }
        loops = defaultdict(list)
        for _ in range(_MOST_LOOPS):
            try:
                TopologicalSorter(links).prepare()
                break
            except CycleError as cycle:
                loop = cycle.args[1][::-1]
                loops[loop[0]].append(loop)
                del links[loop[0]]
        return loops
