"""Publishing, going back, and which servers have which release."""

from typing import ClassVar

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from panel.accounts.access import Power, acting_user
from panel.api.entries import HISTORY_PAGE, BeforeSerializer
from panel.api.errors import REFUSALS
from panel.api.review import DifferenceSerializer
from panel.api.shapes import Shape
from panel.console.server_rows import server_rows
from puzzles.content.actions.publishing import publish_draft, restore_release
from puzzles.content.actions.reverting import revert_draft
from puzzles.content.actions.trials import draft_of, settled
from puzzles.content.models import Release
from puzzles.content.queries.differences import differences
from puzzles.content.queries.going_back import with_later_servers
from puzzles.link.status import State


class ReleaseSerializer(serializers.ModelSerializer[Release]):
    class Meta:
        model = Release
        fields = ("number", "author", "note", "created_at", "trial_server")
        read_only_fields = fields
        extra_kwargs: ClassVar = {
            "trial_server": {"help_text": "Blank if it went to every server."}
        }


class ReleaseChangesSerializer(Shape):
    made = DifferenceSerializer(many=True, help_text="What publishing it changed.")
    restoring = DifferenceSerializer(many=True, help_text="What restoring it would change now.")


class PublishSerializer(Shape):
    note = serializers.CharField(max_length=1000, allow_blank=True, required=False)
    digest = serializers.CharField(required=False, help_text="Publish only the reviewed draft.")
    trial_server = serializers.CharField(
        allow_blank=True, required=False, help_text="Give the changed pages to this server alone."
    )


class PublishedSerializer(Shape):
    number = serializers.IntegerField()
    is_new = serializers.BooleanField(help_text="False if this content was live already.")


class RemedySerializer(Shape):
    title = serializers.CharField()
    url = serializers.CharField(help_text="A page of the console.")


class ServerSerializer(Shape):
    name = serializers.CharField(source="server.name")
    is_example = serializers.BooleanField(source="server.is_example")
    is_linked = serializers.BooleanField()
    online = serializers.BooleanField(source="is_in_touch")
    release = serializers.IntegerField(help_text="The last release that it took; 0 if none.")
    state = serializers.ChoiceField(
        list(State), source="status.state", help_text="Whether it has the live release."
    )
    title = serializers.CharField(source="status.label", help_text="The state, to show.")
    tone = serializers.CharField(source="status.tone", help_text="good, warn, bad or plain.")
    text = serializers.CharField(source="status.text")
    since = serializers.DateTimeField(
        source="status.since", allow_null=True, help_text="Since when it has been out of touch."
    )
    remedy = RemedySerializer(allow_null=True)


class ReleasesView(APIView):
    access = Power.PUBLISH

    @extend_schema(parameters=[BeforeSerializer], responses=ReleaseSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The releases, newest first, 50 at a time."""
        releases = Release.objects.defer("content", "trial_draft").order_by("-number")
        if (before := BeforeSerializer.read(request).get("before")) is not None:
            releases = releases.filter(number__lt=before)
        return Response(ReleaseSerializer(releases[:HISTORY_PAGE], many=True).data)

    @extend_schema(request=PublishSerializer, responses={200: PublishedSerializer, **REFUSALS})
    def post(self, request: Request) -> Response:
        """Publish the draft."""
        published = publish_draft(actor=acting_user(request), **PublishSerializer.read(request))
        return Response(PublishedSerializer(published).data)


class ReleaseChangesView(APIView):
    @extend_schema(responses=ReleaseChangesSerializer)
    def get(self, request: Request, number: int) -> Response:
        """How a release differs from the one before it, and from the live one."""
        release = get_object_or_404(Release, number=number)
        content, live = draft_of(release), draft_of(Release.objects.latest("number"))
        made = differences(settled(before=number), content)
        restoring = differences(live, with_later_servers(content, live, release))
        changes = {"made": made, "restoring": restoring}
        return Response(ReleaseChangesSerializer(changes).data)


class RestoreView(APIView):
    access = Power.PUBLISH

    @extend_schema(request=None, responses=PublishedSerializer)
    def post(self, request: Request, number: int) -> Response:
        """Make an earlier release live again, as a new one. The draft stays as it is."""
        release = get_object_or_404(Release, number=number)
        published = restore_release(release, actor=acting_user(request))
        return Response(PublishedSerializer(published).data)


class RevertDraftView(APIView):
    access = Power.EDIT

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, number: int) -> Response:
        """Put the draft back as this release had it. The servers are not affected."""
        revert_draft(get_object_or_404(Release, number=number), actor=acting_user(request))
        return Response(status=204)


class ServersView(APIView):
    @extend_schema(responses=ServerSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The game servers, and whether each has the live release."""
        return Response(ServerSerializer(server_rows(), many=True).data)
