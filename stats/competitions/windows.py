"""The edges of a competition on a server that gives only totals.

Totals are dated when the hub reads them. So the first reading after the start is left out, since
it holds earlier play, and readings go on counting until one is sure to hold all play up to the
end. Near either edge, the artifact's own date for a player's last solve decides where it has one.
"""

from collections.abc import Mapping
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from stats.competitions.models import Competition, DatedSolve, ServerWindow
from stats.core.transactions import writing
from stats.core.wakeups import CHANGED, wake
from stats.models import Growth, TotalsSource

#: The extension saves its artifact every 30 seconds. The rest is for a server that lags.
SAVE = timedelta(seconds=35)
#: A server's date for a solve is believed unless it is this far from where the solve can lie.
_CLOCK_ERROR = timedelta(minutes=1)


def within(
    competition: Competition,
    window: ServerWindow | None,
    read_at: datetime,
    solves: int,
    last_solved_at: datetime | None,
) -> int:
    """How many of the solves in one reading count. A source with no window goes by the dates."""
    start, end = competition.starts_at, competition.ends_at
    opened_at, closed_at = (window.opened_at, window.closed_at) if window else (start, end)
    if read_at < start or (closed_at and read_at > closed_at):
        return 0
    if last_solved_at and last_solved_at < start:
        return 0
    if opened_at is None or read_at < opened_at:
        return int(last_solved_at is not None and last_solved_at < end)
    return solves - (last_solved_at is not None and last_solved_at >= end)


def prepare(competition: Competition) -> None:
    """Give each source a window, for a competition whose start has just been set."""
    start = competition.starts_at
    for source in TotalsSource.objects.all():
        is_open = competition.has_begun and _was_read_by(source, start)
        opened = {"opened_at": start if is_open else None}
        competition.windows.update_or_create(server=source.source, defaults=opened)


def hand_over(earlier: Competition, later: Competition) -> None:
    """A round may be made long after its start, and then only the last round tells of readings."""
    ServerWindow.objects.bulk_create(
        ServerWindow(
            competition=later,
            server=window.server,
            excluded=window.excluded,
            opened_at=window.closed_at if _closed_after(window, later.starts_at) else None,
        )
        for window in earlier.windows.all()
    )


def note_read(source: str, since: datetime, *, is_saved: bool = False) -> None:
    """The hub has all that a source's artifact held at ``since``. A link says so at each round.

    ``is_saved`` means that no play was waiting to be saved, as when the server has stopped.
    """
    played_by = since if is_saved else since - SAVE
    window = ServerWindow.objects.filter(competition=OuterRef("pk"), server=source)
    due = Competition.objects.live().filter(
        ~Exists(window)
        | Q(Exists(window.filter(opened_at=None)), starts_at__lte=since)
        | Q(Exists(window.filter(closed_at=None)), ends_at__lte=played_by)
    )
    if not due.exists():
        return
    with writing():
        now = timezone.now()
        for competition in due:
            row, is_new = competition.windows.get_or_create(server=source)
            if row.opened_at is None and competition.starts_at <= since:
                # A source that is new to the hub has no dated play from before.
                row.opened_at = competition.starts_at if is_new else now
            if row.closed_at is None and competition.ends_at <= played_by:
                row.closed_at = now
            row.save()
        wake(CHANGED)


def note_last_solves(
    source: str, solved: Mapping[tuple[UUID, str], datetime], read_since: datetime | None
) -> dict[Competition, set[UUID]]:
    """Keep the artifact's dates for what has grown since it was last read, if near an edge.

    Returns whose standings that may change. It needs its caller's ``writing()``.
    """
    now, changed = timezone.now(), {}
    if not (solved and read_since):
        return {}
    believable = read_since - SAVE - _CLOCK_ERROR, now + _CLOCK_ERROR
    begun = Competition.objects.live().filter(windows__server=source, starts_at__lte=now)
    for competition in begun:
        if not _is_near_edge(competition, competition.windows.get(server=source), now):
            continue
        entries = {entry for _, entry in solved}
        grown = Growth.objects.filter(leaderboard__in=entries, at__gt=read_since, source=source)
        latest_last = grown.filter(solves__gt=0).order_by("pk")
        latest = {row[:2]: row[2] for row in latest_last.values_list("player", "leaderboard", "at")}
        rows = DatedSolve.objects.bulk_create(
            DatedSolve(
                competition=competition,
                server=source,
                player_id=player,
                entry=entry,
                read_at=read_at,
                solved_at=min(at, read_at),
            )
            for (player, entry), read_at in latest.items()
            if (at := solved.get((player, entry))) and believable[0] <= at <= believable[1]
        )
        changed[competition] = {row.player_id for row in rows}
    return changed


def _is_near_edge(competition: Competition, window: ServerWindow, now: datetime) -> bool:
    if window.closed_at:
        return False
    return not window.opened_at or now < window.opened_at + SAVE or now >= competition.ends_at


def _was_read_by(source: TotalsSource, moment: datetime) -> bool:
    """Whether what it gains from now on was played after a moment, give or take one save."""
    return any(at and at >= moment - SAVE for at in (source.checked_at, source.changed_at))


def _closed_after(window: ServerWindow, moment: datetime) -> bool:
    return bool(window.closed_at and window.closed_at >= moment and not window.given_up)
