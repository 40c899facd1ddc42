"""Keeping the numbers that a browser respells.

JavaScript turns 1.0 into 1 and rounds a 64-bit id, which would alter fields that nobody touched.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from puzzles.content.queries.differences import field_changes
from puzzles.rules.typewriter.values import leaves_of

#: JavaScript holds every whole number up to this one exactly.
_EXACT = 2**53


def spelled_as_before(new: Any, current: Any, earlier: Iterable[Any]) -> Any:
    """``new``, with its numbers as they are stored, or were in the version that it puts back."""
    spelled = _spelled_as(current, new, {float(each): each for each in _long_numbers(current)})
    if _look_alike(current, spelled):
        return spelled
    return next((old for old in earlier if _look_alike(old, spelled)), spelled)


def are_one_number(one: Any, other: Any) -> bool:
    """To a browser."""
    return _is_number(one) and _is_number(other) and float(one) == float(other)


def _look_alike(one: Any, other: Any) -> bool:
    # Python takes True for 1, so its quick comparison is only the first test.
    return one == other and not any(field_changes(one, other))


def _spelled_as(old: Any, new: Any, long_numbers: Mapping[float, int]) -> Any:
    if isinstance(new, dict):
        fields = old if isinstance(old, dict) else {}
        return {key: _spelled_as(fields.get(key), item, long_numbers) for key, item in new.items()}
    if isinstance(new, list):
        rows = dict(enumerate(old)) if isinstance(old, list) else {}
        return [_spelled_as(rows.get(at), item, long_numbers) for at, item in enumerate(new)]
    if are_one_number(old, new):
        return old
    # Its row may have moved.
    return long_numbers.get(float(new), new) if _is_number(new) else new


def _long_numbers(value: Any) -> Iterator[int]:
    for leaf in leaves_of(value):
        if isinstance(leaf, int) and _is_number(leaf) and abs(leaf) > _EXACT:
            yield leaf


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e308
