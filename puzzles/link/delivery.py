"""Down: which of a server's files the live release changes, and into what."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from puzzles.client.link.frames import PAGES, STAGING, Write, digest_of
from puzzles.content.queries.releases import ReleaseId, release_id
from puzzles.formats.typewriter.disk import json_name
from puzzles.formats.typewriter.pages import OMITTED, PageFile, write_page
from puzzles.formats.typewriter.snippets import SNIPPETS_FILE
from puzzles.link import panel_copy
from puzzles.link.fields import with_fields
from puzzles.link.items import (
    ENTRY,
    PAGE,
    SNIPPET,
    FolderContents,
    Items,
    View,
    differing,
    page_of,
    release_view,
)
from puzzles.link.models import Link, Parts, joined
from puzzles.link.snippets import with_values
from puzzles.rules.texts.files import BadFileError


@dataclass
class Delivery:
    writes: list[Write] = field(default_factory=list)
    obstacle: str = ""
    #: As on ``Link``.
    is_ahead: bool = False
    is_waiting: bool = False


def plan(link: Link, theirs: FolderContents, live: ReleaseId, *, snippets: bool) -> Delivery:
    """Without ``snippets``, as when the server's cannot be read, that file is left alone."""
    release = release_view(live, link.server.name)
    kept = joined(link.held, dict(link.conflicts.values_list("item", "fields")))
    kept |= {item: None for item, apart in link.apart.items() if release.items.get(item) in apart}
    if not snippets:
        kept |= {item: None for item in release.items | theirs.items if item.startswith(SNIPPET)}
    goal = wanted(link.own(theirs.items), release, kept)
    own = (item for item in link.held if not item.startswith(SNIPPET))
    planned = Delivery(is_ahead=not all(release.agrees(item, goal.get(item)) for item in own))
    changed = differing(theirs.items, goal)
    if not changed or not live.number:
        return planned
    if link.dormant_since is not None:
        at_first = release_view(release_id(link.dormant_since), link.server.name).items
        if all(item in at_first and at_first[item] == goal.get(item) for item in changed):
            return replace(planned, is_waiting=True)
    leaves_none = all(PAGE + key not in goal for key in theirs.paths)
    if len(theirs.pages) > 1 and leaves_none and link.allowed_release != live.number:
        obstacle = f"Release {live.number} would remove every page that it has."
        return replace(planned, obstacle=obstacle, is_waiting=True)
    try:
        return replace(planned, writes=list(_writes(theirs, goal, PAGES)))
    except BadFileError as fault:
        obstacle = f"Release {live.number} would make a file unreadable. {fault}"
        return replace(planned, obstacle=obstacle)


def refresh_staging(link: Link, pages: FolderContents, staged: FolderContents) -> list[Write]:
    """Bring the panel's copy up to date with the pages, but for the unpublished work in it."""
    work = panel_copy.unpublished_work(link, pages.items, staged.items)
    current = {item: value for item, value in pages.items.items() if not item.startswith(SNIPPET)}
    goal = wanted(staged.items, View(current, current, {}, {}), dict.fromkeys(work))
    try:
        return list(_writes(staged, goal, STAGING))
    except BadFileError:
        return []


def wanted(theirs: Items, release: View, kept: Parts) -> Items:
    """The release, but for the parts that are kept as the server has them."""
    goal: Items = {}
    # Pages first, so that an entry is not sent to a page which the server will not have.
    for item in sorted(theirs | release.items, key=lambda item: not item.startswith(PAGE)):
        own, value = theirs.get(item), release.items.get(item)
        if item in kept:
            value = with_fields(item, value, own, kept[item])
        homeless = value and item.startswith(ENTRY) and PAGE + value["page"] not in goal
        if homeless or release.agrees(item, own):
            value = own
        if value is not None:
            goal[item] = value
    for item, value in list(goal.items()):
        if item.startswith(ENTRY) and (page := PAGE + value["page"]) not in goal:
            goal[page] = theirs[page]
    return goal


def _writes(theirs: FolderContents, goal: Items, folder: str) -> Iterator[Write]:
    changed = differing(theirs.items, goal)
    keys = {page_of(item, side.get(item)) for item in changed for side in (theirs.items, goal)}
    contents: dict[str, bytes | None] = {}
    # Removals first: a new page may have the file name of one that goes.
    for key in sorted(filter(None, keys), key=lambda key: (PAGE + key in goal, key)):
        path = theirs.paths.get(key) or f"{folder}/{json_name(key)}"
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


def _snippets(theirs: FolderContents, changes: Items) -> bytes:
    values, old = dict(theirs.snippets), theirs.files.get(SNIPPETS_FILE, b"")
    for item, value in changes.items():
        if value is None:
            del values[item.removeprefix(SNIPPET)]
        else:
            values[item.removeprefix(SNIPPET)] = value
    return with_values(old, values)
