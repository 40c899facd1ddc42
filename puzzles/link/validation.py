"""What validation says of linked servers, which play by the Puzzle extension's rules."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from puzzles.content.snapshot import EntrySnapshot, PageSnapshot, Snapshot
from puzzles.link.draft import digest_of_entry
from puzzles.link.models import Arrival, Link
from puzzles.rules import catalog
from puzzles.rules.boards.pattern_placement import PatternPlacement
from puzzles.rules.entries.chains import Chain
from puzzles.rules.entries.entry import Entry
from puzzles.rules.entries.fields import AudienceRef
from puzzles.rules.entries.puzzle import Artifact, Puzzle
from puzzles.rules.problems import Problem, warning

Found = tuple[PageSnapshot, EntrySnapshot, Problem]


def linked_problems(snapshot: Snapshot) -> Iterator[Found]:
    """Where a linked server would not do what the hub does. Each warning names its servers."""
    rows = {entry.pk: (page, entry) for page in snapshot.pages for entry in page.entries}
    servers: dict[tuple[int, Problem], list[str]] = defaultdict(list)
    for name in (
        Link.objects.current().order_by("server__name").values_list("server__name", flat=True)
    ):
        running = [entry for page in snapshot.pages_on(name) for entry in page.enabled]
        for found in _problems(running):
            servers[found].append(name)
    for (pk, problem), names in servers.items():
        message = f"On {', '.join(names)} (linked): {problem.message}"
        yield *rows[pk], replace(problem, message=message)


def unchanged_arrivals(entries: Collection[EntrySnapshot]) -> set[int]:
    """Those that are as a linked server had them. It runs them already, so they only warn."""
    digests = dict(Arrival.objects.values_list("entry", "digest")) if entries else {}
    return {each.pk for each in entries if digests.get(each.pk) == digest_of_entry(each.data)}


def _problems(running: list[EntrySnapshot]) -> Iterator[tuple[int, Problem]]:
    left_out = {row.key: row.pk for row in running if catalog.is_hub_only(row.data)}
    for pk in left_out.values():
        yield pk, warning("hub_only", (), "Typewriter has no such entry type, so it is left out.")
    parsed = {row.pk: catalog.parse(row.data).entry for row in running if row.key not in left_out}
    entries = {pk: entry for pk, entry in parsed.items() if entry}
    by_id = {entry.id: entry for entry in entries.values()}
    filtered = {
        str(ref)
        for entry in entries.values()
        for path, ref in entry.references()
        if isinstance(ref, AudienceRef) or path[0] == "children"
    }
    for pk, entry in entries.items():
        yield from ((pk, problem) for problem in _reference_problems(entry, by_id, left_out))
        yield from ((pk, problem) for problem in _own_problems(entry, filtered))
    first = next((pk for pk, entry in entries.items() if isinstance(entry, Puzzle)), None)
    if first and not any(isinstance(entry, Artifact) for entry in entries.values()):
        message = "No page has a Puzzle Artifact. Add one, or solves may never reach the hub."
        yield first, warning("no_artifact", (), message)


def _reference_problems(
    entry: Entry, entries: Mapping[str, Entry], left_out: Collection[str]
) -> Iterator[Problem]:
    for path, ref in entry.references():
        if ref in left_out:
            yield warning("hub_only_link", path, f"Only the hub plays {ref}, so this is emptied.")
        elif isinstance(entries.get(ref), Chain):
            message = "Triggering a chain does nothing. Only /typewriter puzzle chain starts it."
            yield warning("chain_trigger", path, message)


def _own_problems(entry: Entry, filtered: Collection[str]) -> Iterator[Problem]:
    if isinstance(entry, Puzzle) and entry.solve_once:
        message = "A solve lasts only until a death or a disconnect, and can be paid again."
        yield warning("solve_once", ("solveOnce",), message)
    if isinstance(entry, PatternPlacement):
        empty = [index for index, cell in enumerate(entry.pattern) if cell.material == "AIR"]
        if empty:
            message = "The extension wants a block in every cell, so AIR makes this unsolvable."
            yield warning("air_in_pattern", ("pattern", empty[0], "material"), message)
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
