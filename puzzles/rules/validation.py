"""The checks that need to see all the entries that run on one server."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from puzzles.rules import catalog
from puzzles.rules.consequences import Consequences, Loops
from puzzles.rules.entries.areas import Area
from puzzles.rules.entries.chains import Chain
from puzzles.rules.entries.entry import Entry, Foreign
from puzzles.rules.entries.fields import Ref, StoredFactRef
from puzzles.rules.entries.puzzle import Artifact, Puzzle
from puzzles.rules.places import overlaps, world_problems
from puzzles.rules.problems import Path, Problem, error, warning
from puzzles.rules.typewriter.checks import stored_problems

_ROLES = {
    "action": "an action",
    "area": "an area",
    "audience": "a puzzle or an audience filter",
    "fact": "a fact",
    "group": "a group",
    "puzzle": "a puzzle",
    "speaker": "a speaker",
    "stored_fact": "a fact that can be written",
}

References = tuple[tuple[Path, Ref], ...]


class Placed(NamedTuple):
    data: catalog.EntryData
    page_type: str
    enabled: bool = True


def check(
    placed: Sequence[Placed], network: Consequences | None = None
) -> Iterator[tuple[int, Problem]]:
    """Each problem, with the index of the entry that has it.

    ``network`` also takes in the entries of other servers, which may write the same facts.
    """
    running = {index: catalog.parse(one.data) for index, one in enumerate(placed) if one.enabled}
    entries = {parsed.entry.id: parsed.entry for parsed in running.values() if parsed.entry}
    uses = Counter(parsed.data["id"] for parsed in running.values())
    off = {one.data["id"] for one in placed} - uses.keys()
    consequences, loops = network or Consequences(running.values()), Loops(entries)
    yield from _artifact_problems(running)
    yield from overlaps(running)
    for index, parsed in running.items():
        problems = [*parsed.problems, *_own_problems(parsed, entries), *stored_problems(parsed)]
        if uses[parsed.data["id"]] > 1:
            report = warning if isinstance(parsed.entry, Foreign) else error
            problems.append(report("duplicate_id", ("id",), "Another entry has the same id."))
        if entry := parsed.entry:
            reported = {problem.path for problem in problems}
            links = _reference_problems(entry, _references(parsed), entries, uses, off)
            problems += (problem for problem in links if problem.path not in reported)
            problems += consequences.problems(entry)
            problems += world_problems(parsed)
            problems += loops.problems(entry)
            if not isinstance(entry, Foreign) and entry.page_type != placed[index].page_type:
                message = f"A {entry.title} belongs on a {entry.page_type} page."
                problems.append(warning("page_type", (), message))
        yield from ((index, problem) for problem in problems)


def _artifact_problems(running: Mapping[int, catalog.Parsed]) -> Iterator[tuple[int, Problem]]:
    puzzles = [
        index
        for index, each in running.items()
        if isinstance(each.entry, Puzzle) and not each.entry.hub_only
    ]
    artifacts = [index for index, each in running.items() if isinstance(each.entry, Artifact)]
    if puzzles and not artifacts:
        message = "There is no Puzzle Artifact, so a linked server would save no statistics."
        yield puzzles[0], warning("no_artifact", (), message)
    for index in artifacts[1:]:
        yield (
            index,
            warning("second_artifact", (), "A server should have one Puzzle Artifact only."),
        )


def _own_problems(parsed: catalog.Parsed, entries: Mapping[str, Entry]) -> Iterator[Problem]:
    variable = {each.path for each in parsed.variables}
    for each in parsed.variables:
        message = (
            "This is a variable. Unless the game server reports its value, the default is used."
        )
        yield warning("variable", each.path, message)
    for problem in parsed.entry.problems(entries) if parsed.entry else ():
        # The default that stands in for a variable proves nothing about the real value.
        yield replace(problem, severity="warning") if problem.path in variable else problem


@lru_cache(maxsize=20_000)
def _references(parsed: catalog.Parsed) -> References:
    """Remembered, since finding them is most of the work of checking an unchanged draft."""
    return tuple(parsed.entry.references() if parsed.entry else ())


def _reference_problems(
    entry: Entry,
    references: References,
    entries: Mapping[str, Entry],
    running: Collection[str],
    off: Collection[str],
) -> Iterator[Problem]:
    # Other extensions' entries, Typewriter's Basic ones included, run on with a dangling link.
    report = error if isinstance(entry, Puzzle | Chain | Area) else warning
    for path, ref in references:
        if ref in off:
            yield warning("switched_off", path, f"Entry {ref} is switched off.")
        elif ref not in running:
            yield report("dangling", path, f"There is no entry {ref}.")
        elif isinstance(target := entries.get(ref), Foreign):
            if isinstance(ref, StoredFactRef):
                message = f"{target.label} is another extension's, so hosted play cannot write it."
                yield warning("foreign_fact", path, message)
        elif target and ref.role and ref.role not in target.roles:
            message = f"{target.label} is a {target.title}, not {_ROLES[ref.role]}."
            yield report("wrong_kind", path, message)
