"""Where a server and the hub differ, and staff deciding which is right."""

import json
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from puzzles.client.link.frames import digest_of
from puzzles.content.actions.drafts import StaleError
from puzzles.content.queries.releases import live_release_id
from puzzles.content.queries.snapshot import Snapshot
from puzzles.link import draft, panel_copy
from puzzles.link.delivery import wanted
from puzzles.link.fields import changed_fields, fields_of, have_fields, with_fields
from puzzles.link.holds import still_held
from puzzles.link.items import (
    ENTRY,
    PAGE,
    FolderContents,
    Items,
    differing,
    draft_rendering,
    name_of,
    page_of,
    release_view,
)
from puzzles.link.models import Link, Parts, joined
from stats.core.audit import Actor, audit
from stats.core.transactions import writing

_RETRIES = 3


class _MovedOnError(StaleError):
    """The link, the draft or the release changed while they were being compared."""


@dataclass(frozen=True)
class Difference:
    item: str
    #: None if that side has no such item.
    hub: Any
    server: Any
    #: Those that are in dispute, if not all.
    disputed: list[str] | None = None

    @property
    def kind(self) -> str:
        return self.item.partition(":")[0]

    @property
    def key(self) -> str:
        return name_of(self.item, None)

    @property
    def name(self) -> str:
        return name_of(self.item, self.hub or self.server)

    @property
    def fields(self) -> list[str] | None:
        """Those to choose between; None if the item can only be chosen whole."""
        if not have_fields(self.item, self.hub, self.server):
            return None
        changed = changed_fields(self.item, self.hub, self.server)
        return [name for name in changed if self.disputed is None or name in self.disputed]

    @property
    def mark(self) -> str:
        """Names exactly what staff were shown, so that a choice cannot apply to a later edit.

        Its other fields are left out, since the link may be writing those meanwhile.
        """
        sides = [self.hub, self.server]
        if (names := self.fields) is not None:
            sides = [
                {name: value for name, value in fields_of(self.item, side).items() if name in names}
                for side in sides
            ]
        return digest_of(json.dumps([self.item, *sides], sort_keys=True).encode())


class Comparison:
    """A server's folder beside the draft and the live release. It is slow, so make it unlocked."""

    def __init__(self, link: Link) -> None:
        self.link, self.live = link, live_release_id()
        self.version = link.version
        # Before the files, so that a new conflict is not shown beside the file from before it.
        self._disputed: Parts = dict(link.conflicts.values_list("item", "fields"))
        self.theirs = FolderContents.of(link).items
        rendering = draft_rendering()
        self.snapshot, self.draft = rendering.snapshot, rendering.view_on(link.server.name)
        self.release = release_view(self.live, link.server.name)
        self.unpublished = set(differing(self.draft.items, self.release.items))
        self.held = still_held(link, self.theirs, self.live)

    @property
    def conflicts(self) -> list[Difference]:
        found = (
            Difference(item, self.draft.items.get(item), self.theirs.get(item), fields)
            for item, fields in self._disputed.items()
            if not self.draft.agrees(item, self.theirs.get(item))
        )
        return [each for each in found if each.fields != []]

    @property
    def unwritten(self) -> list[Difference]:
        """What the draft and the live release agree on, and the server does not have."""
        kept = joined(self._disputed, dict.fromkeys(self.unpublished))
        goal = wanted(self.theirs, self.release, kept)
        items = differing(self.theirs, goal)
        return [Difference(item, goal.get(item), self.theirs.get(item)) for item in items]

    @property
    def panel_work(self) -> list[tuple[str, str]]:
        """What was done in Typewriter's panel and not published there: a verb and a name."""
        if not (staged := FolderContents.of(self.link, staged=True).items):
            return []
        return [
            (
                "Deleted" if item not in staged else "Changed" if item in self.theirs else "Added",
                f"{item.partition(':')[0]} {name_of(item, staged.get(item) or self.theirs[item])}",
            )
            for item in panel_copy.unpublished_work(self.link, self.theirs, staged)
        ]

    def confirm(self) -> Link:
        """Inside ``writing()``: the link as it is now, if nothing compared has changed."""
        link = Link.objects.select_related("server").get(pk=self.link.pk)
        now = link.version, live_release_id(), Snapshot.of_draft()
        if now != (self.version, self.live, self.snapshot):
            raise _MovedOnError("Something changed just now. Look again.")
        link.held, link.held_at = self.held, self.live.number
        return link


def settle_conflicts(link: Link, marks: Collection[str], *, for_hub: bool, actor: Actor) -> None:
    """Keep one side of each. The hub's is written once it is published."""
    _decide(link, partial(_settle, dict.fromkeys(marks, () if for_hub else None), actor))


def settle_fields(link: Link, mark: str, servers: Collection[str], *, actor: Actor) -> None:
    """Keep the server's side of these fields of a conflict, and the hub's of the others."""
    _decide(link, partial(_settle, {mark: servers}, actor))


def _decide(link: Link, decision: Callable[[Comparison], None]) -> None:
    """A busy link is no reason to refuse. Each decision checks what staff were shown."""
    for _ in range(_RETRIES):
        with suppress(_MovedOnError):
            return decision(Comparison(link))
        link = Link.objects.select_related("server").get(pk=link.pk)
    return decision(Comparison(link))


def _settle(choices: Mapping[str, Collection[str] | None], actor: Actor, sides: Comparison) -> None:
    conflicts = [conflict for conflict in sides.conflicts if conflict.mark in choices]
    if not conflicts or len(conflicts) < len(choices):
        raise StaleError("One side has changed since you looked. Nothing was chosen; look again.")
    taken: Items = {}
    for each in conflicts:
        chosen, fields = choices[each.mark], each.fields
        if chosen is None or (fields and (fields := [f for f in fields if f in chosen])):
            taken[each.item] = with_fields(each.item, each.hub, each.server, fields)
    items = [conflict.item for conflict in conflicts]
    kept = {item: "server" if item in taken else "hub" for item in items}
    taken |= _entries_of_deleted_pages(taken, sides)
    with writing():
        link = sides.confirm()
        if taken:
            draft.take(link, taken, sides.theirs, sides.draft)
        for item in {*items, *taken}:
            drafted = taken.get(item, sides.draft.items.get(item))
            _hold_unpublished(link, item, drafted, sides.release.items.get(item))
        link.apart = {
            item: values for item, values in link.apart.items() if kept.get(item) != "hub"
        }
        if "hub" in kept.values() and not sides.unpublished.issuperset(items):
            link.dormant_since = None
        link.conflicts.filter(item__in=items).delete()
        link.save_changed()
        audit(actor, "settle_conflicts", str(link), after={"kept": kept})


def _hold_unpublished(link: Link, item: str, drafted: Any, published: Any) -> None:
    link.held.pop(item, None)
    if drafted != published:
        by_field = have_fields(item, drafted, published)
        link.hold({item: changed_fields(item, drafted, published) if by_field else None})


def write_release(link: Link, release: int, *, actor: Actor) -> None:
    """Write what ``Comparison.unwritten`` lists, without waiting for a publish."""
    _decide(link, partial(_write_release, release, actor))


def _write_release(release: int, actor: Actor, sides: Comparison) -> None:
    if release != sides.live.number:
        raise StaleError(f"Release {sides.live.number} is live by now. Look again.")
    items = {each.item for each in sides.unwritten}
    with writing():
        link = sides.confirm()
        link.held = {item: fields for item, fields in link.held.items() if item not in items}
        link.apart = {item: values for item, values in link.apart.items() if item not in items}
        link.dormant_since, link.allowed_release = None, release
        link.save_changed()
        audit(actor, "write_release", str(link), after={"release": release})


def dismiss_put_back(link: Link, *, actor: Actor) -> None:
    with writing():
        Link.objects.filter(pk=link.pk).update(put_back=[], put_back_at=None)
        audit(actor, "dismiss_notice", str(link))


def _entries_of_deleted_pages(taken: Items, sides: Comparison) -> Items:
    """A page that the hub had deleted comes back whole."""
    pages = {item.removeprefix(PAGE) for item in taken if item not in sides.draft.items}
    return {
        item: value
        for item, value in sides.theirs.items()
        if item.startswith(ENTRY) and page_of(item, value) in pages
        if item not in sides.draft.rows and item not in taken
    }
