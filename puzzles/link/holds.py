"""A server's own edits stay on it until a release is published from a draft that had them."""

from puzzles.content.queries.releases import ReleaseId, live_release_id, release_id
from puzzles.link import draft
from puzzles.link.fields import changed_fields, have_fields, with_fields
from puzzles.link.items import SNIPPET, FolderContents, Items, draft_rendering, release_view
from puzzles.link.models import Link, Parts


def still_held(link: Link, theirs: Items, live: ReleaseId) -> Parts:
    """A rollback, or a trial on another server, is a release that was not made from the draft."""
    held = _unpublished(link, theirs, live)
    if not held or live.number <= link.held_at:
        return held
    name = link.server.name
    release, in_draft = release_view(live, name).items, draft_rendering().view_on(name).items
    return _narrowed(held, release, in_draft, differing=True)


def put_back_in_draft(link: Link) -> None:
    """After a discard. The next publish would otherwise undo them, with nothing in its review."""
    theirs = link.own(FolderContents.of(link).items)
    view, live = draft_rendering().view_on(link.server.name), live_release_id()
    held = _unpublished(link, theirs, live)
    own = {
        item: with_fields(item, view.items.get(item), theirs.get(item), fields)
        for item, fields in held.items()
        if not item.startswith(SNIPPET)
    }
    if lacking := {item: value for item, value in own.items() if not view.agrees(item, value)}:
        draft.take(link, lacking, theirs, view)


def _unpublished(link: Link, theirs: Items, live: ReleaseId) -> Parts:
    """The held parts that the live release lacks, and that no release since has changed."""
    release, own = release_view(live, link.server.name), link.own(theirs)
    held = {i: parts for i, parts in link.held.items() if not release.agrees(i, own.get(i))}
    if not held or live.number <= link.held_at:
        return held
    before = release_view(release_id(link.held_at), link.server.name)
    return _narrowed(held, before.items, release.items, differing=False)


def _narrowed(held: Parts, one: Items, other: Items, *, differing: bool) -> Parts:
    """To the parts in which two versions differ, or else to those in which they agree."""
    kept: Parts = {}
    for item, fields in held.items():
        first, second = one.get(item), other.get(item)
        if fields and have_fields(item, first, second):
            changed = changed_fields(item, first, second)
            if names := [name for name in fields if (name in changed) == differing]:
                kept[item] = names
        elif (first != second) == differing:
            kept[item] = fields
    return kept
