"""Whether an extension's entry holds what its blueprint asks for.

These only warn. The game server runs such an entry, and the hub cannot be sure of what it does.
"""

import json
import re
import warnings
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import lru_cache
from itertools import pairwise
from typing import Any

from cronsim import CronSimError

from puzzles.rules import catalog
from puzzles.rules.cron import comes_round
from puzzles.rules.entries.fields import Position, constant_name
from puzzles.rules.entries.items import OLD_ITEM_FORMAT
from puzzles.rules.extensions.described import ExtensionType
from puzzles.rules.extensions.roles import VARIABLE
from puzzles.rules.extensions.schemas import schema_of
from puzzles.rules.problems import Correction, Path, Problem, warning
from puzzles.rules.typewriter.values import Value, member_of, values_in, walk

_WANTED = {
    "string": "a text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "on or off",
    "array": "a list",
    "object": "a group of fields",
}
#: Java's regular expressions have these, and Python's do not.
_JAVA_ONLY = re.compile(r"\\[a-ce-rt-vx-zA-CE-RT-VX-Z]|\(\?[^:=!]|&&")


@lru_cache(maxsize=20_000)
def described_values(parsed: catalog.Parsed, kind: ExtensionType) -> tuple[Value, ...]:
    """With each key of a map as a value of its own."""
    return tuple(
        Value(each.path, each.schema["x-of"], each.raw) if each.widget == "key" else each
        for each in values_in(parsed.data, kind)
    )


def described_references(
    parsed: catalog.Parsed, kind: ExtensionType
) -> tuple[tuple[Path, str, str], ...]:
    """The path, the id and the role of each."""
    found = []
    for value in described_values(parsed, kind):
        if value.widget == "variable" and isinstance(value.raw.get("ref"), str):
            found.append((value.path, value.raw["ref"], VARIABLE))
        elif value.widget == "ref" and isinstance(value.raw, str):
            found.append((value.path, value.raw, value.schema["x-role"]))
    return tuple(each for each in found if each[1])


@lru_cache(maxsize=20_000)
def described_problems(parsed: catalog.Parsed, kind: ExtensionType) -> tuple[Problem, ...]:
    problems = list(_problems(described_values(parsed, kind)))
    if kind.deprecation is not None:
        message = f"The {kind.extension} extension means to drop this type. {kind.deprecation}"
        problems.append(warning("deprecated", (), message.strip()))
    if kind.record.generic_constraints is not None and not kind.gives(parsed.data):
        message = "This variable does not say what kind of value it gives. Add it again."
        problems.append(warning("variable_kind", (), message))
    return tuple(problems)


def variable_problems(
    use: Value, variable: catalog.Parsed, kind: ExtensionType
) -> Iterator[Problem]:
    """Those of one use of a variable entry, which is of this type."""
    gives, wanted = kind.gives(variable.data), use.schema["x-of"].get("x-signature")
    if gives and wanted and gives.signature != wanted:
        message = "This variable was made for another kind of value. Choose or add another."
        yield warning("variable_kind", use.path, message)
    elif blueprint := kind.record.variable_data_blueprint:
        data = walk((*use.path, "data"), schema_of(blueprint, gives), use.raw.get("data"))
        yield from _problems(each for each in data if each.widget != "key")


def _problems(values: Iterable[Value]) -> Iterator[Problem]:
    for value in values:
        if value.widget == "variable":
            yield from _misplaced_variable(value)
        elif value.raw is None:
            continue
        elif not _has_its_type(value):
            wanted = "an entry's id" if value.widget == "ref" else _WANTED[value.schema["type"]]
            yield warning("bad_value", value.path, f"This should be {wanted}, not {_shown(value)}.")
        else:
            yield from _value_problems(value)


def _misplaced_variable(use: Value) -> Iterator[Problem]:
    field = use.schema["x-of"]
    if field.keys() & {"type", "enum"} and "x-variable" not in field:
        yield warning("no_variable", use.path, "This field cannot take a variable.")
    elif not use.raw.get("ref"):
        yield warning("dangling", use.path, "Choose a variable, or use a fixed value.")


def _has_its_type(value: Value) -> bool:
    """Gson reads a number or a switch in quotes, and a number as a text."""
    raw, wanted = value.raw, value.schema.get("type")
    if value.widget == "position" and isinstance(raw, str):
        return raw.count(",") == len(Position.model_fields) - 1
    match wanted:
        case "array":
            return isinstance(raw, list)
        case "object":
            return isinstance(raw, dict)
        case "boolean":
            return isinstance(raw, bool) or raw in ("true", "false")
        case "integer" | "number":
            number = _number(raw)
            return number is not None and (wanted == "number" or number.is_integer())
    return wanted is None or not isinstance(raw, dict | list)


def _value_problems(value: Value) -> Iterator[Problem]:
    path, schema, raw = value
    if "enum" in schema and raw not in schema["enum"] and constant_name(raw) not in schema["enum"]:
        yield _unknown_choice(value)
    elif schema.get("type") in ("integer", "number"):
        yield from _outside(path, float(raw), schema, "This")
    elif "oneOf" in schema and not member_of(schema, raw):
        yield from _unknown_member(value)
    match value.widget:
        case "segments":
            yield from _segment_problems(value)
        case "range":
            start, end = _number(raw.get("start")), _number(raw.get("end"))
            if start is not None and end is not None and end < start:
                yield warning("bad_range", (*path, "end"), "This ends before it starts.")
        case "cron":
            try:
                comes_round(str(raw))
            except CronSimError as cause:
                yield warning("bad_cron", path, f"This is not a cron schedule: {cause}.")
        case "regex":
            yield from _regex_problems(path, str(raw))


def _unknown_choice(value: Value) -> Problem:
    message = f"{_shown(value)} is not one of this field's choices, so Typewriter fails on it."
    near = get_close_matches(str(constant_name(value.raw))[:100], value.schema["enum"], 1, 0.8)
    # At the path of a map's key stands its value.
    is_key = value.path[-1] == value.raw
    fix = Correction(f"Write {near[0]}", value.path, near[0]) if near and not is_key else None
    return warning("bad_value", value.path, message, fix)


def _unknown_member(value: Value) -> Iterator[Problem]:
    tag = value.schema["discriminator"]["propertyName"]
    if value.widget == "item" and tag not in value.raw and "material" in value.raw:
        message = "This item is in the format of Typewriter 0.5: choose it again."
        yield warning(OLD_ITEM_FORMAT, value.path, message)
    elif tag in value.raw or value.widget == "case":
        given = _shown(Value((), {}, value.raw.get(tag)))
        yield warning("bad_value", value.path, f"This version has no such kind as {given}.")


def _outside(path: Path, number: float, bounds: Any, subject: str) -> Iterator[Problem]:
    if number < bounds.get("minimum", number):
        yield warning("bad_value", path, f"{subject} should be at least {bounds['minimum']}.")
    elif number > bounds.get("maximum", number):
        yield warning("bad_value", path, f"{subject} should be at most {bounds['maximum']}.")


def _segment_problems(value: Value) -> Iterator[Problem]:
    spans = []
    for index, segment in enumerate(value.raw):
        fields = segment if isinstance(segment, dict) else {}
        start, end = _number(fields.get("startFrame")), _number(fields.get("endFrame"))
        if start is None or end is None:
            continue
        path = (*value.path, index, "endFrame")
        if end < start:
            yield warning("bad_range", path, "This segment ends before it starts.")
        else:
            spans.append((start, end, index))
            bounds = value.schema["x-frames"]
            yield from _outside(path, end - start, bounds, "This segment's length in frames")
    for (_, end, earlier), (start, _, index) in pairwise(sorted(spans)):
        if start < end:
            message = (
                f"This starts before segment {earlier + 1} ends, and only one plays at a time."
            )
            yield warning("segments_overlap", (*value.path, index, "startFrame"), message)


def _regex_problems(path: Path, pattern: str) -> Iterator[Problem]:
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile("" if _JAVA_ONLY.search(pattern) else pattern)
    except (re.error, OverflowError, RecursionError) as cause:
        yield warning("bad_regex", path, f"This is not a regular expression: {cause}.")


def _number(raw: Any) -> float | None:
    try:
        return None if isinstance(raw, bool) else float(raw)
    except (TypeError, ValueError, OverflowError):
        return None


def _shown(value: Value) -> str:
    return json.dumps(value.raw, ensure_ascii=False)[:60]
