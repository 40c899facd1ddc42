"""The public leaderboard API."""

from typing import Any
from uuid import UUID

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from stats.ingest.projector import drain_for_reading
from stats.rankings.definitions import SHOWN, Ranking
from stats.rankings.reading import Row
from stats.web.selection import Selection, absolute

PAGE = 50

_SELECTION = [
    OpenApiParameter("board", enum=sorted({b.slug for boards in SHOWN.values() for b in boards})),
    OpenApiParameter("period", description="month, week, day, 2026-03, 2026-W11 or 2026-03-09"),
    OpenApiParameter("server", description="One server's name; without it, the whole network."),
]
_AFTER = OpenApiParameter("after", description="The cursor that `next` carries.")


class PlayerSerializer(serializers.Serializer[Any]):
    uuid = serializers.UUIDField()
    name = serializers.CharField()


class RowSerializer(serializers.Serializer[Any]):
    """A row has the figures of its board; these are a puzzle's."""

    rank = serializers.IntegerField()
    player = PlayerSerializer()
    solves = serializers.IntegerField()
    best_time_ms = serializers.IntegerField(allow_null=True)
    attempts = serializers.IntegerField()


class ServerFreshnessSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(source="source")
    checked_at = serializers.DateTimeField()


class FreshnessSerializer(serializers.Serializer[Any]):
    """How recent a board's figures are. A board that has only hosted play has none."""

    live = serializers.BooleanField(source="is_live")
    as_of = serializers.DateTimeField(allow_null=True)
    linked = ServerFreshnessSerializer(many=True)
    silent = ServerFreshnessSerializer(many=True)


class RowsSerializer(serializers.Serializer[Any]):
    next = serializers.URLField(allow_null=True)
    results = RowSerializer(many=True)
    freshness = FreshnessSerializer(required=False)


class PublicView(APIView):
    """Reads no session, so any website's scripts may call it."""

    authentication_classes = ()
    permission_classes = (AllowAny,)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        drain_for_reading()

    @property
    def default_response_headers(self) -> dict[str, str]:
        return super().default_response_headers | {"Access-Control-Allow-Origin": "*"}


class Rows(PublicView):
    @extend_schema(parameters=[*_SELECTION, _AFTER], responses=RowsSerializer)
    def get(self, request: Request, entry: str) -> Response:
        query = request.query_params.dict()
        selection = Selection.of(entry, query)
        page = selection.page(query, PAGE)
        following = selection.address("leaderboard_rows", after=page.after)
        answer: dict[str, Any] = {
            "next": absolute(request, following) if page.after else None,
            "results": [_as_json(row, selection.board) for row in page.rows],
        }
        if selection.freshness.sources:
            answer["freshness"] = FreshnessSerializer(selection.freshness).data
        return Response(answer)


class PlayerRow(PublicView):
    @extend_schema(parameters=_SELECTION, responses=RowSerializer)
    def get(self, request: Request, entry: str, player: UUID) -> Response:
        selection = Selection.of(entry, request.query_params.dict())
        row = selection.ranking.row_of(player)
        if row is None or not row.rank:
            raise NotFound("This player is not ranked on this board.")
        return Response(_as_json(row, selection.board))


def _as_json(row: Row, board: Ranking) -> dict[str, Any]:
    figures = {column.figure: getattr(row.figures, column.figure) for column in board.columns}
    return {"rank": row.rank, "player": {"uuid": str(row.uuid), "name": row.name}, **figures}
