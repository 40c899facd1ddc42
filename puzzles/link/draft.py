"""Changing the draft to what a linked server has. All of it needs a ``writing()`` around it."""

import json
from collections.abc import Mapping
from typing import Any, cast

from django.db.models import Max

from puzzles.client.link.frames import digest_of
from puzzles.content.actions.drafts import delete_snippets, store_entries, store_snippets
from puzzles.content.actions.pages import PageFields, create_page, store_page
from puzzles.content.models import Entry, Page
from puzzles.content.queries.snapshot import PageSnapshot
from puzzles.link.items import PAGE, SNIPPET, Items, View
from puzzles.link.models import Arrival, Link
from puzzles.rules.catalog import EntryData
from puzzles.servers.models import GameServer


def digest_of_entry(data: EntryData) -> str:
    return digest_of(json.dumps(data, sort_keys=True).encode())


def note_arrivals(entries: Mapping[int, EntryData]) -> None:
    rows = [Arrival(entry_id=pk, digest=digest_of_entry(data)) for pk, data in entries.items()]
    Arrival.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["entry"], update_fields=["digest"]
    )


def add_page(key: str, header: dict[str, Any], link: Link) -> PageSnapshot:
    servers = [link.server.name]
    page = create_page(key, cast("PageFields", header) | {"servers": servers}, actor=link.actor)
    return PageSnapshot(page.pk, key, servers=servers, entries=[], **header)


def other_servers(page: PageSnapshot, server: GameServer) -> set[GameServer]:
    others = GameServer.objects.exclude(pk=server.pk)
    return set(others if page.servers is None else others.filter(name__in=page.servers))


def assign(page: PageSnapshot, servers: set[GameServer], link: Link) -> None:
    """A page that is left with no server is deleted."""
    names = [server.name for server in servers]
    fields: PageFields = {"servers": names} if names else {"deleted": True}
    store_page(Page.objects.get(pk=page.pk), fields, actor=link.actor)


def take(link: Link, values: Items, theirs: Items, view: View) -> None:
    """Give these items of the draft values that are, in whole or in part, the server's."""
    pages = {key: page.pk for key, page in view.pages.items()}

    def page_id(key: str) -> int:
        if key not in pages:
            pages[key] = add_page(key, theirs[PAGE + key], link).pk
        return pages[key]

    stored = Entry.objects.in_bulk([view.rows[item].pk for item in values if item in view.rows])
    ends = dict(Entry.objects.order_by().values_list("page").annotate(Max("position")))
    rows = {}
    for item, value in values.items():
        if item.startswith(SNIPPET):
            _take_snippet(link, item, value)
        elif item.startswith(PAGE) and value is None:
            page = view.pages[item.removeprefix(PAGE)]
            assign(page, other_servers(page, link.server), link)
        elif item.startswith(PAGE):
            stored_page = Page.objects.get(pk=page_id(item.removeprefix(PAGE)))
            store_page(stored_page, value, actor=link.actor)
        else:
            row = stored[view.rows[item].pk] if item in view.rows else Entry()
            if value is None:
                row.deleted = True
            else:
                if row.page_id != (home := page_id(value["page"])):
                    row.page_id = home
                    row.position = ends[home] = ends.get(home, -1) + 1
                row.data, row.enabled = _with_hubs_references(item, value["data"], view), True
            rows[item] = row
    store_entries(list(rows.values()), actor=link.actor)
    whole = (row for item, row in rows.items() if values[item] == theirs.get(item))
    note_arrivals({row.pk: row.data for row in whole})


def _take_snippet(link: Link, item: str, value: Any) -> None:
    key = item.removeprefix(SNIPPET)
    if value is None:
        delete_snippets([key], actor=link.actor)
        return
    store_snippets({key: value}, actor=link.actor)
    # The draft has one value for all servers, but this one is no order to the others.
    for other in Link.objects.exclude(pk=link.pk):
        keep_apart(other, item, value)
        other.save_changed()


def keep_apart(link: Link, item: str, value: Any) -> None:
    if value is not None and value not in link.apart.setdefault(item, []):
        link.apart[item].append(value)


def _with_hubs_references(item: str, data: EntryData, view: View) -> EntryData:
    """The server never saw the references to what only the hub plays, so it cannot drop them."""
    if item not in view.items:
        return data
    shown, whole = view.items[item]["data"], view.whole[item]["data"]
    data = dict(data)
    for name in (name for name in whole if whole[name] != shown[name]):
        if data.get(name) == shown[name] or not (data.get(name) or shown[name]):
            data[name] = whole[name]
        elif isinstance(data.get(name), list) and isinstance(whole[name], list):
            seen = [*shown[name], *data[name]]
            data[name] = data[name] + [each for each in whole[name] if each not in seen]
    return data
