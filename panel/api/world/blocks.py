"""The blocks of a box: as a list, and in the compact form that the editor draws."""

import json
import zlib
from base64 import b64encode
from collections.abc import Iterator
from typing import Any, get_args

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from msgspec import structs
from rest_framework import serializers
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from panel.api.errors import REFUSALS
from panel.api.shapes import Count, Shape
from panel.api.world.servers import RefreshSerializer, refresh_of
from panel.api.world.shapes import (
    CellSerializer,
    CornerField,
    ServerField,
    WithFrom,
    WorldBoxSerializer,
    corners_of,
)
from puzzles.content.models import Page
from puzzles.rules.materials import properties_of
from puzzles.rules.space import Block, Box
from puzzles.rules.volume import EMPTY, Kind, Volume, packed
from puzzles.servers.blocks.reading import KnownWorld, Reading, Source, servers_knowing
from puzzles.servers.blocks.requests import note_view
from puzzles.servers.models import GameServer
from stats.core.errors import RefusedError

MOST_CELLS, LONGEST_SIDE = 2**21, 496


class WorldQuerySerializer(WithFrom):
    to = CornerField(
        help_text=f"A corner, as X,Y,Z. A box has {MOST_CELLS:,} blocks at most, "
        f"and {LONGEST_SIDE} along a side."
    )
    world = serializers.CharField(max_length=200, default="world", help_text="A name or a UUID.")
    server = ServerField(
        required=False,
        allow_blank=True,
        help_text="Whose world. Without it, the first server that knows the place, or else the "
        "first that is linked. With no such server, there are only schematics and paint.",
    )
    page = Count(required=False, help_text="Only the servers that run this page are chosen from.")


class VolumeQuerySerializer(WorldQuerySerializer):
    have = serializers.CharField(
        required=False, help_text="A `version`. If it is still the same, `cells` is left blank."
    )


class WorldBlockSerializer(CellSerializer):
    material = serializers.CharField(help_text="Such as OAK_BUTTON.")


class WorldFrameSerializer(CellSerializer):
    facing = serializers.CharField(help_text="Such as EAST. A hosted server's survey says UP.")
    item = serializers.CharField(allow_null=True)
    rotation = serializers.IntegerField()


class UnknownBoxSerializer(WorldBoxSerializer):
    reason = serializers.CharField(help_text="A sentence for the builder.")


class WorldReadingSerializer(Shape):
    server = serializers.CharField(allow_null=True, help_text="Whose world this is.")
    unknown = UnknownBoxSerializer(
        many=True, help_text="The parts that are not known. A painted block may stand in one."
    )
    frames = WorldFrameSerializer(many=True, help_text="Item frames.")
    sources = serializers.ListField(child=serializers.ChoiceField(get_args(Source)))
    saved_at = serializers.DateTimeField(
        allow_null=True, help_text="When the server last saved any of these chunks."
    )
    read_at = serializers.DateTimeField(
        allow_null=True, help_text="When the files were last checked for all of them."
    )


class WorldBlocksSerializer(WorldReadingSerializer):
    blocks = WorldBlockSerializer(many=True, help_text="Air is left out.")


class BlockKindSerializer(Shape):
    material = serializers.CharField(help_text="UNKNOWN is always first, and AIR second.")
    solid = serializers.BooleanField()
    properties = serializers.DictField(
        child=serializers.CharField(), help_text="Its state, such as face and facing, if known."
    )
    painted = serializers.BooleanField()


class VolumeSerializer(WorldReadingSerializer, WorldBoxSerializer):
    palette = BlockKindSerializer(many=True)
    cells = serializers.CharField(
        help_text="Base64 of each block's place in the palette, as two bytes with the low one "
        "first, in y, z, x order: x changes fastest."
    )
    version = serializers.CharField(help_text="Changes when the blocks or the frames do.")
    servers = serializers.ListField(
        child=serializers.CharField(), help_text="Those that know the place, or are linked."
    )
    linked = serializers.BooleanField(
        help_text="Whether the server is linked. Its link then reads this box, so ask again."
    )
    refresh = RefreshSerializer(allow_null=True, help_text="The server's last refresh.")


class BlocksView(APIView):
    @extend_schema(
        parameters=[WorldQuerySerializer],
        responses={200: WorldBlocksSerializer, 400: REFUSALS[400]},
    )
    def get(self, request: Request) -> HttpResponse:
        """The blocks of a box. On a linked server, asking has the link read that box."""
        _, server, reading = _read(request)
        rest = json.dumps(WorldReadingSerializer(_described(server, reading)).data)
        blocks = ",".join(filter(None, _rows_as_json(reading.volume)))
        return HttpResponse(f'{{"blocks":[{blocks}],{rest[1:]}', content_type="application/json")


class VolumeView(APIView):
    @extend_schema(
        parameters=[VolumeQuerySerializer], responses={200: VolumeSerializer, 400: REFUSALS[400]}
    )
    def get(self, request: Request) -> Response:
        """What `world/blocks/` gives, in a compact form that has each block's state too."""
        servers, server, reading = _read(request)
        volume, cells = reading.volume, packed(reading.volume.cells)
        palette = [_described_kind(kind) for kind in volume.palette]
        palette[0]["material"] = "UNKNOWN"
        version = zlib.crc32(repr((volume.box, volume.palette, volume.frames)).encode() + cells)
        is_had = request.query_params.get("have") == f"{version:08x}"
        answer = _described(server, reading) | corners_of(volume.box)
        answer |= {
            "palette": palette,
            "cells": "" if is_had else b64encode(cells).decode(),
            "version": f"{version:08x}",
            "servers": [each.name for each in servers],
            "linked": server in GameServer.objects.linked(),
            "refresh": refresh_of(server) if server else None,
        }
        return Response(VolumeSerializer(answer).data)


def _read(request: Request) -> tuple[list[GameServer], GameServer | None, Reading]:
    asked = WorldQuerySerializer.read(request)
    box = Box.around(Block(asked["world"], *asked[corner]) for corner in ("from", "to"))
    if box.volume > MOST_CELLS or max(box.size) > LONGEST_SIDE:
        raise RefusedError(
            f"That box is {' by '.join(map(str, box.size))} blocks. Ask for {MOST_CELLS:,} blocks "
            f"at most, and {LONGEST_SIDE} along a side."
        )
    page = get_object_or_404(Page, pk=asked["page"]) if "page" in asked else None
    among = [each.name for each in page.servers.all()] if page and not page.everywhere else None
    linked = [each for each in GameServer.objects.linked() if among is None or each.name in among]
    servers = list(dict.fromkeys([*servers_knowing(box, among), *linked]))
    server = asked.get("server") or next(iter(servers), None)
    if server:
        note_view(server, box)
    return servers, server, KnownWorld(server).read(box)


def _described(server: GameServer | None, reading: Reading) -> dict[str, Any]:
    return {
        "server": server.name if server else None,
        "unknown": [corners_of(box) | {"reason": reason} for box, reason in reading.unknown],
        "frames": list(map(structs.asdict, reading.volume.frames.values())),
        "sources": sorted(reading.sources),
        "saved_at": reading.saved_at,
        "read_at": reading.read_at,
    }


def _described_kind(kind: Kind) -> dict[str, Any]:
    return {
        "material": kind.real.material if kind.real else "AIR",
        "solid": bool(kind.real and kind.real.solid),
        "properties": properties_of(kind.state),
        "painted": kind.is_painted,
    }


def _rows_as_json(volume: Volume) -> Iterator[str]:
    """Row by row, since one call that encodes a million blocks would keep the GIL from play."""
    materials = [json.dumps(kind.real.material) if kind.real else "" for kind in volume.palette]
    for y, z, row in volume.rows():
        if max(row) > EMPTY:
            yield ",".join(
                f'{{"x":{x},"y":{y},"z":{z},"material":{materials[place]}}}'
                for x, place in enumerate(row, volume.box.low.x)
                if materials[place]
            )
