"""The two sides of a conflict, field by field."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from django.utils.text import camel_case_to_spaces, capfirst

from puzzles.link.differences import Difference
from puzzles.link.fields import HOME, fields_of


class FieldRow(NamedTuple):
    field: str
    label: str
    #: None where that side lacks the field.
    hub: str | None
    server: str | None


def differing_fields(conflict: Difference, names: Mapping[str, str]) -> list[FieldRow]:
    """``names`` has those of pages and entries, by id."""
    hub, server = (_fields(conflict, side) for side in (conflict.hub, conflict.server))
    return [
        FieldRow(name, _label(name), _shown(hub, name, names), _shown(server, name, names))
        for name in conflict.fields or hub | server
        if name != ".id" and (name in hub, hub.get(name)) != (name in server, server.get(name))
    ]


def _fields(conflict: Difference, value: Any) -> dict[str, Any]:
    if value is None:
        return {}
    return {".text": value} if conflict.kind == "snippet" else fields_of(conflict.item, value)


def _label(name: str) -> str:
    return "On the page" if name == HOME else capfirst(camel_case_to_spaces(name[1:]))


def _shown(fields: dict[str, Any], name: str, names: Mapping[str, str]) -> str | None:
    if name not in fields:
        return None
    text = _text(fields[name], {} if name == ".name" else names)
    # Half of a surrogate pair can be stored, but not sent to a browser.
    return text.encode(errors="backslashreplace").decode()


def _text(value: Any, names: Mapping[str, str], separator: str = "\n") -> str:
    if value is None or value in ("", [], {}):
        return "(empty)"
    if isinstance(value, str):
        return f"{names[value]} ({value})" if names.get(value, value) != value else value
    if isinstance(value, list):
        return separator.join(_text(each, names, ", ") for each in value)
    if isinstance(value, dict):
        parts = (f"{key}: {_text(each, names, ', ')}" for key, each in value.items())
        return "\n".join(parts) if separator == "\n" else f"({', '.join(parts)})"
    return json.dumps(value)
