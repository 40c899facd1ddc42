"""Putting the draft back as a release had it. What it replaces stays in the history."""

from typing import Any

from puzzles.content.actions.drafts import (
    StaleError,
    are_current,
    delete_snippets,
    store_entries,
    store_positions,
    store_snippets,
)
from puzzles.content.actions.pages import PageFields, store_page
from puzzles.content.models import Entry, Page, Release
from puzzles.content.queries.going_back import with_later_servers
from puzzles.content.queries.snapshot import PageSnapshot, Snapshot
from puzzles.content.queries.trials import draft_of
from puzzles.content.signals import draft_reverted
from stats.core.audit import Actor, audit
from stats.core.transactions import writing

DRAFT_MOVED_ON = "The draft has changed meanwhile, so nothing was done. Read the list again."


def as_reverted(release: Release, draft: Snapshot) -> Snapshot:
    return with_later_servers(draft_of(release), draft, release)


def revert_draft(release: Release, *, actor: Actor, digest: str | None = None) -> None:
    """With ``digest``, only the draft that has it is replaced."""
    rows = Entry.objects.in_bulk()
    # Hashing a large draft is slow, so it is done before the lock that play also needs.
    reviewed = Snapshot.of_draft() if digest else None
    if reviewed and reviewed.digest != digest:
        raise StaleError(DRAFT_MOVED_ON)
    with writing():
        if not are_current(rows.values(), Entry.objects.all()):
            rows = Entry.objects.in_bulk()
        # Read under the lock, so that no server is renamed between this and the writes.
        current = Snapshot.of_draft()
        if reviewed and current != reviewed:
            raise StaleError(DRAFT_MOVED_ON)
        wanted = as_reverted(release, current)
        kept = {page.pk for page in wanted.pages}
        for page in Page.objects.live().exclude(pk__in=kept):
            store_page(page, {"deleted": True}, actor=actor)
        for snapshot in wanted.pages:
            if snapshot not in current.pages:
                _revert_page(snapshot, actor)
        _revert_entries(wanted, rows, actor)
        _revert_snippets(current.snippets, wanted.snippets, actor)
        audit(actor, "revert_draft", str(release))
        draft_reverted.send(None)


def _revert_page(snapshot: PageSnapshot, actor: Actor) -> None:
    page = Page.objects.get(pk=snapshot.pk)
    page.key = snapshot.key
    fields: PageFields = {
        "name": snapshot.name,
        "type": snapshot.type,
        "chapter": snapshot.chapter,
        "priority": snapshot.priority,
        "extra": snapshot.extra,
        "servers": snapshot.servers,
        "deleted": False,
    }
    store_page(page, fields, actor=actor)


def _revert_snippets(current: dict[str, Any], wanted: dict[str, Any], actor: Actor) -> None:
    delete_snippets(current.keys() - wanted.keys(), actor=actor)
    store_snippets({k: v for k, v in wanted.items() if (k, v) not in current.items()}, actor=actor)


def _revert_entries(wanted: Snapshot, rows: dict[int, Entry], actor: Actor) -> None:
    changed, reordered = [], []
    for page in wanted.pages:
        for position, snapshot in enumerate(page.entries):
            row = rows.pop(snapshot.pk)
            if row.position != position:
                row.position = position
                reordered.append(row)
            state = (page.pk, snapshot.data, snapshot.enabled, False)
            if (row.page_id, row.data, row.enabled, row.deleted) != state:
                row.page_id, row.data, row.enabled, row.deleted = state
                changed.append(row)
    kept = {page.pk for page in wanted.pages}
    for row in rows.values():
        if row.page_id in kept and not row.deleted:
            row.deleted = True
            changed.append(row)
    store_positions(reordered)
    store_entries(changed, actor=actor)
