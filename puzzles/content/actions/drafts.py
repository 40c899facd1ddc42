"""The steps from which every change to the draft is made."""

import secrets
import string
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from puzzles.content.models import Entry, Revision, Snippet
from puzzles.rules.texts.storable import flaw_in
from stats.core.audit import Actor, actor_name
from stats.core.errors import RefusedError
from stats.core.wakeups import wake

#: The wake-up topic for changes to the draft and for releases.
DRAFT = "draft"


class StaleError(RefusedError):
    """The write was based on a version that someone has since replaced."""


def new_key() -> str:
    """An id for a page or an entry, of the kind that Typewriter's panel makes."""
    return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(15))


def check_storable(value: Any) -> None:
    if flaw := flaw_in(value):
        raise RefusedError(flaw)


def store_entries(entries: Sequence[Entry], *, actor: Actor) -> None:
    """Save new and changed entries, each as its next version, with a revision.

    Needs a ``writing()`` around it.
    """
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


def store_positions(entries: Sequence[Entry]) -> None:
    """Save entries' order, which makes no new version. Needs a ``writing()`` around it."""
    Entry.objects.bulk_update(entries, ["position"], batch_size=200)
    wake(DRAFT)


def store_snippets(values: Mapping[str, Any]) -> None:
    """Set snippets by key. New ones go last. Needs a ``writing()`` around it."""
    rows = [Snippet(key=key, value=value) for key, value in values.items()]
    if rows:
        Snippet.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["key"], update_fields=["value"]
        )
        wake(DRAFT)


def delete_snippets(keys: Collection[str]) -> None:
    """Needs a ``writing()`` around it."""
    Snippet.objects.filter(key__in=keys).delete()
    wake(DRAFT)
