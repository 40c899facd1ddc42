"""What entries set off, taken together: puzzles that never open, farmed rewards and loops."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from puzzles.rules import catalog
from puzzles.rules.entries.actions.action import Action
from puzzles.rules.entries.actions.flow import DelayedAction
from puzzles.rules.entries.entry import Entry
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.flow.farming import Farming
from puzzles.rules.flow.gates import Gates
from puzzles.rules.flow.graph import Graph
from puzzles.rules.problems import Problem, warning

_MOST_LOOPS = 20


class Consequences:
    """Of entries that share their facts: those of all hosted servers, or of one linked server."""

    def __init__(self, running: Iterable[catalog.Parsed], *, is_linked: bool = False) -> None:
        self._gates = Gates(Graph(running), rechecks=not is_linked)
        self._farming = Farming(self._gates, is_linked=is_linked)

    def problems(self, entry: Entry) -> Iterator[Problem]:
        # Of two entries with one id, only the later is looked at.
        known = self._gates.graph.entries.get(entry.id)
        if known is entry or known == entry:
            yield from self._gates.problems(entry) if isinstance(entry, Puzzle) else ()
            yield from self._farming.problems(entry)


class Loops:
    def __init__(self, entries: Mapping[str, Entry]) -> None:
        self.entries = entries

    def problems(self, entry: Entry) -> Iterator[Problem]:
        for loop in self._loops.get(entry.id, ()):
            names = " → ".join(self.entries[key].label for key in loop)
            message = f"These trigger each other with no delay, until the hub cuts in: {names}."
            yield warning("trigger_loop", ("triggers",), message)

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
