"""The console's list of events: those that the projector tells, and those that rows show."""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from puzzles.play.models import Presence
from stats.core.database import to_datetime, to_milliseconds
from stats.ingest.events import LATEST, PlayEvent
from stats.models import Player, Run

_ONE_COMMIT_MS = 1000
#: The order of one moment's events. A run's end comes last.
_ORDER = {"join": 0, "start": 1, "mistake": 2, "timeout": 2}


class EventRow(NamedTuple):
    at: datetime
    kind: str
    player: Player
    server: str
    run: Run | None
    times: int


def stored_events() -> Iterator[PlayEvent]:
    """The latest joins, starts and ends, for a page that was not told. Mistakes have no date."""
    arrivals = list(Presence.objects.order_by("-pk").values_list("player", "server__name")[:LATEST])
    players = Player.objects.in_bulk([uuid for uuid, _ in arrivals])
    for uuid, server in arrivals:
        if (player := players.get(uuid)) and player.seen_at:
            yield PlayEvent(to_milliseconds(player.seen_at), "join", uuid.hex, server)
    # A run's id begins with its date, so the newest are the end of the primary key.
    for run in Run.objects.order_by("-pk")[:LATEST]:
        where = run.player_id.hex, run.server, run.pk.hex
        if run.game != Run.Game.WORD:
            yield PlayEvent(to_milliseconds(run.started_at), "start", *where)
        if run.ended_at:
            yield PlayEvent(to_milliseconds(run.ended_at), run.ending, *where)


def latest(events: Iterable[PlayEvent]) -> list[PlayEvent]:
    """Newest first, and each once, even if its server has been renamed since it was told."""
    once = {event._replace(server=""): event for event in events}.values()
    starts = [event for event in once if event.kind == "start"]

    def order(event: PlayEvent) -> tuple[int, int]:
        # A join is dated at the end of its commit, and so just after a session that it started.
        own = (each.date for each in starts if event.kind == "join" and each.player == event.player)
        dates = [event.date, *(date for date in own if event.date - date < _ONE_COMMIT_MS)]
        return min(dates), _ORDER.get(event.kind, 3)

    return sorted(once, key=order, reverse=True)[:LATEST]


def event_rows(events: Collection[PlayEvent]) -> list[EventRow]:
    """With their players and runs. Those of an erased player are left out."""
    players = {
        each.pk.hex: each for each in Player.objects.filter(pk__in=[e.player for e in events])
    }
    found = Run.objects.filter(pk__in=[event.run for event in events if event.run])
    runs = {each.pk.hex: each for each in found.select_related("leaderboard")}
    return [
        EventRow(to_datetime(date), kind, players[player], server, runs.get(run), times)
        for date, kind, player, server, run, times in events
        if player in players and (not run or run in runs)
    ]
