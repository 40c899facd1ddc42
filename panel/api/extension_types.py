"""Extensions' types for the catalog, in the shape of the hub's own."""

import hashlib
import json
from typing import Any

from puzzles.rules import catalog
from puzzles.rules.extensions.blueprints import Blueprint, ContextKey
from puzzles.rules.extensions.installed import Edition, Installed
from puzzles.rules.extensions.schemas import (
    GENERIC,
    Schema,
    as_colour,
    as_sentence,
    schema_of,
    value_key,
)

#: A schema longer than this, in characters, is sent once however many fields have it.
_SHARED_FROM = 200
#: Only validation reads these.
_UNSENT = frozenset({"model", "x-signature"})
_NOUNS = {
    "string": "Text", "integer": "Whole number", "double": "Number", "boolean": "On or off",
    "color": "Colour", "potionEffectType": "Potion effect", "ref": "Entry", "soundId": "Sound name",
    "map": "Table",
}  # fmt: skip
_SECTIONS = {"action": "What follows", "criterion": "Facts", "modifier": "Facts"}


class ExtensionTypes:
    def __init__(self, installed: Installed) -> None:
        self._installed = installed
        self.definitions: dict[str, Schema] = {}
        self._values: dict[str, Blueprint] = {}
        #: The newest edition of each type, and the others.
        self.newest: list[dict[str, Any]] = []
        self.older: list[dict[str, Any]] = []
        #: For each of the hub's own types, the fields that take a variable.
        self.variable_fields: dict[str, dict[str, str]] = {}
        for blueprint, (first, *rest) in installed.editions.items():
            if blueprint in catalog.ENTRY_TYPES:
                self.variable_fields[blueprint] = self._variable_fields(first)
            else:
                self.newest.append(self._describe(first))
                self.older += map(self._describe, rest)
        self.values = [self._value(key, each) for key, each in self._values.items()]

    @property
    def global_keys(self) -> list[dict[str, str]]:
        extensions = filter(None, (jar.extension for jar in self._installed.jars))
        keys = {key.klass_name: key for each in extensions for key in each.global_keys}
        return list(map(_context_key, keys.values()))

    def _describe(self, edition: Edition) -> dict[str, Any]:
        kind, record = edition.kind, edition.kind.record
        data, constraints = record.variable_data_blueprint, record.generic_constraints
        for part in (*record.data_blueprint.parts(), *(data.parts() if data else ())):
            self._note_variable(part)
        self._values |= {value_key(each): each for each in constraints or ()}
        is_everywhere = set(edition.servers) == set(self._installed.servers)
        return {
            "blueprint": kind.blueprint,
            "title": kind.title,
            "description": as_sentence(record.description),
            "page_type": kind.page_types[0],
            "roles": sorted(kind.roles),
            "hub_only": False,
            "schema": self._with_shared_parts(kind.schema),
            "sections": _sections(kind.schema),
            "blank": kind.new_entry(),
            "example": None,
            "board": None,
            "page_types": kind.page_types,
            "tags": sorted(kind.tags),
            "extension": kind.extension,
            "version": kind.version,
            "servers": None if is_everywhere else sorted(set(edition.servers)),
            "colour": as_colour(record.color),
            "deprecated": kind.deprecation,
            "gives": constraints and [_shape(each) for each in constraints],
            "variable_data": self._shared(schema_of(data)) if data else None,
            "context_keys": list(map(_context_key, record.context_keys)),
        }

    def _variable_fields(self, edition: Edition) -> dict[str, str]:
        fields = edition.kind.record.data_blueprint.fields or {}
        return {name: key for name, field in fields.items() if (key := self._note_variable(field))}

    def _note_variable(self, field: Blueprint) -> str | None:
        if field.editor != "var" or not field.shape or field.shape.editor == GENERIC:
            return None
        self._values[key := value_key(field.shape)] = field.shape
        return key

    def _value(self, key: str, blueprint: Blueprint) -> dict[str, Any]:
        stored = blueprint.as_stored()
        schema = schema_of(Blueprint.model_validate(stored))
        return {
            "key": key,
            "title": _title(blueprint, schema),
            "shape": _shape(blueprint),
            "blueprint": stored,
            "schema": self._shared(schema),
        }

    def _with_shared_parts(self, schema: Schema) -> Schema:
        whole = {name: part for name, part in schema.items() if name not in _UNSENT}
        for name in whole.keys() & {"items", "additionalProperties", "propertyNames"}:
            whole[name] = self._shared(whole[name])
        if "properties" in whole:
            whole["properties"] = {k: self._shared(v) for k, v in whole["properties"].items()}
        if "oneOf" in whole:
            whole["oneOf"] = list(map(self._shared, whole["oneOf"]))
        return whole

    def _shared(self, schema: Schema) -> Schema:
        """Every item and sound is spelled out in ``extension.json``, which is most of its size."""
        whole = self._with_shared_parts(schema)
        own = {"description": whole.pop("description")} if "description" in whole else {}
        if len(text := json.dumps(whole)) < _SHARED_FROM:
            return whole | own
        name = f"X{hashlib.sha256(text.encode()).hexdigest()[:12]}"
        self.definitions[name] = whole
        return {"$ref": f"#/$defs/{name}"} | own


def _sections(schema: Schema) -> list[dict[str, Any]]:
    sections: dict[str, list[str]] = {title: [] for title in ("", *_SECTIONS.values())}
    for name, field in schema["properties"].items():
        item = field.get("items", field)
        if name not in ("id", "name"):
            sections[_SECTIONS.get(item.get("x-role") or item.get("x-widget"), "")].append(name)
    return [{"title": title, "open": True, "names": s} for title, s in sections.items() if s]


def _shape(blueprint: Blueprint) -> str:
    return hashlib.sha256(blueprint.signature.encode()).hexdigest()[:12]


def _context_key(key: ContextKey) -> dict[str, str]:
    return {"name": key.name, "key_class": key.klass_name, "shape": _shape(key.blueprint)}


def _title(blueprint: Blueprint, schema: Schema) -> str:
    if blueprint.values:
        return f"One of {_some(blueprint.values)}"
    if blueprint.kind == "list" and blueprint.item:
        return f"List of: {_title(blueprint.item, schema['items']).lower()}"
    if widget := {"text": "Message", "sound": "Sound"}.get(schema.get("x-widget", "")):
        return widget
    if named := blueprint.fields or blueprint.cases:
        return _some(list(named)).capitalize()
    name = blueprint.editor or (
        blueprint.type if isinstance(blueprint.type, str) else blueprint.kind
    )
    return _NOUNS.get(name, name.capitalize())


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]).lower().replace("_", " ") + ("…" if names[3:] else "")
