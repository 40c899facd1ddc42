"""Making the changes between two snapshots in a third, which has changes of its own."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from puzzles.content.queries.selection import Part
from puzzles.content.queries.snapshot import EntrySnapshot, PageSnapshot, Snapshot
from puzzles.content.queries.ties import Kind, Tie, ties_of_entry, ties_of_page

ARTIFACT: Tie = (Kind.ARTIFACT, "")
_ABSENT = object()


def changed_rows(old: Snapshot, new: Snapshot) -> Part:
    """The snippets, pages' settings and entries that only one has, or that differ."""
    return Part(
        set(),
        _differing(old.snippets, new.snippets),
        _differing(_settings(old), _settings(new)),
        _differing(_placed(old), _placed(new)),
    )


def rebased(
    old: Snapshot, new: Snapshot, live: Snapshot, chosen: Collection[int], wanted: Collection[Tie]
) -> Snapshot:
    """``live``, changed as ``old`` was into ``new``. Where both changed one value, its own stays.

    A ``chosen`` page that goes takes all its entries with it. An entry of another page stays if it
    is needed by what remains, or offers something that is ``wanted``.
    """
    part = changed_rows(old, new)
    was, will, now = _placed(old), _placed(new), _placed(live)
    old_pages, new_pages, live_pages = ({p.pk: p for p in side.pages} for side in (old, new, live))
    deleted = (old_pages.keys() & new_pages.keys()) - live_pages.keys()
    homes = {
        pk: [side[pk][0] if pk in side else None for side in (was, now)] for pk in part.entries
    }
    # One that has since been published, deleted or moved is no longer this change's to place.
    part.entries = {pk for pk, (then, since) in homes.items() if then == since}
    part.entries -= {pk for pk, (page, _) in will.items() if page in deleted}
    part.settings -= deleted | (live_pages.keys() - old_pages.keys())
    for pk in live_pages.keys() & chosen:
        # The order of a page's entries is taken only with all of them.
        if pk not in new_pages or live_pages[pk] == old_pages.get(pk):
            part.entries |= {entry.pk for entry in live_pages[pk].entries}

    def entry_of(entry: EntrySnapshot) -> EntrySnapshot:
        if not (entry.pk in was and entry.pk in now):
            return entry
        return EntrySnapshot(**_merged(vars(was[entry.pk][1]), vars(entry), vars(now[entry.pk][1])))

    def page_of(page: PageSnapshot) -> PageSnapshot:
        sides = old_pages.get(page.pk, page), page, live_pages.get(page.pk, page)
        settings = _merged(*(vars(side) | {"entries": []} for side in sides))
        return PageSnapshot(**settings | {"entries": list(map(entry_of, page.entries))})

    snippets = _merged(old.snippets, new.snippets, live.snippets)
    return laid_over(part, live, Snapshot(list(map(page_of, new.pages)), snippets), chosen, wanted)


def laid_over(
    part: Part,
    base: Snapshot,
    source: Snapshot,
    chosen: Collection[int],
    wanted: Collection[Tie] = (),
) -> Snapshot:
    """As ``Part.laid_over``, but what the result needs is spared, except on ``chosen`` pages."""
    gone = part.settings - {page.pk for page in source.pages}
    part = replace(part, settings=part.settings - gone, entries=set(part.entries))
    offers = {
        entry.pk: offered
        for page in base.pages
        for entry in page.enabled
        if entry.pk in part.entries
        for offered in [ties_of_entry(entry).offers | ties_of_page(page).offers]
        if page.pk not in chosen or ARTIFACT in offered
    }
    known = needs_of(source.pages) - _offers_of(source.pages) if offers else set()
    while True:
        result = part.laid_over(base, source)
        pages = [page for page in result.pages if page.entries or page.pk not in gone]
        loose = (needs_of(pages) - known).union(wanted) - _offers_of(pages) if offers else set()
        if not (needed := {pk for pk in part.entries & offers.keys() if offers[pk] & loose}):
            return Snapshot(pages, result.snippets)
        part.entries -= needed


def needs_of(pages: Iterable[PageSnapshot]) -> set[Tie]:
    return {tie for page in pages for entry in page.enabled for tie in ties_of_entry(entry).needs}


def _offers_of(pages: list[PageSnapshot]) -> set[Tie]:
    entries = (ties_of_entry(entry) for page in pages for entry in page.enabled)
    return {tie for ties in (*entries, *map(ties_of_page, pages)) for tie in ties.offers}


def _merged(old: Any, new: Any, live: Any) -> Any:
    sides = old, new, live
    if live == old:
        return new
    # A position is one value.
    if all(isinstance(side, dict) for side in sides) and not {"x", "z"} <= live.keys():
        values = {key: _merged(*(side.get(key, _ABSENT) for side in sides)) for key in live | new}
        return {key: value for key, value in values.items() if value is not _ABSENT}
    # Such as links, to which both may have added.
    if all(isinstance(side, list) and all(isinstance(i, str) for i in side) for side in sides):
        kept = [item for item in live if item in new or item not in old]
        return kept + [item for item in new if item not in old and item not in live]
    return live


def _differing(one: dict[Any, Any], other: dict[Any, Any]) -> set[Any]:
    return {key for key in one | other if one.get(key, _ABSENT) != other.get(key, _ABSENT)}


def _settings(snapshot: Snapshot) -> dict[int, PageSnapshot]:
    return {page.pk: replace(page, entries=[]) for page in snapshot.pages}


def _placed(snapshot: Snapshot) -> dict[int, tuple[int, EntrySnapshot]]:
    return {entry.pk: (page.pk, entry) for page in snapshot.pages for entry in page.entries}
