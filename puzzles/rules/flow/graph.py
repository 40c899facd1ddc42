"""Entries as a graph: what sets each off, which facts it needs, and what it then does."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from puzzles.rules import catalog
from puzzles.rules.entries.actions.action import Action
from puzzles.rules.entries.actions.commands import ConsoleCommand, PlayerCommand
from puzzles.rules.entries.actions.flow import DelayedAction, RandomTrigger, ResetFacts
from puzzles.rules.entries.actions.items import DropItem, GiveItem
from puzzles.rules.entries.areas import Area
from puzzles.rules.entries.chains import Chain, Menu
from puzzles.rules.entries.entry import Entry, Foreign
from puzzles.rules.entries.facts import Criterion, Modifier
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.flow import commands
from puzzles.rules.flow.fact_values import Wanted, Write, wanted_by
from puzzles.rules.typewriter.values import is_variable

M = TypeVar("M", bound=BaseModel)
#: The field that holds what an act triggers.
START, SOLVE, FAIL = "onStart", "onComplete", "onFail"
TIMEOUT, EXPIRY = "onTimeout", "onLifespanExpire"
CHAIN_END, CHAIN_FAIL = "onChainComplete", "onChainFail"


class Key(NamedTuple):
    entry: str
    #: What a player does at a puzzle, an area or a chain. Blank for an entry that is triggered.
    act: str = ""


@dataclass(frozen=True, slots=True)
class Node:
    key: Key
    wanted: Mapping[str, Wanted] = field(default_factory=dict)
    writes: tuple[Write, ...] = ()
    triggers: tuple[str, ...] = ()
    #: The end of a sentence on what it gives, such as "gives an item".
    pays: str = ""
    #: In milliseconds, before its writes and its triggers.
    delay: int = 0
    #: Whether it runs only some of its triggers, or only if the player goes along.
    is_uncertain: bool = False
    lines: tuple[commands.Line, ...] = ()
    #: The facts that it changes by a variable, which ``writes`` takes to be 1.
    variable: frozenset[str] = frozenset()
    #: The texts in another extension's entry, any of which may name an entry.
    mentions: frozenset[str] = frozenset()


class Graph:
    def __init__(self, running: Iterable[catalog.Parsed]) -> None:
        parsed = {each.entry.id: each for each in running if each.entry}
        self.parsed = parsed
        self.entries = {key: each.entry for key, each in parsed.items() if each.entry}
        self.nodes = {
            node.key: self._with_commands(node) if node.lines else node
            for each in parsed.values()
            for node in _nodes_of(each)
        }
        self.children = {
            key: [Key(each) for each in node.triggers if (each, "") in self.nodes]
            for key, node in self.nodes.items()
        }

    def label(self, key: str) -> str:
        return self.entries[key].label if key in self.entries else key

    def named(self, word: str) -> str:
        """The id of the entry that a command names."""
        return word if word in self.entries else self._ids.get(word, word)

    @cached_property
    def parents(self) -> Mapping[Key, list[Key]]:
        parents = defaultdict(list)
        for key, children in self.children.items():
            for child in children:
                parents[child].append(key)
        return dict(parents)

    @cached_property
    def _ids(self) -> dict[str, str]:
        return {entry.name: key for key, entry in self.entries.items() if entry.name}

    def _with_commands(self, node: Node) -> Node:
        writes, triggers = list(node.writes), list(node.triggers)
        for line in node.lines:
            if line.triggers:
                triggers.append(self.named(line.triggers))
            if line.writes and line.writes[1:] != ("+", 0):
                writes.append(line.writes._replace(fact=self.named(line.writes.fact)))
        return replace(node, writes=tuple(writes), triggers=tuple(triggers))


@lru_cache(maxsize=20_000)
def _nodes_of(parsed: catalog.Parsed) -> tuple[Node, ...]:
    match entry := parsed.entry:
        case Puzzle():
            return tuple(_of_puzzle(entry, parsed))
        case Area() if not entry.is_hub:
            is_paid = entry.fact and entry.amount
            writes = (Write(str(entry.fact), "+", entry.amount),) if is_paid else ()
            return (_act(entry, SOLVE, entry.on_complete, writes=writes),)
        case Chain():
            return (
                _act(entry, CHAIN_END, entry.on_chain_complete),
                _act(entry, CHAIN_FAIL, entry.on_chain_fail),
            )
        case Action():
            return (_of_action(entry, parsed),)
        case Foreign():
            return (_of_foreign(entry),)
    return ()


def _act(entry: Entry, act: str, trigger: str, **fields: Any) -> Node:
    return Node(Key(entry.id, act), triggers=(str(trigger),) if trigger else (), **fields)


def _of_puzzle(puzzle: Puzzle, parsed: catalog.Parsed) -> Iterator[Node]:
    varies = {each.path[0] for each in parsed.variables}
    wanted = known_criteria(puzzle.criteria, parsed)
    fact = str(puzzle.fact)
    yield _act(puzzle, START, puzzle.on_start, wanted=wanted)
    yield _act(
        puzzle, SOLVE, puzzle.on_complete, wanted=wanted,
        writes=(Write(fact, "+", puzzle.reward),) if fact else (),
        variable=frozenset({fact} if "amount" in varies else ()),
    )  # fmt: skip
    if puzzle.can_fail:
        yield _act(puzzle, FAIL, puzzle.on_fail, wanted=wanted)
    if puzzle.time_limit > 0 or "timeLimit" in varies:
        yield _act(puzzle, TIMEOUT, puzzle.on_timeout, wanted=wanted)
    if puzzle.lifespan > 0 or "lifespan" in varies:
        yield _act(puzzle, EXPIRY, puzzle.on_lifespan_expire, wanted=wanted)


def known_criteria(criteria: Iterable[Criterion], parsed: catalog.Parsed) -> dict[str, Wanted]:
    """One that compares with a variable may hold whatever its fact is."""
    varying = {each.path[1:2] for each in parsed.variables if each.path[0] == "criteria"}
    return wanted_by(each for index, each in enumerate(criteria) if (index,) not in varying)


def _of_action(action: Action, parsed: catalog.Parsed) -> Node:
    varying = {each.path[1:2] for each in parsed.variables if each.path[0] == "modifiers"}
    variable = frozenset(str(m.fact) for i, m in enumerate(action.modifiers) if (i,) in varying)
    resets = action.facts if isinstance(action, ResetFacts) else ()
    writes = *(Write(str(fact), "=", 0) for fact in resets), *_writes(action.modifiers, variable)
    is_command = isinstance(action, ConsoleCommand | PlayerCommand)
    lines = tuple(commands.read(getattr(action, "command", ""))) if is_command else ()
    pays = next((f"runs /{line.pays:.40}" for line in lines if line.pays), "")
    if isinstance(action, GiveItem | DropItem):
        pays = "gives an item" if isinstance(action, GiveItem) else "drops an item"
    elif is_command and any(each.path == ("command",) for each in parsed.variables):
        pays = "runs a command"
    elif isinstance(action, Menu):
        lines = tuple(commands.Line(admits=str(key)) for key in action.puzzle_entry_ids)
    triggers = tuple(str(each) for each in action.triggers if each)
    is_random = isinstance(action, RandomTrigger) and action.amount < len(triggers)
    return Node(
        Key(action.id), known_criteria(action.criteria, parsed), writes, triggers, pays,
        action.duration if isinstance(action, DelayedAction) else 0, is_random, lines, variable,
    )  # fmt: skip


def _writes(modifiers: Iterable[Modifier], variable: frozenset[str]) -> Iterator[Write]:
    # Of several modifiers on one fact, only the last applies.
    for fact, each in {str(modifier.fact): modifier for modifier in modifiers}.items():
        if fact in variable:
            yield Write(fact, "+", 1) if each.operator == "+" else Write(fact, "?")
        elif each.operator == "*":
            yield Write(fact, "?") if each.value else Write(fact, "=", 0)
        elif each.operator == "=" or each.value:
            yield Write(fact, each.operator, each.value)


def _of_foreign(entry: Foreign) -> Node:
    """By the fields that all extensions share."""
    data = entry.data
    links = _triggers_in(data | {"criteria": None})
    understood = {"id", "name", "type", "blueprintId", "criteria", "triggers"}
    modifiers = list(_readable(Modifier, data.get("modifiers")))
    if isinstance(data.get("modifiers"), list) and len(modifiers) == len(data["modifiers"]):
        understood.add("modifiers")
    return Node(
        Key(entry.id), wanted_by(_readable(Criterion, data.get("criteria"))),
        tuple(_writes(modifiers, frozenset())), tuple(links), is_uncertain=True,
        mentions=frozenset(_texts_in([data[name] for name in data if name not in understood])),
    )  # fmt: skip


def _triggers_in(value: Any) -> Iterator[str]:
    """A dialogue's options have triggers too. Those behind criteria of their own are left out."""
    if isinstance(value, list):
        for item in value:
            yield from _triggers_in(item)
    elif isinstance(value, dict) and not value.get("criteria"):
        for name, item in value.items():
            yield from _texts_in(item) if name == "triggers" else _triggers_in(item)


def _readable(kind: type[M], items: Any) -> Iterator[M]:
    for item in items if isinstance(items, list) else ():
        with suppress(ValidationError):
            yield kind.model_validate(item)


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield from value.split() if "facts " in value or "trigger " in value else [value]
    elif isinstance(value, list):
        for item in value:
            yield from _texts_in(item)
    elif isinstance(value, dict) and not is_variable(value):
        yield from _texts_in([item for name, item in value.items() if name != "criteria"])
