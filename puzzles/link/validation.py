"""What validation says of linked servers, which play by the Puzzle extension's rules."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from puzzles.content.queries.snapshot import EntrySnapshot, PageSnapshot, Snapshot
from puzzles.content.validation.names import names_missing_from
from puzzles.link.draft import digest_of_entry
from puzzles.link.items import FolderContents
from puzzles.link.models import Arrival, Link
from puzzles.rules import catalog
from puzzles.rules.consequences import Consequences
from puzzles.rules.entries.chains import Chain
from puzzles.rules.entries.entry import Entry, Foreign
from puzzles.rules.entries.facts import CronFact
from puzzles.rules.entries.fields import AudienceRef
from puzzles.rules.entries.puzzle import Artifact, Puzzle
from puzzles.rules.extensions.described import ExtensionType
from puzzles.rules.problems import Problem, error, warning
from puzzles.rules.typewriter.checks import HARMFUL, stored_problems
from puzzles.rules.typewriter.paying_once import is_guarded
from puzzles.rules.validation import References, references
from puzzles.servers.extensions import installed

Found = tuple[PageSnapshot, EntrySnapshot, Problem]


def linked_servers() -> dict[str, str]:
    """The version of Minecraft on each, by name; blank if it is not known."""
    links = Link.objects.current().order_by("server__name")
    return dict(links.values_list("server__name", "minecraft"))


def linked_problems(snapshot: Snapshot) -> Iterator[Found]:
    """Where a linked server would not do what the hub does. Each problem names its servers."""
    rows = {entry.pk: (page, entry) for page in snapshot.pages for entry in page.entries}
    servers: dict[tuple[int, Problem], list[str]] = defaultdict(list)
    extensions = installed()
    described = {pk: extensions.type_of(row.data, page.servers) for pk, (page, row) in rows.items()}

    @cache
    def problems(pks: tuple[int, ...], minecraft: str) -> list[tuple[int, Problem]]:
        return list(_problems([rows[pk][1] for pk in pks], minecraft, described))

    for name, minecraft in linked_servers().items():
        running = tuple(entry.pk for page in snapshot.pages_on(name) for entry in page.enabled)
        for found in problems(running, minecraft):
            servers[found].append(name)
    for (pk, problem), names in servers.items():
        message = f"On {', '.join(names)} (linked): {problem.message}"
        yield *rows[pk], replace(problem, message=message)


def unchanged_arrivals(entries: Collection[EntrySnapshot]) -> set[int]:
    """Those that are as a linked server had them. It runs them already, so they only warn."""
    digests = dict(Arrival.objects.values_list("entry", "digest")) if entries else {}
    return {each.pk for each in entries if digests.get(each.pk) == digest_of_entry(each.data)}


def unchanged_snippets(snippets: Mapping[str, Any]) -> set[str]:
    """The keys of those that read as a linked server has them, and so only warn."""
    held = [FolderContents.of(link).snippets for link in Link.objects.current()]
    return {key for key, text in snippets.items() if any(each.get(key) == text for each in held)}


def _problems(
    running: list[EntrySnapshot], minecraft: str, described: Mapping[int, ExtensionType | None]
) -> Iterator[tuple[int, Problem]]:
    left_out = {row.key: row.pk for row in running if catalog.is_hub_only(row.data)}
    for pk in left_out.values():
        yield pk, warning("hub_only", (), "Typewriter has no such entry type, so it is left out.")
    parsed = {row.pk: catalog.parse(row.data) for row in running if row.key not in left_out}
    entries = {pk: each.entry for pk, each in parsed.items() if each.entry}
    by_id = {entry.id: entry for entry in entries.values()}
    filtered = {
        str(ref)
        for entry in entries.values()
        for path, ref in entry.references()
        if isinstance(ref, AudienceRef) or path[0] == "children"
    }
    consequences = Consequences(parsed.values(), is_linked=True)
    for pk, entry in entries.items():
        yield from ((pk, problem) for problem in _consequences(entry, by_id, consequences))
        links = references(parsed[pk], described[pk])
        yield from ((pk, problem) for problem in _reference_problems(links, by_id, left_out))
        yield from ((pk, problem) for problem in _own_problems(entry, by_id, filtered))
        yield from ((pk, problem) for problem in _harms(parsed[pk], by_id))
        missing = names_missing_from(minecraft, parsed[pk], described[pk])
        yield from ((pk, problem) for problem in missing)
    yield from _extra_artifacts(
        [row for row in running if isinstance(entries.get(row.pk), Artifact)]
    )
    first = next((pk for pk, entry in entries.items() if isinstance(entry, Puzzle)), None)
    if first and not any(isinstance(entry, Artifact) for entry in entries.values()):
        message = "No page has a Puzzle Artifact. Add one, or solves may never reach the hub."
        yield first, warning("no_artifact", (), message)


def _consequences(
    entry: Entry, entries: Mapping[str, Entry], consequences: Consequences
) -> Iterator[Problem]:
    # Only warnings, since staff can copy a fact to that server from another.
    found = {each.path: replace(each, severity="warning") for each in consequences.problems(entry)}
    if isinstance(entry, Puzzle) and entry.solve_once:
        path, ignored = ("solveOnce",), "Solve once does nothing there"
        if farmed := found.get(path):
            found[path] = replace(farmed, code="solve_once", message=f"{ignored}. {farmed.message}")
        elif not (is_guarded(entry, entries) or "SOLVE" in entry.meant_to_repeat):
            message = f"{ignored}, so a player who rejoins can solve it again."
            found[path] = warning("solve_once", path, message)
    return iter(found.values())


def _harms(parsed: catalog.Parsed, entries: Mapping[str, Entry]) -> Iterator[Problem]:
    """What only warns in hosted play. The hub cannot be as sure of another extension's entry."""
    if parsed.entry and not isinstance(parsed.entry, Foreign):
        # Of the entries' own checks, only a schedule's concern Typewriter.
        own = parsed.entry.problems(entries) if isinstance(parsed.entry, CronFact) else ()
        for problem in (*stored_problems(parsed), *own):
            if problem.code in HARMFUL:
                yield replace(problem, severity="error")


def _extra_artifacts(rows: list[EntrySnapshot]) -> Iterator[tuple[int, Problem]]:
    if len(rows) < 2:
        return
    # The server's own stays, wherever its page comes in the order.
    arrived = set(
        Arrival.objects.filter(entry__in=[r.pk for r in rows]).values_list("pk", flat=True)
    )
    kept, *extra = sorted(rows, key=lambda row: row.pk not in arrived)
    message = (
        f"It already has the Puzzle Artifact {kept.data.get('name') or kept.key}. With two, its "
        "statistics may go to the wrong file. Delete this one, or take its page off that server."
    )
    yield from ((row.pk, error("second_artifact", (), message)) for row in extra)


def _reference_problems(
    links: References, entries: Mapping[str, Entry], left_out: Collection[str]
) -> Iterator[Problem]:
    for path, ref, _ in links:
        if ref in left_out:
            yield warning("hub_only_link", path, f"Only the hub plays {ref}, so this is emptied.")
        elif isinstance(entries.get(ref), Chain):
            message = "Triggering a chain does nothing. Only /typewriter puzzle chain starts it."
            yield warning("chain_trigger", path, message)


def _own_problems(
    entry: Entry, entries: Mapping[str, Entry], filtered: Collection[str]
) -> Iterator[Problem]:
    if isinstance(entry, Puzzle):
        yield from entry.extension_problems()
    if isinstance(entry, Chain):
        for index, puzzle in enumerate(entry.puzzle_entry_ids):
            if puzzle in entry.puzzle_entry_ids[:index]:
                message = "The chain stalls here, since this puzzle is solved by then."
            elif index and puzzle not in filtered:
                message = (
                    "The chain stalls if this puzzle is solved out of turn. "
                    "Put it under an audience filter."
                )
            else:
                continue
            yield warning("chain_stalls", ("puzzleEntryIds", index), message)
