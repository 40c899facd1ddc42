"""The events in a batch of play, as the projector tells them to the console."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stats.core.database import to_milliseconds
from stats.core.sql import uuid_hex
from stats.ingest.outcomes import Played
from stats.ingest.runs import RunChange
from stats.rankings.results import PuzzleResult, WordResult

#: Only so many of the latest are told, since nobody could read more.
LATEST = 40


class PlayEvent(NamedTuple):
    """It crosses the channel layer as a list. It has no names, which an erasure could not reach."""

    date: int
    #: join, start, mistake, timeout, or how a run ended.
    kind: str
    player: str
    server: str
    run: str = ""
    times: int = 1


def latest_in(played: Sequence[Played], changes: Sequence[RunChange]) -> list[PlayEvent]:
    """Oldest first."""
    joins = [(at, join) for at, some, _ in played for join in some][-LATEST:]
    events = [
        PlayEvent(to_milliseconds(at), "join", uuid_hex(join.player), join.server)
        for at, join in joins
    ]
    events += (event for change in changes[-LATEST:] for event in _of_run(change))
    return sorted(events, key=lambda event: event.date)[-LATEST:]


def _of_run(change: RunChange) -> Iterator[PlayEvent]:
    result, was, date = change.report.result, change.was, change.when.date
    where = change.player, change.report.server, change.id
    # A word has no start apart from its end.
    if was is None and not isinstance(result, WordResult):
        yield PlayEvent(change.report.start_date, "start", *where)
    if isinstance(result, PuzzleResult):
        if mistakes := result.mistakes - (was.mistakes if was else 0):
            yield PlayEvent(date, "mistake", *where, mistakes)
        if timeouts := result.timeouts - (was.timeouts if was else 0):
            yield PlayEvent(date, "timeout", *where, timeouts)
    if result.ending != "open":
        yield PlayEvent(date, result.ending, *where)
