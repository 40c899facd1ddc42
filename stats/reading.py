"""What the rest of the hub reads of the statistics."""

from collections.abc import Iterator
from typing import NamedTuple
from uuid import UUID

from django.db.models import F, QuerySet

from stats.models import ImportedTotal, Leaderboard, Player, Run, Standing
from stats.recording import Total


class Row(NamedTuple):
    """A place on a leaderboard. Rank 0 is unranked."""

    rank: int
    uuid: UUID
    name: str
    solves: int
    best_time_ms: int | None
    attempts: int


def public_leaderboards() -> QuerySet[Leaderboard]:
    return Leaderboard.objects.filter(published=True, listed=True).order_by("title")


def top(entry: str, count: int, offset: int = 0) -> list[Row]:
    standings = _ranked(entry).select_related("player")[offset : offset + count]
    return [_row(standing, rank) for rank, standing in enumerate(standings, offset + 1)]


def row_of(entry: str, player: UUID) -> Row | None:
    standing = Standing.objects.filter(leaderboard=entry, player=player).first()
    if standing is None:
        return None
    order = _ranked(entry).values_list("pk", flat=True)
    return _row(standing, list(order).index(standing.pk) + 1 if standing.solves else 0)


def player_named(name: str) -> Player | None:
    """The player last seen under a name, in any case."""
    alike = Player.objects.filter(folded_name=name.casefold())
    return alike.order_by(F("seen_at").desc(nulls_last=True)).first()


def totals(server: str | None = None) -> Iterator[Total]:
    """The network's totals, or one server's share, ordered by player."""
    columns = "leaderboard", "player", "attempts", "solves", "best_time_ms"
    if server is None:
        rows = Standing.objects.order_by("player").values_list(*columns).iterator()
        for entry, player, attempts, solves, time_ms in rows:
            yield Total(entry, player, attempts, solves, time_ms or 0)
        return
    parts = list(ImportedTotal.objects.filter(source=server).values_list(*columns))
    for run in Run.objects.filter(server=server, attempts__gt=0):
        solved = run.ending == Run.Ending.SOLVED
        time_ms = run.time_ms if solved else None
        parts.append((run.leaderboard_id, run.player_id, run.attempts, int(solved), time_ms))
    sums: dict[tuple[UUID, str], Total] = {}
    for entry, player, attempts, solves, time_ms in parts:
        old = sums.get((player, entry), Total(entry, player, 0, 0, 0))
        best = min(filter(None, (old.best_time_ms, time_ms)), default=0)
        sums[player, entry] = Total(
            entry, player, old.attempts + attempts, old.solves + solves, best
        )
    yield from (sums[key] for key in sorted(sums))


def _ranked(entry: str) -> QuerySet[Standing]:
    return Standing.objects.filter(leaderboard=entry, solves__gt=0).order_by(
        "-solves", F("best_time_ms").asc(nulls_last=True), "attempts", "reached_at", "pk"
    )


def _row(standing: Standing, rank: int) -> Row:
    player = standing.player
    return Row(
        rank, player.uuid, str(player), standing.solves, standing.best_time_ms, standing.attempts
    )
