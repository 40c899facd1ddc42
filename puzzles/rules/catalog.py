"""Every entry type that the hub knows, and how stored entries become them."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from functools import lru_cache
from importlib import import_module
from pkgutil import walk_packages
from typing import Any, TypeVar

from pydantic import ValidationError

from puzzles.rules import boards, entries
from puzzles.rules.boards.board import Board
from puzzles.rules.entries.entry import Entry, Foreign
from puzzles.rules.entries.items import OLD_ITEM_FORMAT
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.problems import Path, Problem, error, warning
from puzzles.rules.texts.storable import flaw_in, mended

T = TypeVar("T")
EntryData = dict[str, Any]
KEY_LENGTH = 200


def _descendants(parent: type[T]) -> Iterator[type[T]]:
    for child in parent.__subclasses__():
        yield child
        yield from _descendants(child)


# A module in either package is all that it takes to add a type.
for _package in (entries, boards):
    for _module in walk_packages(_package.__path__, f"{_package.__name__}."):
        import_module(_module.name)

ENTRY_TYPES: Mapping[str, type[Entry]] = {
    kind.blueprint: kind for kind in _descendants(Entry) if "blueprint" in vars(kind)
}
BOARD_TYPES: Mapping[type[Puzzle], type[Board[Any, Any]]] = {
    board.entry_type: board for board in _descendants(Board)
}


def check_puzzle_type(kind: type[Puzzle], board: type[Board[Any, Any]] | None) -> None:
    """Name what a new type has left out, which would otherwise fail far from its cause."""
    if board is None:
        raise TypeError(f"{kind.__name__} needs a Board whose entry_type it is.")
    for owner, name in ((kind, "blueprint"), (kind, "title"), (board, "state_type")):
        if not hasattr(owner, name):
            raise TypeError(f"{owner.__name__} needs a {name}.")
    for name in ("start", "progress"):
        if getattr(board, name) is getattr(Board, name):
            raise TypeError(f"{board.__name__} needs a {name} method.")


for _kind in {*BOARD_TYPES, *(kind for kind in ENTRY_TYPES.values() if issubclass(kind, Puzzle))}:
    check_puzzle_type(_kind, BOARD_TYPES.get(_kind))


@dataclass(frozen=True, slots=True)
class Variable:
    """A field whose value a Typewriter variable gives, per player."""

    path: Path
    ref: str
    data: Any

    @property
    def key(self) -> str:
        """The name under which a game server reports its value."""
        return f"{self.ref}#{_digest(self.data)}" if self.data else self.ref


@dataclass(frozen=True, slots=True)
class Parsed:
    """Equal to another with its fingerprint, so that what is found in it can be cached."""

    data: EntryData = field(compare=False)
    #: None if the entry cannot be read; ``problems`` then says why.
    entry: Entry | None = field(compare=False)
    problems: tuple[Problem, ...] = field(compare=False)
    variables: tuple[Variable, ...] = field(compare=False)
    #: Differs when anything but the name or the public description does.
    fingerprint: str


def blueprint_of(data: Mapping[str, Any]) -> str:
    return str(data.get("blueprintId") or data.get("type") or "")


def entry_flaw(data: EntryData) -> str | None:
    """Why the draft does not take an entry, whichever way it comes in."""
    key = data.get("id")
    if not (isinstance(key, str) and 0 < len(key) <= KEY_LENGTH and key.isprintable()):
        return f"An entry's id is text of 1 to {KEY_LENGTH} printable characters."
    return flaw_in(data) or (None if blueprint_of(data) else f"Entry {key} has no type.")


def is_hub_only(data: Mapping[str, Any]) -> bool:
    return ENTRY_TYPES.get(blueprint_of(data), Foreign).hub_only


def board_type(puzzle: Puzzle) -> type[Board[Any, Any]]:
    return BOARD_TYPES[type(puzzle)]


def new_entry(blueprint: str, entry_id: str, name: str) -> EntryData:
    """An entry with every field at its default, as Typewriter would store it."""
    kind = ENTRY_TYPES[blueprint]
    fields = _without_unset(kind(id=entry_id, name=name).model_dump(mode="json"))
    return {"id": entry_id, "name": name, "type": blueprint, **fields} | deepcopy(kind.starts_with)


def example_entry(kind: type[Puzzle]) -> EntryData:
    """A type's example, with every other field at its default."""
    return new_entry(kind.blueprint, "example", "example") | deepcopy(dict(kind.example))


def parse(data: EntryData) -> Parsed:
    """Read a stored entry, with the default in place of each variable."""
    return _parse_text(json.dumps(data))


def with_values(parsed: Parsed, values: Mapping[str, Any]) -> Entry | None:
    """The entry with reported values in place of its variables, where they fit the field."""
    if not any(variable.key in values for variable in parsed.variables):
        return parsed.entry
    return _validate(parsed.data, parsed.variables, values)[0]


@lru_cache(maxsize=10_000)
def _parse_text(text: str) -> Parsed:
    data: EntryData = json.loads(text)
    is_described = isinstance(data.get("publicDescription"), str)
    unplayed = ("name", "publicDescription") if is_described else ("name",)
    fingerprint = _digest({key: value for key, value in data.items() if key not in unplayed})
    if "\\ud" in text:
        data = mended(data)
    if blueprint_of(data) not in ENTRY_TYPES:
        name = str(data.get("name") or "")
        foreign = Foreign(id=str(data.get("id")), name=name, type=blueprint_of(data), data=data)
        return Parsed(data, foreign, (), (), fingerprint)
    variables = tuple(_variables(data, ()))
    return Parsed(data, *_validate(data, variables, {}), variables, fingerprint)


def _validate(
    data: EntryData, variables: tuple[Variable, ...], values: Mapping[str, Any]
) -> tuple[Entry | None, tuple[Problem, ...]]:
    # What to try for each variable. None selects a field's default; an item of a list has none,
    # so it falls back on a blank position and then on zero.
    choices: dict[Path, list[Any]] = {v.path: [values.get(v.key), None, {}, 0] for v in variables}
    while True:
        filled = _replaced(data, (), {path: left[0] for path, left in choices.items()})
        try:
            return ENTRY_TYPES[blueprint_of(data)].model_validate(filled), ()
        except ValidationError as invalid:
            failures = invalid.errors(include_url=False)
        refused = [
            left
            for path, left in choices.items()
            if len(left) > 1 and any(each["loc"][: len(path)] == path for each in failures)
        ]
        if not refused:
            return None, tuple(
                warning(OLD_ITEM_FORMAT, each["loc"], f"{each['msg']}.")
                if each["type"] == OLD_ITEM_FORMAT
                else error("bad_value", each["loc"], f"{each['msg']}, not {each['input']!r:.60}.")
                for each in failures
            )
        for left in refused:
            del left[0]


def _variables(value: Any, path: Path) -> Iterator[Variable]:
    if isinstance(value, dict) and value.get("_kind") == "backed":
        yield Variable(path, str(value.get("ref") or ""), value.get("data"))
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _variables(item, (*path, key))


def _replaced(value: Any, path: Path, replacements: Mapping[Path, Any]) -> Any:
    if not replacements or path in replacements:
        return replacements.get(path, value)
    if isinstance(value, dict):
        return {key: _replaced(item, (*path, key), replacements) for key, item in value.items()}
    if isinstance(value, list):
        return [_replaced(item, (*path, index), replacements) for index, item in enumerate(value)]
    return value


def _without_unset(fields: dict[str, Any]) -> dict[str, Any]:
    """Drop nested nulls, which Typewriter does not read; an entry's own are empty references."""

    def clean(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: clean(item) for key, item in value.items() if item is not None}
        return value

    return {key: clean(value) for key, value in fields.items()}


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
