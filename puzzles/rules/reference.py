"""The reference page, written from the declarations of entries, snippets and commands."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from inspect import cleandoc
from typing import Any

from puzzles.rules.areas.conditions import Condition
from puzzles.rules.catalog import ENTRY_TYPES
from puzzles.rules.engine.commands import ADMIN, USAGE
from puzzles.rules.entries.actions.action import Action
from puzzles.rules.entries.entry import Entry
from puzzles.rules.entries.facts import Criterion, Fact, Group, Modifier
from puzzles.rules.entries.fields import Fields
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.texts import snippets
from puzzles.rules.words import commands as word_commands

Schema = dict[str, Any]
Row = tuple[str, ...]

#: An entry type is listed under the first of these that it descends from.
_FAMILIES: dict[str, type[Entry]] = {
    "Puzzles": Puzzle, "Actions": Action, "Facts": Fact, "Groups": Group, "Other entries": Entry,
}  # fmt: skip
_FIELD_COLUMNS = "Field", "Type", "Default", "Meaning"
_TYPE_NAMES = {"string": "text", "boolean": "on/off"}
_INTRODUCTION = """\
# Reference

<!-- `python manage.py write_reference` writes this page. Do not edit it by hand. -->

This page lists every in-game command, entry type, field and snippet.
[Playing](playing.md) says how the parts work together.

Every entry has an `id`, a `name` and a `type`. `a[].b` is field `b` of each item in list `a`."""


def markdown() -> str:
    return "\n\n".join([_INTRODUCTION, *_commands(), *_entries(), *_snippets()]) + "\n"


def _commands() -> Iterator[str]:
    yield "## Commands"
    yield "Type each command after `/typewriter` or `/tw`. `<id>` is an entry's id."
    rows = (
        (_code(usage), meaning, _code(ADMIN) if " admin " in usage else "")
        for usage, meaning in USAGE.items()
    )
    yield _table(("Command", "Does", "Permission"), rows)
    yield (
        "The [word game](word-game.md)'s commands are typed without `/tw`. "
        f"The permission `{word_commands.ADMIN}` allows them all."
    )
    rows = (
        (_code(f"/{usage}"), meaning, _code(word_commands.PERMISSIONS[usage.split()[0]]))
        for usage, meaning in word_commands.USAGE.items()
    )
    yield _table(("Command", "Does", "Permission"), rows)


def _entries() -> Iterator[str]:
    left = sorted(ENTRY_TYPES.values(), key=lambda kind: kind.title)
    for heading, family in _FAMILIES.items():
        kinds = [kind for kind in left if issubclass(kind, family)]
        left = [kind for kind in left if kind not in kinds]
        yield f"## {heading}"
        common = _fields(family)
        if own := [row for row in common if row not in _fields(Entry)]:
            yield "All have these fields. One is listed again where its default or meaning differs."
            yield _table(_FIELD_COLUMNS, own)
        for kind in kinds:
            yield f"### {kind.title}"
            summary = " ".join(cleandoc(kind.__doc__ or "").split())
            summary += " Linked servers leave it out." * kind.hub_only
            yield f"{_prose(summary)} Type `{kind.blueprint}`, on a {kind.page_type} page."
            if rows := [row for row in _fields(kind, family) if row not in common]:
                yield _table(_FIELD_COLUMNS, rows)
    yield "## Criteria, modifiers and conditions"
    for title, part in (("Criterion", Criterion), ("Modifier", Modifier), ("Condition", Condition)):
        yield f"### {title}"
        yield _table(_FIELD_COLUMNS, _fields(part))


def _snippets() -> Iterator[str]:
    yield "## Snippets"
    yield f"In `snippets.yml`, each key is under `{snippets.PREFIX.rstrip('.')}`."
    rows = (
        (_code(key), _code(text), _slots(snippets.placeholders_of(key)))
        for key, text in sorted(snippets.DEFAULTS.items())
    )
    yield _table(("Key", "Default", "Placeholders"), rows)


def _fields(kind: type[Fields], family: type[Fields] = Fields) -> list[Row]:
    """A field that is declared again only for its default keeps its family's help."""
    schema, inherited = kind.model_json_schema(), family.model_json_schema()["properties"]
    properties = {
        name: inherited.get(name, {}) | field for name, field in schema["properties"].items()
    }
    return list(_rows(properties, schema.get("$defs", {}), ""))


def _rows(properties: Mapping[str, Schema], known: Schema, prefix: str) -> Iterator[Row]:
    for name, declared in properties.items():
        field = _resolved(declared, known)
        if field.get("x-widget") == "hidden":
            continue
        meaning = _prose(" ".join(declared.get("description", "").split()))
        if slots := _slots(field.get("x-placeholders", ())):
            meaning += f" Takes {slots}."
        if field.get("x-hub-only"):
            meaning += " Linked servers ignore it."
        yield _code(prefix + name), _type(field, known), _default(field), meaning.strip()
        listed = "items" in field
        part = _resolved(field["items"], known) if listed else field
        path = f"{prefix}{name}{'[]' * listed}."
        if part.get("x-widget") == "optional":
            part, path = _resolved(part["properties"]["value"]["anyOf"][0], known), f"{path}value."
        if "properties" in part and "x-widget" not in part:
            yield from _rows(part["properties"], known, path)


def _resolved(field: Schema, known: Schema) -> Schema:
    if "$ref" in field:
        return dict(known[field["$ref"].rpartition("/")[2]]) | field
    return field


def _type(declared: Schema, known: Schema) -> str:
    field = _resolved(declared, known)
    if "anyOf" in field:
        options = (each for each in field["anyOf"] if each.get("type") != "null")
        return " or ".join(_type(each, known) for each in options)
    if "enum" in field:
        return ", ".join(_code(str(choice)) for choice in field["enum"])
    if "items" in field:
        return f"list of {_type(field['items'], known)}"
    if field.get("x-widget") == "optional":
        return f"optional {_type(field['properties']['value'], known)}"
    if "x-role" in field:
        return f"{field['x-role'].replace('_', ' ')} id"
    name = field.get("x-unit") or field.get("x-widget") or field.get("type", "any")
    return "MiniMessage" if name == "text" else _TYPE_NAMES.get(name, name) or name


def _default(field: Schema) -> str:
    default = field.get("default")
    if isinstance(default, dict):
        default = default.get("soundId", {}).get("value")
    if default in (None, "", []):
        return ""
    return _code(default if isinstance(default, str) else json.dumps(default))


def _slots(names: Iterable[str]) -> str:
    return ", ".join(_code(f"{{{name}}}") for name in names)


def _code(text: str) -> str:
    return f"`{text}`"


def _prose(text: str) -> str:
    return text.replace("``", "`")


def _table(columns: Sequence[str], rows: Iterable[Row]) -> str:
    lines = (columns, ["---"] * len(columns), *rows)
    return "\n".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines
    )
