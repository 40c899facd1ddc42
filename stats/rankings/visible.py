"""What the public may see. Every public page, feed and endpoint starts from one of these."""

from functools import cache

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from stats.models import (
    ImportedTotal,
    Leaderboard,
    Player,
    Run,
    Solve,
    Source,
    Standing,
    Strike,
    TotalsSource,
    contains_struck_solve,
    struck_since,
)


def leaderboards() -> QuerySet[Leaderboard]:
    return Leaderboard.objects.filter(published=True, listed=True).order_by("title", "pk")


def players() -> QuerySet[Player]:
    return Player.objects.filter(hidden=False, merged_into=None)


def standings() -> QuerySet[Standing]:
    """Those of all time and the whole network that have a solve."""
    return Standing.objects.filter(_shown(), solves__gt=0)


def all_standings() -> QuerySet[Standing]:
    """With or without a solve, and filtered as suits a query that reads the whole table."""
    return shown_players(Standing.objects.filter(leaderboard__in=leaderboards()))


def shown_players(rows: QuerySet[Standing]) -> QuerySet[Standing]:
    return rows.exclude(player__in=Player.objects.filter(hidden=True))


def solves() -> QuerySet[Solve]:
    return _solves().all()


def imported_totals() -> QuerySet[ImportedTotal]:
    return ImportedTotal.objects.filter(_shown(), ~_removed("source"))


def undated_times() -> QuerySet[ImportedTotal]:
    """The totals whose first reading had a time, and has not been struck out."""
    origin = TotalsSource.objects.filter(source=OuterRef("source"))
    timed = imported_totals().filter(undated_time_ms__isnull=False)
    return timed.annotate(read_at=Subquery(origin.values("first_read_at"))).filter(
        ~struck_since("read_at")
    )


def totals_sources() -> QuerySet[TotalsSource]:
    return TotalsSource.objects.filter(removed=False).order_by("source")


def sources(leaderboard: Leaderboard) -> QuerySet[Source]:
    """Where a board's figures come from. A chain has those of its puzzles' totals too."""
    feeding = Q(leaderboard=leaderboard) | Q(leaderboard__in=leaderboard.steps, imported=True)
    return Source.objects.filter(feeding, Q(imported=False) | ~_removed("name"))


@cache
def _solves() -> QuerySet[Solve]:
    """Built once and only ever copied: building it takes longer than running it."""
    voided = Run.objects.filter(pk=OuterRef("run"), voided=True)
    of_a_step = Strike.objects.filter(
        Q(player=None) | Q(player=OuterRef("player")),
        chains=OuterRef("leaderboard"),
        at__gte=OuterRef("at"),
    )
    counts = Q(run__isnull=False) | (~_removed("server") & ~Exists(of_a_step))
    shown = Solve.objects.filter(_shown(), ~Exists(voided), ~struck_since("at"), counts)
    shown = shown.filter(~contains_struck_solve("run__started_at", "run__ended_at"))
    file = TotalsSource.objects.filter(source=OuterRef("server"), is_named=False)
    return shown.annotate(is_from_file=Exists(file)).select_related(
        "leaderboard", "player__merged_into"
    )


def _removed(column: str) -> Exists:
    return Exists(TotalsSource.objects.filter(source=OuterRef(column), removed=True))


def _shown() -> Q:
    """Subqueries rather than joins, so that the rows' own index always drives the query."""
    counts_for_shown = Q(merged_into=None, hidden=False) | Q(merged_into__hidden=False)
    return Q(
        Exists(leaderboards().filter(pk=OuterRef("leaderboard"))),
        Exists(Player.objects.filter(counts_for_shown, pk=OuterRef("player"))),
    )
