"""Rankings of days, weeks and months, which are worked out only when somebody asks for one.

A quiet period is worked out in memory for each reader. A busy one gets a ``RankedPeriod``, and has
standings and keys as all time does, until it is over and nobody asks for it any more.
"""

import logging
from collections.abc import Collection, Sequence
from datetime import timedelta
from threading import Lock
from uuid import UUID

from django import db
from django.db.models import QuerySet
from django.utils import timezone

from stats.core.slices import write_in_slices
from stats.core.transactions import writing
from stats.models import Growth, Player, RankedPeriod, Run
from stats.rankings import standings
from stats.rankings.definitions import Ranking, Scope, Scores
from stats.rankings.key_sets import STORED, KeySet, KeysInMemory
from stats.rankings.periods import Period
from stats.totals import counting

logger = logging.getLogger(__name__)

#: A period with more runs and readings than this on a leaderboard is busy.
QUIET = 200
#: How long the ranking of a period that is over outlasts its last reader.
UNASKED = timedelta(hours=1)

_State = RankedPeriod.State
_one_at_a_time = Lock()


def keys_of(board: Ranking, scope: Scope) -> KeySet:
    """Where a ranking is read from. The first reader of a busy period waits while it is ranked."""
    entry, period = scope.entry, scope.period
    if not period or _ask(entry, period):
        return STORED
    rows = [player for some in _played(entry, period) for player in some[: QUIET + 1]]
    if len(rows) <= QUIET:
        return _in_memory(board, scope, list(set(rows)))
    try:
        with _one_at_a_time:
            if not _ask(entry, period):
                _rank(entry, period)
    except db.OperationalError as cause:
        logger.warning("The ranking of %s for %s cannot be stored: %s", entry, period, cause)
        return _in_memory(board, scope, _players(entry, period))
    return STORED


def drop_unasked() -> None:
    """Delete the rankings of periods that are over and that nobody reads. It can be cut short."""
    idle = RankedPeriod.objects.filter(asked_at__lt=timezone.now() - UNASKED)
    for row in idle.all():
        if Period.parse(row.period).end < timezone.now():
            with writing():
                idle.filter(pk=row.pk).update(state=_State.DROPPING)
            _restate(row.leaderboard_id, row.period)
            with writing():
                idle.filter(pk=row.pk, state=_State.DROPPING).delete()


def _ask(entry: str, period: str) -> bool:
    """Whether a period is ranked, and will stay so for a while."""
    ready = RankedPeriod.objects.filter(leaderboard=entry, period=period, state=_State.READY)
    if (asked_at := ready.values_list("asked_at", flat=True).first()) is None:
        return False
    if timezone.now() - asked_at < UNASKED / 2:
        return True
    try:
        with writing():
            return bool(ready.update(asked_at=timezone.now()))
    except db.OperationalError:
        return True  # What cannot be written cannot be dropped either.


def _rank(entry: str, period: str) -> None:
    rows = RankedPeriod.objects.filter(leaderboard=entry, period=period)
    with writing():
        # From here on all play is added to it, so only those who have played already are missing.
        if not rows.update(state=_State.RANKING, asked_at=timezone.now()):
            RankedPeriod.objects.create(
                leaderboard_id=entry, period=period, asked_at=timezone.now()
            )
    _restate(entry, period)
    with writing():
        rows.filter(state=_State.RANKING).update(state=_State.READY)


def _restate(entry: str, period: str) -> None:
    write_in_slices(
        _players(entry, period), lambda some: standings.restate_period(_owners(some), entry, period)
    )


def _in_memory(board: Ranking, scope: Scope, players: Sequence[UUID]) -> KeysInMemory:
    figures: dict[str, Scores] = {}
    hidden: set[str] = set()
    for start in range(0, len(players), 500):
        owners = _owners(players[start : start + 500])
        tally = standings.in_period(owners, scope.entry, scope.period)
        figures |= {player: each for (player, its), each in tally.items() if its == scope}
        hidden |= {each.pk.hex for each in Player.objects.filter(pk__in=owners, hidden=True)}
    return KeysInMemory(board, scope, figures, hidden)


def _owners(players: Collection[UUID]) -> set[UUID]:
    rows = Player.objects.filter(pk__in=players).values_list("pk", "merged_into")
    return {owner or player for player, owner in rows}


def _players(entry: str, period: str) -> list[UUID]:
    found = {player for some in _played(entry, period) for player in some.distinct()}
    return sorted(found, key=lambda player: player.int)


def _played(entry: str, name: str) -> tuple[QuerySet[Run, UUID], QuerySet[Growth, UUID]]:
    """The player of each run, and of each reading of totals, that may count in a period."""
    period, entries = Period.parse(name), [entry, *counting.chains().get(entry, ())]
    runs = Run.objects.filter(
        leaderboard=entry, ended_at__gte=period.start, ended_at__lt=period.end
    )
    grown = Growth.objects.filter(leaderboard__in=entries, at__gte=period.start, at__lt=period.end)
    return runs.values_list("player", flat=True), grown.values_list("player", flat=True)
