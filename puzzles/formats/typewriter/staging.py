"""Comparing ``staging/`` with ``pages/``.

Typewriter saves its panel's copy there at every stop, edited or not, so only a difference says
anything. Even that may be an old copy of an entry that has since been changed in ``pages/``.
"""

from contextlib import suppress
from typing import NamedTuple

from puzzles.formats.typewriter import limits
from puzzles.formats.typewriter.pages import read_page
from puzzles.formats.typewriter.sources import SourceFile, json_in
from puzzles.rules.catalog import EntryData
from puzzles.rules.texts.files import BadFileError

_NAMED = 5


class StagedEntries(NamedTuple):
    """The names of the entries that staging/ has otherwise than pages/, or that only one has."""

    names: tuple[str, ...] = ()

    def __str__(self) -> str:
        count, listed = len(self.names), ", ".join(self.names[:_NAMED])
        return (
            f"The copy that Typewriter's panel keeps in staging/ differs from pages/ in {count:,} "
            f"{'entry' if count == 1 else 'entries'} ({listed}{', …' * (count > _NAMED)}). "
            "That may be work which was never published there, or just an old copy."
        )


def staged_entries(files: list[SourceFile]) -> StagedEntries:
    if not (staged := _entries(json_in("staging", files))):
        return StagedEntries()
    played = _entries(json_in("pages", files))
    differing = [
        found[0] for key, found in (played | staged).items() if staged.get(key) != played.get(key)
    ]
    names = (str(entry.get("name") or entry["id"])[:60] for entry in differing)
    return StagedEntries(tuple("".join(filter(str.isprintable, name)) for name in names))


def _entries(files: list[SourceFile]) -> dict[str, list[EntryData]]:
    """By id. What cannot be read is passed over, since a remark must not stop an import."""
    found: dict[str, list[EntryData]] = {}
    if sum(file.size for file in files) <= limits.ALL_PAGES_BYTES:
        for file in files[: limits.PAGES]:
            with suppress(BadFileError):
                for entry in read_page(file.path, file.read(limits.PAGE_BYTES)).entries:
                    found.setdefault(entry["id"], []).append(entry)
    return found
