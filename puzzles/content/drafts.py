"""The steps from which every change to the draft is made. Each needs a ``writing()`` around it."""

import secrets
import string
from collections.abc import Sequence

from puzzles.content.models import Entry, Revision
from stats.audit import Actor, RefusedError, actor_name
from stats.wakeups import wake

#: The wake-up topic for changes to the draft and for releases.
DRAFT = "draft"


class StaleError(RefusedError):
    """The write was based on a version that someone has since replaced."""


def new_key() -> str:
    """An id for a page or an entry, of the kind that Typewriter's panel makes."""
    return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(15))


def store_entries(entries: Sequence[Entry], *, actor: Actor) -> None:
    """Save new and changed entries, each as its next version, with a revision."""
    for entry in entries:
        entry.key = entry.data["id"]
        entry.version += 1
    changed = [entry for entry in entries if entry.pk]
    Entry.objects.bulk_create(entry for entry in entries if not entry.pk)
    for entry in changed:
        entry.save()
    Revision.objects.bulk_create(
        Revision(
            entry=entry,
            version=entry.version,
            page_id=entry.page_id,
            data=entry.data,
            enabled=entry.enabled,
            deleted=entry.deleted,
            author=actor_name(actor),
        )
        for entry in entries
    )
    wake(DRAFT)
