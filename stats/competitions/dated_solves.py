"""Keeping a linked server's own dates for the solves that it reports near a start or an end.

An artifact has such a date only for a player's last solve of a puzzle, until they disconnect.
"""

from collections.abc import Callable, Mapping
from datetime import datetime, timedelta

from django.utils import timezone

from stats.competitions import entrants
from stats.competitions.models import DatedSolve, ServerWindow
from stats.competitions.windows import SAVE
from stats.core.database import to_datetime, to_milliseconds

#: A date is not believed if it is this far from when the solve can have been.
_CLOCK_ERROR = timedelta(minutes=1)


def note(
    source: str, last_solves: Callable[[], Mapping[tuple[str, str], int]], since: datetime
) -> None:
    """Date what has grown ``since`` the source was last read. It needs ``writing()``.

    ``last_solves`` gives epoch milliseconds by player and entry, and is called only near an edge.
    """
    now = timezone.now()
    for rules in entrants.under_way():
        window = rules.competition.windows.filter(server=source).first()
        if not (window and _is_near_edge(window, now)):
            continue
        grown = rules.growth().filter(source=source, at__gt=since).order_by("pk")
        read_at = {row[:2]: row[2] for row in grown.values_list("player", "leaderboard", "at")}
        solved_at = last_solves()
        earliest, latest = rules.competition.starts_at - SAVE - _CLOCK_ERROR, now + _CLOCK_ERROR
        believable = range(to_milliseconds(earliest), to_milliseconds(latest))
        rows = DatedSolve.objects.bulk_create(
            DatedSolve(
                competition=rules.competition,
                server=source,
                player_id=player,
                entry=entry,
                read_at=read,
                solved_at=min(to_datetime(solved), read),
            )
            for (player, entry), read in read_at.items()
            if (solved := solved_at.get((str(player), entry), 0)) in believable
        )
        entrants.restate(rules, {row.player_id for row in rows})


def _is_near_edge(window: ServerWindow, now: datetime) -> bool:
    if window.closed_at:
        return False
    return not window.opened_at or now < window.opened_at + SAVE or window.competition.has_ended
