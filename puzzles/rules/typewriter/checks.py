"""All that is wrong with how an entry is stored, and mending what has only one meaning."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from puzzles.rules import catalog
from puzzles.rules.entries.facts import CRON_DIALECT
from puzzles.rules.extensions.described import ExtensionType
from puzzles.rules.problems import Path, Problem
from puzzles.rules.typewriter import items, texts
from puzzles.rules.typewriter.spelling import NULL_VALUE, SPELLING, spelling_problems
from puzzles.rules.typewriter.values import UNKNOWN_TEXT, value_at, values_in, with_value

#: Hosted play does as these entries say, so they only warn until a linked server runs them.
HARMFUL = frozenset({
    NULL_VALUE, SPELLING, CRON_DIALECT, items.ITEM_ORDER, items.REMOVES_ALL, items.NO_ITEM_DATA,
})  # fmt: skip
#: Their corrections change nothing for the hub. Each may bring the next to light.
_EXACT = NULL_VALUE, SPELLING, items.ITEM_ORDER


@lru_cache(maxsize=20_000)
def stored_problems(
    parsed: catalog.Parsed, described: ExtensionType | None = None
) -> tuple[Problem, ...]:
    found = _problems(parsed.data, described)
    return tuple(replace(each, severity="warning") if described else each for each in found)


def as_typewriter_reads(
    data: catalog.EntryData, earlier: Iterable[catalog.EntryData] = ()
) -> catalog.EntryData:
    """The same entry, written exactly. A value that an ``earlier`` version had stays as it was."""
    if catalog.blueprint_of(data) not in catalog.ENTRY_TYPES or not any(_faults(data, _EXACT)):
        return data
    kept = [fault for version in earlier for fault, _ in _faults(version, _EXACT)]
    for code in _EXACT:
        # From the end, since taking an item out of a list moves those after it.
        for fault, problem in reversed(list(_faults(data, {code}))):
            if problem.correction and fault not in kept:
                data = with_value(data, problem.correction.path, problem.correction.value)
    return data


def _faults(
    data: catalog.EntryData, codes: Collection[str]
) -> Iterator[tuple[tuple[Path, Any], Problem]]:
    """Each problem, after what identifies it wherever its list may move it."""
    for problem in _problems(data):
        if problem.code in codes and problem.correction:
            path = problem.correction.path
            field = tuple(step for step in path if isinstance(step, str))
            wrong = None if problem.code == items.ITEM_ORDER else value_at(data, path)
            yield (field, wrong), problem


def _problems(data: catalog.EntryData, described: ExtensionType | None = None) -> Iterator[Problem]:
    is_hub_only = catalog.is_hub_only(data)
    for value in values_in(data, described):
        # An extension may show players a text that it does not mark as coloured.
        is_plain = value.schema.get("type") == "string" and value.widget in ("", "multiline")
        is_unknown = value.schema is UNKNOWN_TEXT or (is_plain and described is not None)
        is_unknown &= "command" not in value.path
        if isinstance(value.raw, str) and (value.widget == "text" or is_unknown):
            yield from texts.code_problems(value.raw, value.path, is_certain=not is_unknown)
            yield from () if is_hub_only else texts.break_problems(value.raw, value.path)
        if not is_hub_only:
            yield from spelling_problems(value)
        if value.widget == "item":
            yield from items.item_problems(value)
