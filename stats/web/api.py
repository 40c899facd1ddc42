"""The public leaderboard API."""

from typing import Any
from uuid import UUID

from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from stats.ingest.projector import drain_for_reading
from stats.rankings.definitions import SHOWN
from stats.rankings.overall import OverallRow
from stats.rankings.periods import ALL_TIME
from stats.rankings.reading import Row
from stats.web.selection import Selection, absolute

PAGE = 50

_PERIOD = OpenApiParameter(
    "period", description="all, month, week, day, 2026-03, 2026-W11 or 2026-03-09"
)
_SELECTION = [
    OpenApiParameter("board", enum=sorted({b.slug for boards in SHOWN.values() for b in boards})),
    _PERIOD,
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


class OverallRowSerializer(serializers.Serializer[Any]):
    rank = serializers.IntegerField()
    player = PlayerSerializer()
    puzzles = serializers.IntegerField()
    solves = serializers.IntegerField()


class PeriodSerializer(serializers.Serializer[Any]):
    """It holds its start, and not its end. All time is named `all`, and has neither."""

    name = serializers.CharField()
    start = serializers.DateTimeField(allow_null=True)
    end = serializers.DateTimeField(allow_null=True)


class PlayerRowSerializer(RowSerializer):
    period = PeriodSerializer(required=False)


class OverallPlayerRowSerializer(OverallRowSerializer):
    period = PeriodSerializer(required=False)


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
    period = PeriodSerializer()
    next = serializers.URLField(allow_null=True)
    results = RowSerializer(many=True)
    freshness = FreshnessSerializer(required=False)


class OverallRowsSerializer(RowsSerializer):
    results = OverallRowSerializer(many=True)  # type: ignore[assignment]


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
    def get(self, request: Request, entry: str | None = None) -> Response:
        query = request.query_params.dict()
        selection = Selection.of(entry, query)
        page = selection.page(query, PAGE)
        following = selection.address("leaderboard_rows", after=page.after)
        answer: dict[str, Any] = {
            "period": _period_of(selection),
            "next": absolute(request, following) if page.after else None,
            "results": [_as_json(row, selection) for row in page.rows],
        }
        if selection.freshness.sources:
            answer["freshness"] = FreshnessSerializer(selection.freshness).data
        return Response(answer)


class PlayerRow(PublicView):
    @extend_schema(parameters=_SELECTION, responses=PlayerRowSerializer)
    def get(self, request: Request, player: UUID, entry: str | None = None) -> Response:
        selection = Selection.of(entry, request.query_params.dict())
        row = selection.ranking.row_of(player)
        if row is None or not row.rank:
            raise NotFound("This player is not ranked on this board.")
        # With no option, the answer is just what a list has for that player.
        period = {"period": _period_of(selection)} if selection.asked["period"] else {}
        return Response(_as_json(row, selection) | period)


@extend_schema_view(
    get=extend_schema(parameters=[_PERIOD, _AFTER], responses=OverallRowsSerializer)
)
class OverallRows(Rows):
    """The overall standings: most puzzles solved, then most solves."""


@extend_schema_view(get=extend_schema(parameters=[_PERIOD], responses=OverallPlayerRowSerializer))
class OverallPlayerRow(PlayerRow):
    """A player's row in the overall standings."""


def _period_of(selection: Selection) -> dict[str, Any]:
    return PeriodSerializer(selection.period or {"name": ALL_TIME}).data


def _as_json(row: Row | OverallRow, selection: Selection) -> dict[str, Any]:
    figures = {column.figure: getattr(row.figures, column.figure) for column in selection.columns}
    return {"rank": row.rank, "player": {"uuid": str(row.uuid), "name": row.name}, **figures}
