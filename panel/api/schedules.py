"""Publishes that the hub makes, and undoes, at set times."""

from typing import ClassVar

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from panel.accounts.access import Power, acting_user
from panel.api.errors import REFUSALS
from panel.api.releases import PublishSerializer, SelectionSerializer
from panel.api.shapes import SiteTimeField
from puzzles.content.actions.schedules import advance_schedule, cancel_schedule, schedule_publish
from puzzles.content.models import Schedule
from stats.competitions.models import Competition
from stats.core.errors import RefusedError


class ScheduleSerializer(serializers.ModelSerializer[Schedule]):
    selection = SelectionSerializer()
    competition = serializers.CharField(source="competition.slug", allow_null=True)
    status = serializers.CharField(help_text="Where it stands, as a sentence.")

    class Meta:
        model = Schedule
        fields = (
            "id", "title", "note", "author", "selection", "starts_at", "ends_at", "state", "status",
            "problem", "competition",
        )  # fmt: skip
        read_only_fields = fields
        extra_kwargs: ClassVar = {"problem": {"help_text": "Why a step was not made, or blank."}}


class NewScheduleSerializer(PublishSerializer):
    competition = serializers.SlugRelatedField(
        slug_field="slug",
        queryset=Competition.objects.all(),
        required=False,
        help_text="In place of the times: it is live during this and each later round.",
    )
    starts_at = SiteTimeField(required=False, help_text="With no offset, in the site's time zone.")
    ends_at = SiteTimeField(
        required=False, allow_null=True, help_text="When it comes off again. Without one, it stays."
    )


class SchedulesView(APIView):
    access = Power.PUBLISH

    @extend_schema(responses=ScheduleSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The scheduled publishes, by their starts."""
        schedules = Schedule.objects.brief().select_related("competition")
        return Response(ScheduleSerializer(schedules, many=True).data)

    @extend_schema(request=NewScheduleSerializer, responses={201: ScheduleSerializer, **REFUSALS})
    def post(self, request: Request) -> Response:
        """Keep the draft, or chosen pages and snippets of it, as they are now to go live later."""
        asked = NewScheduleSerializer.read(request)
        if asked.pop("trial_server", ""):
            raise RefusedError("A trial cannot be scheduled. Set where its pages run instead.")
        schedule = schedule_publish(actor=acting_user(request), **asked)
        return Response(ScheduleSerializer(schedule).data, 201)


class AdvanceView(APIView):
    access = Power.PUBLISH

    @extend_schema(request=None, responses={200: ScheduleSerializer, **REFUSALS})
    def post(self, request: Request, pk: int) -> Response:
        """Publish a waiting schedule now, or take a live one off now."""
        schedule = get_object_or_404(Schedule.objects.brief(), pk=pk)
        advance_schedule(schedule, actor=acting_user(request))
        return Response(ScheduleSerializer(schedule).data)


class CancelView(APIView):
    access = Power.PUBLISH

    @extend_schema(request=None, responses={200: ScheduleSerializer, **REFUSALS})
    def post(self, request: Request, pk: int) -> Response:
        """Make no more of its steps, and stop holding its pages back. What is live stays live."""
        schedule = get_object_or_404(Schedule.objects.brief(), pk=pk)
        cancel_schedule(schedule, actor=acting_user(request))
        return Response(ScheduleSerializer(schedule).data)
