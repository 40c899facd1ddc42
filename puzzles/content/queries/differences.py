"""What differs between two snapshots, or two versions of an entry."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from puzzles.content.queries.snapshot import EntrySnapshot, PageSnapshot, Snapshot
from puzzles.rules.catalog import blueprint_of
from puzzles.rules.problems import Path
from puzzles.rules.texts.snippets import default_of

Kind = Literal["removed", "changed", "added"]
Subject = Literal["page", "entry", "snippet"]
KINDS: tuple[Kind, ...] = ("removed", "changed", "added")
SUBJECTS: tuple[Subject, ...] = ("page", "entry", "snippet")
#: The paths of the changes that are no field of an entry's data, or of a page's row.
MOVED: Path = ("page",)
SWITCHED: Path = ("switchedOn",)
RUNS_ON: Path = ("runsOn",)
_ABSENT = object()


@dataclass(frozen=True)
class FieldChange:
    path: Path
    before: Any
    after: Any

    @property
    def field(self) -> str:
        return ".".join(map(str, self.path))


@dataclass(frozen=True)
class Difference:
    kind: Kind
    subject: Subject
    name: str
    #: An entry's or a page's type.
    type: str = ""
    #: The name of an entry's page.
    page: str = ""
    changes: list[FieldChange] = field(default_factory=list)
    #: The pks of the page, or of an entry and its page.
    page_id: int | None = None
    entry: int | None = None
    #: Empty unless it is true of only these servers.
    servers: list[str] = field(default_factory=list)
    authors: list[str] = field(default_factory=list)
    #: Why it comes along, in a publish of other pages.
    reason: str = ""


def field_changes(before: Any, after: Any, path: Path = ()) -> Iterator[FieldChange]:
    """The smallest parts that differ. A position counts as one part."""
    if before == after and repr(before) == repr(after):
        return
    if isinstance(before, dict) and isinstance(after, dict) and not {"x", "z"} <= after.keys():
        for key in before | after:
            yield from field_changes(
                before.get(key, _ABSENT), after.get(key, _ABSENT), (*path, key)
            )
    elif isinstance(before, list) and isinstance(after, list):
        yield from _list_changes(before, after, path)
    elif before != after or isinstance(before, bool) != isinstance(after, bool):
        yield FieldChange(path, *(None if side is _ABSENT else side for side in (before, after)))


def _list_changes(before: list[Any], after: list[Any], path: Path) -> Iterator[FieldChange]:
    # Without their common end, an item taken from the middle would show as a change to each after.
    while before and after and len(before) != len(after) and before[-1] == after[-1]:
        before, after = before[:-1], after[:-1]
    for index in range(max(len(before), len(after))):
        old, new = (side[index] if index < len(side) else _ABSENT for side in (before, after))
        yield from field_changes(old, new, (*path, index))


def differences(old: Snapshot, new: Snapshot) -> list[Difference]:
    """What publishing ``new`` over ``old`` does, removals first."""
    found = [*_pages(old, new), *_entries(old, new), *_snippets(old, new)]
    return sorted(found, key=lambda each: KINDS.index(each.kind))


def differences_by_server(old: Snapshot, new: Snapshot, servers: list[str]) -> list[Difference]:
    """As each server would meet them. A trial needs this, since it holds two versions of a page."""
    alike = defaultdict(list)
    for name in servers:
        alike[tuple(page.runs_on(name) for page in (*old.pages, *new.pages))].append(name)
    found: dict[str, Difference] = {}
    for names in alike.values():
        for each in differences(old.as_on(names[0]), new.as_on(names[0])):
            found.setdefault(repr(each), each).servers.extend(names)
    merged = [
        replace(each, servers=sorted(each.servers) if len(each.servers) < len(servers) else [])
        for each in found.values()
    ]
    return sorted(merged, key=lambda each: KINDS.index(each.kind))


def _pages(old: Snapshot, new: Snapshot) -> Iterator[Difference]:
    def settings(page: PageSnapshot) -> dict[str, Any]:
        servers = "every server" if page.servers is None else ", ".join(page.servers) or "no server"
        names = ("key", "name", "type", "chapter", "priority", "extra")
        return {name: getattr(page, name) for name in names} | {str(RUNS_ON[0]): servers}

    before, after = ({page.pk: page for page in side.pages} for side in (old, new))
    for pk, page in (before | after).items():
        if pk not in before or pk not in after:
            kind: Kind = "added" if pk in after else "removed"
            yield Difference(kind, "page", page.name, page.type, page_id=pk)
        elif changes := list(field_changes(settings(before[pk]), settings(page))):
            yield Difference("changed", "page", page.name, page.type, changes=changes, page_id=pk)


def _entries(old: Snapshot, new: Snapshot) -> Iterator[Difference]:
    def placed(side: Snapshot) -> dict[int, tuple[PageSnapshot, EntrySnapshot]]:
        return {entry.pk: (page, entry) for page in side.pages for entry in page.entries}

    before, after = placed(old), placed(new)
    for pk, (page, entry) in (before | after).items():
        about = (str(entry.data.get("name") or entry.key), blueprint_of(entry.data), page.name)
        if pk not in before or pk not in after:
            yield Difference(
                "added" if pk in after else "removed", "entry", *about, [], page.pk, pk
            )
            continue
        old_page, old_entry = before[pk]
        changes = list(field_changes(old_entry.data, entry.data))
        if old_page.pk != page.pk:
            changes.append(FieldChange(MOVED, old_page.name, page.name))
        if old_entry.enabled != entry.enabled:
            changes.append(FieldChange(SWITCHED, old_entry.enabled, entry.enabled))
        if changes:
            # To players, an entry that is switched off is gone.
            gone = old_entry.enabled and not entry.enabled
            yield Difference(
                "removed" if gone else "changed", "entry", *about, changes, page.pk, pk
            )


def _snippets(old: Snapshot, new: Snapshot) -> Iterator[Difference]:
    for key in old.snippets | new.snippets:
        before, after = (side.snippets.get(key, default_of(key)) for side in (old, new))
        if before != after:
            kind: Kind = "removed" if after is None else "added" if before is None else "changed"
            yield Difference(kind, "snippet", key, changes=[FieldChange(("text",), before, after)])
