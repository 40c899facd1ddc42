"""A server's files and the hub's content in one shape, so that they compare item by item.

A page's item holds its header, an entry's ``{"page": id, "data": fields}``, and a snippet's its
value. None is no item. Only the Puzzle extension's snippets are items.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Self

from puzzles.client.link.frames import STAGING
from puzzles.content.queries.releases import ReleaseId, snapshot_of
from puzzles.content.queries.snapshot import EntrySnapshot, PageSnapshot, Snapshot
from puzzles.formats.typewriter.disk import json_name
from puzzles.formats.typewriter.pages import OMITTED, PageFile, read_page, write_page
from puzzles.formats.typewriter.snippets import SNIPPETS_FILE, read_snippets
from puzzles.link.models import Link
from puzzles.rules import catalog
from puzzles.rules.catalog import EntryData
from puzzles.rules.texts.files import BadFileError
from puzzles.rules.texts.snippets import PREFIX

Items = dict[str, Any]
PAGE, ENTRY, SNIPPET = "page:", "entry:", "snippet:"


def header_of(page: PageFile | PageSnapshot) -> dict[str, Any]:
    extra = {key: value for key, value in page.extra.items() if key != OMITTED}
    own = {name: getattr(page, name) for name in ("name", "type", "chapter", "priority")}
    return own | {"extra": extra}


def page_of(item: str, value: Any) -> str | None:
    """The id of the page that holds an item with this value."""
    if value is None or item.startswith(SNIPPET):
        return None
    return item.removeprefix(PAGE) if item.startswith(PAGE) else str(value["page"])


def name_of(item: str, value: Any) -> str:
    """What staff know an item by."""
    key = item.split(":", 2 if item.startswith(ENTRY) else 1)[-1]
    if value is None or item.startswith(SNIPPET):
        return key
    return str(value.get("data", value).get("name") or key)


def differing(one: Items, other: Items) -> list[str]:
    return [item for item in one | other if one.get(item) != other.get(item)]


def items_of(pages: Iterable[PageFile], snippets: Mapping[str, Any]) -> Items:
    items: Items = {}
    uses: Counter[str] = Counter()
    for page in sorted(pages, key=lambda page: page.key):
        items[PAGE + page.key] = header_of(page)
        for data in page.entries:
            items[_entry_item(data["id"], uses)] = {"page": page.key, "data": data}
    own = ((key, value) for key, value in snippets.items() if key.startswith(PREFIX))
    return items | {SNIPPET + key: value for key, value in own if value is not None}


def _entry_item(key: str, uses: Counter[str]) -> str:
    # Typewriter lets entries share an id.
    uses[key] += 1
    return f"{ENTRY}{uses[key]}:{key}"


@dataclass
class FolderContents:
    """The pages and snippets in a server's folder. Each file is kept by its path."""

    files: dict[str, bytes] = field(default_factory=dict)
    pages: dict[str, PageFile] = field(default_factory=dict)
    snippets: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, link: Link, *, staged: bool = False) -> Self:
        """What the game loads, or else the pages in ``staging/``."""
        holdings, chosen = cls(), link.files.filter if staged else link.files.exclude
        for path, content in chosen(path__startswith=f"{STAGING}/").values_list("path", "content"):
            holdings = holdings.with_file(path, bytes(content))
        return holdings

    def with_file(self, path: str, content: bytes | None) -> Self:
        """Raises ``BadFileError`` if the file cannot be read. None removes it."""
        files, pages, snippets = dict(self.files), dict(self.pages), self.snippets
        files.pop(path, None)
        pages.pop(path, None)
        if path == SNIPPETS_FILE:
            snippets = read_snippets(path, content or b"")
        elif content is not None:
            page = read_page(path, content)
            if any(other.key == page.key for other in pages.values()):
                raise BadFileError(path, f"Another file is also the page {page.key}.")
            pages[path] = page
        return type(self)(files if content is None else files | {path: content}, pages, snippets)

    @cached_property
    def items(self) -> Items:
        return items_of(self.pages.values(), self.snippets)

    @cached_property
    def paths(self) -> dict[str, str]:
        """By page id."""
        return {page.key: path for path, page in self.pages.items()}


class Rendering:
    """A snapshot's pages, as they would be read back from files. This is the slow part."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.hub_only = {
            entry.key
            for page in snapshot.pages
            for entry in page.entries
            if catalog.is_hub_only(entry.data)
        }
        self._files = {page.pk: _read_back(page) for page in snapshot.pages}

    def view_on(self, server: str) -> "View":
        return self.view(self.snapshot.pages_on(server))

    def view(self, pages: Iterable[PageSnapshot]) -> "View":
        pages = sorted(pages, key=lambda page: page.key)
        files = [self._files.get(page.pk) or _read_back(page) for page in pages]
        whole = items_of(files, self.snapshot.snippets)
        uses: Counter[str] = Counter()
        entries = sorted((e for page in pages for e in page.entries), key=lambda e: not e.enabled)
        rows = {_entry_item(entry.key, uses): entry for entry in entries}
        return View(dict(self._playable(whole)), whole, {page.key: page for page in pages}, rows)

    def _playable(self, whole: Items) -> Iterator[tuple[str, Any]]:
        for item, value in whole.items():
            if not (self.hub_only and item.startswith(ENTRY)):
                yield item, value
            elif not catalog.is_hub_only(value["data"]):
                yield item, value | {"data": _without_references(value["data"], self.hub_only)}


@dataclass(frozen=True)
class View:
    """What the draft or a release has for one server."""

    #: What Typewriter gets.
    items: Items
    #: The same with the entries that only the hub can play, and the references to them.
    whole: Items
    pages: dict[str, PageSnapshot]
    #: The entry behind each item, even one that is switched off.
    rows: dict[str, EntrySnapshot]

    def agrees(self, item: str, value: Any) -> bool:
        if value is None:
            return item not in self.items
        return value in (self.items.get(item), self.whole.get(item))


def draft_rendering() -> Rendering:
    """Every link wants the same one after a publish, so the last is kept."""
    snapshot = Snapshot.of_draft()
    rendering = _drafts.get(snapshot.digest) or Rendering(snapshot)
    _drafts.clear()
    _drafts[snapshot.digest] = rendering
    return rendering


_drafts: dict[str, Rendering] = {}


def release_view(edition: ReleaseId, server: str) -> View:
    return _rendered(edition).view_on(server)


@lru_cache(maxsize=3)
def _rendered(edition: ReleaseId) -> Rendering:
    return Rendering(snapshot_of(edition))


def _read_back(page: PageSnapshot) -> PageFile:
    entries = [entry.data for entry in page.enabled]
    file = PageFile(page.key, entries=entries, **header_of(page))
    # A page that cannot be read back is refused when it is to be written.
    with suppress(BadFileError):
        return replace(read_page(json_name(page.key), write_page(file)), key=page.key)
    return file


def _without_references(data: EntryData, targets: set[str]) -> EntryData:
    entry = catalog.parse(data).entry
    paths = [path for path, ref in entry.references() if ref in targets] if entry else []
    data = deepcopy(data) if paths else data
    for *above, last in reversed(paths):
        holder: Any = data
        for step in above:
            holder = holder[step]
        if isinstance(holder, list):
            del holder[int(last)]
        else:
            holder[last] = None
    return data
