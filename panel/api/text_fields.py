"""Telling an entry's texts from its other fields, by the JSON Schema of its type."""

import re
from collections.abc import Collection
from typing import Any

from puzzles.content.actions.numbers import are_one_number
from puzzles.rules.catalog import EntryData, blueprint_of
from puzzles.rules.extensions.installed import Installed
from puzzles.rules.texts import tags
from puzzles.rules.typewriter.values import leaves_of

Schema = dict[str, Any]
#: Any click but the harmless ones, since a placeholder could spell the name of an action.
_COMMAND = re.compile(r"<click:(?!open_url:|copy_to_clipboard:|change_page:)", re.IGNORECASE)


class TextFields:
    """An item's name and lore are no texts here, since puzzles recognise items by them."""

    def __init__(self, described: dict[str, Any], extensions: Installed) -> None:
        self._schemas = {each["blueprint"]: each["schema"] for each in described["types"]}
        self._definitions = described["definitions"]
        self._extensions = extensions

    def are_all_that_differs(
        self, old: EntryData, new: EntryData, servers: Collection[str] | None = None
    ) -> bool:
        """An extension's type counts as the page's ``servers`` have it, as in the editor."""
        kind = self._extensions.type_of(old, servers)
        schema = kind.schema if kind else self._schemas.get(blueprint_of(old), {})
        return self._agree(schema, old, new)

    def _agree(self, schema: Schema, old: Any, new: Any) -> bool:
        schema = self._resolved(schema, old)
        if schema.get("x-widget") == "text" and all(isinstance(v, str | None) for v in (old, new)):
            return True
        if schema.get("x-widget") == "item":
            schema = {}
        if isinstance(old, dict) and isinstance(new, dict):
            # A text may be left to its default. Any other key, such as a map's, is no text.
            fields = schema.get("properties", {})
            added_or_gone = (self._resolved(fields.get(k, {}), None) for k in old.keys() ^ new)
            return all(each.get("x-widget") == "text" for each in added_or_gone) and all(
                self._agree(_part(schema, k), old.get(k), new.get(k)) for k in old | new
            )
        if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
            pairs = zip(old, new, strict=True)
            return all(self._agree(schema.get("items", {}), *pair) for pair in pairs)
        # JavaScript rounds a 64-bit number, and the save then keeps the old one.
        return are_one_number(old, new) or (type(old) is type(new) and bool(old == new))

    def _resolved(self, schema: Schema, value: Any) -> Schema:
        """With its ``$ref`` followed, without "or null", and of a union the value's member."""
        own = {key: item for key, item in schema.items() if key not in ("$ref", "anyOf", "oneOf")}
        if ref := schema.get("$ref"):
            return self._resolved(self._definitions[ref.rpartition("/")[2]], value) | own
        options = [*schema.get("anyOf", ()), *schema.get("oneOf", ())]
        members = [self._resolved(each, value) for each in options if each.get("type") != "null"]
        if (tag := schema.get("discriminator", {}).get("propertyName")) and isinstance(value, dict):
            members = [each for each in members if value.get(tag) in self._tags(each, tag)]
        return members[0] | own if len(members) == 1 else own

    def _tags(self, member: Schema, tag: str) -> list[Any]:
        field = self._resolved(_part(member, tag), None)
        return list(field.get("enum") or [field.get("const")])


def adds_a_command(old: Any, new: Any) -> bool:
    """Whether a text in ``new`` has a click that runs a command, and none in ``old`` had that."""
    before = _strings(old)
    known = {tag.source for text in before for _, tag in tags.find(text)}
    for text in _strings(new) - before:
        kept = "".join(tag.source for _, tag in tags.find(text) if tag.source in known)
        if len(_COMMAND.findall(text)) > len(_COMMAND.findall(kept)):
            return True
    return False


def _strings(value: Any) -> set[str]:
    return {leaf for leaf in leaves_of(value) if isinstance(leaf, str)}


def _part(schema: Schema, name: str) -> Schema:
    part = schema.get("properties", {}).get(name, schema.get("additionalProperties"))
    return part if isinstance(part, dict) else {}
