"""Placing and removing schematics, and painting walls. None of it reaches a game server."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from panel.accounts.access import Power, acting_user
from panel.api.errors import REFUSALS
from panel.api.shapes import Shape
from panel.api.world.shapes import (
    CellSerializer,
    CornerField,
    ServerField,
    WorldBoxSerializer,
    corners_of,
)
from puzzles.formats.minecraft.schematic import read_schematic
from puzzles.rules.space import Block
from puzzles.servers.blocks.drawn import paint_blocks, place_schematic, remove_schematic
from puzzles.servers.models import PlacedSchematic

MOST_PAINTED_AT_ONCE = 4096


class NewSchematicSerializer(Shape):
    file = serializers.FileField(help_text="A WorldEdit .schem, of version 2 or 3.")
    world = serializers.CharField(max_length=200, default="world")
    at = CornerField(
        required=False,
        help_text="Where its lowest corner goes, as X,Y,Z. Without it, where it was copied from.",
    )
    server = ServerField(
        required=False, allow_blank=True, help_text="Without it, it is there for every server."
    )


class SchematicSerializer(WorldBoxSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    world = serializers.CharField()
    server = serializers.CharField(allow_null=True, help_text="Null for every server.")
    placed_at = serializers.DateTimeField()


class PaintSerializer(Shape):
    world = serializers.CharField(max_length=200)
    cells = serializers.ListField(
        child=CellSerializer(), min_length=1, max_length=MOST_PAINTED_AT_ONCE
    )
    material = serializers.RegexField(
        r"\A[A-Z][A-Z0-9_]{0,99}\Z",
        allow_null=True,
        help_text="Such as STONE. AIR paints over a block, and null takes the paint off.",
        error_messages={"invalid": "Give a material's name, such as STONE."},
    )


class SchematicsView(APIView):
    access = Power.EDIT
    parser_classes = (MultiPartParser,)

    @extend_schema(responses=SchematicSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The schematics that are placed. A later one lies on top of an earlier one."""
        placed = PlacedSchematic.objects.defer("contents").select_related("server")
        return Response(SchematicSerializer(list(map(_described, placed)), many=True).data)

    @extend_schema(request=NewSchematicSerializer, responses={201: SchematicSerializer} | REFUSALS)
    def post(self, request: Request) -> Response:
        """Place a schematic. It lies on top of the server's own blocks until it is removed."""
        asked = NewSchematicSerializer.read(request)
        name = "".join(filter(str.isprintable, asked["file"].name))
        schematic = read_schematic(asked["file"], name)
        corner = Block(asked["world"], *asked.get("at", schematic.corner))
        server, user = asked.get("server"), acting_user(request)
        placed = place_schematic(schematic, name, corner, server, actor=user)
        return Response(SchematicSerializer(_described(placed)).data, 201)


class SchematicView(APIView):
    access = Power.EDIT

    @extend_schema(responses={204: None} | REFUSALS)
    def delete(self, request: Request, pk: int) -> Response:
        """Remove a schematic, which shows again what lay under it."""
        remove_schematic(pk, actor=acting_user(request))
        return Response(status=204)


class PaintView(APIView):
    access = Power.EDIT

    @extend_schema(request=PaintSerializer, responses={204: None} | REFUSALS)
    def post(self, request: Request) -> Response:
        """Paint or erase blocks, for every server. Paint lies on top of all other blocks."""
        asked = PaintSerializer.read(request)
        blocks = [Block(asked["world"], **cell) for cell in asked["cells"]]
        paint_blocks(blocks, asked["material"], actor=acting_user(request))
        return Response(status=204)


def _described(placed: PlacedSchematic) -> dict[str, Any]:
    server = placed.server.name if placed.server else None
    named = {"id": placed.pk, "name": placed.name, "world": placed.world, "server": server}
    return named | corners_of(placed.box) | {"placed_at": placed.placed_at}
