"""Adding and changing entries, and their history."""

from typing import ClassVar

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from panel.accounts.access import Power, acting_user
from panel.api import limits
from panel.api.errors import REFUSALS
from panel.api.shapes import Count, ObjectField, PathField, Shape
from puzzles.content.actions.edits import add_entries, edit_entries
from puzzles.content.models import Entry
from puzzles.content.queries.differences import field_changes
from puzzles.content.queries.lost_links import versions_that_linked

#: A write holds up play, so it is kept short.
MAX_ENTRIES = 500
HISTORY_PAGE = 50


class EntrySerializer(serializers.ModelSerializer[Entry]):
    data = ObjectField()  # type: ignore[assignment]

    class Meta:
        model = Entry
        fields = ("id", "version", "page", "position", "data", "enabled", "deleted")
        read_only_fields = fields
        extra_kwargs: ClassVar = {
            "id": {"help_text": "The row's number. Typewriter's id is `data.id`."}
        }


class NewEntrySerializer(Shape):
    page = Count()
    data = ObjectField(help_text="Without an `id`, it is given one.")  # type: ignore[assignment]
    enabled = serializers.BooleanField(required=False)


class EntryEditSerializer(Shape):
    id = Count()
    version = Count(help_text="The version that this edit was made on.")
    page = Count(required=False)
    data = ObjectField(required=False)  # type: ignore[assignment]
    enabled = serializers.BooleanField(required=False)
    deleted = serializers.BooleanField(required=False)


class FieldChangeSerializer(Shape):
    path = PathField()
    before = serializers.JSONField(allow_null=True)
    after = serializers.JSONField(allow_null=True)


class RevisionSerializer(Shape):
    version = serializers.IntegerField()
    author = serializers.CharField()
    created_at = serializers.DateTimeField()
    page = serializers.IntegerField(source="page_id")
    data = ObjectField()  # type: ignore[assignment]
    enabled = serializers.BooleanField()
    deleted = serializers.BooleanField()
    changes = FieldChangeSerializer(many=True, help_text="Of its data, from the version before.")


class LostLinkSerializer(Shape):
    entry = serializers.IntegerField(source="entry_id")
    data = ObjectField(help_text="As it was with the link.")  # type: ignore[assignment]


class BeforeSerializer(Shape):
    before = Count(required=False, help_text="Only those with a lower number.")


class EntriesView(APIView):
    access = Power.EDIT
    checks_limits = True

    @extend_schema(
        request=NewEntrySerializer(many=True),
        responses={201: EntrySerializer(many=True), **REFUSALS},
    )
    def post(self, request: Request) -> Response:
        """Add entries to the draft."""
        additions = NewEntrySerializer.read(request, many=True, max_length=MAX_ENTRIES)
        limits.check_new_entries(acting_user(request), additions)
        entries = add_entries(additions, actor=acting_user(request))
        return Response(EntrySerializer(entries, many=True).data, 201)

    @extend_schema(
        request=EntryEditSerializer(many=True),
        responses={200: EntrySerializer(many=True), **REFUSALS},
    )
    def patch(self, request: Request) -> Response:
        """Change, move, delete or restore entries: all of them, or none if one is stale."""
        edits = EntryEditSerializer.read(request, many=True, max_length=MAX_ENTRIES)
        limits.check_entry_edits(acting_user(request), edits)
        entries = edit_entries(edits, actor=acting_user(request))
        return Response(EntrySerializer(entries, many=True).data)


class HistoryView(APIView):
    @extend_schema(parameters=[BeforeSerializer], responses=RevisionSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """An entry's versions, newest first, 50 at a time."""
        revisions = get_object_or_404(Entry, pk=pk).revisions.order_by("-version")
        if (before := BeforeSerializer.read(request).get("before")) is not None:
            revisions = revisions.filter(version__lt=before)
        rows = list(revisions[: HISTORY_PAGE + 1])
        history = [
            vars(row) | {"changes": list(field_changes(older.data, row.data))}
            for row, older in zip(rows[:HISTORY_PAGE], rows[1:] + rows[-1:], strict=False)
        ]
        return Response(RevisionSerializer(history, many=True).data)


class LostLinksView(APIView):
    @extend_schema(responses=LostLinkSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The entries whose links to a deleted entry were removed when it was deleted."""
        versions = versions_that_linked(get_object_or_404(Entry, pk=pk))
        return Response(LostLinkSerializer(versions, many=True).data)
