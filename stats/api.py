"""The public leaderboard API."""

from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from stats import reading, visible

PAGE = 50


class PlayerSerializer(serializers.Serializer[Any]):
    uuid = serializers.UUIDField()
    name = serializers.CharField()


class RowSerializer(serializers.Serializer[Any]):
    rank = serializers.IntegerField()
    player = PlayerSerializer(source="*")
    solves = serializers.IntegerField()
    best_time_ms = serializers.IntegerField(allow_null=True)
    attempts = serializers.IntegerField()


class RowsSerializer(serializers.Serializer[Any]):
    next = serializers.URLField(allow_null=True)
    results = RowSerializer(many=True)


class Rows(APIView):
    permission_classes = (AllowAny,)

    @extend_schema(responses=RowsSerializer)
    def get(self, request: Request, entry: str) -> Response:
        get_object_or_404(visible.leaderboards(), pk=entry)
        offset = serializers.IntegerField(min_value=0, max_value=2**31).run_validation(
            request.query_params.get("after", 0)
        )
        rows = reading.top(entry, PAGE + 1, offset)
        following = request.build_absolute_uri(f"?after={offset + PAGE}") if rows[PAGE:] else None
        return Response(RowsSerializer({"next": following, "results": rows[:PAGE]}).data)


class PlayerRow(APIView):
    permission_classes = (AllowAny,)

    @extend_schema(responses=RowSerializer)
    def get(self, request: Request, entry: str, player: UUID) -> Response:
        get_object_or_404(visible.leaderboards(), pk=entry)
        row = reading.row_of(entry, player)
        if row is None or not row.rank:
            raise NotFound("This player has not solved this puzzle.")
        return Response(RowSerializer(row).data)
