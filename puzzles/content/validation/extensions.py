"""Whether each server has the extensions that its entries need, and the pages that they name."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from puzzles.content.queries.snapshot import EntrySnapshot, PageSnapshot, Snapshot
from puzzles.rules import catalog
from puzzles.rules.extensions.checks import described_values
from puzzles.rules.extensions.described import ExtensionType, version_order
from puzzles.rules.extensions.installed import Installed
from puzzles.rules.problems import Problem, Severity, warning

NO_EXTENSION, OTHER_VERSION = "no_extension", "extension_version"
#: The same type in another version of its extension.
_ALIKE = "extension_version_alike"


def extension_problems(
    snapshot: Snapshot, installed: Installed
) -> Iterator[tuple[PageSnapshot, EntrySnapshot, Problem]]:
    for page in snapshot.pages if installed.jars else ():
        of_type = cache(lambda blueprint, page=page: list(_of_type(blueprint, page, installed)))
        said: set[str] = set()
        for entry in page.enabled:
            blueprint = catalog.blueprint_of(entry.data)
            for problem in of_type(blueprint):
                # One warning on a page says it. The page's other entries only note it.
                is_repeat = problem.code == _ALIKE and problem.message in said
                said.add(problem.message)
                code = OTHER_VERSION if problem.code == _ALIKE else problem.code
                severity: Severity = "note" if is_repeat else "warning"
                yield page, entry, replace(problem, code=code, severity=severity)
            if kind := installed.type_for(blueprint, page.servers):
                links = _page_problems(entry, kind, page, snapshot, installed)
                yield from ((page, entry, problem) for problem in links)


def _of_type(blueprint: str, page: PageSnapshot, installed: Installed) -> Iterator[Problem]:
    """Each names the servers on which it holds."""
    kind, servers = installed.type_for(blueprint, page.servers), defaultdict(list)
    for server in filter(page.runs_on, installed.servers):
        problem = _lack(blueprint, kind, server, installed)
        if kind and not problem:
            problem = _difference(kind, server, page, installed)
        if problem:
            servers[problem].append(server)
    for problem, names in servers.items():
        yield replace(problem, message=f"On {', '.join(names)}: {problem.message}")


def _lack(
    blueprint: str, kind: ExtensionType | None, server: str, installed: Installed
) -> Problem | None:
    """A link has seen the whole folder, so what it did not find is missing whatever was dropped."""
    jars = [jar for jar in installed.jars if jar.server == server and jar.is_linked]
    found = [jar.extension for jar in jars if jar.extension]
    if catalog.is_hub_only({"type": blueprint}) or any(blueprint in each.types for each in found):
        return None
    if kind and any(each.name == kind.extension for each in found):
        return None
    if not jars:
        if not kind or installed.extension_on(server, kind.extension):
            return None
        message = (
            f"The {kind.extension} extension is not among those known there. "
            "Without it, the server skips this entry."
        )
    elif kind:
        message = f"The {kind.extension} extension is not installed, so this entry is skipped."
    else:
        message = f"No installed extension has the type {blueprint:.60}, so this entry is skipped."
    if broken := [jar.file for jar in jars if not jar.extension]:
        message += f" It may be in {' or '.join(broken[:3])}, which cannot be read."
    return warning(NO_EXTENSION, (), message)


def _difference(
    kind: ExtensionType, server: str, page: PageSnapshot, installed: Installed
) -> Problem | None:
    extension = installed.extension_on(server, kind.extension)
    if not extension:
        return None
    has = f"The {extension.name} extension is version {extension.version}"
    if not (theirs := extension.types.get(kind.blueprint)):
        return warning(OTHER_VERSION, (), f"{has}, which has no {kind.title}. It skips this entry.")
    ours, others = (
        {name: field.signature for name, field in (each.record.data_blueprint.fields or {}).items()}
        for each in (kind, theirs)
    )
    # Versions that have the same type share one form, which may be from a server not of this page.
    beside = (
        installed.extension_on(s, extension.name) for s in installed.servers if page.runs_on(s)
    )
    newest = max(filter(None, beside), key=lambda each: version_order(each.version))
    both = f"{has}, and this form is from {newest.version}."
    if names := [name for name in ours | others if ours.get(name) != others.get(name)]:
        return warning(OTHER_VERSION, (), f"{both} These fields differ: {', '.join(names)}.")
    if extension.version != newest.version:
        return warning(_ALIKE, (), f"{both} This entry has the same fields in both.")
    return None


def _page_problems(
    entry: EntrySnapshot, kind: ExtensionType, page: PageSnapshot, snapshot: Snapshot,
    installed: Installed,
) -> Iterator[Problem]:  # fmt: skip
    for path, schema, key in described_values(catalog.parse(entry.data), kind):
        if schema.get("x-widget") != "page" or not key or not isinstance(key, str):
            continue
        named, wanted = [each for each in snapshot.pages if each.key == key], schema["x-page-type"]
        servers = filter(page.runs_on, installed.servers)
        lacking = [name for name in servers if not any(each.runs_on(name) for each in named)]
        if not named:
            yield warning("dangling", path, f"There is no page {key:.60}.")
        elif wanted and all(each.type != wanted for each in named):
            yield warning("wrong_kind", path, f"{named[0].name} is not a {wanted} page.")
        elif lacking:
            message = f"The page {named[0].name} does not run on {', '.join(lacking)}."
            yield warning("dangling", path, message)
