"""Reading and rewording snippets, and their history."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from panel.accounts.access import Power, acting_user
from panel.api import limits
from panel.api.entries import HISTORY_PAGE, BeforeSerializer
from panel.api.errors import REFUSALS
from panel.api.shapes import Shape
from puzzles.content.models import SnippetRevision
from puzzles.content.snippets import deleted_snippets, edit_snippet, wordings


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


class SnippetRevisionSerializer(Shape):
    id = serializers.IntegerField()
    key = serializers.CharField()
    value = serializers.JSONField(allow_null=True, help_text="Null if it was reset or deleted.")
    author = serializers.CharField(help_text="Blank if it is not known.")
    created_at = serializers.DateTimeField()


class SnippetHistoryQuerySerializer(BeforeSerializer):
    key = serializers.CharField(trim_whitespace=False)


class SnippetsView(APIView):
    access = Power.EDIT
    checks_limits = True

    @extend_schema(responses=SnippetSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Every snippet as it reads in the draft."""
        return Response(SnippetSerializer(wordings().values(), many=True).data)

    @extend_schema(request=SnippetEditSerializer, responses={200: SnippetSerializer, **REFUSALS})
    def patch(self, request: Request) -> Response:
        """Reword one snippet, or bring back a deleted one, whose `was` is null."""
        edit = SnippetEditSerializer.read(request)
        limits.check_snippet_edit(acting_user(request), edit["was"], edit["value"])
        wording = edit_snippet(**edit, actor=acting_user(request))
        return Response(SnippetSerializer(wording).data)


class SnippetHistoryView(APIView):
    @extend_schema(
        parameters=[SnippetHistoryQuerySerializer], responses=SnippetRevisionSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        """A snippet's versions, newest first, 50 at a time."""
        asked = SnippetHistoryQuerySerializer.read(request)
        revisions = SnippetRevision.objects.filter(key=asked["key"]).order_by("-pk")
        if "before" in asked:
            revisions = revisions.filter(pk__lt=asked["before"])
        return Response(SnippetRevisionSerializer(revisions[:HISTORY_PAGE], many=True).data)


class DeletedSnippetsView(APIView):
    @extend_schema(responses=SnippetRevisionSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Other extensions' snippets that have left the draft, each as it last read."""
        return Response(SnippetRevisionSerializer(deleted_snippets(), many=True).data)
