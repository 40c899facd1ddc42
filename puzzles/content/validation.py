"""The problems of a snapshot, as each game server would meet them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from puzzles.content.snapshot import EntrySnapshot, PageSnapshot, Snapshot
from puzzles.play.models import GameServer
from puzzles.rules.problems import Problem, error
from puzzles.rules.validation import Placed, check


@dataclass(frozen=True)
class Finding:
    page: PageSnapshot
    #: None for a problem of the page itself.
    entry: EntrySnapshot | None
    problem: Problem

    def __str__(self) -> str:
        place = f"page {self.page.name}"
        if self.entry:
            place = f"{self.entry.data.get('name') or 'entry'} ({self.entry.key})"
        field = f", {self.problem.field}" if self.problem.path else ""
        return f"{self.problem.severity}: {place}{field}: {self.problem.message}"


def validate(snapshot: Snapshot) -> list[Finding]:
    """Every finding, errors first. One that holds on only some of a page's servers names them."""
    views = _views(snapshot)
    pages = {page.pk: page for page in snapshot.pages}
    entries = {entry.pk: entry for page in snapshot.pages for entry in page.entries}
    seen_on: dict[tuple[int, int | None, Problem], list[frozenset[int]]] = defaultdict(list)
    for view in views:
        for page, entry, problem in _check_view([p for p in snapshot.pages if p.pk in view]):
            seen_on[page, entry, problem].append(view)
    findings = []
    for (page, entry, problem), found_in in seen_on.items():
        names = [name for view in found_in for name in views[view]]
        if names and len(found_in) < sum(page in view for view in views):
            problem = replace(problem, message=f"On {', '.join(names)}: {problem.message}")  # noqa: PLW2901
        findings.append(Finding(pages[page], entries[entry] if entry else None, problem))
    order = ("error", "warning", "note")
    return sorted(findings, key=lambda finding: order.index(finding.problem.severity))


def errors_in(findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.problem.severity == "error"]


def _views(snapshot: Snapshot) -> dict[frozenset[int], list[str]]:
    """Each set of pages that runs together, with the servers that run it."""
    views: dict[frozenset[int], list[str]] = defaultdict(list)
    for name in GameServer.objects.values_list("name", flat=True):
        views[frozenset(page.pk for page in snapshot.pages_on(name))].append(name)
    return views or {frozenset(page.pk for page in snapshot.pages_on(None)): []}


def _check_view(pages: list[PageSnapshot]) -> Iterator[tuple[int, int | None, Problem]]:
    keys = Counter(page.key.casefold() for page in pages)
    for page in pages:
        if keys[page.key.casefold()] > 1:
            message = f"Another page on the same server has the id {page.key}."
            yield page.pk, None, error("duplicate_page", (), message)
    rows = [(page, entry) for page in pages for entry in page.entries]
    placed = [Placed(entry.data, page.type, entry.enabled) for page, entry in rows]
    for index, problem in check(placed):
        yield rows[index][0].pk, rows[index][1].pk, problem
