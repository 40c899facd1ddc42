"""``pages/<id>.json``."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any, get_args

from puzzles.formats.typewriter import limits
from puzzles.formats.typewriter.cleaning import clean_entry
from puzzles.formats.typewriter.disk import json_name
from puzzles.formats.typewriter.text import Document, to_json
from puzzles.rules.catalog import EntryData
from puzzles.rules.entries.entry import PageType
from puzzles.rules.entries.fields import INT_MAX, INT_MIN

#: The key in ``extra`` that lists the optional keys which the file did without.
OMITTED = "_omitted"
_OPTIONAL = ("id", "chapter", "priority")
_OWN = ("name", "type", "entries", OMITTED, *_OPTIONAL)
_NAME_LENGTH = 10_000


@dataclass(frozen=True)
class PageFile:
    key: str
    name: str
    type: str
    entries: list[EntryData]
    chapter: str = ""
    priority: int = 0
    #: The file's other keys, such as ``version``.
    extra: dict[str, Any] = field(default_factory=dict)


def read_page(file: str, data: bytes) -> PageFile:
    """As in Typewriter, the file's name is the page's id, whatever the file says."""
    document = Document.of(file, data, limits.PAGE_BYTES)
    page = document.parse()
    document.check_nesting(page)
    for required in ("name", "type", "entries"):
        if page.get(required) is None:
            raise document.fault(f'The page has no "{required}".')
    kind = str(page["type"]).strip().lower()
    if kind not in get_args(PageType):
        kinds = ", ".join(get_args(PageType))
        cause = f"The page's type should be one of {kinds}, not {page['type']!r:.40}."
        raise document.fault(cause, str(page["type"]))
    if not isinstance(page["entries"], list):
        raise document.fault('"entries" should be a list, in [ and ].', "entries")
    path = PurePosixPath(file)
    escaped = isinstance(page.get("id"), str) and json_name(page["id"]) == path.name
    extra = {key: value for key, value in page.items() if key not in _OWN}
    if omitted := [key for key in _OPTIONAL if key not in page]:
        extra[OMITTED] = omitted
    return PageFile(
        document.label(page["id"] if escaped else path.stem, "The page's id", limits.ID_LENGTH),
        document.label(page["name"], "The page's name", _NAME_LENGTH, "name"),
        kind,
        [_entry(document, number, entry) for number, entry in enumerate(page["entries"], 1)],
        document.label(page.get("chapter") or "", "The chapter", _NAME_LENGTH, "chapter"),
        document.whole_number(page.get("priority"), range(INT_MIN, INT_MAX + 1), "priority"),
        extra,
    )


def write_page(page: PageFile) -> bytes:
    """On one line. Only the line break at its end tells it from a page that Typewriter wrote."""
    content = {
        "id": page.key,
        "name": page.name,
        "type": page.type,
        "entries": [_with_type(entry) for entry in page.entries],
        "chapter": page.chapter,
        "priority": page.priority,
    }
    for key in page.extra.get(OMITTED, ()):
        if key == "id" or not content[key]:
            del content[key]
    others = {key: value for key, value in page.extra.items() if key not in _OWN}
    return to_json(content | others) + b"\n"


def _entry(document: Document, number: int, entry: Any) -> EntryData:
    if not isinstance(entry, dict):
        raise document.fault(f"Entry {number} should be an object, in {{ and }}.", "entries")
    place = "entries", str(entry.get("name"))
    if entry.get("id") in (None, ""):
        raise document.fault(f'Entry {number} has no "id".', *place)
    key = document.label(entry["id"], f"The id of entry {number}", limits.ID_LENGTH, *place)
    return clean_entry(_with_type(entry | {"id": key}))


def _with_type(entry: EntryData) -> EntryData:
    """Older engines read only ``type``; newer ones prefer ``blueprintId``."""
    return entry | {"type": entry["blueprintId"]} if entry.get("blueprintId") else entry
