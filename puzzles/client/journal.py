"""What a game server must not forget when it stops: its last effect and its unanswered batches."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self


class Sealed(NamedTuple):
    """A batch, as the frame that carries it."""

    stream: str
    seq: int
    frame: str


@dataclass(frozen=True)
class Journal:
    applied: int = 0
    batches: list[Sealed] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            saved = json.loads(path.read_bytes())
            return cls(saved["applied"], [Sealed(*each) for each in saved["batches"]])
        except FileNotFoundError:
            return cls()
        except (ValueError, LookupError, TypeError) as cause:
            raise ValueError(f"{path} is not a game client's journal.") from cause

    def write(self, path: Path) -> None:
        """Replace the file whole, so that a crash leaves either the old one or the new."""
        draft = path.with_name(f"{path.name}.new")
        with draft.open("w", encoding="utf-8") as file:
            json.dump({"applied": self.applied, "batches": self.batches}, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        if os.name == "posix":
            folder = os.open(path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
