"""Adding and changing pages."""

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
from panel.api.shapes import Count, Shape
from puzzles.content.actions.pages import add_page, edit_page, servers_of
from puzzles.content.models import Page
from puzzles.rules.entries.fields import INT_MAX, INT_MIN


class PageSerializer(serializers.ModelSerializer[Page]):
    servers = serializers.SerializerMethodField(help_text="Where it runs; null is everywhere.")

    class Meta:
        model = Page
        fields = (
            "id",
            "version",
            "key",
            "name",
            "type",
            "chapter",
            "priority",
            "servers",
            "deleted",
        )
        read_only_fields = fields
        extra_kwargs: ClassVar = {"key": {"help_text": "Typewriter's id for the page."}}

    def get_servers(self, page: Page) -> list[str] | None:
        return servers_of(page)


class NewPageSerializer(Shape):
    name = serializers.CharField(max_length=200)
    type = serializers.ChoiceField(Page.Type.values)
    chapter = serializers.CharField(max_length=200, allow_blank=True, required=False)
    priority = serializers.IntegerField(min_value=INT_MIN, max_value=INT_MAX, required=False)
    servers = serializers.ListField(child=serializers.CharField(), allow_null=True, required=False)


class PageEditSerializer(NewPageSerializer):
    version = Count(help_text="The version that this edit was made on.")
    name = serializers.CharField(max_length=200, required=False)
    type = serializers.ChoiceField(Page.Type.values, required=False)
    deleted = serializers.BooleanField(required=False)
    holding = serializers.ListField(
        child=Count(), required=False, help_text="Refuse it if the page has entries besides these."
    )


class PagesView(APIView):
    access = Power.EDIT
    checks_limits = True

    @extend_schema(request=NewPageSerializer, responses={201: PageSerializer, **REFUSALS})
    def post(self, request: Request) -> Response:
        """Add a page to the draft."""
        fields = NewPageSerializer.read(request)
        limits.check_new_page(acting_user(request), fields)
        page = add_page(fields, actor=acting_user(request))
        return Response(PageSerializer(page).data, 201)


class PageView(APIView):
    access = Power.EDIT
    checks_limits = True

    @extend_schema(request=PageEditSerializer, responses={200: PageSerializer, **REFUSALS})
    def patch(self, request: Request, pk: int) -> Response:
        """Rename, move, delete or restore a page, or choose its servers."""
        page, fields = get_object_or_404(Page, pk=pk), PageEditSerializer.read(request)
        version, holding = fields.pop("version"), fields.pop("holding", None)
        limits.check_page_edit(acting_user(request), page, version, fields)
        page = edit_page(page, version, fields, actor=acting_user(request), holding=holding)
        return Response(PageSerializer(page).data)
