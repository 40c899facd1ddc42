"""A server's own edits stay on it until a release is published from a draft that had them."""

from collections.abc import Sequence

from puzzles.content.models import Page, Release
from puzzles.content.queries.releases import ReleaseId, live_release_id, release_id
from puzzles.content.queries.selection import Selection
from puzzles.link import draft
from puzzles.link.fields import changed_fields, have_fields, with_fields
from puzzles.link.items import (
    SNIPPET,
    FolderContents,
    Items,
    View,
    draft_rendering,
    page_of,
    release_view,
)
from puzzles.link.models import Link, Parts


def still_held(link: Link, theirs: Items, live: ReleaseId) -> Parts:
    """A rollback, a trial elsewhere or a publish of other pages takes nothing from the draft."""
    held = _unpublished(link, theirs, live)
    if not held or live.number <= link.held_at:
        return held
    since = Release.objects.filter(number__gt=link.held_at).values_list("selection", flat=True)
    selections = [each and Selection.of(**each) for each in since]
    return _left_out(link, held, theirs, release_view(live, link.server.name), selections)


def held_after(link: Link, theirs: Items, release: View, selection: Selection | None) -> Parts:
    """What would still be held if this release were published now."""
    live = live_release_id()
    before = release_view(live, link.server.name).items
    held = _narrowed(still_held(link, theirs, live), before, release.items, differing=False)
    return _left_out(link, held, theirs, release, [selection]) if held else {}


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


def _left_out(
    link: Link, held: Parts, theirs: Items, release: View, selections: Sequence[Selection | None]
) -> Parts:
    """The parts in which the release is not the draft, and all on pages that nobody chose."""
    in_draft = draft_rendering().view_on(link.server.name).items
    left = _narrowed(held, release.items, in_draft, differing=True)
    if not all(selections):
        return left
    pks = {pk for each in selections if each for pk in each.pages}
    pages = set(Page.objects.filter(pk__in=pks).values_list("key", flat=True))
    snippets = {SNIPPET + key for each in selections if each for key in each.snippets}
    return left | {
        item: parts
        for item, parts in held.items()
        if item not in snippets
        and page_of(item, theirs.get(item) or release.items.get(item)) not in pages
    }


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
