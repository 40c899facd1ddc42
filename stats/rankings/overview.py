"""What the public pages show across leaderboards: summaries and profiles."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from stats.core.query_cache import cached_if_slow
from stats.models import Leaderboard, Player, Solve, Standing
from stats.rankings import rank_keys, visible
from stats.rankings.definitions import (
    FASTEST,
    MOST_SOLVES,
    WORD_GAME,
    Ranking,
    Scope,
    Scores,
    boards_of,
)
from stats.rankings.reading import Row, ScopedRanking, rows_at


class Summary(NamedTuple):
    leaderboard: Leaderboard
    #: These two count players.
    tried: int
    solved: int
    #: Who holds its record, and on which board.
    leader: Row | None
    board: Ranking

    @property
    def percent(self) -> int | None:
        """Its solve rate, which is 0 or 100 only if it is just that. The word game has none."""
        if not self.tried or self.leaderboard.kind == WORD_GAME:
            return None
        rounded = round(100 * self.solved / self.tried)
        return min(max(rounded, int(self.solved > 0)), 100 - (self.solved < self.tried))


class Rank(NamedTuple):
    board: Ranking
    place: int
    of: int


class Result(NamedTuple):
    """A player's all-time standing on one leaderboard."""

    leaderboard: Leaderboard
    figures: Scores
    ranks: list[Rank]


def summaries(leaderboards: Sequence[Leaderboard]) -> dict[Leaderboard, Summary]:
    rankings = {each: ScopedRanking(_of_record(each), Scope(each.pk)) for each in leaderboards}
    by_prefix = {one.prefix: one for one in rankings.values()}
    keys = rank_keys.leaders(by_prefix)
    places = [(1, by_prefix[prefix], key) for prefix, key in keys.items()]
    leaders = dict(zip(keys, rows_at(places), strict=True))
    ends = {each: rank_keys.end_of(MOST_SOLVES.prefix(Scope(each.pk))) for each in leaderboards}
    solved, unsolved = rank_keys.count_before(ends.values()), _unsolved()
    return {
        each: Summary(
            each,
            solved[ends[each]] + unsolved.get(each.pk, 0),
            solved[ends[each]],
            leaders.get(one.prefix),
            one.board,
        )
        for each, one in rankings.items()
    }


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


def _of_record(leaderboard: Leaderboard) -> Ranking:
    boards = boards_of(leaderboard.kind)
    return FASTEST if FASTEST in boards else boards[0]


@cached_if_slow
def _unsolved() -> dict[str, int]:
    """How many have tried each leaderboard and not solved it. A chain's first puzzle is a try."""
    standings = visible.all_standings()
    stuck = standings.filter(solves=0, attempts__gt=0).values_list("leaderboard")
    counts: dict[str, int] = dict(stuck.annotate(Count("player")).order_by())
    for chain, steps in visible.leaderboards().exclude(steps=[]).values_list("pk", "steps"):
        finished = Standing.objects.filter(
            leaderboard=chain, player=OuterRef("player"), solves__gt=0
        )
        begun = visible.shown_players(Standing.objects.filter(leaderboard=steps[0]))
        counts[chain] = begun.filter(~Exists(finished)).count()
    return counts
