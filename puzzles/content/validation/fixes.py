"""The one-click remedies of problems that have an obvious one."""

import re
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from hashlib import sha256
from itertools import count
from typing import Any

from puzzles.content.queries.differences import FieldChange
from puzzles.content.queries.snapshot import EntrySnapshot, PageSnapshot, Snapshot
from puzzles.content.validation.findings import Finding
from puzzles.content.validation.worlds import NO_SUCH_WORLD, in_world
from puzzles.rules import catalog
from puzzles.rules.entries.actions.commands import PlayerCommand
from puzzles.rules.entries.puzzle import Artifact, Puzzle
from puzzles.rules.flow.farming import FARMABLE
from puzzles.rules.problems import Path
from puzzles.rules.typewriter.paying_once import Surroundings, guard_for, guard_on
from puzzles.rules.typewriter.values import is_variable, value_at, with_value
from puzzles.servers.extensions import installed
from puzzles.servers.models import GameServer

PAY_ONCE = "Pay only once"


@dataclass(frozen=True)
class Fix:
    label: str
    #: To the entry or the snippet that has the problem. An ``after`` of None takes a value out.
    changes: list[FieldChange] = field(default_factory=list)
    #: The same changes, as whole fields to set on the entry.
    values: dict[str, Any] = field(default_factory=dict)
    #: The type of a blank entry to add.
    add: str | None = None
    #: Entries to add as they are.
    additions: list[catalog.EntryData] = field(default_factory=list)
    #: The servers on which what is added must run; None is all of them.
    servers: list[str] | None = None


class Fixes:
    def __init__(self, draft: Snapshot) -> None:
        self._draft = draft
        self._surroundings = cache(self._running_on)

    def of(self, finding: Finding) -> Fix | None:
        page, entry, problem = finding.page, finding.entry, finding.problem
        correction = problem.correction
        if correction and finding.snippet:
            before = self._draft.snippets[finding.snippet]
            return Fix(correction.label, [FieldChange((), before, correction.value)])
        if not (page and entry):
            return None
        if correction and problem.code == NO_SUCH_WORLD:
            positions = in_world(catalog.parse(entry.data), problem.path, correction.value)
            return _setting(correction.label, entry, positions)
        if correction:
            return _setting(correction.label, entry, {correction.path: correction.value})
        if problem.code == "no_artifact":
            servers = self._lacking_an_artifact(page)
            return Fix(f"Add a {Artifact.title}", add=Artifact.blueprint, servers=servers)
        if problem.code == "chain_trigger":
            return self._starting_by_command(page, entry, problem.path)
        if problem.code in (FARMABLE, "solve_once"):
            return self._paying_once(page, entry, str(problem.path[0]))
        if problem.code == "amount" and not is_variable(entry.data.get("amount")):
            puzzle = catalog.parse(entry.data).entry
            if isinstance(puzzle, Puzzle):
                return _setting(f"Set amount to {puzzle.steps}", entry, {("amount",): puzzle.steps})
        return None

    def dismissal_of(self, finding: Finding) -> Fix | None:
        """The change by which the owner says that they mean what a warning is about."""
        if not (finding.entry and (meant := finding.problem.dismissal)):
            return None
        return _setting(meant.label, finding.entry, {meant.path: meant.value})

    @cached_property
    def _linked(self) -> list[str]:
        return list(GameServer.objects.linked().values_list("name", flat=True))

    @cached_property
    def _keys(self) -> set[str]:
        return {entry.key for page in self._draft.pages for entry in page.entries}

    def _new_key(self, entry: EntrySnapshot, purpose: str) -> str:
        # The same at each validation, so that the editor sees nothing new in its answer.
        seeds = (f"{entry.pk} {entry.key} {purpose} {turn}" for turn in count())
        keys = (sha256(seed.encode()).hexdigest()[:15] for seed in seeds)
        return next(key for key in keys if key not in self._keys)

    def _starting_by_command(
        self, page: PageSnapshot, entry: EntrySnapshot, path: Path
    ) -> Fix | None:
        """A Paper server starts a chain only by its command."""
        chain, key = value_at(entry.data, path), self._new_key(entry, f"chain {path}")
        if not isinstance(chain, str) or not re.fullmatch(r"[\w.+-]+", chain, re.ASCII):
            return None
        command = catalog.new_entry(PlayerCommand.blueprint, key, "start_chain")
        command["command"] = f"typewriter puzzle chain {chain}"
        fix = _setting("Start it with that command", entry, {path: key})
        return replace(fix, additions=[command], servers=page.servers)

    def _paying_once(self, page: PageSnapshot, entry: EntrySnapshot, name: str) -> Fix | None:
        """``name`` is the field that has the warning."""
        is_hosted = not any(map(page.runs_on, self._linked))
        if name == "rewardOnce" or (name == "solveOnce" and is_hosted):
            return _setting(PAY_ONCE, entry, {(name,): True})
        new_key = partial(self._new_key, entry)
        if (paying := catalog.parse(entry.data).entry) is None:
            return None
        if isinstance(paying, Puzzle) and name in ("solveOnce", "onComplete"):
            among = self._surroundings(None if page.servers is None else tuple(page.servers))
            values, additions = guard_for(paying, entry.data, among, new_key)
        else:
            values, additions = guard_on(paying, entry.data, name, new_key)
        fix = _setting(PAY_ONCE, entry, {(key,): value for key, value in values.items()})
        return Fix(fix.label, fix.changes, fix.values, additions=additions, servers=page.servers)

    def _running_on(self, servers: tuple[str, ...] | None) -> Surroundings:
        pages = (p for p in self._draft.pages if servers is None or any(map(p.runs_on, servers)))
        return Surroundings(entry.data for page in pages for entry in page.enabled)

    def _lacking_an_artifact(self, page: PageSnapshot) -> list[str] | None:
        """So that no server gets a second one."""
        holders = [
            each
            for each in self._draft.pages
            if any(catalog.blueprint_of(row.data) == Artifact.blueprint for row in each.enabled)
        ]
        if not holders:
            return page.servers
        names = GameServer.objects.order_by("name").values_list("name", flat=True)
        return [n for n in names if page.runs_on(n) and not any(h.runs_on(n) for h in holders)]


def _setting(label: str, entry: EntrySnapshot, wanted: dict[Path, Any]) -> Fix:
    changes = [FieldChange(at, value_at(entry.data, at), value) for at, value in wanted.items()]
    data = entry.data
    for path, value in wanted.items():
        data = with_value(data, path, value)
    # Setting fields cannot take one out, so it gets its default.
    if any(path[0] not in data for path in wanted):
        blueprint = catalog.blueprint_of(data)
        kind = installed().type_for(blueprint, None)
        data = (kind.new_entry() if kind else catalog.new_entry(blueprint, "", "")) | data
    return Fix(label, changes, {str(path[0]): data.get(str(path[0])) for path in wanted})
