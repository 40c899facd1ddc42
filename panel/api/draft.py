"""Reading the draft: whole, or what changed since a cursor."""

from django.db.models import Max
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from panel.accounts.access import Power, acting_user, powers_of
from panel.api.entries import EntrySerializer
from panel.api.pages import PageSerializer
from panel.api.shapes import Count, Shape
from puzzles.content.models import Entry, Page, Revision


class SinceSerializer(Shape):
    since = Count(required=False, help_text="An earlier answer's cursor.")


class DraftSerializer(Shape):
    cursor = serializers.IntegerField()
    pages = PageSerializer(many=True, help_text="All of them, deleted ones too.")
    entries = EntrySerializer(many=True, help_text="Deleted ones too.")


class LimitsSerializer(Shape):
    chapters = serializers.ListField(child=serializers.CharField(), help_text="Empty is all.")
    texts_only = serializers.BooleanField()
    words = serializers.CharField(source="__str__", help_text="What may be edited, to show.")


class AccountSerializer(Shape):
    name = serializers.CharField()
    role = serializers.CharField()
    powers = serializers.ListField(child=serializers.ChoiceField([power.value for power in Power]))
    limits = LimitsSerializer(
        allow_null=True, help_text="What an editor is held to, in place of the power to edit."
    )


class DraftView(APIView):
    @extend_schema(parameters=[SinceSerializer], responses=DraftSerializer)
    def get(self, request: Request) -> Response:
        """The draft's pages, and its entries: all, or those saved after `since`."""
        since = SinceSerializer.read(request).get("since")
        # Read first, so that a save made meanwhile is sent twice rather than never.
        cursor = Revision.objects.aggregate(last=Max("pk", default=0))["last"]
        entries = Entry.objects.all()
        if since is not None:
            entries = entries.filter(pk__in=Revision.objects.filter(pk__gt=since).values("entry"))
        pages = Page.objects.prefetch_related("servers").order_by("pk")
        return Response({
            "cursor": cursor,
            "pages": PageSerializer(pages, many=True).data,
            # Thousands of rows, which need no conversion.
            "entries": list(entries.values(*EntrySerializer().fields)),
        })  # fmt: skip


class AccountView(APIView):
    @extend_schema(responses=AccountSerializer)
    def get(self, request: Request) -> Response:
        """Who is asking, and what their role may do."""
        user = acting_user(request)
        account = {"name": user.get_username(), "role": user.role, "limits": user.limits}
        return Response(AccountSerializer(account | {"powers": sorted(powers_of(user))}).data)
