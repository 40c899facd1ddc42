"""Where on its page an entry goes. Each function needs a ``writing()`` around it."""

from collections.abc import Sequence

from django.db.models import Max

from puzzles.content.models import Entry, Revision
from stats.core.sql import look_up, update


def place_last(entries: Sequence[Entry]) -> None:
    last = Entry.objects.filter(page__in={entry.page_id for entry in entries}).aggregate(
        last=Max("position", default=-1)
    )["last"]
    for position, entry in enumerate(entries, last + 1):
        entry.position = position


def place_moved(entries: Sequence[Entry]) -> None:
    """One that comes back to a page takes its old place, so an undone move leaves no trace."""
    noted = Revision.objects.filter(entry__in=entries).exclude(position=None).order_by("version")
    former = {row[:2]: row[2] for row in noted.values_list("entry", "page", "position")}
    left = {(entry.pk, entry.version): entry.position for entry in entries}
    revisions = look_up(Revision, ("entry", "version"), list(left), ("id",))
    update(
        Revision, ("position",), [(pk, left[entry, version]) for entry, version, pk in revisions]
    )
    place_last(entries)
    for entry in entries:
        if (position := former.get((entry.pk, entry.page_id))) is not None:
            entry.position = position
