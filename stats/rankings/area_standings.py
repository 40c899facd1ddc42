"""Players' figures over all areas together."""

from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count, Q, QuerySet, Sum

from stats.core.errors import RefusedError
from stats.core.query_cache import cached_if_slow
from stats.models import Leaderboard, Standing
from stats.rankings import visible
from stats.rankings.definitions import AREA, Column

PLACES = 100
_SUMS = {
    Column("won", "Areas won"): Count("leaderboard", filter=Q(solves__gt=0)),
    Column("victories", "Victories"): Sum("solves"),
    Column("bonuses", "Bonuses"): Sum("most_bonuses", default=0),
    Column("all_entries", "Entries"): Sum("entries"),
    Column("time_spent", "Time spent", is_time=True): Sum("time_spent_ms"),
    Column("all_steps", "Steps"): Sum("steps"),
    Column("all_actions", "Actions"): Sum("actions"),
}
COLUMNS = tuple(_SUMS)


class Row(NamedTuple):
    rank: int
    uuid: UUID
    name: str
    value: int


def areas() -> QuerySet[Leaderboard]:
    return visible.leaderboards().filter(kind=AREA)


def column_named(figure: str) -> Column:
    for column in COLUMNS:
        if figure in ("", column.figure):
            return column
    raise RefusedError(f"The figure must be one of: {', '.join(c.figure for c in COLUMNS)}.")


def top(column: Column) -> list[Row]:
    best = _by_player(column, player__in=_contenders(column.figure))[:PLACES]
    return [
        Row(rank, uuid, name or uuid.hex[:8], int(value))
        for rank, (uuid, name, value) in enumerate(best, 1)
    ]


@cached_if_slow
def _contenders(figure: str) -> list[UUID]:
    """Who may be among the best. Their figures, and whether they are shown, are read afresh."""
    return [row[0] for row in _by_player(column_named(figure))[: 2 * PLACES]]


def _by_player(column: Column, **only: object) -> QuerySet[Standing, Any]:
    shown = Standing.objects.filter(leaderboard__in=areas(), player__in=visible.players())
    sums = shown.filter(**only).values_list("player", "player__name").annotate(value=_SUMS[column])
    return sums.filter(value__gt=0).order_by("-value", "player")
