"""What else chosen pages must take from the draft, so that no server is left with a loose end.

A loose end is one that the release being built on does not have and that the draft has mended.
Anything else stays as it is, for validation to judge.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from puzzles.content.queries.selection import Part
from puzzles.content.queries.snapshot import EntrySnapshot, PageSnapshot, Snapshot
from puzzles.content.queries.ties import UNIQUE, Kind, Tie, Ties, ties_of_entry, ties_of_page

#: A page's pk and None, or None and an entry's pk.
RowId = tuple[int | None, int | None]
#: Stands for a server that runs every page, since a page that runs nowhere may link to any.
_PARKED = ""
_WHY = {
    Kind.ENTRY: "{} links to it.",
    Kind.PLACEHOLDER: "A text of {} shows it.",
    Kind.CINEMATIC: "{} plays it.",
    Kind.FILTER: "It decides who gets {}.",
    Kind.ARTIFACT: "{} keeps its statistics in it.",
}


@dataclass(frozen=True)
class _Row:
    page: PageSnapshot
    entry: EntrySnapshot | None
    ties: Ties

    @property
    def id(self) -> RowId:
        return (None, self.entry.pk) if self.entry else (self.page.pk, None)

    def __str__(self) -> str:
        return str(self.entry.data.get("name") or self.entry.key) if self.entry else self.page.name


@dataclass
class _Running:
    """What one server would run of a snapshot."""

    pages: set[int]
    rows: dict[RowId, _Row] = field(default_factory=dict)
    offered: dict[Tie, list[_Row]] = field(default_factory=lambda: defaultdict(list))

    def has_need(self, row: _Row, tie: Tie) -> bool:
        return row.id in self.rows and tie in self.rows[row.id].ties.needs

    def has_offer(self, row: _Row, tie: Tie) -> bool:
        return row.id in self.rows and tie in self.rows[row.id].ties.offers


def add_needs(
    part: Part, base: Snapshot, draft: Snapshot, servers: Collection[str]
) -> dict[RowId, str]:
    """Grow ``part`` until it needs nothing more, and return why each row was added."""
    return _Search(part, base, draft, servers).run()


class _Search:
    def __init__(
        self, part: Part, base: Snapshot, draft: Snapshot, servers: Collection[str]
    ) -> None:
        self._part, self._base, self._draft = part, base, draft
        self._servers: list[str | None] = [*servers] or [None]
        self._released = {page.pk for page in base.pages}
        self._drafted = {page.pk for page in draft.pages}
        self._reasons: dict[RowId, str] = {}
        # By identity, which every snapshot made from these two shares with them.
        self._ties = {
            id(entry): ties_of_entry(entry)
            for page in (*base.pages, *draft.pages)
            for entry in page.enabled
        }

    def run(self) -> dict[RowId, str]:
        pages = (*self._base.pages, *self._draft.pages)
        alike = {tuple(page.runs_on(name) for page in pages): name for name in self._servers}
        servers = [*alike.values(), *[_PARKED] * any(map(self._is_parked, pages))]
        sides = [(s, self._running(self._base, s), self._running(self._draft, s)) for s in servers]
        size = None
        while size != (size := self._size()):
            result = self._part.laid_over(self._base, self._draft)
            for server, was, draft in sides:
                now = self._running(result, server)
                if server == _PARKED:
                    parked = (row for row in now.rows.values() if self._is_parked(row.page))
                    self._meet_needs(parked, was, now, draft)
                else:
                    self._meet_needs(now.rows.values(), was, now, draft)
                    self._keep_unique(was, now, draft)
        return self._reasons

    def _size(self) -> int:
        return len(self._part.pages) + len(self._part.settings) + len(self._part.entries)

    def _is_parked(self, page: PageSnapshot) -> bool:
        return not any(map(page.runs_on, self._servers))

    def _running(self, snapshot: Snapshot, server: str | None) -> _Running:
        pages = snapshot.pages if server == _PARKED else snapshot.pages_on(server)
        running = _Running({page.pk for page in pages})
        for page in pages:
            entries = (_Row(page, entry, self._ties[id(entry)]) for entry in page.enabled)
            for row in (_Row(page, None, ties_of_page(page)), *entries):
                running.rows[row.id] = row
                for tie in row.ties.offers:
                    running.offered[tie].append(row)
        return running

    def _meet_needs(
        self, rows: Iterable[_Row], was: _Running, now: _Running, draft: _Running
    ) -> None:
        for row in rows:
            for tie in row.ties.needs:
                if tie in now.offered or (was.has_need(row, tie) and tie not in was.offered):
                    continue
                for other in draft.offered.get(tie, ()):
                    self._bring(other, now, _WHY[tie[0]].format(row))
                if tie in was.offered and not (tie in draft.offered or draft.has_need(row, tie)):
                    why = f"It depended on {was.offered[tie][0]}, which this publish changes."
                    self._withdraw(row, draft, why)

    def _keep_unique(self, was: _Running, now: _Running, draft: _Running) -> None:
        """Where the draft has put one row in the place of another, both changes go together."""
        for tie, drafted in draft.offered.items():
            if tie[0] not in UNIQUE or tie not in was.offered:
                continue
            if tie not in now.offered:
                for row in drafted:
                    self._bring(row, now, f"It takes the place of {was.offered[tie][0]}.")
            elif new := [row for row in now.offered[tie] if not was.has_offer(row, tie)]:
                for row in now.offered[tie]:
                    if not draft.has_offer(row, tie):
                        self._withdraw(row, draft, f"{new[0]} takes its place.")

    def _bring(self, row: _Row, now: _Running, why: str) -> None:
        """One step towards running a row of the draft on this server."""
        page = row.page.pk
        self._take(row, why, only_settings=page in self._released and page not in now.pages)

    def _withdraw(self, row: _Row, draft: _Running, why: str) -> None:
        """One step towards having a released row as the draft has it on this server."""
        page = row.page.pk
        self._take(row, why, only_settings=page in self._drafted and page not in draft.pages)

    def _take(self, row: _Row, why: str, *, only_settings: bool) -> None:
        if only_settings:
            self._part.settings.add(row.page.pk)
        elif row.entry:
            self._part.entries.add(row.entry.pk)
        else:
            self._part.pages.add(row.page.pk)
        self._reasons.setdefault((row.page.pk, None) if only_settings else row.id, why)
