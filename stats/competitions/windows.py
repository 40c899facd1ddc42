"""The edges of a competition on a server that gives only totals.

Totals are dated when the hub reads them. So the first reading after the start is left out, since
it holds earlier play, and readings go on counting until one is sure to hold all play up to the
end. Near either edge, the artifact's own date for a player's last solve decides where it has one.
"""

from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from stats.competitions.models import Competition, ServerWindow
from stats.core.transactions import writing
from stats.core.wakeups import CHANGED, wake
from stats.models import TotalsSource

#: The extension saves its artifact every 30 seconds. The rest is for a server that lags.
SAVE = timedelta(seconds=35)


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


def note_read(source: str, since: datetime) -> None:
    """The hub has all that a source's artifact held at ``since``. A link says so at each round."""
    played_by = since - SAVE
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


def note_imported(source: str) -> None:
    """An import is a reading of a source that has no link. It needs its caller's ``writing()``."""
    if not TotalsSource.objects.filter(source=source, checked_at__isnull=False).exists():
        now = timezone.now()
        begun = Competition.objects.live().filter(starts_at__lte=now)
        unread = ServerWindow.objects.filter(competition__in=begun, server=source, opened_at=None)
        unread.update(opened_at=now)


def _was_read_by(source: TotalsSource, moment: datetime) -> bool:
    """Whether what it gains from now on was played after a moment, give or take one save."""
    return any(at and at >= moment - SAVE for at in (source.checked_at, source.changed_at))


def _closed_after(window: ServerWindow, moment: datetime) -> bool:
    return bool(window.closed_at and window.closed_at >= moment and not window.given_up)
