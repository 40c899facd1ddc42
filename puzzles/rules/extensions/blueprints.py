"""The records of an ``extension.json``, and the values that Typewriter's panel starts them with."""

import json
from collections.abc import Iterator
from copy import deepcopy
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

PRIMITIVES = {"string": "", "integer": 0, "double": 0.0, "boolean": False}
#: The keys that each kind of blueprint has, in the order in which the panel writes them.
_PARTS = {
    "primitive": ("type",),
    "enum": ("values",),
    "list": ("type",),
    "map": ("key", "value"),
    "object": ("fields",),
    "algebraic": ("cases",),
    "custom": ("editor", "shape"),
}
#: The catalog lists each variable's whole shape, so variables inside variables are slow.
_VARIABLE_DEPTH = 4


class Record(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True, defer_build=True)


class Modifier(Record):
    name: str
    data: Any = None


class Blueprint(Record):
    """The shape of one value. A kind that a later Typewriter adds has no parts."""

    kind: str
    default: Any = None
    modifiers: list[Modifier] = []
    #: A primitive's name, or a list's item.
    type: "Blueprint | str | None" = None
    values: list[str] | None = None
    key: "Blueprint | None" = None
    value: "Blueprint | None" = None
    fields: "dict[str, Blueprint] | None" = None
    cases: "dict[str, Blueprint] | None" = None
    editor: str | None = None
    shape: "Blueprint | None" = None

    @model_validator(mode="after")
    def _has_its_parts(self) -> Self:
        for part in _PARTS.get(self.kind, ()):
            if getattr(self, part) is None or (part == "type" and not self._has_its_type()):
                raise ValueError(f"a blueprint of the kind {self.kind} has no {part}")
        if self.variable_depth > _VARIABLE_DEPTH:
            raise ValueError(f"its variables are nested more than {_VARIABLE_DEPTH} deep")
        return self

    def _has_its_type(self) -> bool:
        return isinstance(self.type, Blueprint if self.kind == "list" else str)

    @property
    def item(self) -> "Blueprint | None":
        return self.type if isinstance(self.type, Blueprint) else None

    def parts(self) -> Iterator["Blueprint"]:
        """This one and all inside it."""
        yield self
        for inner in self._inner():
            yield from inner.parts()

    def _inner(self) -> Iterator["Blueprint"]:
        named = *(self.fields or {}).values(), *(self.cases or {}).values()
        return filter(None, (self.item, self.key, self.value, self.shape, *named))

    @cached_property
    def variable_depth(self) -> int:
        depths = (inner.variable_depth for inner in self._inner())
        return (self.editor == "var") + max(depths, default=0)

    def blank(self) -> Any:
        """As ``defaultValue`` in the panel's ``entry_blueprint.dart``, but generating no UUID."""
        given = deepcopy(self.default)
        match self.kind:
            case "primitive":
                usual = PRIMITIVES.get(str(self.type))
                fits = type(given) is type(usual) or (self.type, type(given)) == ("double", int)
                return given if fits else usual
            case "enum" if self.values:
                return given if given in self.values else self.values[0]
            case "list" if self.item:
                # The panel looks for a list's default on its item.
                return deepcopy(self.item.default) if isinstance(self.item.default, list) else []
            case "map" | "object" if not isinstance(given, dict):
                return {name: field.blank() for name, field in (self.fields or {}).items()}
            case "algebraic" if self.cases:
                case, first = next(iter(self.cases.items()))
                return {"case": case, "value": first.blank()}
        return given

    def as_stored(self) -> dict[str, Any]:
        """As the panel writes it into a variable, less the help of the field that it is from."""
        modifiers = [each.model_dump() for each in self.modifiers if each.name != "help"]
        return {
            **self._parts_as("as_stored"),
            "default": self.default,
            "modifiers": modifiers,
            "kind": self.kind,
        }

    @cached_property
    def signature(self) -> str:
        """Equal for blueprints that take the same values, whatever their defaults and modifiers."""
        return json.dumps(self.outline(), sort_keys=True)

    def outline(self) -> dict[str, Any]:
        return self._parts_as("outline") | {"kind": self.kind}

    def _parts_as(self, method: str) -> dict[str, Any]:
        def written(part: Any) -> Any:
            if isinstance(part, dict):
                return {name: written(each) for name, each in part.items()}
            return getattr(part, method)() if isinstance(part, Blueprint) else part

        return {part: written(getattr(self, part)) for part in _PARTS.get(self.kind, ())}


class ContextKey(Record):
    """A value that an entry hands to those that it triggers, or that all entries can read."""

    name: str
    klass_name: str
    blueprint: Blueprint


class TypeModifier(Record):
    kind: str = ""
    reason: str = ""


class TypeRecord(Record):
    id: Annotated[str, Field(min_length=1, max_length=200)]
    name: str = ""
    description: str = ""
    color: str = ""
    tags: list[str] = []
    data_blueprint: Blueprint
    modifiers: list[TypeModifier] = []
    #: On a variable: the values that it can give. An empty list is any.
    generic_constraints: list[Blueprint] | None = None
    #: On a variable: the ``data`` that goes with each use of it.
    variable_data_blueprint: Blueprint | None = None
    context_keys: list[ContextKey] = []

    @model_validator(mode="after")
    def _has_fields(self) -> Self:
        if self.data_blueprint.kind != "object":
            raise ValueError("its dataBlueprint is not an object")
        return self
