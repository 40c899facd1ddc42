"""A server's own edits stay on it until a release is published from a draft that had them."""

from puzzles.content.queries.releases import ReleaseId, release_id
from puzzles.link.fields import changed_fields, have_fields
from puzzles.link.items import Items, draft_rendering, release_view
from puzzles.link.models import Link, Parts


def still_held(link: Link, theirs: Items, live: ReleaseId) -> Parts:
    """A rollback, or a trial on another server, is a release that was not made from the draft."""
    name = link.server.name
    release, theirs = release_view(live, name), link.own(theirs)
    lacking = [item for item in link.held if not release.agrees(item, theirs.get(item))]
    if not lacking or live.number <= link.held_at:
        return {item: link.held[item] for item in lacking}
    before = release_view(release_id(link.held_at), name).items
    draft = draft_rendering().view_on(name).items
    held: Parts = {}
    for item in lacking:
        was, now, drafted = before.get(item), release.items.get(item), draft.get(item)
        if (fields := link.held[item]) and have_fields(item, was, now, drafted):
            unpublished = set(changed_fields(item, now, drafted))
            if kept := sorted(unpublished.difference(changed_fields(item, was, now)) & {*fields}):
                held[item] = kept
        elif was == now != drafted:
            held[item] = fields
    return held
