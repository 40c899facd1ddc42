"""Rewards that a player can earn again and again, and the path that leads to each."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from puzzles.rules.entries.areas import Area
from puzzles.rules.entries.chains import Chain, Menu
from puzzles.rules.entries.entry import Entry
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.flow.gates import Gates
from puzzles.rules.flow.graph import CHAIN_END, CHAIN_FAIL, EXPIRY, FAIL, SOLVE, START, TIMEOUT, Key
from puzzles.rules.flow.repeats import Repeats
from puzzles.rules.problems import Correction, Problem, warning

FARMABLE = "farmable"
_ACTED_ON = Puzzle, Area, Chain, Menu
_MOST_NAMED = 5
#: Each act as ``meantToRepeat`` names it, and what the player does.
_ACTS = {
    START: ("START", "walk away and back to start it again"),
    SOLVE: ("SOLVE", "die or rejoin and solve it again"),
    FAIL: ("FAILURE", "fail it on purpose"),
    TIMEOUT: ("TIMEOUT", "let its time limit run out"),
    EXPIRY: ("EXPIRY", "let its lifespan run out and come back"),
    CHAIN_END: ("SOLVE", "start this chain again and finish it"),
    CHAIN_FAIL: ("FAILURE", "start this chain and fail it on purpose"),
    "": ("START", "open this menu with /typewriter puzzle"),
}


class _Way(NamedTuple):
    """From a node to the nearest reward."""

    #: The first few entries, and the last.
    entries: tuple[str, ...]
    reward: str
    is_abridged: bool = False
    has_criteria: bool = False


Ways = dict[Key, _Way]


class Farming:
    def __init__(self, gates: Gates, *, is_linked: bool = False) -> None:
        self._gates, self._graph, self._is_linked = gates, gates.graph, is_linked

    def problems(self, entry: Entry) -> Iterator[Problem]:
        if not isinstance(entry, _ACTED_ON) or not self._has_rewards:
            return
        for act, (name, _) in _ACTS.items():
            key = Key(entry.id, act)
            if key not in self._repeats.nodes or name in entry.meant_to_repeat:
                continue
            if (act or key == self._repeats.menu) and (route := self._route(entry, key)):
                field, deed = self._cause(entry, act)
                message = f"A player can {deed}, and is paid each time: {route}"
                meant = Correction(
                    "Let it repeat", ("meantToRepeat",), [*entry.meant_to_repeat, name]
                )
                yield replace(warning(FARMABLE, (field,), message), dismissal=meant)

    def _cause(self, entry: Entry, act: str) -> tuple[str, str]:
        """The field to change, and what the player does."""
        if act != SOLVE:
            return act or "triggers", _ACTS[act][1]
        if not isinstance(entry, Puzzle):
            return "rewardOnce", "step back in and win it again"
        if resetter := self._repeats.resetter(entry.id):
            return SOLVE, f"solve it again whenever {self._graph.label(resetter.entry)} resets it"
        alone = " while they have no group" if entry.shared_by(self._graph.entries) else ""
        return "solveOnce", _ACTS[act][1] + alone

    def _route(self, entry: Entry, start: Key) -> str:
        graph, label = self._graph, self._graph.label
        # Counting mistakes or visits rewards nobody, but counting solves does.
        is_win = start.act in (SOLVE, CHAIN_END)
        for ways in (self._to_rewards, self._to_counts) if is_win else (self._to_rewards,):
            if step := next((each for each in graph.children[start] if each in ways), None):
                way = ways[step]
                *names, last = entry.label, *map(label, way.entries)
                path = " → ".join([*names, *["…"] * way.is_abridged, last])
                return f"{path}, which {way.reward}.{self._leaks(start, way)}"
        # A shared puzzle's fact is its group's, and is what makes it shared.
        is_shared = isinstance(entry, Puzzle) and entry.shared_by(self._graph.entries)
        if is_win and not is_shared and (raised := self._raising(start)):
            return f"{entry.label} {raised}.{self._leaks(start, None)}"
        return ""

    def _leaks(self, start: Key, way: _Way | None) -> str:
        """What the owner may have taken for a guard."""
        if start.act and start.entry in self._gates.filters:
            return " An audience filter does not stop it: anyone can type /typewriter puzzle start."
        if self._graph.nodes[start].wanted or (way and way.has_criteria):
            return " The criteria on the way do not stop it."
        return ""

    @cached_property
    def _has_rewards(self) -> bool:
        return any(node.pays or node.writes for node in self._graph.nodes.values())

    @cached_property
    def _repeats(self) -> Repeats:
        return Repeats(self._gates, is_linked=self._is_linked)

    @cached_property
    def _to_rewards(self) -> Ways:
        nodes = self._graph.nodes
        writes = (write for node in nodes.values() for write in node.writes)
        # A fact that something takes from is a currency.
        spent = {write.fact for write in writes if write.operator == "+" and write.value < 0}
        return self._ways_to(lambda key: nodes[key].pays or self._raising(key, spent))

    @cached_property
    def _to_counts(self) -> Ways:
        return self._ways_to(self._raising)

    def _raising(self, key: Key, among: set[str] | None = None) -> str:
        for fact, operator, value in self._graph.nodes[key].writes:
            if operator == "+" and value > 0 and (among is None or fact in among):
                return f"raises {self._graph.label(fact)}"
        return ""

    def _ways_to(self, reward_of: Callable[[Key], str]) -> Ways:
        repeating, nodes = self._repeats.nodes, self._graph.nodes
        actions = (key for key in nodes if key in repeating and not key.act)
        ways = {
            key: _Way((key.entry,), reward, has_criteria=bool(nodes[key].wanted))
            for key in actions
            if (reward := reward_of(key))
        }
        order = list(ways)
        for key in order:
            for parent in self._graph.parents.get(key, ()):
                if parent in repeating and parent not in ways:
                    (*before, last), reward, _, has_criteria = ways[key]
                    first = [parent.entry, *before]
                    ways[parent] = _Way(
                        (*first[:_MOST_NAMED], last), reward, len(first) > _MOST_NAMED,
                        has_criteria or bool(nodes[parent].wanted),
                    )  # fmt: skip
                    order.append(parent)
        return ways
