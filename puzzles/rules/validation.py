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
from puzzles.rules.entries.puzzle import Artifact, Puzzle
from puzzles.rules.extensions import checks as extension_checks
from puzzles.rules.extensions.described import ExtensionType
from puzzles.rules.extensions.roles import TAGS, fits, tags_of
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

#: The path, the id and the role of each.
References = tuple[tuple[Path, str, str], ...]
#: By id, the entries whose types an extension describes.
Described = Mapping[str, tuple[catalog.Parsed, ExtensionType]]


class Placed(NamedTuple):
    data: catalog.EntryData
    page_type: str
    enabled: bool = True
    #: Its type, if it is an extension's that the hub has read.
    described: ExtensionType | None = None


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
    described = {
        parsed.data["id"]: (parsed, kind)
        for index, parsed in running.items()
        if (kind := placed[index].described)
    }
    yield from _artifact_problems(running)
    yield from overlaps(running)
    for index, parsed in running.items():
        kind = placed[index].described
        problems = [*parsed.problems, *_own_problems(parsed, entries)]
        problems += stored_problems(parsed, kind)
        if kind:
            spelled = {problem.path for problem in problems}
            found = _described_problems(parsed, kind, placed[index].page_type, described)
            problems += (problem for problem in found if problem.path not in spelled)
        if uses[parsed.data["id"]] > 1:
            report = warning if isinstance(parsed.entry, Foreign) else error
            problems.append(report("duplicate_id", ("id",), "Another entry has the same id."))
        if entry := parsed.entry:
            reported = {problem.path for problem in problems}
            links = _reference_problems(
                entry, references(parsed, kind), entries, uses, off, described
            )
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


def _described_problems(
    parsed: catalog.Parsed, kind: ExtensionType, page_type: str, described: Described
) -> Iterator[Problem]:
    yield from extension_checks.described_problems(parsed, kind)
    if page_type not in kind.page_types:
        message = f"This type of entry belongs on a {' or '.join(kind.page_types)} page."
        yield warning("page_type", (), message)
    for value in extension_checks.described_values(parsed, kind):
        if value.widget == "variable" and (variable := described.get(str(value.raw.get("ref")))):
            yield from extension_checks.variable_problems(value, *variable)


@lru_cache(maxsize=20_000)
def references(parsed: catalog.Parsed, described: ExtensionType | None) -> References:
    """Remembered, since finding them is most of the work of checking an unchanged draft."""
    if described:
        return extension_checks.described_references(parsed, described)
    found = parsed.entry.references() if parsed.entry else ()
    return tuple((path, str(ref), ref.role) for path, ref in found)


def _reference_problems(
    entry: Entry,
    links: References,
    entries: Mapping[str, Entry],
    running: Collection[str],
    off: Collection[str],
    described: Described,
) -> Iterator[Problem]:
    # Other extensions' entries, Typewriter's Basic ones included, run on with a dangling link.
    report = error if isinstance(entry, Puzzle | Chain | Area) else warning
    for path, ref, role in links:
        if ref in off:
            yield warning("switched_off", path, f"Entry {ref} is switched off.")
        elif ref not in running:
            yield report("dangling", path, f"There is no entry {ref}.")
        elif isinstance(target := entries.get(ref), Foreign):
            kind = described[ref][1] if ref in described else None
            if kind and not fits(role, kind.roles, kind.tags):
                yield warning("wrong_kind", path, _misfit(target, kind.title, role))
            elif role == "stored_fact" and not isinstance(entry, Foreign):
                message = f"{target.label} is another extension's, so hosted play cannot write it."
                yield warning("foreign_fact", path, message)
        elif target and not fits(role, target.roles, tags_of(type(target))):
            yield report("wrong_kind", path, _misfit(target, target.title, role))


def _misfit(target: Entry, title: str, role: str) -> str:
    if role in _ROLES:
        return f"{target.label} is a {title}, not {_ROLES[role]}."
    wanted = role.removeprefix(TAGS).replace("_", " ").replace(",", " or ")
    return f"{target.label} is of the type {title}. This field takes only: {wanted}."
