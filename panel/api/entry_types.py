"""The entry types, with the JSON Schemas from which the editor makes its forms."""

from functools import cache, lru_cache
from inspect import cleandoc
from typing import Any, get_args

from drf_spectacular.utils import extend_schema
from pydantic.json_schema import models_json_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from panel.api.extension_types import ExtensionTypes
from panel.api.shapes import ObjectField, Shape
from puzzles.content.models import Page
from puzzles.rules import catalog
from puzzles.rules.boards.board import Board
from puzzles.rules.entries.actions.action import Action
from puzzles.rules.entries.entry import Entry, Ranked
from puzzles.rules.entries.puzzle import Glyph, Puzzle
from puzzles.rules.entries.word_game import WordGame
from puzzles.rules.extensions.installed import Installed
from puzzles.rules.extensions.roles import tags_of
from puzzles.servers.extensions import extensions_mark, installed

#: A form's sections in order, and whether each starts open. An entry's own fields are in "".
_SECTIONS = {
    "": True,
    "Reward": True,
    "What follows": True,
    "Facts": True,
    "Rules": False,
    "Messages": False,
    "Sounds": False,
    "Nether codes": False,
    "Where it plays": False,
    "Beds and the dragon": False,
    "Leaderboard": False,
}
_OF_WORD_GAME = {
    **dict.fromkeys(("word_rewards", "arithmetic"), "Reward"),
    **dict.fromkeys(("fortress_rewards", "bastion_rewards"), "Nether codes"),
    **dict.fromkeys(("include", "exclude", "protection", "pack_required"), "Where it plays"),
    **dict.fromkeys(("glassing", "logo_loot"), "Beds and the dragon"),
}


class SectionSerializer(Shape):
    title = serializers.CharField()
    open = serializers.BooleanField()
    names = serializers.ListField(child=serializers.CharField())


class PieceSerializer(Shape):
    field = serializers.CharField(help_text="The entry's field that holds these positions.")
    name = serializers.CharField()
    glyph = serializers.ChoiceField(get_args(Glyph))
    colour = serializers.CharField(help_text="As #rrggbb, or blank.")
    material = serializers.CharField(help_text="The field whose material colours it, or blank.")
    drawn = serializers.BooleanField(help_text="Whether players see it only where it is drawn.")


class PuzzleBoardSerializer(Shape):
    pieces = PieceSerializer(many=True, help_text="Other fields of positions are pieces too.")
    advice = serializers.CharField(help_text="What to do on an empty board.")
    has_solver = serializers.BooleanField()


class ContextKeySerializer(Shape):
    name = serializers.CharField()
    key_class = serializers.CharField()
    shape = serializers.CharField(help_text="Of its value; see `values`.")


class ValueKindSerializer(Shape):
    key = serializers.CharField(help_text="What a field's `x-variable` names.")
    title = serializers.CharField()
    shape = serializers.CharField(help_text="A variable fits the fields that have its shape.")
    blueprint = ObjectField(help_text="What a variable of this kind has as `_genericBlueprint`.")
    schema = ObjectField()


class EntryTypeSerializer(Shape):
    blueprint = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField()
    page_type = serializers.ChoiceField(Page.Type.values)
    roles = serializers.ListField(child=serializers.CharField())
    hub_only = serializers.BooleanField(help_text="Whether linked servers leave it out.")
    schema = ObjectField(help_text="A JSON Schema. Each `$ref` names one of `definitions`.")
    sections = SectionSerializer(many=True)
    blank = ObjectField(help_text="A new entry of this type.")
    example = ObjectField(allow_null=True, help_text="Of a puzzle: a small one that can be solved.")
    board = PuzzleBoardSerializer(allow_null=True, help_text="Of a puzzle: its board view.")
    page_types = serializers.ListField(
        child=serializers.ChoiceField(Page.Type.values), help_text="All that it may be on."
    )
    tags = serializers.ListField(child=serializers.CharField(), help_text="Typewriter's.")
    extension = serializers.CharField(help_text="Blank for one of the hub's own types.")
    version = serializers.CharField(help_text="Of that extension.")
    servers = serializers.ListField(
        child=serializers.CharField(), allow_null=True, help_text="Those that have it; null is all."
    )
    colour = serializers.CharField(help_text="As #rrggbb, or blank.")
    deprecated = serializers.CharField(allow_null=True, help_text="Why it is, if it is.")
    gives = serializers.ListField(
        child=serializers.CharField(),
        allow_null=True,
        help_text="Of a generic variable: the shapes that it can give. An empty list is any.",
    )
    variable_data = ObjectField(
        allow_null=True, help_text="Of a variable: the schema of the `data` in each use of it."
    )
    context_keys = ContextKeySerializer(many=True, help_text="What it hands to those it triggers.")


class CatalogSerializer(Shape):
    types = EntryTypeSerializer(many=True)
    definitions = ObjectField()
    older_types = EntryTypeSerializer(
        many=True, help_text="Types as the servers with other versions of an extension have them."
    )
    values = ValueKindSerializer(many=True, help_text="The kinds of value that variables give.")
    variable_fields = serializers.DictField(
        child=serializers.DictField(child=serializers.CharField()),
        help_text="For each of the hub's own types, the `x-variable` of each field that has one.",
    )
    global_keys = ContextKeySerializer(many=True)
    extensions = serializers.CharField(help_text="As in `draft/problems/`.")


class EntryTypesView(APIView):
    @extend_schema(responses=CatalogSerializer)
    def get(self, request: Request) -> Response:
        """Every type of entry that can be added: the hub's own, then those of extensions."""
        # Read first, so that a jar which arrives meanwhile is asked for again.
        mark = extensions_mark()
        return Response(described_types() | {"extensions": mark})


def described_types() -> dict[str, Any]:
    return _catalog(installed())


@lru_cache(maxsize=1)
def _catalog(extensions: Installed) -> dict[str, Any]:
    own, others = _own_catalog(), ExtensionTypes(extensions)
    return {
        "types": own["types"] + others.newest,
        "definitions": own["definitions"] | others.definitions,
        "older_types": others.older,
        "values": others.values,
        "variable_fields": others.variable_fields,
        "global_keys": others.global_keys,
    }


@cache
def _own_catalog() -> dict[str, Any]:
    kinds = list(catalog.ENTRY_TYPES.values())
    refs, shared = models_json_schema([(kind, "validation") for kind in kinds])
    definitions = shared["$defs"]
    names = {kind: refs[kind, "validation"]["$ref"].rpartition("/")[2] for kind in kinds}
    types = [_describe(kind, definitions.pop(names[kind])) for kind in kinds]
    return {"types": types, "definitions": definitions}


def _describe(kind: type[Entry], schema: dict[str, Any]) -> dict[str, Any]:
    sections: dict[str, list[str]] = {title: [] for title in _SECTIONS}
    for name, field in kind.model_fields.items():
        alias = field.alias or name
        hints = schema["properties"][alias]
        if issubclass(kind, Puzzle) and (inherited := Puzzle.model_fields.get(name)):
            # A type that only changes a field's default keeps its help and its control.
            hints.setdefault("description", inherited.description)
            if isinstance(inherited.json_schema_extra, dict):
                hints |= inherited.json_schema_extra | hints
        if name not in Entry.model_fields and hints.get("x-widget") != "hidden":
            sections[_section(kind, name, hints)].append(alias)
    return {
        "blueprint": kind.blueprint,
        "title": kind.title,
        "description": cleandoc(kind.__doc__ or "").partition("\n\n")[0],
        "page_type": kind.page_type,
        "roles": sorted(kind.roles),
        "hub_only": kind.hub_only,
        "schema": schema,
        "sections": [
            {"title": title, "open": _SECTIONS[title], "names": names}
            for title, names in sections.items()
            if names
        ],
        "blank": catalog.new_entry(kind.blueprint, "", ""),
        "example": catalog.example_entry(kind) if issubclass(kind, Puzzle) else None,
        "board": _describe_board(kind) if issubclass(kind, Puzzle) else None,
        "page_types": [kind.page_type],
        "tags": sorted(tags_of(kind)),
        **dict.fromkeys(("extension", "version", "colour"), ""),
        **dict.fromkeys(("servers", "deprecated", "gives", "variable_data")),
        "context_keys": [],
    }


def _describe_board(kind: type[Puzzle]) -> dict[str, Any]:
    return {
        "pieces": [{"field": field, **piece._asdict()} for field, piece in kind.pieces.items()],
        "advice": kind.advice,
        "has_solver": catalog.BOARD_TYPES[kind].solve is not Board.solve,
    }


def _section(kind: type[Entry], name: str, hints: dict[str, Any]) -> str:
    if issubclass(kind, Ranked) and name in Ranked.model_fields:
        return "Leaderboard"
    if kind is WordGame:
        return _OF_WORD_GAME.get(name, "")
    if hints.get("items", hints).get("x-role") == "action":
        return "What follows"
    if issubclass(kind, Action):
        return "Facts" if name in Action.model_fields else ""
    if issubclass(kind, Ranked) and hints.get("x-widget") == "text":
        return "Messages"
    if issubclass(kind, Ranked) and hints.get("$ref", "").endswith("/Sound"):
        return "Sounds"
    if issubclass(kind, Puzzle) and name in Puzzle.model_fields:
        return "Reward" if name in ("fact", "amount", "solve_once", "meant_to_repeat") else "Rules"
    return ""
