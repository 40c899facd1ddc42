"""A competition's standings in the public API."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from stats.competitions import reading
from stats.competitions.models import Competition, Progress
from stats.web.api import PAGE, PublicView
from stats.web.competitions.showing import LATEST, Shown
from stats.web.selection import absolute

_ROUND = OpenApiParameter("round", enum=[LATEST], description="The latest round that has begun.")
_AFTER = OpenApiParameter("after", description="The cursor that `next` carries.")


class EntrantSerializer(serializers.Serializer[Any]):
    uuid = serializers.UUIDField(
        allow_null=True, help_text="Null in a final result, for one who is now hidden or erased."
    )
    name = serializers.CharField()


class EntrantProgressSerializer(serializers.Serializer[Any]):
    solves = serializers.IntegerField()
    best_time_ms = serializers.IntegerField(allow_null=True)

    def to_representation(self, instance: Progress) -> dict[str, Any]:
        """A page may have thousands, which would take most of its time field by field."""
        return instance._asdict()


class StandingSerializer(serializers.Serializer[Any]):
    rank = serializers.IntegerField()
    player = EntrantSerializer(source="*")
    puzzles = serializers.IntegerField(help_text="How many of the entries they have solved.")
    solves = serializers.IntegerField()
    total_time_ms = serializers.IntegerField(allow_null=True, help_text="Of their best times.")
    reached_at = serializers.DateTimeField(help_text="When they reached this score.")
    progress = EntrantProgressSerializer(many=True, help_text="In the order of `entries`.")


class ShownEntrySerializer(serializers.Serializer[Any]):
    """Both are blank for a puzzle that is still a secret."""

    id = serializers.CharField()
    title = serializers.CharField()


class StandingsSerializer(serializers.Serializer[Any]):
    slug = serializers.CharField(source="shown.competition.slug")
    title = serializers.CharField(source="shown.competition")
    starts_at = serializers.DateTimeField(source="shown.competition.starts_at")
    ends_at = serializers.DateTimeField(source="shown.competition.ends_at")
    ranking = serializers.ChoiceField(
        Competition.Ranking.choices, source="shown.competition.ranking"
    )
    final = serializers.BooleanField(source="shown.competition.is_final")
    entries = ShownEntrySerializer(source="shown.entries", many=True)
    count = serializers.IntegerField(source="page.size", help_text="How many players are ranked.")
    next = serializers.URLField(allow_null=True)
    results = StandingSerializer(source="page.rows", many=True)


class Standings(PublicView):
    @extend_schema(parameters=[_ROUND, _AFTER], responses=StandingsSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """A competition's live standings or, once `final` is true, its result."""
        query = request.query_params.dict()
        shown = _shown(slug, query)
        page = shown.page(query, PAGE)
        following = absolute(request, shown.address("competition_standings", after=page.after))
        answer = {"shown": shown, "page": page, "next": following if page.after else None}
        return Response(StandingsSerializer(answer).data)


class PlayerStanding(PublicView):
    @extend_schema(
        operation_id="competitions_standings_player",
        parameters=[_ROUND],
        responses=StandingSerializer,
    )
    def get(self, request: Request, slug: str, player: UUID) -> Response:
        """One player's row in a competition."""
        shown = _shown(slug, request.query_params.dict())
        if (row := reading.row_of(shown.competition, player)) is None:
            raise NotFound("This player is not ranked in this competition.")
        return Response(StandingSerializer(row).data)


def _shown(slug: str, query: Mapping[str, str]) -> Shown:
    shown = Shown.of(slug, query)
    if shown.phase == "cancelled":
        raise NotFound("This competition was cancelled.")
    return shown
