"""Where a server and the hub differ, and staff deciding which is right."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from puzzles.client.link.frames import digest_of
from puzzles.content.drafts import StaleError
from puzzles.content.releases import live_edition
from puzzles.content.snapshot import Snapshot
from puzzles.link import draft
from puzzles.link.delivery import wanted
from puzzles.link.items import (
    ENTRY,
    PAGE,
    SNIPPET,
    Holdings,
    Rendering,
    differing,
    page_of,
    release_view,
)
from puzzles.link.models import Link
from stats.audit import Actor, audit
from stats.database import writing


@dataclass(frozen=True)
class Difference:
    item: str
    #: None if that side has no such item.
    hub: Any
    server: Any

    @property
    def kind(self) -> str:
        return self.item.partition(":")[0]

    @property
    def key(self) -> str:
        return self.item.split(":", 2 if self.item.startswith(ENTRY) else 1)[-1]

    @property
    def name(self) -> str:
        if self.item.startswith(SNIPPET):
            return self.key
        value = self.hub or self.server
        return str(value.get("data", value).get("name") or self.key)

    @property
    def mark(self) -> str:
        """Names exactly what staff were shown, so that a choice cannot apply to a later edit."""
        return digest_of(json.dumps([self.item, self.hub, self.server], sort_keys=True).encode())


class Comparison:
    """A server's folder beside the draft and the live release. It is slow, so make it unlocked."""

    def __init__(self, link: Link) -> None:
        self.link, self.live = link, live_edition()
        self.version = link.version
        # Before the files, so that a new conflict is not shown beside the file from before it.
        self._disputed = list(link.conflicts.values_list("item", flat=True))
        self.theirs = Holdings.of(link).items
        self.snapshot = Snapshot.of_draft()
        self.draft = Rendering(self.snapshot).view_on(link.server.name)
        self.release = release_view(self.live, link.server.name)
        self.unpublished = set(differing(self.draft.items, self.release.items))

    @property
    def conflicts(self) -> list[Difference]:
        return [
            Difference(item, self.draft.items.get(item), self.theirs.get(item))
            for item in self._disputed
            if not self.draft.agrees(item, self.theirs.get(item))
        ]

    @property
    def unwritten(self) -> list[Difference]:
        """What the draft and the live release agree on, and the server does not have."""
        goal = wanted(self.theirs, self.release, self.unpublished | set(self._disputed))
        items = differing(self.theirs, goal)
        return [Difference(item, goal.get(item), self.theirs.get(item)) for item in items]

    def confirm(self) -> Link:
        """Inside ``writing()``: the link as it is now, if nothing compared has changed."""
        link = Link.objects.select_related("server").get(pk=self.link.pk)
        now = link.version, live_edition(), Snapshot.of_draft()
        if now != (self.version, self.live, self.snapshot):
            raise StaleError("Something changed just now. Look again.")
        return link


def settle_conflicts(link: Link, marks: Collection[str], *, for_hub: bool, actor: Actor) -> None:
    """Keep one side of each. The hub's is written once it is published."""
    sides = Comparison(link)
    items = [conflict.item for conflict in sides.conflicts if conflict.mark in marks]
    if not items or len(items) < len(set(marks)):
        raise StaleError("One side has changed since you looked. Nothing was chosen; look again.")
    with writing():
        link, number = sides.confirm(), sides.live.number
        if for_hub:
            link.held = sorted(link.holds(number) - set(items))
            link.hold(sides.unpublished.intersection(items), number)
            link.apart = {item: values for item, values in link.apart.items() if item not in items}
            if not sides.unpublished.issuperset(items):
                link.dormant_since = None
        else:
            taken = [*items, *_entries_of_deleted_pages(items, sides)]
            draft.take(link, taken, sides.theirs, sides.draft)
            link.hold(set(taken), number)
        for item in items:
            link.conflicts.filter(item=item).delete()
        link.save_changed()
        kept = "hub" if for_hub else "server"
        audit(actor, "settle_conflicts", str(link), after={"kept": kept, "items": items})


def write_release(link: Link, release: int, *, actor: Actor) -> None:
    """Write what ``Comparison.unwritten`` lists, without waiting for a publish."""
    sides = Comparison(link)
    if release != sides.live.number:
        raise StaleError(f"Release {sides.live.number} is live by now. Look again.")
    items = {each.item for each in sides.unwritten}
    with writing():
        link = sides.confirm()
        link.held, link.held_at = sorted(link.holds(release) - items), release
        link.apart = {item: values for item, values in link.apart.items() if item not in items}
        link.dormant_since, link.allowed_release = None, release
        link.save_changed()
        audit(actor, "write_release", str(link), after={"release": release})


def _entries_of_deleted_pages(items: list[str], sides: Comparison) -> list[str]:
    """A page that the hub had deleted comes back whole."""
    pages = {item.removeprefix(PAGE) for item in items if item not in sides.draft.items}
    return [
        item
        for item, value in sides.theirs.items()
        if item.startswith(ENTRY) and page_of(item, value) in pages
        if item not in sides.draft.rows and item not in items
    ]
