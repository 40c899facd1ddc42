"""The extension jars that the hub has read."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from panel.accounts.access import Power, acting_user
from panel.api.errors import REFUSALS
from panel.api.shapes import Shape
from puzzles.servers.extensions import remove_extension
from puzzles.servers.models import ExtensionFile


class ExtensionFileSerializer(Shape):
    id = serializers.IntegerField()
    server = serializers.CharField(allow_null=True, help_text="Null if it counts for all of them.")
    file = serializers.CharField()
    name = serializers.CharField(help_text="Blank if the jar cannot be read.")
    version = serializers.CharField()
    types = serializers.IntegerField()
    problem = serializers.CharField(help_text="Why it, or some of its types, cannot be read.")
    is_linked = serializers.BooleanField(help_text="Whether a link found it on the server.")


class ExtensionsView(APIView):
    @extend_schema(responses=ExtensionFileSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Every jar that a link has found, or that was imported."""
        rows = ExtensionFile.objects.select_related("server").defer("contents")
        return Response(ExtensionFileSerializer(rows, many=True).data)


class ExtensionView(APIView):
    access = Power.EDIT

    @extend_schema(responses={204: None, **REFUSALS})
    def delete(self, request: Request, pk: int) -> Response:
        """Forget an imported jar. Its entries stay as they are."""
        remove_extension(get_object_or_404(ExtensionFile, pk=pk), actor=acting_user(request))
        return Response(status=204)
