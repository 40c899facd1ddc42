"""Each server's worlds, and having a linked one save them."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from panel.accounts.access import Power, acting_user
from panel.api import limits
from panel.api.errors import REFUSALS
from panel.api.shapes import Count, Shape
from panel.api.world.shapes import ServerField
from puzzles.content.models import Page
from puzzles.servers.blocks.requests import ask_refresh, pending_refresh
from puzzles.servers.blocks.worlds import FoundWorld, world_called, worlds_of
from puzzles.servers.models import (
    GameServer,
    PaintedBlock,
    PlacedSchematic,
    TerrainColumn,
    WorldRefresh,
)


class RefreshSerializer(Shape):
    asked_at = serializers.DateTimeField()
    waiting = serializers.BooleanField(help_text="True until the link has answered, or given up.")
    finished_at = serializers.DateTimeField(allow_null=True)
    saved = serializers.BooleanField(help_text="Whether the server saved before it was read.")
    problem = serializers.CharField(allow_blank=True, help_text="What fell short, if anything.")


class WorldSerializer(Shape):
    name = serializers.CharField()
    uuid = serializers.CharField(allow_blank=True)
    is_first = serializers.BooleanField(help_text="Whether it is the server's main world.")
    spawn = serializers.ListField(
        child=serializers.IntegerField(), allow_null=True, help_text="Its x, y and z, if known."
    )


class ServerWorldsSerializer(Shape):
    name = serializers.CharField()
    linked = serializers.BooleanField()
    worlds = WorldSerializer(many=True)
    refresh = RefreshSerializer(allow_null=True, help_text="Its last refresh.")


class WorldsSerializer(Shape):
    names = serializers.ListField(
        child=serializers.CharField(),
        help_text="Every world of these servers, schematics and paint. Main worlds come first.",
    )
    servers = ServerWorldsSerializer(many=True)


class WorldsQuerySerializer(Shape):
    page = Count(required=False, help_text="Only the servers that run this page.")


class NewRefreshSerializer(Shape):
    server = ServerField()


class WorldsView(APIView):
    @extend_schema(parameters=[WorldsQuerySerializer], responses=WorldsSerializer)
    def get(self, request: Request) -> Response:
        """The worlds that each server is known to have."""
        asked = WorldsQuerySerializer.read(request)
        page = get_object_or_404(Page, pk=asked["page"]) if "page" in asked else None
        running = page.servers.all() if page and not page.everywhere else GameServer.objects.all()
        worlds = {server: _worlds(server) for server in running}
        every = sorted((w for each in worlds.values() for w in each), key=lambda w: not w.is_first)
        drawn = {
            *PlacedSchematic.objects.values_list("world", flat=True),
            *PaintedBlock.objects.values_list("world", flat=True).distinct(),
        }
        names = [each.name for each in every]
        names += sorted(name for name in drawn if not world_called(name, every))
        linked = set(GameServer.objects.linked())
        servers = [
            {"name": it.name, "linked": it in linked, "worlds": own, "refresh": refresh_of(it)}
            for it, own in worlds.items()
        ]
        answer = {"names": list(dict.fromkeys(names)), "servers": servers}
        return Response(WorldsSerializer(answer).data)


class RefreshView(APIView):
    access = Power.EDIT
    checks_limits = True

    @extend_schema(request=NewRefreshSerializer, responses={202: RefreshSerializer} | REFUSALS)
    def post(self, request: Request) -> Response:
        """Have a linked server save, and read its world again. `world/volume/` has the outcome."""
        limits.check_building(acting_user(request))
        server = NewRefreshSerializer.read(request)["server"]
        ask_refresh(server, actor=acting_user(request))
        return Response(RefreshSerializer(refresh_of(server)).data, 202)


def refresh_of(server: GameServer) -> dict[str, Any] | None:
    is_waiting = pending_refresh(server) is not None
    if (refresh := WorldRefresh.objects.filter(server=server).first()) is None:
        return None
    is_lost = not (is_waiting or refresh.finished_at)
    return {
        "asked_at": refresh.asked_at,
        "waiting": is_waiting and not refresh.finished_at,
        "finished_at": refresh.finished_at,
        "saved": refresh.has_saved,
        "problem": f"The link to {server} did not answer." if is_lost else refresh.problem,
    }


def _worlds(server: GameServer) -> list[FoundWorld]:
    """A hosted server lists none, so its surveys tell."""
    listed = worlds_of(server)
    surveyed = TerrainColumn.objects.filter(server=server).values_list("world", flat=True)
    others = sorted(name for name in surveyed.distinct() if not world_called(name, listed))
    return [*listed, *map(FoundWorld, others)]
