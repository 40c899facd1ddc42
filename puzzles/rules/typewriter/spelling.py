"""Values that the hub understands, and Typewriter reads only when they are written exactly."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pydantic import TypeAdapter, ValidationError

from puzzles.rules import catalog
from puzzles.rules.entries.fields import constant_name
from puzzles.rules.problems import Correction, Path, Problem, warning
from puzzles.rules.typewriter.values import Value

NULL_VALUE, SPELLING = "null_value", "spelling"
_CONSTANTS = frozenset({"material", "particle", "item_flag"})
_PUZZLE_TYPES = frozenset(
    kind.model_fields["puzzle_type"].default for kind in catalog.BOARD_TYPES if not kind.hub_only
)
#: The keys without which Typewriter skips the whole entry, and what the hub takes them to be.
_REQUIRED: dict[str, dict[str, Any]] = {
    "Position": {"world": ""},
    "Item": {"case": "custom_item", "value": {"components": []}},
    "Component": {"value": {}},
}
_SWITCH, _NUMBER = TypeAdapter(bool), TypeAdapter(int)


def spelling_problems(value: Value) -> Iterator[Problem]:
    path, raw = value.path, value.raw
    if raw is None:
        yield from _null_problems(value)
    elif isinstance(raw, dict):
        yield from _missing_keys(value)
    elif (spelled := _spelled(value)) != raw or type(spelled) is not type(raw):
        wrong, right = (json.dumps(each, ensure_ascii=False)[:60] for each in (raw, spelled))
        message = f"Typewriter cannot read {wrong}. It must be written {right}."
        yield _problem(SPELLING, path, message, f"Write {right}", spelled)


def _problem(code: str, path: Path, message: str, label: str, right: Any) -> Problem:
    return warning(code, path, message, Correction(label, path, right))


def _null_problems(value: Value) -> Iterator[Problem]:
    # The extension keeps the id of a puzzle as plain text, which may not be null.
    if value.schema.get("x-role") == "puzzle":
        yield _problem(NULL_VALUE, value.path, "This names no puzzle.", "Leave it out", None)
    elif value.schema.get("x-starts-null") or value.widget == "generic":
        return
    elif value.widget != "ref" and isinstance(value.path[-1], str):
        message = "This is stored as null, on which Typewriter fails. Left out, it is the default."
        yield _problem(NULL_VALUE, value.path, message, "Use the default", None)


def _missing_keys(value: Value) -> Iterator[Problem]:
    path, schema, raw = value
    # An item of Typewriter 0.5 has a problem of its own.
    required = {} if "material" in raw else _REQUIRED.get(schema.get("model", ""), {})
    if schema.get("model") == "SoundSource" and raw.get("type") == "location":
        required = {"location": {"world": ""}}
    for key in (key for key in required if key not in raw):
        message = f'This has no "{key}", so Typewriter skips the whole entry.'
        yield warning(SPELLING, path, message, Correction("Add it", (*path, key), required[key]))
    if value.widget == "optional" and raw.get("enabled") is True and "value" not in raw:
        message = "This is switched on with no value, so Typewriter skips the whole entry."
        correction = Correction("Switch it off", (*path, "enabled"), value=False)
        yield warning(SPELLING, path, message, correction)


def _spelled(value: Value) -> Any:
    """What the hub reads, as Typewriter writes it. Unchanged if neither can read it."""
    path, schema, raw = value
    name = constant_name(raw)
    if path == ("puzzleType",) and "enum" not in schema:
        return raw if isinstance(raw, str) and raw in _PUZZLE_TYPES else schema["default"]
    if value.widget in _CONSTANTS and isinstance(raw, str):
        return name or ("AIR" if value.widget == "material" else raw)
    if value.widget == "potion" and isinstance(raw, str):
        # Its case and its namespace do not matter.
        return raw.strip().replace(" ", "_")
    if name in schema.get("enum", ()) and raw not in schema["enum"]:
        return name
    with suppress(ValidationError):
        if schema.get("type") == "boolean" and raw not in ("true", "false"):
            return _SWITCH.validate_python(raw)
        is_number = schema.get("type") in ("integer", "number")
        # Other numbers may be in quotes. A duration that is reads as 0.
        if (is_number and isinstance(raw, bool)) or (
            value.widget == "duration" and isinstance(raw, str)
        ):
            return _NUMBER.validate_python(raw)
    return raw
