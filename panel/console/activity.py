"""Events as they happen, told from how rows differ between two looks.

The sync path writes no log of events, since it cannot afford one.
"""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from puzzles.play.models import Presence
from stats.models import Player, Run

SHOWN = 40
_ONE_COMMIT = timedelta(seconds=1)


class Event(NamedTuple):
    at: datetime
    #: join, start, mistake, timeout, or how a run ended.
    kind: str
    player: Player
    server: str
    run: Run | None = None
    times: int = 1


class Activity:
    """The latest events. Of those before the first look, mistakes left no time to show them at."""

    def __init__(self) -> None:
        self._events: deque[Event] = deque(maxlen=SHOWN)
        self._runs: dict[UUID, Run] = {}
        self._last_presence = 0
        self._looked = False

    def look(self, open_runs: Collection[str]) -> list[Event]:
        """Catch up, and return the events, newest first."""
        play = list(self._play(open_runs))
        found = [*(_before_its_start(join, play) for join in self._joins()), *play]
        self._events.extendleft(sorted(found, key=lambda event: event.at))
        self._looked = True
        return list(self._events)

    def _joins(self) -> Iterator[Event]:
        arrivals = Presence.objects.filter(pk__gt=self._last_presence).order_by("-pk")
        rows = list(arrivals.values_list("pk", "player", "server__name")[:SHOWN])
        players = Player.objects.in_bulk([uuid for _, uuid, _ in rows])
        for pk, uuid, server in reversed(rows):
            self._last_presence = pk
            if (player := players.get(uuid)) and player.seen_at:
                yield Event(player.seen_at, "join", player, server)

    def _play(self, open_runs: Collection[str]) -> Iterator[Event]:
        # A run's id begins with its date, so the newest are the end of the primary key.
        newest = Run.objects.order_by("-pk").values_list("pk", flat=True)[:SHOWN]
        were_open = [run.pk for run in self._runs.values() if run.ending == Run.Ending.OPEN]
        wanted = Q(pk__in=[*newest, *were_open, *open_runs])
        earlier, horizon = self._runs, max(self._runs, default=None)
        runs = Run.objects.filter(wanted).select_related("player", "leaderboard").order_by("pk")
        self._runs = {run.pk: run for run in runs}
        for run in self._runs.values():
            # An old run that only comes into view, as after an erasure, is not news.
            if run.pk in earlier or not horizon or run.started_at >= earlier[horizon].started_at:
                yield from self._changes(earlier.get(run.pk), run)

    def _changes(self, was: Run | None, run: Run) -> Iterator[Event]:
        # A word has no start apart from its end.
        if was is None and run.hundredths is None:
            yield Event(run.started_at, "start", run.player, run.server, run)
        slips = {
            "mistake": run.mistakes - (was.mistakes if was else 0),
            "timeout": run.timeouts - (was.timeouts if was else 0),
        }
        at = run.ended_at or timezone.now()
        for kind, times in slips.items():
            if times > 0 and self._looked:
                yield Event(at, kind, run.player, run.server, run, times)
        if run.ending != (was.ending if was else Run.Ending.OPEN):
            yield Event(at, run.ending, run.player, run.server, run)


def _before_its_start(join: Event, play: Iterable[Event]) -> Event:
    """A join is dated at the end of its commit, and so just after a session that it started."""
    own = (event.at for event in play if event.player == join.player and event.kind == "start")
    return join._replace(at=min([join.at, *(at for at in own if join.at - at < _ONE_COMMIT)]))
