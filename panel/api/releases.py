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
from panel.api.review import ChoiceSerializer, DifferenceSerializer
from panel.api.shapes import Count, Shape
from panel.console.server_rows import server_rows
from puzzles.content.actions.publishing import publish_draft, restore_release
from puzzles.content.actions.reverting import as_reverted, revert_draft
from puzzles.content.models import Release
from puzzles.content.queries.authors import with_authors
from puzzles.content.queries.differences import differences
from puzzles.content.queries.release_changes import made_by, restoring
from puzzles.content.queries.releases import live_release_id
from puzzles.content.queries.snapshot import Snapshot
from puzzles.link.status import State


class SelectionSerializer(Shape):
    pages = serializers.ListField(child=serializers.IntegerField())
    snippets = serializers.ListField(child=serializers.CharField())


class ReleaseSerializer(serializers.ModelSerializer[Release]):
    selection = SelectionSerializer(
        allow_null=True, help_text="Null unless only these were chosen."
    )

    class Meta:
        model = Release
        fields = ("number", "author", "note", "created_at", "trial_server", "selection")
        read_only_fields = fields
        extra_kwargs: ClassVar = {
            "trial_server": {"help_text": "Blank if it went to every server."}
        }


class ReleaseChangesSerializer(Shape):
    made = DifferenceSerializer(many=True, help_text="What publishing it changed.")
    restoring = DifferenceSerializer(many=True, help_text="What restoring it would change now.")
    live = serializers.IntegerField(help_text="The release that `restoring` starts from.")


class RestoreSerializer(Shape):
    live = Count(required=False, help_text="Restore only if this release is still live.")
    digest = serializers.CharField(required=False, help_text="And only if the draft has this one.")


class DiscardedSerializer(Shape):
    digest = serializers.CharField(help_text="The draft's. Send it back, to discard just this.")
    is_live = serializers.BooleanField(help_text="Whether the draft is the live release.")
    differences = DifferenceSerializer(many=True, help_text="The changes that would be discarded.")


class RevertSerializer(Shape):
    digest = serializers.CharField(required=False, help_text="Replace only the draft that has it.")


class PublishSerializer(ChoiceSerializer):
    note = serializers.CharField(max_length=1000, allow_blank=True, required=False)
    digest = serializers.CharField(required=False, help_text="Publish only what was reviewed.")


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
        releases = Release.objects.defer("content", "trial_draft", "trial_base").order_by("-number")
        if (before := BeforeSerializer.read(request).get("before")) is not None:
            releases = releases.filter(number__lt=before)
        return Response(ReleaseSerializer(releases[:HISTORY_PAGE], many=True).data)

    @extend_schema(request=PublishSerializer, responses={200: PublishedSerializer, **REFUSALS})
    def post(self, request: Request) -> Response:
        """Publish the draft, or chosen pages and snippets of it."""
        published = publish_draft(actor=acting_user(request), **PublishSerializer.read(request))
        return Response(PublishedSerializer(published).data)


class ReleaseChangesView(APIView):
    @extend_schema(responses=ReleaseChangesSerializer)
    def get(self, request: Request, number: int) -> Response:
        """How a release differs from the one before it, and from the live one."""
        release, live = get_object_or_404(Release, number=number), live_release_id()
        changes = {"made": made_by(release), "restoring": restoring(release), "live": live.number}
        return Response(ReleaseChangesSerializer(changes).data)


class RestoreView(APIView):
    access = Power.PUBLISH

    @extend_schema(request=RestoreSerializer, responses={200: PublishedSerializer, **REFUSALS})
    def post(self, request: Request, number: int) -> Response:
        """Make an earlier release live again, as a new one. The draft stays as it is."""
        release, asked = get_object_or_404(Release, number=number), RestoreSerializer.read(request)
        published = restore_release(release, actor=acting_user(request), **asked)
        return Response(PublishedSerializer(published).data)


class RevertDraftView(APIView):
    access = Power.EDIT

    @extend_schema(responses=DiscardedSerializer)
    def get(self, request: Request, number: int) -> Response:
        """The work that putting the draft back as this release had it would discard."""
        release, draft = get_object_or_404(Release, number=number), Snapshot.of_draft()
        wanted = as_reverted(release, draft)
        lost = with_authors(differences(wanted, draft), wanted)
        about = {"digest": draft.digest, "is_live": draft.digest == live_release_id().digest}
        return Response(DiscardedSerializer(about | {"differences": lost}).data)

    @extend_schema(request=RevertSerializer, responses={204: None, **REFUSALS})
    def post(self, request: Request, number: int) -> Response:
        """Put the draft back as this release had it. The servers are not affected."""
        release, asked = get_object_or_404(Release, number=number), RevertSerializer.read(request)
        revert_draft(release, actor=acting_user(request), **asked)
        return Response(status=204)


class ServersView(APIView):
    @extend_schema(responses=ServerSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The game servers, and whether each has the live release."""
        return Response(ServerSerializer(server_rows(), many=True).data)
