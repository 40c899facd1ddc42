"""What the public may see. Every public page, feed and endpoint starts from one of these."""

from functools import cache

from django.db.models import Exists, OuterRef, Q, QuerySet

from stats.models import ImportedTotal, Leaderboard, Player, Run, Solve, Standing


def leaderboards() -> QuerySet[Leaderboard]:
    return Leaderboard.objects.filter(published=True, listed=True).order_by("title", "pk")


def players() -> QuerySet[Player]:
    return Player.objects.filter(hidden=False, merged_into=None)


def standings() -> QuerySet[Standing]:
    """Those of all time and the whole network that have a solve."""
    return Standing.objects.filter(_shown(), solves__gt=0)


def solves() -> QuerySet[Solve]:
    return _solves().all()


def imported_totals() -> QuerySet[ImportedTotal]:
    return ImportedTotal.objects.filter(_shown())


@cache
def _solves() -> QuerySet[Solve]:
    """Built once and only ever copied: building it takes longer than running it."""
    voided = Run.objects.filter(pk=OuterRef("run"), voided=True)
    shown = Solve.objects.filter(_shown(), ~Exists(voided))
    return shown.select_related("leaderboard", "player__merged_into")


def _shown() -> Q:
    """Subqueries rather than joins, so that the rows' own index always drives the query."""
    counts_for_shown = Q(merged_into=None, hidden=False) | Q(merged_into__hidden=False)
    return Q(
        Exists(leaderboards().filter(pk=OuterRef("leaderboard"))),
        Exists(Player.objects.filter(counts_for_shown, pk=OuterRef("player"))),
    )
