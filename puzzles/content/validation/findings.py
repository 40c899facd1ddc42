"""The problems of a snapshot, as each game server would meet them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from django.dispatch import Signal

from puzzles.content.queries.snapshot import EntrySnapshot, PageSnapshot, Snapshot
from puzzles.content.signals import finding_in_use, validating
from puzzles.content.snippets import snippet_problems
from puzzles.content.validation.extensions import extension_problems
from puzzles.content.validation.names import unknown_names
from puzzles.content.validation.proofs import Proofs
from puzzles.content.validation.sizes import oversized
from puzzles.rules import catalog
from puzzles.rules.consequences import Consequences
from puzzles.rules.extensions.installed import Installed
from puzzles.rules.flow.farming import FARMABLE
from puzzles.rules.flow.gates import CLOSES_ON_START, NEVER_OPENS
from puzzles.rules.needs import MISSING_BLOCK
from puzzles.rules.places import OUTSIDE_WORLD
from puzzles.rules.problems import Problem, error, note
from puzzles.rules.size_limits import TOO_LARGE
from puzzles.rules.typewriter.texts import LEGACY_CODE
from puzzles.rules.validation import Placed, check
from puzzles.servers.extensions import installed
from puzzles.servers.models import GameServer

#: Each set of pages that runs together, with the servers that run it.
Views = dict[frozenset[int], list[str]]
_CLASHES = frozenset({"duplicate_id", "duplicate_page", "second_artifact", "shared_block"})
#: The warnings beside which "Solvable" would be untrue, if only on some servers.
_DOUBTS = frozenset({NEVER_OPENS, CLOSES_ON_START, OUTSIDE_WORLD, MISSING_BLOCK, "air_in_pattern"})
#: Where hosted play has one of these too, it is not said again of linked servers.
_AS_IN_HOSTED_PLAY = frozenset({NEVER_OPENS, FARMABLE})
_HOSTED_ONLY = frozenset({CLOSES_ON_START, TOO_LARGE})
_NAMES = frozenset({"unknown_name", "name_version"})


@dataclass(frozen=True)
class Finding:
    #: None for a problem of a snippet.
    page: PageSnapshot | None
    #: None for a problem of the page itself.
    entry: EntrySnapshot | None
    problem: Problem
    #: The key of the snippet that has it.
    snippet: str | None = None

    def __str__(self) -> str:
        place = f"page {self.page.name}" if self.page else f"snippet {self.snippet}"
        if self.entry:
            place = f"{self.entry.data.get('name') or 'entry'} ({self.entry.key})"
        field = f", {self.problem.field}" if self.problem.path else ""
        return f"{self.problem.severity}: {place}{field}: {self.problem.message}"


def validate(snapshot: Snapshot) -> list[Finding]:
    """Every finding, errors first. One that holds on only some of a page's servers names them."""
    servers = dict(GameServer.objects.values_list("name", "pk"))
    extensions = installed()
    findings = [*_as_run(snapshot, _views(snapshot, servers), extensions)]
    findings += _parked(snapshot, servers, extensions)
    findings += (Finding(*each) for each in extension_problems(snapshot, extensions))
    findings += (Finding(*each) for each in oversized(snapshot))
    broken = {each.entry.pk for each in findings if each.entry and _stops_solver(each.problem)}
    parsed = {row.pk: catalog.parse(row.data) for page in snapshot.pages for row in page.enabled}
    rows = [(p, entry) for p in snapshot.pages for entry in p.enabled if entry.pk not in broken]
    proofs = Proofs().of([(parsed[entry.pk], page.servers) for page, entry in rows])
    findings += (Finding(*rows[index], problem) for index, problem in proofs)
    findings += (
        Finding(page, entry, problem)
        for page in snapshot.pages
        for entry in page.enabled
        for problem in unknown_names(parsed[entry.pk], extensions.type_of(entry.data, page.servers))
    )
    findings = _with_linked(_where_hosted(findings, servers), snapshot)
    findings = _without_untrue_verdicts(findings)
    findings += (Finding(None, None, p, key) for key, p in snippet_problems(snapshot.snippets))
    findings = _softened_where_in_use(findings, snapshot)
    order = ("error", "warning", "note")
    return sorted(findings, key=lambda finding: order.index(finding.problem.severity))


def errors_in(findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.problem.severity == "error"]


def _where_hosted(findings: list[Finding], servers: Collection[str]) -> list[Finding]:
    """Leave out what only the hub's rules bring about, on pages that only linked servers run."""
    if not any(each.problem.code in _HOSTED_ONLY for each in findings):
        return findings
    linked = set(GameServer.objects.linked().values_list("name", flat=True))

    def is_moot(finding: Finding) -> bool:
        if finding.problem.code not in _HOSTED_ONLY or not finding.page:
            return False
        running = set(filter(finding.page.runs_on, servers))
        return bool(running) and running <= linked

    return [each for each in findings if not is_moot(each)]


def _with_linked(findings: list[Finding], snapshot: Snapshot) -> list[Finding]:
    """What is said of a linked server replaces the milder way of saying the same."""

    def subject(finding: Finding) -> object:
        return finding.entry and finding.entry.pk, finding.problem.code, finding.problem.path

    linked = [Finding(*each) for each in _answers(validating, snapshot=snapshot)]
    everywhere = {subject(each) for each in findings if each.problem.code in _AS_IN_HOSTED_PLAY}
    linked = [each for each in linked if subject(each) not in everywhere]
    said = set(map(subject, linked))
    return [finding for finding in findings if subject(finding) not in said] + linked


def _without_untrue_verdicts(findings: list[Finding]) -> list[Finding]:
    def is_doubt(problem: Problem) -> bool:
        # No player can hold an item that does not exist.
        is_needed = not {"pattern", "requiredItem"}.isdisjoint(problem.path)
        return problem.code in _DOUBTS or (problem.code in _NAMES and is_needed)

    doubted = {each.entry.pk for each in findings if each.entry and is_doubt(each.problem)}
    return [
        each
        for each in findings
        if not (each.problem.code == "solvable" and each.entry and each.entry.pk in doubted)
    ]


def _softened_where_in_use(findings: list[Finding], snapshot: Snapshot) -> list[Finding]:
    errors = errors_in(findings)
    answers = _answers(
        finding_in_use,
        entries=[each.entry for each in errors if each.entry],
        snippets={each.snippet: snapshot.snippets[each.snippet] for each in errors if each.snippet},
    )
    in_use = set(answers)
    return [
        softened(f) if (f.entry.pk if f.entry else f.snippet) in in_use else f for f in findings
    ]


def _answers(question: Signal, **about: object) -> list[Any]:
    return [each for _, answer in question.send(None, **about) for each in answer or ()]


def softened(finding: Finding) -> Finding:
    if finding.problem.severity != "error":
        return finding
    return replace(finding, problem=replace(finding.problem, severity="warning"))


def _stops_solver(problem: Problem) -> bool:
    harmless = _CLASHES | {"dangling", "wrong_kind", LEGACY_CODE}
    is_error = problem.severity == "error" and problem.code not in harmless
    return is_error or problem.code == TOO_LARGE


def _views(snapshot: Snapshot, servers: Collection[str]) -> Views:
    views: Views = defaultdict(list)
    for name in servers:
        views[frozenset(page.pk for page in snapshot.pages_on(name))].append(name)
    return views or {frozenset(page.pk for page in snapshot.pages_on(None)): []}


def _as_run(snapshot: Snapshot, views: Views, extensions: Installed) -> Iterator[Finding]:
    found: dict[tuple[int, int | None, Problem], Finding] = {}
    seen_on = defaultdict(list)
    networks = _networks(snapshot, views)
    for view in views:
        pages = [page for page in snapshot.pages if page.pk in view]
        for page, entry, problem in _check_together(pages, extensions, networks[view]):
            key = page.pk, entry.pk if entry else None, problem
            found[key] = Finding(page, entry, problem)
            seen_on[key].append(view)
    for key, finding in found.items():
        names = [name for view in seen_on[key] for name in views[view]]
        if names and len(seen_on[key]) < sum(key[0] in view for view in views):
            message = f"On {', '.join(names)}: {finding.problem.message}"
            yield replace(finding, problem=replace(finding.problem, message=message))
        else:
            yield finding


def _networks(snapshot: Snapshot, views: Views) -> dict[frozenset[int], Consequences | None]:
    """All that runs anywhere. Where servers have different entries of one id, each has its own."""
    if len(views) == 1:
        return dict.fromkeys(views)
    running = frozenset().union(*views)
    rows = [(page.pk, row) for page in snapshot.pages if page.pk in running for row in page.enabled]
    parsed = {row.pk: catalog.parse(row.data) for _, row in rows}
    usual = {row.key: row.pk for _, row in rows}
    rivals = [(page, row) for page, row in rows if usual[row.key] != row.pk]

    @cache
    def network(own: tuple[int, ...]) -> Consequences:
        return Consequences(parsed[pk] for pk in (*usual.values(), *own))

    return {view: network(tuple(row.pk for page, row in rivals if page in view)) for view in views}


def _parked(
    snapshot: Snapshot, servers: Collection[str], extensions: Installed
) -> Iterator[Finding]:
    """The findings on pages that no server runs. They may link to any page, and clash with none."""
    parked = {p.pk: p for p in snapshot.pages if not any(map(p.runs_on, [None, *servers]))}
    for page in parked.values():
        yield Finding(page, None, note("no_server", (), "This page runs on no server."))
    for page, entry, problem in _check_together(snapshot.pages, extensions) if parked else ():
        if page.pk in parked and problem.code not in _CLASHES:
            yield Finding(page, entry, problem)


def _check_together(
    pages: list[PageSnapshot], extensions: Installed, network: Consequences | None = None
) -> Iterator[tuple[PageSnapshot, EntrySnapshot | None, Problem]]:
    keys = Counter(page.key.casefold() for page in pages)
    for page in pages:
        if keys[page.key.casefold()] > 1:
            message = f"Another page on the same server has the id {page.key}."
            yield page, None, error("duplicate_page", (), message)
    rows = [(page, entry) for page in pages for entry in page.entries]
    placed = [
        Placed(entry.data, page.type, entry.enabled, extensions.type_of(entry.data, page.servers))
        for page, entry in rows
    ]
    for index, problem in check(placed, network):
        yield *rows[index], problem
