"""All content at one moment: the draft as it stands, or a release."""

import hashlib
import json
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from puzzles.content.models import Entry, Page, Snippet
from puzzles.rules.catalog import EntryData

#: Servers' old and new names, in the order of the changes. A removed server's new name is blank.
Renamings = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class EntrySnapshot:
    #: The draft's row, which a deletion keeps.
    pk: int
    data: EntryData
    enabled: bool

    @property
    def key(self) -> str:
        return str(self.data["id"])


@dataclass(frozen=True)
class PageSnapshot:
    pk: int
    key: str
    name: str
    type: str
    chapter: str
    priority: int
    extra: dict[str, Any]
    #: The names of the servers that it runs on; None is all of them.
    servers: list[str] | None
    entries: list[EntrySnapshot]

    def runs_on(self, server: str | None) -> bool:
        return self.servers is None or server in self.servers

    def renamed(self, renamings: Renamings) -> Self:
        if (names := self.servers) is None:
            return self
        for old, new in renamings:
            names = [new if name == old else name for name in names]
        return replace(self, servers=sorted(filter(None, names)))

    @property
    def enabled(self) -> list[EntrySnapshot]:
        return [entry for entry in self.entries if entry.enabled]


@dataclass(frozen=True)
class Snapshot:
    pages: list[PageSnapshot] = field(default_factory=list)
    snippets: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of_draft(cls) -> Self:
        entries = defaultdict(list)
        for row in Entry.objects.live().values_list("page", "pk", "data", "enabled"):
            entries[row[0]].append(EntrySnapshot(*row[1:]))
        pages = [
            PageSnapshot(
                page.pk, page.key, page.name, page.type, page.chapter, page.priority, page.extra,
                None if page.everywhere else sorted(server.name for server in page.servers.all()),
                entries[page.pk],
            )
            for page in Page.objects.live().prefetch_related("servers").order_by("pk")
        ]  # fmt: skip
        return cls(pages, dict(Snippet.objects.order_by("pk").values_list("key", "value")))

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> Self:
        pages = [
            PageSnapshot(**page | {"entries": [EntrySnapshot(**one) for one in page["entries"]]})
            for page in content["pages"]
        ]
        return cls(pages, content["snippets"])

    def to_json(self) -> dict[str, Any]:
        pages = [vars(page) | {"entries": list(map(vars, page.entries))} for page in self.pages]
        return {"pages": pages, "snippets": self.snippets}

    def renamed(self, renamings: Renamings) -> Self:
        return replace(self, pages=[page.renamed(renamings) for page in self.pages])

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.to_json(), sort_keys=True).encode()).hexdigest()

    def pages_on(self, server: str | None) -> list[PageSnapshot]:
        """What one server runs; with None, what a server that no page names would."""
        return [page for page in self.pages if page.runs_on(server)]

    def as_on(self, server: str | None) -> Self:
        """All that one server can tell of it, with a trial's held-back rows under their own pks."""
        pages = [
            replace(
                page,
                pk=abs(page.pk),
                servers=None,
                entries=[replace(entry, pk=abs(entry.pk)) for entry in page.entries],
            )
            for page in self.pages_on(server)
        ]
        return replace(self, pages=sorted(pages, key=lambda page: page.pk))
