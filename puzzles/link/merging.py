"""Up: what changed in a server's files goes into the draft, unless the draft changed it too."""

from dataclasses import dataclass, field
from typing import Any

from django.utils import timezone

from puzzles.content.drafts import DRAFT
from puzzles.content.models import Snippet
from puzzles.link import adoption, draft
from puzzles.link.items import PAGE, SNIPPET, Holdings, Items, Rendering, View, differing, page_of
from puzzles.link.models import Conflict, Link
from puzzles.rules.texts.snippets import PREFIX
from stats.audit import audit
from stats.wakeups import wake


@dataclass
class Merge:
    """One merge, run inside ``writing()``. The caller saves the link."""

    link: Link
    #: The folder as it was last read, with the hub's own writes since, and as it is now.
    old: Holdings
    new: Holdings
    rendering: Rendering
    release: View
    release_number: int
    #: Each server's snippets, if this server's are being read for the first time.
    kept_snippets: dict[str, Items] | None

    _taken: list[str] = field(default_factory=list)
    _held: set[str] = field(default_factory=set)
    _earlier_holds: set[str] = field(default_factory=set)
    _conflicts: dict[str, Any] = field(default_factory=dict)

    def run(self) -> None:
        link, theirs = self.link, self.new.items
        view, base = self._adopt_new_pages()
        self._conflicts = dict(link.conflicts.values_list("item", "base"))
        self._earlier_holds = link.holds(self.release_number)
        gone = self.old.paths.keys() - self.new.paths.keys()
        if self.kept_snippets is not None:
            base |= self._first_snippets(view, self.kept_snippets)
        for item in differing(base, theirs):
            went_with_page = item not in theirs and page_of(item, base[item]) in gone
            if not (went_with_page or item in self._conflicts):
                self._merge(item, base.get(item), theirs.get(item), view)
        for key in sorted(gone):
            self._merge_removal(key, base, view)
        self._store_conflicts(view)
        agreed = (item for item in self._held & view.rows.keys() if item in theirs)
        rows = [view.rows[item] for item in agreed if view.agrees(item, theirs[item])]
        draft.note_arrivals({row.pk: row.data for row in rows})
        if self._taken:
            draft.take(link, self._taken, theirs, view)
        self._merge_others_snippets()
        link.hold(self._held | set(self._taken), self.release_number)
        if self._taken or not link.adopted_at:
            action = "merge_from_server" if link.adopted_at else "adopt_server"
            audit(link.actor, action, link.server.name, after={"changes": len(self._taken)})
        if not link.adopted_at:
            link.adopted_at = timezone.now()

    def _adopt_new_pages(self) -> tuple[View, Items]:
        server, snapshot = self.link.server, self.rendering.snapshot
        fresh = {p.key: p for p in self.new.pages.values() if p.key not in self.old.paths}
        pages = [page for page in snapshot.pages_on(server.name) if page.key not in fresh]
        pages += (adoption.place(file, server, self.rendering) for file in fresh.values())
        view, base = self.rendering.view(pages), dict(self.old.items)
        for key in fresh:
            base = adoption.inferred_base(key, self.new.items, view) | base
        for items in (self.new.items, self.release.items):
            self._held |= {item for item, value in items.items() if page_of(item, value) in fresh}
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
                self._held.add(item)
                if mine != theirs and (anothers or imported.get(item) != theirs):
                    draft.keep_apart(self.link, item, mine)
            elif anothers and self.new.pages:
                self._held.add(item)
                draft.keep_apart(self.link, item, mine)
        return base

    def _merge(self, item: str, was: Any, now: Any, view: View) -> None:
        link, mine = self.link, view.items.get(item)
        if link.sent and item not in self._earlier_holds and now == self.release.items.get(item):
            # The hub wrote this, and the file was changed again before it was read back.
            note_written(link, {item: was})
        elif view.agrees(item, now):
            self._held.add(item)
            link.apart.pop(item, None)
        elif item.startswith(SNIPPET) and (now is None or mine in link.apart.get(item, ())):
            # A wiped snippets.yml empties nothing at the hub.
            self._held.add(item)
            draft.keep_apart(link, item, mine)
        elif item in link.replaced and link.replaced[item] == now:
            # Typewriter's panel had not reloaded, and has published its old copy over the hub's.
            self._conflicts[item] = was
        elif view.agrees(item, was) and (was is not None or item not in view.rows):
            self._taken.append(item)
        else:
            self._conflicts[item] = was

    def _merge_removal(self, key: str, base: Items, view: View) -> None:
        item, page = PAGE + key, view.pages.get(key)
        if page is None or item in self._conflicts:
            self._held.add(item)
            return
        own = {each for each, value in view.whole.items() if page_of(each, value) == key}
        untouched = all(base.get(each) == view.whole[each] for each in own)
        # With every page gone, it is more likely a wiped or a wrong folder than an edit.
        wiped = self.new.paths.keys().isdisjoint(self.old.paths)
        undone = item in self.link.replaced
        if untouched and len(page.enabled) == len(page.entries) and not (wiped or undone):
            self._taken.append(item)
        else:
            self._conflicts[item] = base[item]

    def _store_conflicts(self, view: View) -> None:
        for item, was in list(self._conflicts.items()):
            now = self.new.items.get(item)
            if view.agrees(item, now):
                self._held.add(item)
            if view.agrees(item, now) or now == was:
                del self._conflicts[item]
        stored = dict(self.link.conflicts.values_list("item", "pk"))
        settled = [pk for item, pk in stored.items() if item not in self._conflicts]
        Conflict.objects.filter(pk__in=settled).delete()
        Conflict.objects.bulk_create(
            Conflict(link=self.link, item=item, base=was)
            for item, was in self._conflicts.items()
            if item not in stored
        )

    def _merge_others_snippets(self) -> None:
        """Other extensions' are never written, but an export needs them."""
        stored, old = self.rendering.snapshot.snippets, self.old.snippets
        for key, value in self.new.snippets.items():
            if key.startswith(PREFIX) or (key in old and old[key] == value):
                continue
            if key not in stored or (key in old and stored[key] == old[key]):
                Snippet.objects.update_or_create(key=key, defaults={"value": value})
                wake(DRAFT)


def note_written(link: Link, replaced: Items) -> None:
    """The hub's write has reached the folder, in place of these values."""
    link.writes += 1
    link.written_at = timezone.now()
    link.replaced = replaced | link.replaced
    link.apart = {item: values for item, values in link.apart.items() if item not in replaced}
