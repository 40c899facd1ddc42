"""Files that the hub sees for the first time. There is no base for them, so one is inferred."""

from collections.abc import Iterator
from typing import Any

from puzzles.content.models import Entry, Page, Revision
from puzzles.content.queries.snapshot import PageSnapshot
from puzzles.formats.kept import unpack
from puzzles.formats.models import KeptFile
from puzzles.formats.typewriter.pages import PageFile
from puzzles.formats.typewriter.snippets import SNIPPETS_FILE, read_snippets
from puzzles.link import draft
from puzzles.link.items import (
    ENTRY,
    PAGE,
    FolderContents,
    Items,
    Rendering,
    View,
    header_of,
    items_of,
    page_of,
)
from puzzles.link.models import ACTOR, Link

#: A base that neither side has, so that any difference is a conflict.
UNKNOWN = {"page": None, "unknown": True}


def place(file: PageFile, link: Link, rendering: Rendering) -> PageSnapshot:
    """Find or make the draft's page for a server's file. Clones share one only if they agree."""
    namesakes = [page for page in rendering.snapshot.pages if page.key == file.key]
    server, theirs = link.server, items_of([file], {})
    if own := next((page for page in namesakes if page.runs_on(server.name)), None):
        view, others = rendering.view([own]), draft.other_servers(own, server)
        if not others or is_twin(view, theirs):
            return own
        entries = (item for item in theirs if item.startswith(ENTRY))
        if own.servers and all(_was_once(view, item, theirs) for item in entries):
            return own
        draft.assign(own, others, link)
    for page in namesakes:
        if page is not own and is_twin(rendering.view([page]), theirs):
            draft.assign(page, draft.other_servers(page, server) | {server}, link)
            return page
    # As when a server is removed, and added again.
    if parked := next((page for page in namesakes if page.servers == []), None):
        draft.assign(parked, {server}, link)
        return parked
    return draft.add_page(file.key, header_of(file), link)


def inferred_base(key: str, theirs: Items, view: View) -> Items:
    """What the two sides last had in common, of a page that the draft had before the link."""
    base: Items = {}
    for item, mine in view.items.items():
        if page_of(item, mine) != key or view.agrees(item, theirs.get(item)):
            continue
        if item not in theirs:
            base[item] = UNKNOWN
        elif item.startswith(PAGE):
            untouched = Page.objects.filter(pk=view.pages[key].pk, version=1).exists()
            base[item] = mine if untouched else UNKNOWN
        elif _was_once(view, item, theirs):
            base[item] = theirs[item]
        else:
            untouched = Entry.objects.filter(pk=view.rows[item].pk, version=1).exists()
            base[item] = mine if untouched else UNKNOWN
    return base


def earlier_versions(link: Link, theirs: FolderContents, view: View) -> Iterator[tuple[str, Any]]:
    """What the hub may have replaced in a folder before this link watched it, the oldest first.

    Its content gets there by an export, by an earlier link, or in a clone of a linked server.
    """
    pages = {page.pk: key for key, page in view.pages.items() if key in theirs.paths}
    history = Revision.objects.filter(entry__page__in=pages, deleted=False).order_by("pk")
    seen, added = set(), set()
    for key, page, data, author in history.values_list("entry__key", "page", "data", "author"):
        if page not in pages:
            continue
        item, file = f"{ENTRY}1:{key}", theirs.files[theirs.paths[pages[page]]]
        is_hubs = link.writes or file.find(b"\n") == len(file) - 1
        if item not in seen and is_hubs and not author.startswith(ACTOR):
            added.add(item)
            yield item, None
        seen.add(item)
        yield item, {"page": pages[page], "data": data}
    for file_page in theirs.pages.values():
        if file_page.entries and all(f"{ENTRY}1:{e['id']}" in added for e in file_page.entries):
            yield PAGE + file_page.key, None


def kept_snippets() -> dict[str, Items]:
    """By server, as they were last imported or read."""
    files = KeptFile.objects.filter(kind=KeptFile.Kind.SNIPPETS).exclude(server="")
    return {file.server: items_of([], read_snippets(SNIPPETS_FILE, unpack(file))) for file in files}


def is_twin(view: View, theirs: Items) -> bool:
    own = (item for item in view.items | theirs if item.startswith((PAGE, ENTRY)))
    return all(view.agrees(item, theirs.get(item)) for item in own)


def _was_once(view: View, item: str, theirs: Items) -> bool:
    if item not in view.rows:
        return False
    history = Revision.objects.filter(entry=view.rows[item].pk).values_list("data", flat=True)
    return view.agrees(item, theirs[item]) or theirs[item]["data"] in history
