"""Putting entries into the database's draft."""

from puzzles.content.actions.drafts import store_entries
from puzzles.content.actions.publishing import publish_draft
from puzzles.content.models import Entry, Page
from puzzles.rules import catalog
from puzzles.servers.actions import register_server
from stats.core.transactions import writing

ACTOR = "test"


def draft(*entries, servers=None):
    """Add entries, or replace those with their ids, on pages of the type that each belongs on."""
    with writing():
        rows = []
        for position, data in enumerate(entries):
            kind = getattr(catalog.ENTRY_TYPES.get(data["type"]), "page_type", "manifest")
            key = "_".join([kind, *(servers or ())])
            page, _ = Page.objects.get_or_create(
                key=key, name=key, type=kind, everywhere=not servers
            )
            page.servers.set(register_server(name, actor=ACTOR) for name in servers or ())
            row = page.entries.filter(key=data["id"]).first() or Entry(page=page, position=position)
            row.data = data
            rows.append(row)
        store_entries(rows, actor=ACTOR)
    return rows


def publish(*entries, servers=None):
    draft(*entries, servers=servers)
    return publish_draft(actor=ACTOR)
