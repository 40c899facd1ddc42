"""Rankings of days, weeks and months, which are worked out only when somebody asks for one.

They are read from ``period_scores``, which stores nothing. Only a busy period that is still going
on gets a ``RankedPeriod``, and then has standings and keys as all time does.
"""

import logging
from collections.abc import Collection
from datetime import timedelta
from threading import Lock
from uuid import UUID

from django import db
from django.db.models import Q
from django.utils import timezone

from stats.core.slices import write_in_slices
from stats.core.transactions import writing
from stats.models import Player, RankedPeriod, Standing
from stats.rankings import period_scores, standings
from stats.rankings.definitions import Ranking, Scope
from stats.rankings.key_sets import STORED, KeySet
from stats.rankings.periods import Period

logger = logging.getLogger(__name__)

#: How long a stored ranking outlasts its last reader, and the end of its period.
UNASKED, _AFTER_END = timedelta(days=1), timedelta(minutes=5)

_State = RankedPeriod.State
_one_at_a_time = Lock()


def keys_of(board: Ranking, scope: Scope) -> KeySet:
    """Where a ranking is read from."""
    entry, period = scope.entry, scope.period
    if not period:
        return STORED
    rows = RankedPeriod.objects.filter(leaderboard=entry, period=period)
    is_going_on = not Period.parse(period).is_over
    if is_going_on and rows.filter(state=_State.READY).exists() and ask(entry, period):
        return STORED
    size = period_scores.size_of([entry], period)
    if is_going_on and size > period_scores.QUIET:
        ask(entry, period)
    return period_scores.scores_of(entry, period, size).keys(board, scope)


def is_awaited(scope: Scope) -> bool:
    """Whether its ranking is being stored, and would take a child process to work out meanwhile."""
    rows = RankedPeriod.objects.filter(leaderboard=scope.entry, period=scope.period)
    is_being_stored = bool(scope.period) and rows.filter(state=_State.RANKING).exists()
    return (
        is_being_stored and period_scores.size_of([scope.entry], scope.period) > period_scores.LARGE
    )


def ask(entry: str, period: str) -> bool:
    """Have a period's ranking stored, and kept for a while. Returns whether it is ready."""
    rows, now = RankedPeriod.objects.filter(leaderboard=entry, period=period), timezone.now()
    zone = timezone.get_default_timezone_name()
    is_kept_up = Q(time_zone=zone) & ~Q(state=_State.DROPPING)
    if not rows.filter(is_kept_up, asked_at__gt=now - UNASKED / 2).exists():
        try:
            with writing():
                # From here on all play is added to it, so only earlier players are missing.
                rows.exclude(is_kept_up).update(state=_State.RANKING, time_zone=zone)
                if not rows.update(asked_at=now):
                    RankedPeriod.objects.create(leaderboard_id=entry, period=period, asked_at=now)
        except db.OperationalError as cause:
            logger.warning("The ranking of %s for %s cannot be stored: %s", entry, period, cause)
    return rows.filter(state=_State.READY, time_zone=zone).exists()


def rank_asked() -> None:
    """Store the rankings that readers have asked for. It can be cut short."""
    if not _one_at_a_time.acquire(blocking=False):
        return
    try:
        zone = timezone.get_default_timezone_name()
        waiting = RankedPeriod.objects.filter(state=_State.RANKING, time_zone=zone)
        for row in waiting.all():
            _restate(row.leaderboard_id, row.period)
            with writing():
                # A later date may mean that it was partly dropped meanwhile.
                waiting.filter(pk=row.pk, asked_at=row.asked_at).update(state=_State.READY)
    finally:
        _one_at_a_time.release()


def drop_unasked() -> None:
    """Delete the rankings that are over, unread or of another time zone. It can be cut short."""
    for row in RankedPeriod.objects.all():
        now, same = timezone.now(), RankedPeriod.objects.filter(pk=row.pk, asked_at=row.asked_at)
        until = min(row.asked_at + UNASKED, Period.parse(row.period).end + _AFTER_END)
        if now > until or row.time_zone != timezone.get_default_timezone_name():
            with writing():
                same.update(state=_State.DROPPING)
            _restate(row.leaderboard_id, row.period)
            with writing():
                same.filter(state=_State.DROPPING).delete()


def _restate(entry: str, period: str) -> None:
    # In another time zone, other players may have had standings in it.
    stored = Standing.in_every_scope.filter(leaderboard=entry, period=period)
    players = {*period_scores.players_of(entry, period), *stored.values_list("player", flat=True)}
    write_in_slices(
        sorted(players, key=lambda player: player.int),
        lambda some: standings.restate_period(_owners(some), entry, period),
    )


def _owners(players: Collection[UUID]) -> set[UUID]:
    rows = Player.objects.filter(pk__in=players).values_list("pk", "merged_into")
    return {owner or player for player, owner in rows}
