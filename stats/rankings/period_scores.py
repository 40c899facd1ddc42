"""A period's standings on one leaderboard, worked out in memory from what was played in it.

Anyone may ask for any period. So a busy one is worked out by one thread at a time, with rests in
between, or else by a child process, and the last few are kept.
"""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from threading import RLock
from time import monotonic, sleep, thread_time
from typing import TypeVar
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from stats.core import processes
from stats.core.audit import moderation_head
from stats.core.sql import look_up, uuid_hex
from stats.models import Growth, Player, Run
from stats.models.runs import RunQuerySet
from stats.rankings import tallying
from stats.rankings.definitions import Ranking, Scope, Scores
from stats.rankings.gains import PeriodTally
from stats.rankings.key_sets import KeysInMemory
from stats.rankings.periods import Period
from stats.totals import counting

T = TypeVar("T")

#: With more runs and readings of totals than these, a period is busy, and is a child's work.
QUIET, LARGE = 200, 10_000
#: Beside the latest period, no more are kept than have this many standings together.
MOST_KEPT = 50_000
#: In seconds. A link can change what older totals count for, and leave no other trace.
_KEPT_FOR, _PATIENCE = 600, 300
_REST_PER_WORK = 4


@dataclass
class PeriodScores:
    #: By server, or blank for the network, and then by player.
    figures: dict[str, dict[str, Scores]]
    hidden: set[str]
    _keys: dict[tuple[str, str], KeysInMemory] = field(default_factory=dict)

    def __len__(self) -> int:
        return sum(map(len, self.figures.values()))

    def keys(self, board: Ranking, scope: Scope) -> KeysInMemory:
        if scope.server not in self.figures:
            return KeysInMemory(board, scope, {}, ())
        if (key := (board.slug, scope.server)) not in self._keys:
            self._keys[key] = KeysInMemory(board, scope, self.figures[scope.server], self.hidden)
        return self._keys[key]


@dataclass
class _Kept:
    scores: PeriodScores
    #: The period's size, and the last of staff's changes, when it was begun.
    version: tuple[int, int]
    begun_at: float

    def holds(self, version: tuple[int, int], asked_at: float) -> bool:
        """Whether it has all that there was when a reader asked."""
        is_recent = asked_at < self.begun_at + _KEPT_FOR
        return asked_at < self.begun_at or (version == self.version and is_recent)


class _Keeper:
    def __init__(self) -> None:
        self._kept: OrderedDict[tuple[str, str, str], _Kept] = OrderedDict()
        self._one_at_a_time, self._rested_at = RLock(), 0.0

    def get(self, entry: str, period: str, size: int) -> PeriodScores:
        asked_at, key = monotonic(), (entry, period, timezone.get_default_timezone_name())
        version = size, moderation_head()
        if (kept := self._kept.get(key)) and kept.holds(version, asked_at):
            return kept.scores
        with self._one_at_a_time:
            if (kept := self._kept.get(key)) and kept.holds(version, asked_at):
                return kept.scores
            begun_at, scores = self.take_turn(size, work_out, entry, period)
            self._keep(key, _Kept(scores, version, begun_at))
            return scores

    def take_turn(self, size: int, work: Callable[..., T], *args: str) -> tuple[float, T]:
        """When the work was begun, and its answer."""
        with self._one_at_a_time:
            sleep(max(0, self._rested_at - monotonic()))
            begun_at, worked = monotonic(), thread_time()
            if size > LARGE:
                answer = processes.call(work, *args, with_django=True, nice=10, timeout=_PATIENCE)
            else:
                answer = work(*args)
            self._rested_at = monotonic() + _REST_PER_WORK * (thread_time() - worked)
            return begun_at, answer

    def _keep(self, key: tuple[str, str, str], kept: _Kept) -> None:
        self._kept.pop(key, None)
        while sum(len(each.scores) for each in self._kept.values()) > MOST_KEPT:
            self._kept.popitem(last=False)
        self._kept[key] = kept


_keeper = _Keeper()


def size_of(entries: Collection[str], period: str) -> int:
    return sum(rows.count() for rows in _played(entries, period))


def in_turn_if_busy(size: int, work: Callable[..., T], *args: str) -> T:
    return _keeper.take_turn(size, work, *args)[1] if size > QUIET else work(*args)


def scores_of(entry: str, period: str, size: int) -> PeriodScores:
    return _keeper.get(entry, period, size) if size > QUIET else work_out(entry, period)


def players_of(entry: str, period: str) -> set[UUID]:
    """Whoever may have a standing in it, or a UUID that is merged into them."""
    lists = (rows.values_list("player", flat=True).distinct() for rows in _played([entry], period))
    return {player for some in lists for player in some}


def tally_of(entries: Collection[str], period: str) -> PeriodTally:
    runs, growth = _played(entries, period)
    aliases = Player.objects.filter(merged_into__isnull=False).values_list("pk", "merged_into")
    tally, owners = PeriodTally(entries, period), {alias: owner.hex for alias, owner in aliases}
    tallying.add_runs(tally, runs.counted(), owners)
    grown = list(growth.values_list("player", flat=True).distinct())
    for start in range(0, len(grown), 500):
        some = {each: owners.get(each, each.hex) for each in grown[start : start + 500]}
        tallying.add_totals(tally, some, entries)
    return tally


def work_out(entry: str, period: str) -> PeriodScores:
    tally = tally_of([entry], period)
    figures: dict[str, dict[str, Scores]] = defaultdict(dict)
    for (player, scope), scores in tally.items():
        figures[scope.server][player] = scores
    players = look_up(Player, ("uuid",), {(player,) for player, _ in tally}, ("hidden",))
    return PeriodScores(dict(figures), {uuid_hex(player) for player, hidden in players if hidden})


def _played(entries: Collection[str], name: str) -> tuple[RunQuerySet, QuerySet[Growth]]:
    """The runs, and the readings of totals, that may count in a period."""
    period, chains = Period.parse(name), counting.chains()
    with_steps = set(entries).union(*(chains.get(entry, ()) for entry in entries))
    return (
        Run.objects.filter(tallying.within(period), leaderboard__in=entries),
        Growth.objects.filter(tallying.within(period, "at"), leaderboard__in=with_steps),
    )
