"""What a player can set off again and again, for as long as they like.

Everything that a repeatable act leads to is first taken to repeat. Whatever its criteria or a
lasting solve would stop is then struck out, with all that relied on it, until nothing changes.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import count

from puzzles.rules.entries.areas import Area
from puzzles.rules.entries.chains import Chain, Menu
from puzzles.rules.entries.entry import Entry, Foreign
from puzzles.rules.entries.facts import Fact, StoredFact, TimedFact
from puzzles.rules.entries.fields import INT_MAX, INT_MIN
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.flow.fact_values import Values, Wanted
from puzzles.rules.flow.gates import Gates, closure
from puzzles.rules.flow.graph import CHAIN_END, CHAIN_FAIL, EXPIRY, FAIL, SOLVE, TIMEOUT, Key

#: How many entries around a criterion are searched for the write that closes it.
_MOST_SEARCHED = 100
#: In milliseconds. Nobody rejoins and solves a puzzle again during so short a delay.
_BRIEF = 5000


def is_shared_by_everyone(puzzle: Puzzle, entries: Mapping[str, Entry]) -> bool:
    """The extension keeps a shared solve only for a player who is in a group."""
    fact = entries.get(puzzle.fact)
    return bool(puzzle.shared_by(entries)) and isinstance(fact, Fact) and fact.is_everyones(entries)


class Repeats:
    def __init__(self, gates: Gates, *, is_linked: bool) -> None:
        graph = self.graph = gates.graph
        self._is_linked, possible = is_linked, gates.possible
        #: The Puzzle Menu that ``/typewriter puzzle`` opens.
        self.menu = next((Key(k) for k, e in graph.entries.items() if isinstance(e, Menu)), None)
        # Another extension's events, such as a login, repeat too.
        self._sources = {
            key
            for key in possible
            if key.act
            or key == self.menu
            or (isinstance(graph.entries[key.entry], Foreign) and not gates.sources.get(key))
        }
        self.nodes = set(closure(self._sources, lambda k: possible.intersection(graph.children[k])))
        self._values: dict[str, Values] = defaultdict(Values)
        self._parents_left = Counter(child for key in self.nodes for child in graph.children[key])
        self._resetters: dict[str, list[Key]] = defaultdict(list)
        #: The nodes to look at again when a node, a fact's constant or its other writes go.
        self._relying: dict[object, set[Key]] = defaultdict(set)
        order = [key for key in graph.nodes if key in self.nodes]
        for key in order:
            for write in graph.nodes[key].writes:
                self._values[write.fact].count(write)
            for line in graph.nodes[key].lines:
                self._resetters[line.resets].append(key)
        self._strike_out([key for key in order[::-1] if key.act or graph.nodes[key].wanted])
        # With fewer ways to an action left, all of them may now write the fact that it reads.
        self._strike_out([key for key in order if graph.nodes[key].wanted])

    def resetter(self, puzzle: str) -> Key | None:
        """A repeatable command that reopens the puzzle."""
        return next((key for key in self._resetters.get(puzzle, ()) if key in self.nodes), None)

    def lasts(self, key: str) -> bool:
        """Whether a solve outlives a death and a disconnect."""
        entry = self.graph.entries.get(key)
        if not isinstance(entry, Puzzle):
            return isinstance(entry, Area) and entry.reward_once
        if self._is_linked:
            return is_shared_by_everyone(entry, self.graph.entries)
        return entry.solve_once or bool(entry.shared_by(self.graph.entries))

    def _strike_out(self, waiting: list[Key]) -> None:
        while waiting:
            key = waiting.pop()
            if key not in self.nodes or (self._is_set_off(key) and not self._is_guarded(key)):
                continue
            self.nodes.remove(key)
            self._parents_left.subtract(self.graph.children[key])
            waiting += [*self.graph.children[key], *self._relying.pop(key, ())]
            for write in self.graph.nodes[key].writes:
                if self._values[write.fact].count(write, -1):
                    gone = (write.fact, write.value) if write.operator == "=" else write.fact
                    waiting += self._relying.pop(gone, ())

    def _is_set_off(self, key: Key) -> bool:
        entry = self.graph.entries[key.entry]
        if isinstance(entry, Chain):
            return self._chain_repeats(entry, key)
        if key.act == SOLVE and self.lasts(key.entry):
            resetter = isinstance(entry, Puzzle) and self.resetter(key.entry)
            self._relying[resetter].add(key)
            return bool(resetter)
        return key in self._sources or self._parents_left[key] > 0

    def _chain_repeats(self, chain: Chain, key: Key) -> bool:
        acts = (FAIL, TIMEOUT, EXPIRY) if key.act == CHAIN_FAIL else (SOLVE,)
        needed = [Key(puzzle, act) for puzzle in chain.puzzle_entry_ids for act in acts]
        for each in needed:
            self._relying[each].add(key)
        repeating = [each.entry for each in needed if each in self.nodes]
        stuck = [each.entry for each in needed if each not in self.nodes]
        if key.act == CHAIN_FAIL or not repeating:
            return bool(repeating)
        # The hub skips what is solved, where the extension stalls.
        if self._is_linked:
            return not stuck
        return all(map(self.lasts, stuck)) or any(map(self.resetter, repeating))

    def _is_guarded(self, key: Key) -> bool:
        # The extension checks a puzzle's criteria only as a player joins it.
        if self._is_linked and key.act and (key.act != SOLVE or self.resetter(key.entry)):
            self._relying[self.resetter(key.entry)].add(key)
            return False
        return any(
            self._remembers(fact, wanted)
            and not self._comes_back(key, fact, wanted)
            and self._is_written_with(key, fact)
            for fact, wanted in self.graph.nodes[key].wanted.items()
        )

    def _remembers(self, key: str, wanted: Wanted) -> bool:
        """A fact that fades counts, since it is there to set how often a reward comes."""
        fact = self.graph.entries.get(key)
        if not isinstance(fact, StoredFact) or (isinstance(fact, TimedFact) and fact.duration <= 0):
            return False
        return fact.is_everyones(self.graph.entries) or not wanted.accepts(0)

    def _comes_back(self, key: Key, fact: str, wanted: Wanted) -> bool:
        """Whether the writes that repeat can give the fact a wanted value for ever."""
        values = self._values[fact]
        self._relying[fact].add(key)
        if values.unknown:
            return True
        if values.constants:
            start = values.start_for(wanted)
            self._relying[fact, start].add(key)
            return start is not None
        if values.rises and values.falls:
            return True
        return wanted.high == INT_MAX if values.rises else wanted.low == INT_MIN or not values.falls

    def _is_written_with(self, key: Key, fact: str) -> bool:
        """Whether a node never runs without a write of the fact, before it or right after."""
        wanted, searched = self.graph.nodes[key].wanted, count()
        waiting, seen = [key], {key}
        while waiting:
            above = waiting.pop()
            # What comes before the node has happened by the time that it runs.
            patience = self.graph.nodes[above].delay * (above != key)
            patience += _BRIEF * (above.act in (SOLVE, CHAIN_END))
            if self._leads_to_write(above, fact, wanted, patience, searched):
                continue
            parents = self.graph.parents.get(above, ())
            if above in self._sources or len(seen) + len(parents) > _MOST_SEARCHED:
                return False
            waiting += (each for each in parents if each in self.nodes and each not in seen)
            seen.update(parents)
        return True

    def _leads_to_write(
        self,
        start: Key,
        fact: str,
        met: Mapping[str, Wanted],
        patience: int,
        searched: Iterator[int],
    ) -> bool:
        """Only through actions that are sure to run where the criteria ``met`` hold."""
        waiting, seen = [(start, patience)], {start}
        for key, before in waiting:
            node = self.graph.nodes[key]
            if (left := before - max(0, node.delay)) < 0:
                continue
            if any(write.fact == fact for write in node.writes):
                return True
            if next(searched) > _MOST_SEARCHED:
                break
            for child in () if node.is_uncertain else self.graph.children[key][:_MOST_SEARCHED]:
                if child not in seen and self.graph.nodes[child].wanted.items() <= met.items():
                    seen.add(child)
                    waiting.append((child, left))
        return False
