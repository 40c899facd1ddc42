"""The one-click remedies of problems that have an obvious one."""

from dataclasses import dataclass, field
from typing import Any

from puzzles.content.validation import Finding
from puzzles.rules import catalog
from puzzles.rules.entries.puzzle import Artifact, Puzzle


@dataclass(frozen=True)
class Fix:
    label: str
    #: Fields to set on the entry that has the problem.
    values: dict[str, Any] = field(default_factory=dict)
    #: The type of an entry to add.
    add: str | None = None


def fix_for(finding: Finding) -> Fix | None:
    match finding.problem.code:
        case "no_artifact":
            return Fix(f"Add a {Artifact.title}", add=Artifact.blueprint)
        case "farmable":
            return Fix("Pay only once", {"solveOnce": True})
        case "amount" if finding.entry:
            parsed = catalog.parse(finding.entry.data)
            is_variable = any(each.path == ("amount",) for each in parsed.variables)
            if isinstance(parsed.entry, Puzzle) and not is_variable:
                return Fix(f"Set amount to {parsed.entry.steps}", {"amount": parsed.entry.steps})
    return None
