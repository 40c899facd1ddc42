"""An extension, and the types of entry that it describes."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from pydantic import ValidationError

from puzzles.rules.entries.entry import PageType
from puzzles.rules.extensions.blueprints import Blueprint, ContextKey, TypeRecord
from puzzles.rules.extensions.roles import HAS_CONTEXT, roles_of
from puzzles.rules.extensions.schemas import Schema, schema_of

#: By the tag that admits a type, in the order in which Typewriter's panel tries them.
_PAGE_TYPES: dict[str, PageType] = {
    "trigger": "sequence", "static": "static", "cinematic": "cinematic", "manifest": "manifest",
}  # fmt: skip
_CAPITALS = {"npc": "NPC", "3d": "3D", "rpg": "RPG", "xp": "XP"}
LABEL_LENGTH = 200
#: Every editor loads them all when it opens.
_MOST_TYPES = 2000


class NoExtensionError(ValueError):
    """Its text says why, as a sentence."""


@dataclass(frozen=True, eq=False)
class ExtensionType:
    """Each is equal only to itself, so that what is found with it is cheap to remember."""

    record: TypeRecord
    extension: str
    version: str

    @property
    def blueprint(self) -> str:
        return self.record.id

    @cached_property
    def title(self) -> str:
        words = (self.record.name or self.record.id).replace("_", " ").split()
        return " ".join(_CAPITALS.get(word, word[:1].upper() + word[1:]) for word in words)

    @cached_property
    def tags(self) -> frozenset[str]:
        # Typewriter 0.7 does not list the tag that every entry has.
        added = ("entry", HAS_CONTEXT) if self.record.context_keys else ("entry",)
        return frozenset((*self.record.tags, *added))

    @cached_property
    def roles(self) -> frozenset[str]:
        return roles_of(self.tags)

    @cached_property
    def page_types(self) -> list[PageType]:
        """All that it may be on. A new one goes on the first."""
        return [kind for tag, kind in _PAGE_TYPES.items() if tag in self.tags] or ["static"]

    @property
    def deprecation(self) -> str | None:
        return next((m.reason for m in self.record.modifiers if m.kind == "deprecated"), None)

    @cached_property
    def schema(self) -> Schema:
        return schema_of(self.record.data_blueprint)

    def schema_for(self, data: Mapping[str, Any]) -> Schema:
        """For one entry, which if it is a variable says what its generic values are."""
        generic = self.gives(data)
        return schema_of(self.record.data_blueprint, generic) if generic else self.schema

    def gives(self, data: Mapping[str, Any]) -> Blueprint | None:
        """The kind of value that a variable entry was made for."""
        with suppress(ValidationError):
            if self.record.generic_constraints is not None:
                return Blueprint.model_validate(data.get("_genericBlueprint"))
        return None

    def new_entry(self) -> dict[str, Any]:
        """As Typewriter's panel makes it, but for its id and any generated UUID."""
        own = {"name": self.record.name or self.blueprint, "type": self.blueprint}
        fields: dict[str, Any] = self.record.data_blueprint.blank()
        return fields | {"id": "", **own, "_genericBlueprint": None}


@dataclass(frozen=True, eq=False)
class Extension:
    name: str
    version: str
    types: Mapping[str, ExtensionType]
    global_keys: tuple[ContextKey, ...]
    #: For each type that could not be read, a sentence.
    faults: tuple[str, ...]

    @classmethod
    def of(cls, content: Mapping[str, Any]) -> Self:
        """From a parsed ``extension.json``. A broken type is left out, and the rest count."""
        about, listed = content.get("extension"), content.get("entries", [])
        name = _label(about.get("name")) if isinstance(about, dict) else ""
        if not (name and isinstance(about, dict)):
            raise NoExtensionError("It does not give the extension's name.")
        if not isinstance(listed, list):
            raise NoExtensionError("Its entries should be a list.")
        if len(listed) > _MOST_TYPES:
            raise NoExtensionError(f"It has more than the limit of {_MOST_TYPES:,} types of entry.")
        version, types, faults = _label(about.get("version")), {}, []
        for number, each in enumerate(listed, 1):
            try:
                record = TypeRecord.model_validate(each)
                types[record.id] = ExtensionType(record, name, version)
            except ValidationError as invalid:
                called = _label(each.get("id")) if isinstance(each, dict) else ""
                faults.append(f"The type {called or number} was left out: {_cause(invalid)}.")
        keys, given = [], content.get("globalContextKeys")
        for each in given if isinstance(given, list) else ():
            with suppress(ValidationError):
                keys.append(ContextKey.model_validate(each))
        return cls(name, version, types, tuple(keys), tuple(faults))


def version_order(version: str) -> tuple[list[int], bool, list[int]]:
    """``0.9.0-beta-161`` comes after ``0.8.0`` and before ``0.9.0``."""
    release, _, stage = version.partition("-")
    first, second = (list(map(int, re.findall(r"[0-9]+", part))) for part in (release, stage))
    return first, not stage, second


def _label(given: Any) -> str:
    text = str(given) if isinstance(given, str | int | float) else ""
    return "".join(filter(str.isprintable, text[:LABEL_LENGTH])).strip()


def _cause(invalid: ValidationError) -> str:
    first = invalid.errors(include_url=False)[0]
    place = _label(".".join(map(str, first["loc"])))
    cause = _label(first["msg"]).removeprefix("Value error, ").lower()
    return f"{cause}, at {place}" if place else cause
