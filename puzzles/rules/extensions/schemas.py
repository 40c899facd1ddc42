"""Blueprints as JSON Schemas, with the same ``x-`` hints that the hub's own types have.

The editor makes its form from such a schema, and validation walks an entry by it.
"""

import hashlib
import json
import re
from typing import Any

from puzzles.rules.extensions.blueprints import Blueprint
from puzzles.rules.extensions.roles import HAS_CONTEXT, role_for

Schema = dict[str, Any]
#: By name, those of a blueprint and of the custom editors around it.
Modifiers = dict[str, Any]

#: As an ``x-widget`` or an ``x-variable``: it is whatever a variable entry is made to give.
GENERIC = "generic"
_TYPES = {"string": "string", "integer": "integer", "double": "number", "boolean": "boolean"}
#: The editors that only choose a control, each with its widget and the shape that this needs.
_WIDGETS = {
    "color": ("colour", "integer"),
    "duration": ("duration", "integer"),
    "cron": ("cron", "string"),
    "material": ("material", "string"),
    "potionEffectType": ("potion", "string"),
    "world": ("world", "string"),
    "globalContextKey": ("global_key", "string"),
    "position": ("position", "object"),
    "coordinate": ("coordinate", "object"),
    "vector": ("vector", "object"),
    "closedRange": ("range", "object"),
    "optional": ("optional", "object"),
    "skin": ("skin", "object"),
    "item": ("item", "object"),
    "entryInteractionContextKey": ("context_key", "object"),
}
#: The names under which validation knows these of the hub's own types.
_MODELS = {"position": "Position", "item": "Item"}
_ADVICE = {
    "cron": "Five cron fields, or six with seconds first. Weekdays run from 1, Monday, to 7.",
    "regex": "A regular expression, in which .* stands for any text.",
    "placeholder": "It takes placeholders, such as %player_name%.",
    "with_rotation": "To turn it, add yaw and pitch after x y z.",
    "contentMode": "Typewriter's own panel records this in the game.",
}
#: The hub has ways of its own to fill these in.
_CAPTURED = ("position", "coordinate", "item")
_ITEMS = frozenset({"item", "tool", "weapon", "armor", "edible", "fuel", "record"})
#: Typewriter does not mark these as coloured in a dialogue's options or a cinematic's segments.
_TEXTS_OF_ROWS = ("text", "texts", "title", "subtitle")


def schema_of(blueprint: Blueprint, generic: Blueprint | None = None) -> Schema:
    """``generic`` takes the place of each generic value, which is otherwise left open."""
    return _Translator(generic).schema(blueprint, {})


def value_key(blueprint: Blueprint) -> str:
    """The name under which the catalog lists a kind of value that variables can give."""
    return hashlib.sha256(json.dumps(blueprint.as_stored()).encode()).hexdigest()[:12]


def as_colour(given: Any) -> str:
    """``#rrggbb``, or blank."""
    found = re.fullmatch(r"#(?:[0-9a-f]{2})?([0-9a-f]{6})", str(given).lower())
    return f"#{found[1]}" if found else ""


def as_sentence(text: str) -> str:
    text = text.strip()
    return text if text.endswith((*".?!",)) or not text else f"{text}."


class _Translator:
    def __init__(self, generic: Blueprint | None) -> None:
        self._generic = generic

    def schema(self, blueprint: Blueprint, around: Modifiers) -> Schema:
        modifiers = {each.name: each.data for each in blueprint.modifiers} | around
        if blueprint.kind == "custom":
            return self._custom(blueprint, modifiers)
        schema = self._plain(blueprint, modifiers)
        # The help of a list or a map is on the blueprint inside it.
        inner = schema.get("items") or schema.get("additionalProperties") or {}
        told = [modifiers.get("help"), inner.pop("description", None)]
        if schema.get("type") == "string" and "colored" not in modifiers:
            told += (_ADVICE[name] for name in ("regex", "placeholder") if name in modifiers)
        told += (_ADVICE[name] for name in ("with_rotation", "contentMode") if name in modifiers)
        return _described(schema, *told)

    def _plain(self, blueprint: Blueprint, modifiers: Modifiers) -> Schema:
        match blueprint:
            case Blueprint(kind="primitive", type=str(name)) if name in _TYPES:
                hints = _text_hints(modifiers) if name == "string" else _bounds(modifiers)
                return {"type": _TYPES[name], "default": blueprint.blank(), **hints}
            case Blueprint(kind="enum", values=[_, *_]):
                return {"enum": blueprint.values, "default": blueprint.blank()}
            case Blueprint(kind="list", type=Blueprint() as item):
                return self._list(item)
            case Blueprint(kind="map", key=Blueprint() as key, value=Blueprint() as value):
                return {
                    "type": "object",
                    "x-widget": "map",
                    "propertyNames": self.schema(key, {}),
                    "additionalProperties": self.schema(value, {}),
                    "default": blueprint.blank(),
                }
            case Blueprint(kind="object"):
                return self._object(blueprint)
            case Blueprint(kind="algebraic", cases=dict(cases)) if cases:
                members = [self._case(name, case) for name, case in cases.items()]
                return _union("case", members) | {"x-widget": "case", "default": blueprint.blank()}
        return {}

    def _list(self, item: Blueprint) -> Schema:
        schema: Schema = {"type": "array", "items": self.schema(item, {})}
        for name in schema["items"].get("properties", {}).keys() & _TEXTS_OF_ROWS:
            field = schema["items"]["properties"][name]
            if (text := field.get("items", field)).get("type") == "string":
                text.setdefault("x-widget", "text")
        modifiers = {each.name: each.data for each in item.modifiers}
        if "segment" in modifiers and {"startFrame", "endFrame"} <= set(item.fields or ()):
            look = modifiers["segment"] if isinstance(modifiers["segment"], dict) else {}
            schema |= {"x-widget": "segments", "x-colour": as_colour(look.get("color"))}
            # On a segment these bound its length.
            schema["x-frames"] = _bounds(modifiers)
        return schema

    def _object(self, blueprint: Blueprint) -> Schema:
        fields = {name: self.schema(each, {}) for name, each in (blueprint.fields or {}).items()}
        schema: Schema = {"type": "object", "properties": fields}
        if isinstance(blueprint.default, dict):
            schema["default"] = blueprint.default
        if fields.keys() == {"fact", "operator", "value"}:
            writes = fields["fact"].get("x-role") == "stored_fact"
            schema["x-widget"] = "modifier" if writes else "criterion"
        elif fields.get("soundId", {}).get("x-widget") == "sound_id" and "soundSource" in fields:
            schema["x-widget"] = "sound"
        if fields.get("command", {}).get("x-widget") in ("multiline", "text"):
            fields["command"]["x-widget"] = "commands"
        return schema

    def _case(self, name: str, blueprint: Blueprint) -> Schema:
        colour = next((each.data for each in blueprint.modifiers if each.name == "color"), "")
        member = _member("case", name, value=self.schema(blueprint, {}))
        return member | {"x-colour": as_colour(colour)}

    def _custom(self, blueprint: Blueprint, modifiers: Modifiers) -> Schema:
        editor, shape = blueprint.editor or "", blueprint.shape or Blueprint(kind="")
        if editor in _CAPTURED:
            modifiers.pop("contentMode", None)
        if editor == GENERIC and self._generic:
            help_ = [each.data for each in shape.modifiers if each.name == "help"]
            return _described(schema_of(self._generic), *help_)
        schema = self.schema(shape, modifiers)
        modifiers = {each.name: each.data for each in shape.modifiers} | modifiers
        told = schema.pop("description", None)
        match editor:
            case "generic":
                return _described({"x-widget": GENERIC}, told)
            case "var":
                given = self._generic if shape.editor == GENERIC else shape
                schema["x-variable"] = value_key(given) if given else GENERIC
                schema["x-signature"] = given.signature if given else ""
            case "ref":
                tags = str(modifiers.get("only_tags") or modifiers.get("entry") or "")
                schema = _reference(*filter(None, tags.split(",")))
            case "soundId":
                schema = _sound_id()
            case "soundSource":
                schema = _sound_source(schema)
            case _ if editor in _WIDGETS and schema.get("type") == _WIDGETS[editor][1]:
                schema |= _editor_hints(editor, schema, modifiers)
        if blueprint.default is not None:
            schema["default"] = blueprint.default
        elif editor != "var":
            schema["x-starts-null"] = editor == "ref" or editor not in _WIDGETS
        if editor == "optional":
            told = told or schema.get("properties", {}).get("value", {}).pop("description", None)
        return _described(schema, told, _ADVICE["cron"] if editor == "cron" else None)


def _editor_hints(editor: str, shape: Schema, modifiers: Modifiers) -> Schema:
    hints: Schema = {"x-widget": _WIDGETS[editor][0]}
    if editor in _MODELS:
        hints["model"] = _MODELS[editor]
    if editor == "color":
        hints["x-alpha"] = "with_alpha" in modifiers
    if editor == "material":
        wanted = set(str(modifiers.get("material_properties") or "").split(";")) - {""}
        hints["x-names"] = ["items" if wanted & _ITEMS else "blocks"] if wanted else []
    if editor == "entryInteractionContextKey":
        hints["properties"] = shape.get("properties", {}) | {"ref": _reference(HAS_CONTEXT)}
        hints["x-any-key"] = "ignore_context_key_blueprint" in modifiers
    return hints


def _text_hints(modifiers: Modifiers) -> Schema:
    if "page" in modifiers:
        return {"x-widget": "page", "x-page-type": str(modifiers["page"] or "")}
    widgets = {
        "generated": "uuid", "colored": "text", "regex": "regex", "snake_case": "snake_case",
        "multiline": "multiline",
    }  # fmt: skip
    return next(({"x-widget": widgets[name]} for name in widgets if name in modifiers), {})


def _bounds(modifiers: Modifiers) -> Schema:
    """``negative`` adds nothing, since the panel takes a minus sign in any number."""
    bounds = {"minimum": modifiers.get("min"), "maximum": modifiers.get("max")}
    if modifiers.get("negative") is False and bounds["minimum"] is None:
        bounds["minimum"] = 0
    return {name: bound for name, bound in bounds.items() if type(bound) in (int, float)}


def _described(schema: Schema, *told: Any) -> Schema:
    sentences = dict.fromkeys(filter(None, (as_sentence(str(each)) for each in told if each)))
    return schema | {"description": " ".join(sentences)} if sentences else schema


def _reference(*tags: str) -> Schema:
    return {"type": ["string", "null"], "x-widget": "ref", "x-role": role_for(tags)}


def _union(tag: str, members: list[Schema]) -> Schema:
    return {"type": "object", "oneOf": members, "discriminator": {"propertyName": tag}}


def _member(tag: str, name: str, **fields: Schema) -> Schema:
    return {"type": "object", "properties": {tag: {"const": name}, **fields}}


def _sound_id() -> Schema:
    members = [
        _member("type", "default", value={"type": "string", "x-widget": "sound_name"}),
        _member("type", "entry", value=_reference("sound_id")),
    ]
    return _union("type", members) | {"x-widget": "sound_id", "model": "SoundId"}


def _sound_source(shape: Schema) -> Schema:
    place = shape.get("properties", {}).get("location", {})
    members = [
        _member("type", "self"),
        _member("type", "emitter", entryId=_reference("sound_source")),
        _member("type", "location", location=place | {"x-widget": "position", "model": "Position"}),
    ]
    return _union("type", members) | {"x-widget": "sound_source", "model": "SoundSource"}
