"""Up: what changed in a server's files goes into the draft, unless the draft changed it too."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.utils import timezone

from puzzles.content.actions.drafts import store_snippets
from puzzles.link import adoption, draft, panel_copy, reloads
from puzzles.link.fields import changed_fields, have_fields, with_fields
from puzzles.link.items import PAGE, SNIPPET, Items, Rendering, View, differing, name_of, page_of
from puzzles.link.look import Look
from puzzles.link.models import Conflict, Link, Parts
from puzzles.rules.texts.snippets import PREFIX
from stats.core.audit import audit

_MOST_NAMED = 20


class _Dispute(NamedTuple):
    base: Any
    fields: list[str] | None


@dataclass
class Merge:
    """One merge, run inside ``writing()``. The caller saves the link."""

    link: Link
    look: Look
    rendering: Rendering
    release: View
    #: Each server's snippets, if this server's are being read for the first time.
    kept_snippets: dict[str, Items] | None

    #: The draft's new values, and what the server is to keep until they are published.
    _taken: Items = field(default_factory=dict)
    _held: Parts = field(default_factory=dict)
    _conflicts: dict[str, _Dispute] = field(default_factory=dict)

    def __post_init__(self) -> None:
        #: The folder as it was last read, with the hub's own writes since, and as it is now.
        self.old, self.new = self.look.pages.old, self.look.pages.new

    def run(self) -> None:
        link, theirs = self.link, self.new.items
        base = self._base()
        gone = _page_keys(base) - self.new.paths.keys()
        disputed = self._reopen_conflicts(base)
        view, base = self._adopt_new_pages(base, disputed)
        if self.kept_snippets is not None:
            base |= self._first_snippets(view, self.kept_snippets)
        for item in differing(base, theirs):
            if item in disputed or item in theirs or page_of(item, base[item]) not in gone:
                self._merge(item, base.get(item), theirs.get(item), view)
        for key in sorted(gone):
            self._merge_removal(key, base, view)
        self._store_conflicts()
        if self._taken:
            draft.take(link, self._taken, theirs, view)
        agreed = (item for item in self._held.keys() & view.rows.keys() if item in theirs)
        rows = [view.rows[item] for item in agreed if view.agrees(item, theirs[item])]
        draft.note_arrivals({row.pk: row.data for row in rows})
        self._merge_others_snippets()
        link.hold(self._held)
        if self._taken or not link.adopted_at:
            action = "merge_from_server" if link.adopted_at else "adopt_server"
            audit(link.actor, action, link.server.name, after={"changes": len(self._taken)})
        if not link.adopted_at:
            link.adopted_at = timezone.now()

    def _base(self) -> Items:
        """What the server's pages were edited from, less whatever is no edit."""
        link, old, new = self.link, self.old.items, self.new.items
        base = dict(old)
        if link.adopted_at:
            if not self.look.is_edit_by_hand:
                base, put_back = panel_copy.base_of_publish(link, old, new)
                for item in link.held.keys() & put_back:
                    was, now = old.get(item), base.get(item)
                    fields = changed_fields(item, was, now) if have_fields(item, was, now) else None
                    link.undone[item] = with_fields(item, new.get(item), was, fields)
                self._tell_of([name_of(item, old.get(item) or new.get(item)) for item in put_back])
            panel_copy.remember(link, old, differing(old, new))
        unseen = {}
        for item in differing(base, new) if link.is_writing else ():
            if (written := self._as_written(item, base.get(item), new.get(item))) != base.get(item):
                unseen[item] = written
        if unseen:
            note_written(link, old, unseen)
        return {item: value for item, value in (base | unseen).items() if value is not None}

    def _as_written(self, item: str, was: Any, now: Any) -> Any:
        """The hub may have written a file that was changed again before it could be read back."""
        published, held = self.release.items.get(item), self.link.held.get(item, [])
        if held is None or not have_fields(item, was, now, published):
            return now if now == published and held == [] else was
        others = {*changed_fields(item, now, published), *held}
        ours = [name for name in changed_fields(item, was, now) if name not in others]
        return with_fields(item, was, now, ours)

    def _tell_of(self, put_back: list[str]) -> None:
        if put_back:
            more = [f"{len(put_back) - _MOST_NAMED} more"] * (len(put_back) > _MOST_NAMED)
            self.link.put_back = put_back[:_MOST_NAMED] + more
            self.link.put_back_at, self.link.dormant_since = timezone.now(), None
            audit(self.link.actor, "stale_publish", str(self.link), after=self.link.put_back)

    def _reopen_conflicts(self, base: Items) -> set[str]:
        """Each is merged again from its own base, since either side may have given way."""
        conflicts = self.link.conflicts.values_list("item", "base", "fields")
        for item, was, fields in conflicts:
            base[item] = with_fields(item, base.get(item), was, fields)
            if base[item] is None:
                del base[item]
        return {item for item, _, _ in conflicts}

    def _adopt_new_pages(self, base: Items, disputed: set[str]) -> tuple[View, Items]:
        server, snapshot = self.link.server, self.rendering.snapshot
        known = _page_keys({*base, *disputed})
        fresh = {page.key: page for page in self.new.pages.values() if page.key not in known}
        pages = [page for page in snapshot.pages_on(server.name) if page.key not in fresh]
        pages += (adoption.place(file, self.link, self.rendering) for file in fresh.values())
        view = self.rendering.view(pages)
        for key in fresh:
            base = adoption.inferred_base(key, self.new.items, view) | base
        for items in (self.new.items, self.release.items):
            self._held |= {item: None for item in items if page_of(item, items[item]) in fresh}
        return view, base

    def _first_snippets(self, view: View, kept: dict[str, Items]) -> Items:
        """Where the draft has another text, the server keeps its own until the hub's changes."""
        imported = kept.get(self.link.server.name, {})
        others = [items for name, items in kept.items() if name != self.link.server.name]
        base = {}
        for item in filter(lambda item: item.startswith(SNIPPET), view.items):
            mine, theirs = view.items[item], self.new.items.get(item)
            anothers = any(items.get(item) == mine for items in others)
            if theirs is not None:
                base[item] = theirs
                self._held[item] = None
                if mine != theirs and (anothers or imported.get(item) != theirs):
                    draft.keep_apart(self.link, item, mine)
            elif anothers and self.new.pages:
                self._held[item] = None
                draft.keep_apart(self.link, item, mine)
        return base

    def _merge(self, item: str, was: Any, now: Any, view: View) -> None:
        link, mine = self.link, view.items.get(item)
        if have_fields(item, was, now, mine):
            self._merge_fields(item, was, now, view)
        elif view.agrees(item, now):
            self._held[item] = None
            link.apart.pop(item, None)
        elif item.startswith(SNIPPET) and (now is None or mine in link.apart.get(item, ())):
            # A wiped snippets.yml empties nothing at the hub.
            self._held[item] = None
            draft.keep_apart(link, item, mine)
        elif view.agrees(item, was) and (was is not None or item not in view.rows):
            # A page that the server has lost is weighed whole, in ``_merge_removal``.
            if now is None and item.startswith(PAGE):
                self._conflicts[item] = _Dispute(was, None)
            else:
                self._taken[item], self._held[item] = now, None
        else:
            self._conflicts[item] = _Dispute(was, None)

    def _merge_fields(self, item: str, was: Any, now: Any, view: View) -> None:
        mine = view.items[item]

        def unlike_draft(value: Any) -> set[str]:
            shown = set(changed_fields(item, mine, value))
            return shown.intersection(changed_fields(item, view.whole[item], value))

        edited, drafted, unlike = (
            changed_fields(item, was, now),
            unlike_draft(was),
            unlike_draft(now),
        )
        disputed = [name for name in edited if name in drafted & unlike]
        if disputed:
            self._conflicts[item] = _Dispute(was, disputed)
        if taken := [name for name in edited if name in unlike - drafted]:
            self._taken[item] = with_fields(item, mine, now, taken)
        if held := [name for name in edited if name not in disputed]:
            self._held.setdefault(item, held)

    def _merge_removal(self, key: str, base: Items, view: View) -> None:
        item, page = PAGE + key, view.pages.get(key)
        if page is None or item in self._conflicts:
            self._held[item] = None
            return
        own = {each for each, value in view.whole.items() if page_of(each, value) == key}
        untouched = all(base.get(each) == view.whole[each] for each in own)
        # With every page gone, it is more likely a wiped or a wrong folder than an edit.
        wiped = self.new.paths.keys().isdisjoint(self.old.paths)
        if untouched and len(page.enabled) == len(page.entries) and not wiped:
            self._taken[item] = self._held[item] = None
        else:
            self._conflicts[item] = _Dispute(base.get(item), None)

    def _store_conflicts(self) -> None:
        stored = {row.item: row for row in self.link.conflicts.all()}
        changed = [
            row.pk
            for row in stored.values()
            if self._conflicts.get(row.item) != (row.base, row.fields)
        ]
        Conflict.objects.filter(pk__in=changed).delete()
        Conflict.objects.bulk_create(
            Conflict(link=self.link, item=item, base=base, fields=fields)
            for item, (base, fields) in self._conflicts.items()
            if item not in stored or stored[item].pk in changed
        )

    def _merge_others_snippets(self) -> None:
        """Other extensions' are never written, but an export needs them."""
        stored, old = self.rendering.snapshot.snippets, self.old.snippets
        for key, value in self.new.snippets.items():
            if key.startswith(PREFIX) or (key in old and old[key] == value):
                continue
            if key not in stored or (key in old and stored[key] == old[key]):
                store_snippets({key: value}, actor=self.link.actor)


def note_written(link: Link, earlier: Items, items: Collection[str]) -> None:
    """The hub's write of these items has reached the folder."""
    link.writes += 1
    reloads.ask_if_automatic(link)
    link.written_at = timezone.now()
    panel_copy.remember(link, earlier, items)
    link.apart = {item: values for item, values in link.apart.items() if item not in items}


def _page_keys(items: Collection[str]) -> set[str]:
    return {item.removeprefix(PAGE) for item in items if item.startswith(PAGE)}
