"""What a file may not bring into the draft, because the editor's API would refuse it too.

Reading is more lenient, so that a file which an earlier version of the hub kept still opens.
"""

from collections.abc import Mapping
from typing import Any

from puzzles.formats.typewriter.pages import PageFile
from puzzles.formats.typewriter.snippets import snippets_as_written
from puzzles.formats.typewriter.text import Document
from puzzles.rules.catalog import entry_flaw
from puzzles.rules.texts.files import BadFileError, decode
from puzzles.rules.texts.storable import flaw_in, mended


def check_page(file: str, data: bytes, page: PageFile, before: PageFile | None = None) -> None:
    """What the page had ``before`` is in the draft already, and passes."""
    if (flaw := flaw_in(page.extra)) and not (before and before.extra == page.extra):
        raise BadFileError(file, f"The page's own keys cannot be kept. {flaw}")
    known = {entry["id"]: entry for entry in before.entries} if before else {}
    for entry in page.entries:
        if known.get(entry["id"]) != entry and (flaw := entry_flaw(entry)):
            name = str(entry.get("name") or "")[:60]
            label = f"{name} ({entry['id']})" if name else entry["id"]
            cause = f"The entry {label!r} cannot be kept. {flaw}"
            raise Document(file, decode(file, data)).fault(cause, "entries", entry["id"])


def check_snippets(
    file: str, data: bytes, before: Mapping[str, Any] | None = None, prefix: str = ""
) -> None:
    for key, value in snippets_as_written(file, data).items():
        flaw = flaw_in(value) if key.startswith(prefix) else None
        if flaw and not (before and before.get(key) == mended(value)):
            raise BadFileError(file, f"The value of {key!r:.100} cannot be kept. {flaw}")
