"""Merging imported pages and snippets into the draft. Each step needs a ``writing()`` around it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from puzzles.content.actions.drafts import store_entries, store_positions, store_snippets
from puzzles.content.actions.pages import PageFields, create_page, store_page
from puzzles.content.models import Entry, Page, Snippet
from puzzles.formats.kept import unpack
from puzzles.formats.models import KeptFile
from puzzles.formats.reports import EntryChange, ImportReport, PageChange, Tally
from puzzles.formats.typewriter.pages import OMITTED, PageFile
from puzzles.formats.typewriter.snippets import SNIPPETS_FILE, read_snippets
from puzzles.rules.catalog import EntryData
from puzzles.rules.texts.snippets import PREFIX
from puzzles.servers.models import GameServer
from stats.core.audit import Actor
from stats.core.errors import RefusedError


def merge_snippets(values: Mapping[str, Any], report: ImportReport, *, actor: Actor) -> None:
    stored, read = dict(Snippet.objects.order_by("pk").values_list("key", "value")), len(values)
    differing = [key for key in _puzzles(values) if key not in stored or stored[key] != values[key]]
    if differing and (owner := _linked_server_with(values)):
        values = {key: value for key, value in values.items() if key not in differing}
        report.notes.append(
            f"These snippets are those of the linked server {owner}. They stay its own and are "
            "not imported, since the next publish would write them to every other server."
        )
    new = [key for key in values if key not in stored]
    changed = [key for key, value in stored.items() if values.get(key, value) != value]
    store_snippets({key: values[key] for key in (*new, *changed)}, actor=actor)
    report.snippets = Tally(read, len(new) + len(changed))
    shared = [key for key in (*changed, *new) if key.startswith(PREFIX)]
    if shared and GameServer.objects.linked().exists():
        report.notes.append(
            "All servers share the snippets, so the next publish writes these texts to every "
            f"linked server: {', '.join(shared[:5])}{' and more' * (len(shared) > 5)}."
        )
    elif changed and report.server:
        names = ", ".join(changed[:5])
        report.notes.append(f"All servers share the snippets. This one changed {names}.")


def _puzzles(snippets: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in snippets.items() if key.startswith(PREFIX)}


def _linked_server_with(snippets: Mapping[str, Any]) -> str | None:
    linked = GameServer.objects.linked().values("name")
    for file in KeptFile.objects.filter(kind=KeptFile.Kind.SNIPPETS, server__in=linked):
        if _puzzles(read_snippets(SNIPPETS_FILE, unpack(file))) == _puzzles(snippets):
            return file.server
    return None


def merge_pages(
    files: Sequence[PageFile], server: GameServer | None, report: ImportReport, *, actor: Actor
) -> None:
    targets = [_target(file, server, report, actor) for file in files]
    # An entry that left one imported page and is new on another was moved.
    strays = {row.key: (row, target) for target in targets for row in target.unmentioned}
    for target in targets:
        for index, data in enumerate(target.file.entries):
            row, old = strays.get(data["id"], (None, target))
            if target.rows[index] is None and row and _servers(old.page) == _servers(target.page):
                del strays[row.key]
                old.unmentioned.remove(row)
                target.rows[index] = row
    for target in targets:
        change = target.store(actor)
        report.pages.append(change)
        report.entries.read += len(target.file.entries)
        report.entries.changed += len(change.entries)
        if target.unmentioned:
            names = ", ".join(map(str, target.unmentioned[:5]))
            report.notes.append(
                f"Page {change.name} keeps the entries that its file does not have "
                f"({len(target.unmentioned)}), such as {names}."
            )


@dataclass
class _Target:
    """A file, and the page of the draft that it goes into."""

    file: PageFile
    page: Page
    change: Literal["added", "shared", "kept_apart"] | None = None
    #: For each entry of the file, its row, if it has one.
    rows: list[Entry | None] = field(init=False)
    unmentioned: list[Entry] = field(init=False)

    def __post_init__(self) -> None:
        stored = list(self.page.entries.all())
        by_key = defaultdict(list)
        for row in sorted(stored, key=lambda row: row.deleted):
            by_key[row.key].append(row)
        keys = (data["id"] for data in self.file.entries)
        self.rows = [by_key[key].pop(0) if by_key[key] else None for key in keys]
        self.unmentioned = [row for row in stored if not row.deleted and row in by_key[row.key]]

    @property
    def header(self) -> PageFields:
        kept = {key: value for key, value in self.page.extra.items() if key != OMITTED}
        return {**_header(self.file), "extra": kept | self.file.extra}

    @property
    def same_header(self) -> bool:
        return all(getattr(self.page, name) == value for name, value in self.header.items())

    @property
    def is_current(self) -> bool:
        """Whether the page has all that the file does."""
        return self.same_header and all(map(self._holds, self.rows, self.file.entries))

    def store(self, actor: Actor) -> PageChange:
        page, changes, changed = self.page, [], []
        rows = [row or Entry(page=page) for row in self.rows]
        positions = [row.position for row in rows if row.pk]
        reordered = len(positions) < len(rows) or positions != sorted(set(positions))
        for row, data in zip(rows, self.file.entries, strict=True):
            if not self._holds(row, data):
                name = str(data.get("name") or "")
                if row.page_id != page.pk:
                    changes.append(EntryChange(data["id"], name, "moved"))
                else:
                    is_new = row.deleted or not row.pk
                    changes.append(EntryChange(data["id"], name, "added" if is_new else "updated"))
                row.page, row.data, row.deleted = page, data, False
                changed.append(row)
        if reordered:
            ordered = [*rows, *self.unmentioned]
            for position, row in enumerate(ordered):
                row.position = position
            store_positions([row for row in ordered if row.pk])
        if changed:
            store_entries(changed, actor=actor)
        updated = bool(changes) or reordered or not self.same_header
        if not self.same_header:
            store_page(page, self.header, actor=actor)
        change = self.change or ("updated" if updated else "unchanged")
        return PageChange(self.file.key, self.file.name, change, changes)

    def _holds(self, row: Entry | None, data: EntryData) -> bool:
        if row is None or not row.pk or row.deleted:
            return False
        return row.page_id == self.page.pk and row.data == data


def _header(file: PageFile) -> PageFields:
    return {
        "name": file.name,
        "type": file.type,
        "chapter": file.chapter,
        "priority": file.priority,
        "extra": file.extra,
    }


def _servers(page: Page) -> set[GameServer] | None:
    return None if page.everywhere else set(page.servers.all())


def _runs_on(page: Page, server: GameServer) -> bool:
    return page.everywhere or page.servers.contains(server)


def _target(
    file: PageFile, server: GameServer | None, report: ImportReport, actor: Actor
) -> _Target:
    namesakes = [_Target(file, page) for page in Page.objects.live().filter(key=file.key)]
    if not namesakes:
        return _Target(file, _new_page(file, server, actor), "added")
    namesakes.sort(key=lambda each: (not each.is_current, not each.page.everywhere, each.page.pk))
    if server is None:
        first = namesakes[0]
        if len(namesakes) > 1 and not (first.is_current or first.page.everywhere):
            raise RefusedError(
                f"Several servers have their own page {file.name} ({file.key}). "
                "Say which server these files are from. Nothing was imported."
            )
        return first
    own = next((each for each in namesakes if _runs_on(each.page, server)), None)
    if own is None:
        twin = next((each for each in namesakes if each.is_current and not each.unmentioned), None)
        if twin is None:
            return _Target(file, _new_page(file, server, actor), "kept_apart")
        _assign(twin.page, {server, *twin.page.servers.all()}, actor)
        return _Target(file, twin.page, "shared")
    others = (_servers(own.page) or set(GameServer.objects.all())) - {server}
    if own.is_current or not others:
        return own
    if own.page.everywhere:
        report.notes.append(
            f"Page {file.name} ran on every server, and differs on {server}. The old one now "
            f"runs on {', '.join(sorted(map(str, others)))}; a new server gets neither."
        )
    _assign(own.page, others, actor)
    copy = _new_page(file, server, actor)
    entries = [
        Entry(page=copy, position=row.position, data=row.data, enabled=row.enabled)
        for row in own.page.entries.filter(deleted=False)
    ]
    store_entries(entries, actor=actor)
    return _Target(file, copy, "kept_apart")


def _new_page(file: PageFile, server: GameServer | None, actor: Actor) -> Page:
    servers = [server.name] if server else None
    return create_page(file.key, _header(file) | {"servers": servers}, actor=actor)


def _assign(page: Page, servers: set[GameServer], actor: Actor) -> None:
    store_page(page, {"servers": [server.name for server in servers]}, actor=actor)
