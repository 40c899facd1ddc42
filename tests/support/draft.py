"""Putting entries into the database's draft."""

import json

from puzzles.content.actions.drafts import store_entries
from puzzles.content.actions.publishing import publish_draft
from puzzles.content.models import Entry, Page
from puzzles.formats.typewriter.extensions import read_description
from puzzles.rules import catalog
from puzzles.servers.actions import register_server
from puzzles.servers.extensions import ReadJar, keep_imported, keep_linked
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


def install(*contents, server=None, found_by_link=False):
    """Give the hub these extensions, each a parsed ``extension.json``."""
    with writing():
        row = server and register_server(server, actor=ACTOR)
        for content in contents:
            file = f"{content['extension']['name']}.jar"
            read = ReadJar.of(*read_description(file, json.dumps(content).encode()))
            if found_by_link:
                keep_linked(read, "1 1", row, actor=ACTOR)
            else:
                keep_imported(read, row)
