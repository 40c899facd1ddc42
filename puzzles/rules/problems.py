"""What validation finds."""

from dataclasses import dataclass
from dataclasses import field as dataclass_field
from typing import Any, Literal, NamedTuple

Path = tuple[str | int, ...]
Severity = Literal["error", "warning", "note"]


class Correction(NamedTuple):
    """The one value that mends a problem."""

    #: On its button.
    label: str
    path: Path
    #: None takes out what is there.
    value: Any


@dataclass(frozen=True, slots=True)
class Problem:
    """A finding about one entry. An error blocks a publish; a note is good news or context."""

    severity: Severity
    code: str
    path: Path
    message: str
    correction: Correction | None = dataclass_field(default=None, compare=False)
    #: The value by which the owner says that they mean it, which ends the warning.
    dismissal: Correction | None = dataclass_field(default=None, compare=False)
    #: For a verdict: whether it takes blocks that are not known to be as the puzzle needs them.
    is_assumed: bool = False

    @property
    def field(self) -> str:
        """The path as an admin reads it, such as ``levers[2].position``."""
        parts = (f"[{part}]" if isinstance(part, int) else f".{part}" for part in self.path)
        return "".join(parts).removeprefix(".")


def error(code: str, path: Path, message: str, correction: Correction | None = None) -> Problem:
    return Problem("error", code, path, message, correction)


def warning(code: str, path: Path, message: str, correction: Correction | None = None) -> Problem:
    return Problem("warning", code, path, message, correction)


def note(code: str, path: Path, message: str) -> Problem:
    return Problem("note", code, path, message)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
