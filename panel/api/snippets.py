"""Reading and rewording snippets."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from panel.accounts.access import Power, acting_user
from panel.api.errors import REFUSALS
from panel.api.shapes import Shape
from puzzles.content.snippets import edit_snippet, wordings


class SnippetSerializer(Shape):
    key = serializers.CharField()
    value = serializers.JSONField()
    default = serializers.CharField(allow_null=True, help_text="Null for another extension's.")
    placeholders = serializers.ListField(child=serializers.CharField())
    hub_only = serializers.BooleanField(help_text="Whether linked servers never send it.")


class SnippetEditSerializer(Shape):
    key = serializers.CharField(trim_whitespace=False)
    was = serializers.JSONField(allow_null=True, help_text="The value that this edit was made on.")
    value = serializers.JSONField(help_text="Its default resets it.")


class SnippetsView(APIView):
    access = Power.EDIT

    @extend_schema(responses=SnippetSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Every snippet as it reads in the draft."""
        return Response(SnippetSerializer(wordings().values(), many=True).data)

    @extend_schema(request=SnippetEditSerializer, responses={200: SnippetSerializer, **REFUSALS})
    def patch(self, request: Request) -> Response:
        """Reword one snippet."""
        wording = edit_snippet(**SnippetEditSerializer.read(request), actor=acting_user(request))
        return Response(SnippetSerializer(wording).data)
