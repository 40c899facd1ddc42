"""What an import or an export did, as data and in words."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass
class Tally:
    read: int = 0
    #: How many of them were new, or differed from what the hub had.
    changed: int = 0


@dataclass(frozen=True)
class EntryChange:
    key: str
    name: str
    change: Literal["added", "updated", "moved"]


@dataclass(frozen=True)
class PageChange:
    key: str
    name: str
    #: ``shared``: another server has the same page. ``kept_apart``: it has a differing one.
    change: Literal["added", "updated", "unchanged", "shared", "kept_apart"]
    entries: list[EntryChange] = field(default_factory=list)


@dataclass
class ImportReport:
    dry_run: bool
    server: str | None
    pages: list[PageChange] = field(default_factory=list)
    entries: Tally = field(default_factory=Tally)
    snippets: Tally = field(default_factory=Tally)
    extensions: Tally = field(default_factory=Tally)
    facts: Tally = field(default_factory=Tally)
    totals: Tally = field(default_factory=Tally)
    names: Tally = field(default_factory=Tally)
    #: Files kept for the export: assets, snippets' comments, an artifact's states.
    files: Tally = field(default_factory=Tally)
    #: Whether there is a staging/ folder, read or not.
    has_staging: bool = False
    #: In how many entries it differs from pages/.
    staged: int = 0
    #: Whether there are facts, statistics or names, imported or not.
    has_live_data: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def tallies(self) -> dict[str, Tally]:
        changed = sum(page.change != "unchanged" for page in self.pages)
        return {
            "Pages": Tally(len(self.pages), changed),
            "Entries": self.entries,
            "Snippets": self.snippets,
            "Extensions": self.extensions,
            "Fact values": self.facts,
            "Player totals": self.totals,
            "Player names": self.names,
            "Files kept for export": self.files,
        }

    @property
    def changed(self) -> bool:
        return any(tally.changed for tally in self.tallies.values())

    def __str__(self) -> str:
        lines = [
            f"Page {page.name} ({page.key}): {page.change.replace('_', ' ')}"
            for page in self.pages
            if page.change != "unchanged"
        ]
        lines += (
            f"{what}: {tally.read:,} read, {tally.changed:,} new or changed"
            for what, tally in self.tallies.items()
            if tally.read
        )
        lines += (f"Note: {note}" for note in self.notes)
        if self.dry_run:
            lines.append("This was a dry run: nothing was changed.")
        else:
            lines.append("Imported." if self.changed else "Nothing changed.")
        return "\n".join(lines)


@dataclass(frozen=True)
class LeftOut:
    page: str
    key: str
    name: str
    reason: str


@dataclass
class ExportReport:
    #: 0 if nothing is published.
    release: int
    server: str | None
    files: list[str] = field(default_factory=list)
    pages: int = 0
    facts: int = 0
    totals: int = 0
    left_out: list[LeftOut] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        lines = [f"Left out {each.name} ({each.key}): {each.reason}" for each in self.left_out]
        lines += (f"Note: {note}" for note in self.notes)
        lines.append(
            f"Exported {self.server or 'the network'} at release {self.release}. Pages: "
            f"{self.pages:,}, fact values: {self.facts:,}, player totals: {self.totals:,}."
        )
        return "\n".join(lines)
