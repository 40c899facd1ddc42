"""Drafting named pages as the editor does, and reading what is live."""

from puzzles.content.actions.edits import add_entries, edit_entries
from puzzles.content.actions.pages import add_page, edit_page
from puzzles.content.models import Entry, Page
from puzzles.content.queries.releases import live_release_id, snapshot_of
from tests.support.draft import ACTOR


def page(name, *entries, **settings):
    """Add entries to the page with this name, which is made if there is none."""
    found = Page.objects.live().filter(name=name).first()
    found = found or add_page({"name": name, "type": "sequence"} | settings, actor=ACTOR)
    add_entries([{"page": found.pk, "data": data} for data in entries], actor=ACTOR)
    return found.pk


def change(key, state=(), **fields):
    row = Entry.objects.live().get(key=key)
    edit = {"id": row.pk, "version": row.version, "data": row.data | fields} | dict(state)
    edit_entries([edit], actor=ACTOR)


def change_page(pk, **settings):
    row = Page.objects.get(pk=pk)
    edit_page(row, row.version, settings, actor=ACTOR)


def live(server=None):
    """By page, the entries' ids."""
    pages = snapshot_of(live_release_id()).pages_on(server)
    return {each.name: [row.key for row in each.enabled] for each in pages}


def said(key, server=None):
    pages = snapshot_of(live_release_id()).pages_on(server)
    [text] = [row.data["message"] for each in pages for row in each.enabled if row.key == key]
    return text
