"""Down: which of a server's files the live release changes, and into what."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from puzzles.client.link.frames import Write, digest_of
from puzzles.content.releases import Edition, edition
from puzzles.formats.typewriter.disk import json_name
from puzzles.formats.typewriter.limits import BadFileError
from puzzles.formats.typewriter.pages import OMITTED, PageFile, write_page
from puzzles.formats.typewriter.snippets import SNIPPETS_FILE
from puzzles.link.items import (
    ENTRY,
    PAGE,
    SNIPPET,
    Holdings,
    Items,
    View,
    differing,
    page_of,
    release_view,
)
from puzzles.link.models import Link
from puzzles.link.snippets import with_values


@dataclass
class Delivery:
    writes: list[Write] = field(default_factory=list)
    obstacle: str = ""


def plan(link: Link, theirs: Holdings, live: Edition, *, snippets: bool) -> Delivery:
    """Without ``snippets``, as when the server's cannot be read, that file is left alone."""
    release = release_view(live, link.server.name)
    kept = link.holds(live.number) | set(link.conflicts.values_list("item", flat=True))
    kept |= {item for item, apart in link.apart.items() if release.items.get(item) in apart}
    if not snippets:
        kept |= {item for item in release.items | theirs.items if item.startswith(SNIPPET)}
    goal = wanted(theirs.items, release, kept)
    changed = differing(theirs.items, goal)
    if not changed or not live.number:
        return Delivery()
    if link.dormant_since is not None:
        at_first = release_view(edition(link.dormant_since), link.server.name).items
        if all(item in at_first and at_first[item] == goal.get(item) for item in changed):
            return Delivery()
    leaves_none = all(PAGE + key not in goal for key in theirs.paths)
    if len(theirs.pages) > 1 and leaves_none and link.allowed_release != live.number:
        return Delivery(obstacle=f"Release {live.number} would remove every page that it has.")
    try:
        return Delivery(list(_writes(theirs, goal, changed)))
    except BadFileError as fault:
        return Delivery(obstacle=f"Release {live.number} would make a file unreadable. {fault}")


def wanted(theirs: Items, release: View, kept: Collection[str]) -> Items:
    """The release, but for the items that are kept as the server has them."""
    goal: Items = {}
    # Pages first, so that an entry is not sent to a page which the server will not have.
    for item in sorted(theirs | release.items, key=lambda item: not item.startswith(PAGE)):
        own, published = theirs.get(item), release.items.get(item)
        homeless = published and item.startswith(ENTRY) and PAGE + published["page"] not in goal
        value = own if item in kept or homeless or release.agrees(item, own) else published
        if value is not None:
            goal[item] = value
    for item, value in list(goal.items()):
        if item.startswith(ENTRY) and (page := PAGE + value["page"]) not in goal:
            goal[page] = theirs[page]
    return goal


def _writes(theirs: Holdings, goal: Items, changed: list[str]) -> Iterator[Write]:
    keys = {page_of(item, side.get(item)) for item in changed for side in (theirs.items, goal)}
    contents: dict[str, bytes | None] = {}
    # Removals first: a new page may have the file name of one that goes.
    for key in sorted(filter(None, keys), key=lambda key: (PAGE + key in goal, key)):
        path = theirs.paths.get(key) or f"pages/{json_name(key)}"
        contents[path] = _page(key, goal, theirs.pages.get(path)) if PAGE + key in goal else None
    if snippets := [item for item in changed if item.startswith(SNIPPET)]:
        contents[SNIPPETS_FILE] = _snippets(theirs, {item: goal.get(item) for item in snippets})
    after = theirs
    for path, content in contents.items():
        after = after.with_file(path, content)
        if content != (old := theirs.files.get(path)):
            yield Write(
                path=path, replaces=None if old is None else digest_of(old), content=content
            )


def _page(key: str, goal: Items, old: PageFile | None) -> bytes:
    entries = [v["data"] for item, v in goal.items() if item.startswith(ENTRY) and v["page"] == key]
    header = goal[PAGE + key]
    if old and OMITTED in old.extra:
        header = header | {"extra": header["extra"] | {OMITTED: old.extra[OMITTED]}}
    return write_page(PageFile(key, entries=entries, **header))


def _snippets(theirs: Holdings, changes: Items) -> bytes:
    values, old = dict(theirs.snippets), theirs.files.get(SNIPPETS_FILE, b"")
    for item, value in changes.items():
        if value is None:
            del values[item.removeprefix(SNIPPET)]
        else:
            values[item.removeprefix(SNIPPET)] = value
    return with_values(old, values)
