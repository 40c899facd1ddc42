"""What the public pages show across leaderboards: summaries, overall standings and profiles."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count, F, FloatField, Max, Q, QuerySet, Sum
from django.db.models.functions import Cast

from stats.core.query_cache import cached_if_slow
from stats.models import Leaderboard, Player, Solve, Standing
from stats.rankings import rank_keys, visible
from stats.rankings.definitions import Ranking, Scope, Scores, boards_of
from stats.rankings.reading import Row, ScopedRanking, rows_at

OVERALL_PLACES = 100


class Summary(NamedTuple):
    leaderboard: Leaderboard
    players: int
    leaders: list[tuple[Ranking, Row]]


class OverallRow(NamedTuple):
    rank: int
    uuid: UUID
    name: str
    puzzles: int
    solves: int


class Rank(NamedTuple):
    board: Ranking
    place: int
    of: int


class Result(NamedTuple):
    """A player's all-time standing on one leaderboard."""

    leaderboard: Leaderboard
    figures: Scores
    ranks: list[Rank]


def summaries(leaderboards: Sequence[Leaderboard]) -> list[Summary]:
    rankings = {
        each: [ScopedRanking(board, Scope(each.pk)) for board in boards_of(each.kind)]
        for each in leaderboards
    }
    by_prefix = {one.prefix: one for some in rankings.values() for one in some}
    keys = rank_keys.leaders(by_prefix)
    places = [(1, by_prefix[prefix], key) for prefix, key in keys.items()]
    rows = dict(zip(keys, rows_at(places), strict=True))
    sizes = rank_keys.count_before([rank_keys.end_of(some[0].prefix) for some in rankings.values()])
    return [
        Summary(
            each,
            sizes[rank_keys.end_of(some[0].prefix)],
            [(one.board, rows[one.prefix]) for one in some if one.prefix in rows][:2],
        )
        for each, some in rankings.items()
    ]


def overall(count: int = OVERALL_PLACES) -> list[OverallRow]:
    """Most puzzles solved, then most solves, then who got there first."""
    best = _by_player(visible.standings().filter(player__in=_contenders()), "player__name")
    return [
        OverallRow(rank, uuid, name or uuid.hex[:8], puzzles, int(solves))
        for rank, (uuid, name, puzzles, solves, _) in enumerate(best[:count], 1)
    ]


def results_of(player: Player) -> list[Result]:
    standings = visible.standings().filter(player=player).select_related("leaderboard")
    found = []
    for standing in standings.order_by("leaderboard__title", "leaderboard"):
        figures = Scores(*(getattr(standing, name) for name in Scores._fields))
        scope = Scope(standing.leaderboard_id)
        places = [
            (board, key, rank_keys.end_of(board.prefix(scope)))
            for board in boards_of(standing.leaderboard.kind)
            if (key := board.key(scope, player.pk.hex, figures))
        ]
        found.append((standing.leaderboard, figures, places))
    counts = rank_keys.count_before(
        [k for *_, places in found for _, *keys in places for k in keys]
    )
    return [
        Result(each, figures, [Rank(b, counts[key] + 1, counts[end]) for b, key, end in places])
        for each, figures, places in found
    ]


def history_of(player: Player) -> QuerySet[Solve]:
    family = [player.pk, *player.aliases.values_list("pk", flat=True)]
    return visible.solves().filter(player__in=family).order_by("-pk")


def typed_name(text: str) -> str:
    """What a visitor typed, made fit to look a player up by."""
    return text.replace("\0", "").strip()[:64]


def find_player(text: str) -> Player | None:
    """By UUID, or by the name under which they were last seen."""
    found = _called(text).first()
    return found and visible.players().filter(pk=found.merged_into_id or found.pk).first()


def search(text: str, count: int) -> list[Player]:
    """Those with exactly this name or UUID first, then those whose name holds it.

    A player is also found by the names and UUIDs that are merged into them.
    """
    owners = list(dict.fromkeys(each.merged_into_id or each.pk for each in _called(text)))
    shown = visible.players().in_bulk(owners)
    exact = [shown[owner] for owner in owners if owner in shown][:count]
    holds = Q(folded_name__contains=text.casefold())
    former = Player.objects.filter(holds, merged_into__isnull=False).values("merged_into")
    alike = visible.players().filter(holds | Q(pk__in=former)).exclude(pk__in=shown)
    return exact + list(alike.order_by("folded_name", "pk")[: count - len(exact)])


def _called(text: str) -> QuerySet[Player]:
    try:
        match = Q(pk=UUID(text))
    except ValueError:
        match = Q(folded_name=text.casefold())
    return Player.objects.filter(match).order_by(F("seen_at").desc(nulls_last=True), "pk")


@cached_if_slow
def _contenders() -> list[UUID]:
    """Who may be among the best. Their figures, and whether they are shown, are read afresh."""
    solved = Standing.objects.filter(leaderboard__in=visible.leaderboards(), solves__gt=0)
    shown = solved.exclude(player__in=Player.objects.filter(hidden=True))
    return [row[0] for row in _by_player(shown)[: 2 * OVERALL_PLACES]]


def _by_player(standings: QuerySet[Standing], *also: str) -> QuerySet[Standing, Any]:
    sums = standings.values_list("player", *also).annotate(
        puzzles=Count("leaderboard"),
        # An artifact can hold figures whose sum would overflow an integer.
        all_solves=Sum(Cast("solves", FloatField())),
        reached=Max("reached_date"),
    )
    return sums.order_by("-puzzles", "-all_solves", "reached", "player")
