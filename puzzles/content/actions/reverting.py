"""Putting the draft back as a release had it. What it replaces stays in each entry's history."""

from puzzles.content.actions.drafts import (
    are_current,
    delete_snippets,
    store_entries,
    store_positions,
    store_snippets,
)
from puzzles.content.actions.pages import PageFields, store_page
from puzzles.content.actions.trials import draft_of
from puzzles.content.models import Entry, Page, Release
from puzzles.content.queries.going_back import with_later_servers
from puzzles.content.queries.snapshot import PageSnapshot, Snapshot
from puzzles.content.signals import draft_reverted
from stats.core.audit import Actor, audit
from stats.core.transactions import writing


def revert_draft(release: Release, *, actor: Actor) -> None:
    rows = Entry.objects.in_bulk()
    with writing():
        if not are_current(rows.values(), Entry.objects.all()):
            rows = Entry.objects.in_bulk()
        # Read under the lock, so that no server is renamed between this and the writes.
        current = Snapshot.of_draft()
        wanted = with_later_servers(draft_of(release), current, release)
        kept = {page.pk for page in wanted.pages}
        for page in Page.objects.live().exclude(pk__in=kept):
            store_page(page, {"deleted": True})
        for snapshot in wanted.pages:
            if snapshot not in current.pages:
                _revert_page(snapshot)
        _revert_entries(wanted, rows, actor)
        if current.snippets != wanted.snippets:
            delete_snippets(list(current.snippets))
            store_snippets(wanted.snippets)
        # Snippets have no history of their own.
        replaced = {k: v for k, v in current.snippets.items() if wanted.snippets.get(k) != v}
        audit(actor, "revert_draft", str(release), before=replaced or None)
        draft_reverted.send(None)


def _revert_page(snapshot: PageSnapshot) -> None:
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
    store_page(page, fields)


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
