"""The two sides of a conflict, field by field."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from puzzles.link.differences import Difference
from puzzles.rules.problems import Path, Problem


class FieldRow(NamedTuple):
    field: str
    #: None where that side lacks the field.
    hub: str | None
    server: str | None


def differing_fields(conflict: Difference, page_names: Mapping[str, str]) -> list[FieldRow]:
    hub, server = (_fields(conflict, side, page_names) for side in (conflict.hub, conflict.server))
    return [
        FieldRow(Problem("note", "", path, "").field, _shown(hub, path), _shown(server, path))
        for path in hub | server
        if (path in hub, hub.get(path)) != (path in server, server.get(path))
    ]


def _fields(conflict: Difference, value: Any, page_names: Mapping[str, str]) -> dict[Path, Any]:
    if value is None:
        return {}
    if conflict.kind == "entry":
        page = page_names.get(value["page"], value["page"])
        return {("(page)",): page} | dict(_leaves(value["data"], ()))
    return dict(_leaves(value, ())) if conflict.kind == "page" else {("text",): value}


def _leaves(value: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    if value and isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, (*path, key))
    else:
        yield path, value


def _shown(fields: dict[Path, Any], path: Path) -> str | None:
    if path not in fields:
        return None
    # Half of a surrogate pair can be stored, but not sent to a browser.
    return json.dumps(fields[path], ensure_ascii=False).encode(errors="backslashreplace").decode()
