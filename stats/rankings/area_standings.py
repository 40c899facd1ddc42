"""Players' figures over all areas together."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Q, QuerySet, Sum
from django.db.models.functions import Coalesce

from stats.core.errors import RefusedError
from stats.core.query_cache import cached_if_slow
from stats.models import Leaderboard, Player, Run, Standing
from stats.rankings import visible
from stats.rankings.definitions import AREA, Column

PLACES = 100
_SUMS = {
    Column("won", "Areas won"): Count("leaderboard", filter=Q(solves__gt=0)),
    Column("victories", "Victories"): Sum("solves"),
    # Distinct ones, which no sum of standings gives.
    Column("bonuses", "Bonuses"): None,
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
    best = _best(column, PLACES, _contenders(column.figure))
    return [
        Row(rank, uuid, name or uuid.hex[:8], int(value))
        for rank, (uuid, name, value) in enumerate(best, 1)
    ]


@cached_if_slow
def _contenders(figure: str) -> list[UUID]:
    """Who may be among the best. Their figures, and whether they are shown, are read afresh."""
    return [row[0] for row in _best(column_named(figure), 2 * PLACES)]


def _best(
    column: Column, count: int, among: Collection[UUID] | None = None
) -> list[tuple[UUID, str, int]]:
    players = visible.players() if among is None else visible.players().filter(pk__in=among)
    if (figure := _SUMS[column]) is None:
        return _most_bonuses(players, count)
    shown = Standing.objects.filter(leaderboard__in=areas(), player__in=players)
    sums = shown.values_list("player", "player__name").annotate(value=figure)
    return list(sums.filter(value__gt=0).order_by("-value", "player")[:count])


def _most_bonuses(players: QuerySet[Player], count: int) -> list[tuple[UUID, str, int]]:
    """From the wins that count, tainted ones included, under any of a player's UUIDs."""
    family = Player.objects.filter(Q(pk__in=players) | Q(merged_into__in=players))
    wins = Run.objects.counted().filter(player__in=family, bonus_ids__isnull=False)
    rows = wins.filter(leaderboard__in=areas()).values_list(
        Coalesce("player__merged_into", "player"), "leaderboard", "bonus_ids"
    )
    found: dict[UUID, set[tuple[str, str]]] = defaultdict(set)
    for player, area, ids in rows.distinct():
        found[player].update((area, bonus) for bonus in ids)
    best = sorted(found, key=lambda player: (-len(found[player]), player))[:count]
    names = dict(Player.objects.filter(pk__in=best).values_list("pk", "name"))
    return [(player, names.get(player, ""), len(found[player])) for player in best]
