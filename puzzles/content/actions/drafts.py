"""The steps from which every change to the draft is made."""

import secrets
import string
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from puzzles.content.models import Entry, Revision, Snippet, SnippetRevision
from puzzles.rules.texts.storable import flaw_in
from stats.core.audit import Actor, actor_name
from stats.core.errors import RefusedError
from stats.core.sql import db_datetime, insert, insert_numbered, update
from stats.core.wakeups import wake

#: The wake-up topic for changes to the draft and for releases.
DRAFT = "draft"
#: What a revision keeps of an entry.
_STATE = "version", "page", "data", "enabled", "deleted"


class StaleError(RefusedError):
    """The write was based on a version that someone has since replaced."""


def new_key() -> str:
    """An id for a page or an entry, of the kind that Typewriter's panel makes."""
    return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(15))


def check_storable(value: Any) -> None:
    if flaw := flaw_in(value):
        raise RefusedError(flaw)


def are_current(entries: Iterable[Entry], stored: QuerySet[Entry]) -> bool:
    """Whether entries that were read before the lock are just what is stored now."""
    now = stored.order_by().values_list("pk", "version", "position")
    return set(now) == {(entry.pk, entry.version, entry.position) for entry in entries}


def store_entries(entries: Sequence[Entry], *, actor: Actor) -> None:
    """Save new and changed entries, each as its next version, with a revision.

    Needs a ``writing()`` around it.
    """
    # The ORM would hold play for most of a second over a large import or a discard.
    encode, states = Entry._meta.get_field("data").get_prep_value, []
    for entry in entries:
        entry.key = entry.data["id"]
        entry.version += 1
        states.append(
            (entry.version, entry.page_id, encode(entry.data), entry.enabled, entry.deleted)
        )
    fields, pairs = ("key", "position", *_STATE), list(zip(entries, states, strict=True))
    update(Entry, fields, [(e.pk, e.key, e.position, *state) for e, state in pairs if e.pk])
    new = [(entry, state) for entry, state in pairs if not entry.pk]
    ids = insert_numbered(Entry, fields, [(e.key, e.position, *state) for e, state in new])
    for (entry, _), pk in zip(new, ids, strict=True):
        entry.pk, entry._state.adding = pk, False
    made = actor_name(actor), db_datetime(timezone.now())
    revisions = [(entry.pk, *state, *made) for entry, state in pairs]
    insert(Revision, ("entry", *_STATE, "author", "created_at"), revisions)
    wake(DRAFT)


def store_positions(entries: Sequence[Entry]) -> None:
    """Save entries' order, which makes no new version. Needs a ``writing()`` around it."""
    update(Entry, ("position",), [(entry.pk, entry.position) for entry in entries])
    wake(DRAFT)


def store_snippets(values: Mapping[str, Any], *, actor: Actor) -> None:
    """Set snippets by key, each with a revision. Needs a ``writing()`` around it."""
    rows = [Snippet(key=key, value=value) for key, value in values.items()]
    if rows:
        Snippet.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["key"], update_fields=["value"]
        )
        _add_snippet_revisions(values, actor)


def delete_snippets(keys: Collection[str], *, actor: Actor) -> None:
    """Their texts stay in their history. Needs a ``writing()`` around it."""
    rows = Snippet.objects.filter(key__in=keys)
    _add_snippet_revisions(dict.fromkeys(rows.values_list("key", flat=True)), actor)
    rows.delete()


def _add_snippet_revisions(values: Mapping[str, Any], actor: Actor) -> None:
    author = actor_name(actor)
    SnippetRevision.objects.bulk_create(
        SnippetRevision(key=key, value=value, author=author) for key, value in values.items()
    )
    wake(DRAFT)
