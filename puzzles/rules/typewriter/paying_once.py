"""Making a puzzle pay once with a fact and criteria, since the extension has no ``solveOnce``.

On a solve the extension raises the puzzle's fact and only then triggers ``onComplete``, so criteria
on that fact belong on the puzzle: on the reward they would stop its first payment too.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from puzzles.rules import catalog
from puzzles.rules.entries.actions.action import Action
from puzzles.rules.entries.actions.commands import ConsoleCommand, PlayerCommand
from puzzles.rules.entries.actions.flow import SimpleAction
from puzzles.rules.entries.chains import Chain
from puzzles.rules.entries.entry import Entry
from puzzles.rules.entries.facts import Criterion, PermanentFact, PlayerGroup, SolvedFact
from puzzles.rules.entries.fields import INT_MAX
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.flow.commands import read
from puzzles.rules.flow.repeats import is_shared_by_everyone
from puzzles.rules.typewriter.values import is_variable, leaves_of

#: How the entries that guard each field are named.
_HOOKS = {
    "onStart": "start", "onComplete": "solve", "onFail": "failure", "onTimeout": "timeout",
    "onLifespanExpire": "expiry", "onChainComplete": "end", "onChainFail": "failure",
    "triggers": "opening",
}  # fmt: skip


class Guard(NamedTuple):
    #: Fields to set on the puzzle.
    values: dict[str, Any]
    additions: list[catalog.EntryData]


def is_guarded(puzzle: Puzzle, entries: Mapping[str, Entry]) -> bool:
    """Whether something other than ``solveOnce`` keeps the puzzle from paying twice."""

    def close_for_good(criteria: Iterable[Criterion], written: Mapping[str, int]) -> bool:
        return any(
            isinstance(fact := entries.get(each.fact), PermanentFact)
            and fact.is_everyones(entries)
            and each.holds(0)
            and not each.holds(written.get(each.fact, 0))
            for each in criteria
        )

    if is_shared_by_everyone(puzzle, entries):
        return True
    first = entries.get(puzzle.on_complete)
    # A shared puzzle raises its fact once for a group, and never for a player who has none.
    raises_again = puzzle.fact and not puzzle.shared_by(entries)
    written: dict[str, int] = {}
    if isinstance(first, Action):
        written = {modifier.fact: modifier.applied_to(0) for modifier in first.modifiers}
        if first.criteria:
            if not raises_again and close_for_good(first.criteria, written):
                return True
            written = {}
    return close_for_good(puzzle.criteria, written | {puzzle.fact: puzzle.reward})


def closing_facts(puzzle: Puzzle, entries: Mapping[str, Entry]) -> set[str]:
    """Those that a solve writes, and whose criteria then close the puzzle or its first action."""
    criteria = [*puzzle.criteria]
    written: dict[str, int] = {}
    if isinstance(first := entries.get(puzzle.on_complete), Action):
        criteria += first.criteria
        written = {modifier.fact: modifier.applied_to(0) for modifier in first.modifiers}
    written[puzzle.fact] = puzzle.reward
    # A count of solves closes it only after several.
    return {
        each.fact
        for each in criteria
        if each.fact in written and each.holds(0)
        if not (each.holds(written[each.fact]) and each.holds(INT_MAX))
    }


class Surroundings:
    """The entries that run together, as far as they decide how to guard a puzzle among them."""

    def __init__(self, stored: Iterable[catalog.EntryData]) -> None:
        parsed = [catalog.parse(data) for data in stored]
        self.entries = {each.entry.id: each.entry for each in parsed if each.entry}
        # A command or another extension may write a fact by any field, so all but criteria count.
        self._mentions = Counter(
            word
            for each in parsed
            for name, value in each.data.items()
            if name not in ("id", "name", "criteria")
            for word in _words_in(value)
        )
        entries = self.entries.values()
        commands = (e.command for e in entries if isinstance(e, ConsoleCommand | PlayerCommand))
        #: A death forgets a solve, so whatever waits for one needs the puzzle to stay playable.
        #: So does a command that resets it.
        self.awaited = {
            *(line.resets for command in commands for line in read(command)),
            *(key for each in entries if isinstance(each, Chain) for key in each.puzzle_entry_ids),
            *(each.puzzle_id for each in entries if isinstance(each, SolvedFact)),
        }

    def has_one_writer(self, key: str) -> bool:
        """Whether a fact lasts, is each player's own, and is named by one field only."""
        fact = self.entries.get(key)
        if not isinstance(fact, PermanentFact):
            return False
        if fact.group and not isinstance(self.entries.get(fact.group), PlayerGroup):
            return False
        return sum(self._mentions[word] for word in {key, fact.label}) == 1


def guard_for(
    puzzle: Puzzle, data: catalog.EntryData, among: Surroundings, new_key: Callable[[str], str]
) -> Guard:
    """``new_key`` gives an unused id for each purpose."""
    if puzzle.id in among.awaited and puzzle.shared_by(among.entries):
        # Its fact is what makes it shared.
        return guard_on(puzzle, data, "onComplete", new_key)
    additions = []
    paid = str(puzzle.fact)
    if not among.has_one_writer(paid):
        paid = new_key("fact")
        additions.append(_paid_fact(paid, puzzle.label))
    unpaid = {"fact": paid, "operator": "==", "value": 0}
    mark = {"fact": paid, "operator": "=", "value": 1}
    payment = catalog.new_entry(SimpleAction.blueprint, new_key("action"), f"{puzzle.label}_pay")
    payment["triggers"] = [str(puzzle.on_complete)] if puzzle.on_complete else []

    if puzzle.id in among.awaited:
        amount = data["amount"] if is_variable(data.get("amount")) else puzzle.reward
        modifiers = [mark] if paid != puzzle.fact else []
        if puzzle.fact:
            modifiers.append({"fact": str(puzzle.fact), "operator": "+", "value": amount})
        additions.append(payment | {"criteria": [unpaid], "modifiers": modifiers})
        return Guard({"fact": "", "onComplete": payment["id"]}, additions)
    values: dict[str, Any] = {"criteria": [*(data.get("criteria") or ()), unpaid]}
    if not puzzle.fact:
        values["fact"] = paid
    elif paid != puzzle.fact:
        additions.append(payment | {"modifiers": [mark]})
        values["onComplete"] = payment["id"]
    return Guard(values, additions)


def guard_on(
    entry: Entry, data: catalog.EntryData, field: str, new_key: Callable[[str], str]
) -> Guard:
    """Put all that a field triggers behind an action that runs once for each player."""
    name, paid, old = f"{entry.label}_{_HOOKS[field]}", new_key(f"{field} fact"), data[field]
    payment = catalog.new_entry(SimpleAction.blueprint, new_key(f"{field} action"), f"{name}_pay")
    payment |= {
        "criteria": [{"fact": paid, "operator": "==", "value": 0}],
        "modifiers": [{"fact": paid, "operator": "=", "value": 1}],
        "triggers": old if isinstance(old, list) else [old],
    }
    new = [payment["id"]] if isinstance(old, list) else payment["id"]
    return Guard({field: new}, [_paid_fact(paid, name), payment])


def _paid_fact(key: str, name: str) -> catalog.EntryData:
    comment = f"Not 0 once {name} has paid a player. Set it to 0 to pay them again."
    return catalog.new_entry(PermanentFact.blueprint, key, f"{name}_paid") | {"comment": comment}


def _words_in(value: Any) -> Iterator[str]:
    for leaf in leaves_of(value):
        if isinstance(leaf, str):
            yield from leaf.split() if "facts " in leaf else [leaf]
