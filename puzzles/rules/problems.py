"""What validation finds."""

from dataclasses import dataclass
from typing import Literal

Path = tuple[str | int, ...]
Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True, slots=True)
class Problem:
    """A finding about one entry. An error blocks a publish; a note is good news or context."""

    severity: Severity
    code: str
    path: Path
    message: str

    @property
    def field(self) -> str:
        """The path as an admin reads it, such as ``levers[2].position``."""
        parts = (f"[{part}]" if isinstance(part, int) else f".{part}" for part in self.path)
        return "".join(parts).removeprefix(".")


def error(code: str, path: Path, message: str) -> Problem:
    return Problem("error", code, path, message)


def warning(code: str, path: Path, message: str) -> Problem:
    return Problem("warning", code, path, message)


def note(code: str, path: Path, message: str) -> Problem:
    return Problem("note", code, path, message)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
