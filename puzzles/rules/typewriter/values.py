"""The values of a stored entry, each with the JSON Schema of its field."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from puzzles.rules import catalog
from puzzles.rules.entries.fields import Fields
from puzzles.rules.entries.items import Item
from puzzles.rules.extensions.described import ExtensionType
from puzzles.rules.problems import Path

Schema = Mapping[str, Any]
#: What names an entry, rather than being one of its fields.
_IDENTITY = frozenset({"id", "name"})
#: Stands for the schema of a text of another extension, which may not be MiniMessage.
UNKNOWN_TEXT: Schema = {"type": "string"}


class Value(NamedTuple):
    path: Path
    schema: Schema
    #: As it is stored, so it may be of any shape.
    raw: Any

    @property
    def widget(self) -> str:
        return str(self.schema.get("x-widget", ""))


def values_in(data: catalog.EntryData, described: ExtensionType | None = None) -> Iterator[Value]:
    """Of an extension's entry that is not ``described``, only the items and the texts.

    A variable and a map's key have those words as their widgets, and their field under ``x-of``.
    """
    fields = {name: raw for name, raw in data.items() if name not in _IDENTITY}
    if kind := catalog.ENTRY_TYPES.get(catalog.blueprint_of(data)):
        return _parts((), _schema_of(kind), fields)
    return _parts((), described.schema_for(data), fields) if described else _recognised((), fields)


def value_at(data: Any, path: Path) -> Any:
    """None if it is missing."""
    for step in path:
        data = data.get(step) if isinstance(data, dict) else data and data[step]
    return data


def with_value(data: Any, path: Path, value: Any) -> Any:
    """A copy with a value at a path. None takes out what is there."""
    if not path:
        return value
    step, inner = path[0], with_value(value_at(data, path[:1]), path[1:], value)
    if isinstance(step, int):
        return [*data[:step], *([] if inner is None else [inner]), *data[step + 1 :]]
    changed = (data or {}) | {step: inner}
    return {name: item for name, item in changed.items() if name != step or item is not None}


def is_variable(raw: Any) -> bool:
    return isinstance(raw, dict) and raw.get("_kind") == "backed"


def leaves_of(value: Any) -> Iterator[Any]:
    """Each single value inside, however deep, but no key."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves_of(item)
    else:
        yield value


def member_of(union: Schema, raw: Mapping[str, Any]) -> Schema | None:
    tag = union.get("discriminator", {}).get("propertyName")
    wanted = {"const": raw.get(tag)}
    members = union.get("oneOf", ())
    return next((each for each in members if each.get("properties", {}).get(tag) == wanted), None)


def walk(path: Path, schema: Schema, raw: Any) -> Iterator[Value]:
    if is_variable(raw):
        yield Value(path, {"x-widget": "variable", "x-of": schema}, raw)
        return
    yield Value(path, schema, raw)
    if isinstance(raw, list):
        for index, item in enumerate(raw):
            yield from walk((*path, index), schema.get("items", {}), item)
    elif isinstance(raw, dict) and schema.get("x-widget") == "map":
        for key, item in raw.items():
            yield Value((*path, key), {"x-widget": "key", "x-of": schema["propertyNames"]}, key)
            yield from walk((*path, key), schema["additionalProperties"], item)
    elif isinstance(raw, dict) and (schema.get("x-widget") != "optional" or raw.get("enabled")):
        yield from _parts(path, member_of(schema, raw) or schema, raw)


def _parts(path: Path, schema: Schema, raw: dict[str, Any]) -> Iterator[Value]:
    for name, field in schema.get("properties", {}).items():
        if name in raw:
            yield from walk((*path, name), field, raw[name])
        if raw.get(name) is None and field.get("x-widget") == "item":
            # An item that is left out is an empty one, which has problems of its own.
            yield Value((*path, name), field, {"case": "custom_item", "value": {}})


def _recognised(path: Path, raw: Any) -> Iterator[Value]:
    if isinstance(raw, str):
        yield Value(path, UNKNOWN_TEXT, raw)
    elif isinstance(raw, dict) and raw.get("case") == "custom_item":
        yield from walk(path, _schema_of(Item), raw)
    elif isinstance(raw, dict | list):
        for key, item in raw.items() if isinstance(raw, dict) else enumerate(raw):
            yield from _recognised((*path, key), item)


@cache
def _schema_of(kind: type[Fields]) -> Schema:
    schema = kind.model_json_schema()
    return _resolved(schema, schema.get("$defs", {}))


def _resolved(schema: Schema, known: Schema) -> Schema:
    """With each ``$ref`` followed, and "or null" dropped. ``model`` is the name that it had."""
    whole = dict(schema)
    options = [each for each in whole.pop("anyOf", ()) if each.get("type") != "null"]
    if len(options) == 1:
        whole = options[0] | whole
    if name := whole.pop("$ref", "").rpartition("/")[2]:
        whole = known[name] | whole | {"model": name}
    if "items" in whole:
        whole["items"] = _resolved(whole["items"], known)
    fields = whole.get("properties", {})
    return whole | {"properties": {key: _resolved(each, known) for key, each in fields.items()}}
