"""Position capture: who can click a block in game, asking them to, and their answer."""

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from panel.accounts.access import Power, acting_user
from panel.api import limits
from panel.api.errors import REFUSALS
from panel.api.shapes import Shape
from puzzles.play.actions.capture import LIFETIME, ask_capture, capturable_players
from puzzles.play.models import Capture


class CapturerSerializer(Shape):
    uuid = serializers.UUIDField()
    name = serializers.CharField()
    server = serializers.CharField()


class NewCaptureSerializer(Shape):
    player = serializers.UUIDField()


class CapturedBlockSerializer(Shape):
    world = serializers.CharField()
    x = serializers.IntegerField()
    y = serializers.IntegerField()
    z = serializers.IntegerField()


class CaptureSerializer(Shape):
    id = serializers.IntegerField()
    block = CapturedBlockSerializer(allow_null=True, help_text="Null until the player clicks.")


class CapturersView(APIView):
    @extend_schema(responses=CapturerSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The players who are online on a server that can capture positions."""
        fields = "uuid", "name", "server"
        return Response([dict(zip(fields, row, strict=True)) for row in capturable_players()])


class CapturesView(APIView):
    access = Power.EDIT
    checks_limits = True

    @extend_schema(request=NewCaptureSerializer, responses={201: CaptureSerializer} | REFUSALS)
    def post(self, request: Request) -> Response:
        """Ask a player to click a block."""
        limits.check_building(acting_user(request))
        player = NewCaptureSerializer.read(request)["player"]
        capture = ask_capture(player, actor=acting_user(request))
        return Response(CaptureSerializer(capture).data, 201)


class CaptureView(APIView):
    @extend_schema(responses=CaptureSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A capture, for five minutes from when it was asked for."""
        capture = Capture.objects.filter(pk=pk, asked_at__gt=timezone.now() - LIFETIME).first()
        if capture is None:
            raise NotFound("No block was clicked in time.")
        return Response(CaptureSerializer(capture).data)
