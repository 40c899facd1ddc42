"""Who has tried and solved each puzzle. It is read from standings, so totals count as runs do."""

from collections.abc import Iterator
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, F, FloatField, Q, QuerySet, Sum
from django.db.models.functions import Cast

from stats.models import Leaderboard, Standing


class Participation(NamedTuple):
    leaderboard: Leaderboard
    #: These two count players.
    tried: int = 0
    solved: int = 0
    #: Floats, since an artifact can hold figures whose sum would overflow an integer.
    solves: float = 0
    attempts: float = 0

    @property
    def name(self) -> str:
        return str(self.leaderboard).casefold()

    @property
    def unsolved(self) -> int:
        return self.tried - self.solved

    @property
    def solved_share(self) -> float | None:
        return self.solved / self.tried if self.tried else None

    @property
    def attempts_per_solve(self) -> float | None:
        """A chain has none: its attempts are its puzzles'."""
        counts = self.solves and self.attempts and not self.leaderboard.steps
        return self.attempts / self.solves if counts else None


class Room(NamedTuple):
    """One puzzle of a chain, among the players who have solved all before it."""

    leaderboard: Leaderboard
    reached: int
    tried: int
    solved: int
    #: Of all who played this puzzle, in the chain's order or not.
    attempts_per_solve: float | None

    @property
    def lost(self) -> int:
        return self.reached - self.solved


def of_all() -> list[Participation]:
    """Published leaderboards first, by title."""
    return _of(list(Leaderboard.objects.order_by("-published", "title", "pk")))


def of_one(leaderboard: Leaderboard) -> Participation:
    return _of([leaderboard])[0]


def scores(leaderboard: Leaderboard, *, unsolved: bool = False) -> QuerySet[Standing]:
    """Everyone who has tried, best first; or those with no solve, most attempts first."""
    rows = Standing.objects.filter(leaderboard=leaderboard).select_related("player")
    if unsolved:
        return rows.filter(solves=0).order_by("-attempts", "player")
    return rows.order_by("-solves", F("best_time_ms").asc(nulls_last=True), "attempts", "player")


def rooms(chain: Leaderboard) -> list[Room]:
    return list(_rooms(list(dict.fromkeys(chain.steps))))


def _rooms(steps: list[str]) -> Iterator[Room]:
    known = Leaderboard.objects.in_bulk(steps)
    tried: dict[str, set[UUID]] = {step: set() for step in steps}
    solved: dict[str, set[UUID]] = {step: set() for step in steps}
    rows = Standing.objects.filter(leaderboard__in=steps)
    for step, player, solves in rows.values_list("leaderboard", "player", "solves"):
        tried[step].add(player)
        if solves:
            solved[step].add(player)
    left = tried[steps[0]] if steps else set()
    for whole in _of([known.get(step, Leaderboard(step)) for step in steps]):
        step = whole.leaderboard.pk
        through = left & solved[step]
        figures = len(left), len(left & tried[step]), len(through)
        yield Room(whole.leaderboard, *figures, whole.attempts_per_solve)
        left = through


def _of(leaderboards: list[Leaderboard]) -> list[Participation]:
    rows = Standing.objects.filter(leaderboard__in=leaderboards).values_list("leaderboard")
    sums = rows.annotate(
        tried=Count("player"),
        solved=Count("player", filter=Q(solves__gt=0)),
        all_solves=Sum(Cast("solves", FloatField())),
        all_attempts=Sum(Cast("attempts", FloatField())),
    )
    figures = {entry: rest for entry, *rest in sums}
    found = [Participation(each, *figures.get(each.pk, ())) for each in leaderboards]
    return [_with_starters(each) if each.leaderboard.steps else each for each in found]


def _with_starters(chain: Participation) -> Participation:
    """Only those who finished have a standing on a chain. The rest tried its first puzzle."""
    begun = Standing.objects.filter(
        leaderboard__in=(chain.leaderboard.pk, chain.leaderboard.steps[0])
    )
    return chain._replace(tried=begun.values("player").distinct().count())
