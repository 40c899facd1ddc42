"""A part of the draft, and the content that results from laying it over a release."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self

from puzzles.content.queries.snapshot import EntrySnapshot, Snapshot


@dataclass(frozen=True)
class Selection:
    """What staff chose to publish: pages by their pks, and snippets by their keys."""

    pages: frozenset[int] = frozenset()
    snippets: frozenset[str] = frozenset()

    @classmethod
    def of(cls, pages: Iterable[int] | None, snippets: Iterable[str] | None) -> Self | None:
        """None, which stands for the whole draft, if neither is given."""
        if pages is None and snippets is None:
            return None
        return cls(frozenset(pages or ()), frozenset(snippets or ()))

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> Self:
        return cls(frozenset(content["pages"]), frozenset(content["snippets"]))

    def to_json(self) -> dict[str, Any]:
        return {"pages": sorted(self.pages), "snippets": sorted(self.snippets)}


@dataclass
class Part:
    """The rows that a release takes from the draft. One that the draft lacks is taken out."""

    #: Pages with all their entries.
    pages: set[int]
    snippets: set[str]
    #: Pages of which only the settings are taken.
    settings: set[int] = field(default_factory=set)
    entries: set[int] = field(default_factory=set)

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> Self:
        return cls(**{name: set(rows) for name, rows in content.items()})

    def to_json(self) -> dict[str, Any]:
        return {name: sorted(rows) for name, rows in vars(self).items()}

    def laid_over(self, base: Snapshot, draft: Snapshot) -> Snapshot:
        old, new = ({page.pk: page for page in side.pages} for side in (base, draft))
        taken, pages = self._all_entries(base, draft), []
        for pk in sorted(old | new):
            was, now = old.get(pk), new.get(pk)
            entries = _merged(was.entries if was else [], now.entries if now else [], taken)
            is_taken = pk in self.pages or pk in self.settings or (entries and not was)
            if page := now if is_taken else was:
                pages.append(replace(page, entries=entries))
        snippets = {
            key: (draft if key in self.snippets else base).snippets[key]
            for key in base.snippets | draft.snippets
            if key in (draft if key in self.snippets else base).snippets
        }
        return Snapshot(pages, snippets)

    def _all_entries(self, base: Snapshot, draft: Snapshot) -> set[int]:
        """A move belongs to the page that the entry went to, unless its old page is deleted."""
        homes = {entry.pk: page.pk for page in draft.pages for entry in page.entries}
        remaining = {page.pk for page in draft.pages}
        taken = self.entries | {entry for entry, page in homes.items() if page in self.pages}
        return taken | {
            entry.pk
            for page in base.pages
            if page.pk in self.pages
            for entry in page.entries
            if entry.pk not in homes or page.pk not in remaining
        }


def _merged(
    was: list[EntrySnapshot], now: list[EntrySnapshot], taken: Collection[int]
) -> list[EntrySnapshot]:
    """A page's entries. Those that are taken come in the draft's order, among those that stay."""
    released, drafted = {entry.pk for entry in was}, {entry.pk for entry in now}
    updates = (entry for entry in now if entry.pk in taken and entry.pk in released)
    staying = [entry for entry in was if entry.pk in drafted or entry.pk not in taken]
    staying = [next(updates) if entry.pk in taken else entry for entry in staying]
    followers: dict[int | None, list[EntrySnapshot]] = defaultdict(list)
    previous = None
    for entry in now:
        if entry.pk in released:
            previous = entry.pk
        elif entry.pk in taken:
            followers[previous].append(entry)
    return followers[None] + [each for entry in staying for each in (entry, *followers[entry.pk])]
