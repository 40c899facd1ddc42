"""Puzzles that never open, because nothing a player can do first meets their criteria."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice

from puzzles.rules.entries.areas import Area
from puzzles.rules.entries.chains import Chain
from puzzles.rules.entries.entry import Foreign
from puzzles.rules.entries.facts import (
    ActiveFact,
    CountdownFact,
    CriteriaAudience,
    Fact,
    SolvedFact,
    StatusFact,
)
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.flow.fact_values import Values, Wanted, Write
from puzzles.rules.flow.graph import CHAIN_END, SOLVE, START, Graph, Key, known_criteria
from puzzles.rules.problems import Path, Problem, error, warning

NEVER_OPENS, CLOSES_ON_START = "never_opens", "closes_on_start"
#: A fact that is set to more different values is taken to hold any, which keeps the work linear.
_MOST_VALUES = 64
_MOST_NAMED = 6


class Reachable:
    """All that can ever run for a new player. It errs on the side of running."""

    def __init__(self, gates: "Gates", *, with_outside_help: bool) -> None:
        """With help, staff or a plugin set the facts that no entry writes, and let anyone in."""
        self._gates, self._graph, self._is_helped = gates, gates.graph, with_outside_help
        self.nodes: set[Key] = set()
        self._values: dict[str, Values] = {}
        #: By fact, and by the value that they need if only one will do.
        self._waiting: dict[str, dict[int | None, set[Key]]] = defaultdict(lambda: defaultdict(set))
        self._queue = list(gates.roots)
        while self._queue:
            self._try(self._queue.pop())

    def values(self, key: str) -> Values:
        if key not in self._values:
            values = self._values[key] = Values()
            fact = self._graph.entries.get(key)
            values.count(Write(key, "=", 0))
            if isinstance(fact, CountdownFact):
                values.count(Write(key, "+", -1))
            if isinstance(fact, Foreign) or (self._is_helped and key not in self._gates.writers):
                values.count(Write(key, "?"))
        return self._values[key]

    def unmet(self, wanted: Mapping[str, Wanted]) -> str | None:
        return next((key for key in wanted if not self.values(key).can_be(wanted[key])), None)

    def closed_filters(self, puzzle: str) -> list[tuple[str, str]]:
        """Each filter that bars a way down to the puzzle, and its fact. None if one way is open."""
        seen, waiting, closed = {puzzle}, [puzzle], []
        while waiting:
            if not (filters := self._gates.filters.get(waiting.pop())):
                return []
            for each in (each for each in filters if each.id not in seen):
                seen.add(each.id)
                if barring := self._barring(each):
                    closed += [(each.id, fact) for fact in barring]
                else:
                    waiting.append(each.id)
        return closed

    def _barring(self, audience: CriteriaAudience) -> list[str]:
        parsed = self._graph.parsed[audience.id]
        if not audience.inverted:
            fact = self.unmet(known_criteria(audience.criteria, parsed))
            return [] if fact is None else [fact]
        opposite = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
        can_fail = parsed.variables or any(
            self.values(each.fact).can_be(Wanted().narrowed(opposite[each.operator], each.value))
            for each in audience.criteria
        )
        return [] if can_fail else [str(each.fact) for each in audience.criteria]

    def _try(self, key: Key) -> None:
        if key in self.nodes:
            return
        graph, gates = self._graph, self._gates
        if (wanted := graph.nodes[key].wanted) and (fact := self.unmet(wanted)) is not None:
            low, high, _ = wanted[fact]
            self._waiting[fact][low if low == high else None].add(key)
            return
        is_filtered = key.act and not self._is_helped and key.entry not in gates.admitted
        if closed := self.closed_filters(key.entry) if is_filtered else ():
            for _, fact in closed:
                self._waiting[fact][None].add(key)
            return
        if key.act == CHAIN_END and not self.nodes.issuperset(gates.sources[key]):
            return
        self.nodes.add(key)
        self._queue += gates.following[key]
        for write in gates.writes[key]:
            self._write(write)

    def _write(self, write: Write) -> None:
        values, waiting = self.values(write.fact), self._waiting[write.fact]
        is_many = len(values.constants) + len(values.steps) > _MOST_VALUES
        if values.count(Write(write.fact, "?") if is_many else write):
            is_exact = write.operator == "=" and not (values.steps or values.unknown)
            for value in (write.value, None) if is_exact else list(waiting):
                self._queue += waiting.pop(value, ())


class Gates:
    def __init__(self, graph: Graph, *, rechecks: bool = True) -> None:
        """Hosted play ``rechecks`` a puzzle's criteria while it is being played."""
        self.graph, self._rechecks = graph, rechecks
        #: All that can set each node off. A chain's are the acts at its puzzles.
        self.sources: dict[Key, list[Key]] = defaultdict(list)
        self.following = {key: list(children) for key, children in graph.children.items()}
        self.writes = {key: list(node.writes) for key, node in graph.nodes.items()}
        self.filters: dict[str, list[CriteriaAudience]] = defaultdict(list)
        #: The puzzles that a chain, a menu, a command or another extension lets players into.
        self.admitted: set[str] = set()
        for key, node in graph.nodes.items():
            if node.variable or node.mentions or node.lines:
                self._add_unknowns(key)
        for entry in graph.entries.values():
            if isinstance(entry, CriteriaAudience):
                for below in entry.children:
                    self.filters[below].append(entry)
            elif isinstance(entry, StatusFact):
                self._add_status(entry)
            elif isinstance(entry, Chain):
                self._add_chain(entry)
        self.writers: dict[str, list[Key]] = defaultdict(list)
        for key, children in self.following.items():
            for child in children:
                self.sources[child].append(key)
            for write in self.writes[key]:
                self.writers[write.fact].append(key)

    def _add_unknowns(self, key: Key) -> None:
        graph, node = self.graph, self.graph.nodes[key]
        named = sorted({graph.named(word) for word in node.mentions} & graph.entries.keys())
        facts = [*node.variable, *(each for each in named if isinstance(graph.entries[each], Fact))]
        self.writes[key] += (Write(fact, "?") for fact in facts)
        self.following[key] += (Key(each) for each in named if Key(each) in graph.nodes)
        self.admitted.update(named, (line.admits for line in node.lines))

    def _add_status(self, fact: StatusFact) -> None:
        key = Key(str(fact.puzzle_id), SOLVE if isinstance(fact, SolvedFact) else START)
        if key in self.writes:
            self.writes[key].append(Write(fact.id, "+" if fact.group else "=", 1))

    def _add_chain(self, chain: Chain) -> None:
        self.admitted.update(chain.puzzle_entry_ids)
        for puzzle in chain.puzzle_entry_ids:
            if (solve := Key(str(puzzle), SOLVE)) in self.following:
                self.following[solve].append(Key(chain.id, CHAIN_END))

    @cached_property
    def roots(self) -> list[Key]:
        """The acts, and all that no act leads to, which a command or an event may trigger."""
        acts = [key for key in self.graph.nodes if key.act and key.act != CHAIN_END]
        led_to = set(closure(acts, self.following.__getitem__))
        return acts + [key for key in self.graph.nodes if key not in led_to]

    @cached_property
    def possible(self) -> set[Key]:
        """All that can ever run."""
        if not any(node.wanted for node in self.graph.nodes.values()):
            return set(self.graph.nodes)
        is_all = len(self.unhelped.nodes) == len(self.graph.nodes)
        return self.unhelped.nodes if is_all else self.helped.nodes

    @cached_property
    def helped(self) -> Reachable:
        return Reachable(self, with_outside_help=True)

    @cached_property
    def unhelped(self) -> Reachable:
        return Reachable(self, with_outside_help=False)

    def problems(self, puzzle: Puzzle) -> Iterator[Problem]:
        key = Key(puzzle.id, SOLVE)
        if not (puzzle.criteria or puzzle.id in self.filters) or key not in self.graph.nodes:
            return
        wanted = self.graph.nodes[key].wanted
        if key in self.unhelped.nodes:
            yield from islice(self._doubts(puzzle, wanted), 1)
        elif (fact := self.helped.unmet(wanted)) is not None:
            message = self._why(puzzle, fact, wanted[fact], self.helped)
            yield error(NEVER_OPENS, _path(puzzle, fact), f"It can never open. {message}")
        elif (fact := self.unhelped.unmet(wanted)) is not None:
            message = self._why(puzzle, fact, wanted[fact], self.unhelped)
            yield warning(NEVER_OPENS, _path(puzzle, fact), f"It may never open. {message}")
        else:
            audience, fact = map(self.graph.label, self.unhelped.closed_filters(puzzle.id)[0])
            message = (
                f"It is offered to nobody: nothing that a player can do first changes {fact} so "
                f"that {audience} lets them in. Only /typewriter puzzle start opens it."
            )
            yield warning(NEVER_OPENS, (), message)

    def _why(self, puzzle: Puzzle, fact: str, wanted: Wanted, reachable: Reachable) -> str:
        label = self.graph.label(fact)
        if wanted.is_empty:
            return f"Its criteria on {label} cannot all hold at once."
        need = f"It needs the fact {label} to be {wanted}"
        if fact not in self.writers:
            return f"{need}, and no entry that runs sets that fact. Staff or a plugin must."
        if not (circle := self._waits_for(puzzle.id, fact, reachable)):
            steps = sorted(step for step in reachable.values(fact).steps if step > 0)
            by = f" It rises by {' or '.join(map(str, steps[:_MOST_NAMED]))}." if steps else ""
            return f"{need}, and nothing that a player can do gives it such a value.{by}"
        if circle == [puzzle.id]:
            return f"{need}, which only playing this puzzle brings about."
        names = ", which waits for ".join(
            "this puzzle" if key == puzzle.id else self.graph.label(key) for key in circle
        )
        end = "" if circle[-1] == puzzle.id else ", which does not open either"
        return f"{need}, so it waits for {names}{end}."

    def _waits_for(self, puzzle: str, fact: str, reachable: Reachable) -> list[str]:
        """The closed puzzles that would write the fact, each waiting for the next."""

        def closed(keys: Iterable[Key]) -> Iterator[Key]:
            return (key for key in islice(keys, _MOST_VALUES) if key not in reachable.nodes)

        found: list[str] = []
        while len(found) < _MOST_NAMED and puzzle not in found:
            above = closure(closed(self.writers.get(fact, ())), lambda k: closed(self.sources[k]))
            acts = [key for key in islice(above, _MOST_VALUES) if self._is_puzzle(key)]
            if not (acts := [key for key in acts if key.entry not in found]):
                break
            act = min(acts, key=lambda key: (key.entry == puzzle) != bool(found))
            found.append(act.entry)
            fact = reachable.unmet(self.graph.nodes[act].wanted) or ""
        return found

    def _is_puzzle(self, key: Key) -> bool:
        return isinstance(self.graph.entries[key.entry], Puzzle)

    def _doubts(self, puzzle: Puzzle, wanted: Mapping[str, Wanted]) -> Iterator[Problem]:
        """Of a puzzle whose criteria could hold if every write could be repeated."""
        for fact in wanted if self._rechecks else ():
            label, path = self.graph.label(fact), _path(puzzle, fact)
            if self._closes_on_start(puzzle, fact, wanted[fact]):
                message = (
                    f"It closes as soon as it opens: starting it changes {label}, "
                    "and hosted play then checks its criteria again."
                )
                yield warning(CLOSES_ON_START, path, message)
            elif (most := self._most(fact, puzzle.id)) is not None and most < wanted[fact].low:
                message = (
                    f"It may never open. It needs the fact {label} to be {wanted[fact]}, and the "
                    f"other puzzles, which pay once each, raise that to {most}."
                )
                yield warning(NEVER_OPENS, path, message)

    def _closes_on_start(self, puzzle: Puzzle, key: str, wanted: Wanted) -> bool:
        fact = self.graph.entries.get(key)
        if isinstance(fact, ActiveFact) and fact.puzzle_id == puzzle.id:
            return wanted.high < 1 or not (fact.group or wanted.accepts(1))
        first = self.graph.nodes.get(Key(puzzle.on_start))
        return any(
            not wanted.accepts(write.value) if write.operator == "=" else wanted.low == wanted.high
            for write in (first.writes if first and not (first.wanted or first.delay) else ())
            if write.fact == key and write.operator != "?"
        )

    def _most(self, fact: str, without: str) -> int | None:
        """The sum of a fact that only wins which pay once can raise."""
        amounts = self._paid_once.get(fact)
        return None if amounts is None else amounts[""] - amounts.get(without, 0)

    @cached_property
    def _paid_once(self) -> dict[str, dict[str, int]]:
        """By fact, what each entry adds. The blank key has the sum."""
        entries, found = self.graph.entries, {}

        def pays_once(key: Key) -> bool:
            entry = entries[key.entry]
            is_once = isinstance(entry, Puzzle) and entry.solve_once
            is_once |= isinstance(entry, Area) and entry.reward_once
            return is_once and not self.graph.nodes[key].variable and key.entry not in reopened

        reopened = {line.resets for node in self.graph.nodes.values() for line in node.lines}
        for key, writers in self.writers.items():
            fact = entries.get(key)
            is_own = isinstance(fact, Fact) and not (fact.group or isinstance(fact, StatusFact))
            if is_own and all(map(pays_once, writers)):
                amounts = {each.entry: self.writes[each][0].value for each in writers}
                found[key] = amounts | {"": sum(max(0, each) for each in amounts.values())}
        return found


def _path(puzzle: Puzzle, fact: str) -> Path:
    return "criteria", next(i for i, each in enumerate(puzzle.criteria) if each.fact == fact)


def closure(keys: Iterable[Key], links: Callable[[Key], Iterable[Key]]) -> Iterator[Key]:
    order = list(dict.fromkeys(keys))
    seen = set(order)
    for key in order:
        yield key
        for other in links(key):
            if other not in seen:
                seen.add(other)
                order.append(other)
