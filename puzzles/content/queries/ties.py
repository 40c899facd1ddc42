"""What each page and entry offers to the others on its server, and what it needs of them."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import Any, NamedTuple

from puzzles.content.models import Page
from puzzles.content.queries.snapshot import EntrySnapshot, PageSnapshot
from puzzles.rules import catalog
from puzzles.rules.entries.entry import Foreign
from puzzles.rules.entries.fields import AudienceRef
from puzzles.rules.entries.puzzle import Artifact, Puzzle

#: Typewriter fills these in from the entry with that id or name.
_PLACEHOLDER = re.compile(r"%typewriter_([^%:\s]+)[^%\s]*%")
_IDENTITY = frozenset({"id", "name", "type", "blueprintId"})


class Kind(Enum):
    ENTRY = auto()
    PLACEHOLDER = auto()
    CINEMATIC = auto()
    #: An audience filter above the entry, without which a puzzle is offered to everyone.
    FILTER = auto()
    ARTIFACT = auto()
    #: A page's file.
    FILE = auto()


#: A server should have at most one of each of these.
UNIQUE = frozenset({Kind.ENTRY, Kind.ARTIFACT, Kind.FILE})
Tie = tuple[Kind, str]


class Ties(NamedTuple):
    offers: frozenset[Tie]
    #: These may include what nothing offers, such as any text of another extension's entry.
    needs: frozenset[Tie] = frozenset()


def ties_of_page(page: PageSnapshot) -> Ties:
    played = {(Kind.CINEMATIC, page.key)} if page.type == Page.Type.CINEMATIC else set()
    return Ties(frozenset({(Kind.FILE, page.key.casefold()), *played}))


def ties_of_entry(entry: EntrySnapshot) -> Ties:
    offers, needs = _ties_of(catalog.parse(entry.data))
    return Ties(offers | {(Kind.PLACEHOLDER, str(entry.data.get("name")))}, needs)


@lru_cache(maxsize=20_000)
def _ties_of(parsed: catalog.Parsed) -> Ties:
    key, entry = str(parsed.data["id"]), parsed.entry
    texts = set(_texts_in([value for name, value in parsed.data.items() if name not in _IDENTITY]))
    offers, needs = {(Kind.ENTRY, key), (Kind.PLACEHOLDER, key)}, {(Kind.FILTER, key)}
    needs |= {(Kind.PLACEHOLDER, name) for text in texts for name in _PLACEHOLDER.findall(text)}
    needs |= {(Kind.ENTRY, variable.ref) for variable in parsed.variables}
    for path, ref in entry.references() if entry else ():
        needs.add((Kind.ENTRY, str(ref)))
        if isinstance(ref, AudienceRef) or path[0] == "children":
            offers.add((Kind.FILTER, str(ref)))
    if entry is None or isinstance(entry, Foreign):
        # Its server may never have described its type, and an id is random enough to tell.
        needs |= {(kind, text) for kind in (Kind.ENTRY, Kind.CINEMATIC) for text in texts}
    elif isinstance(entry, Artifact):
        offers.add((Kind.ARTIFACT, ""))
    elif isinstance(entry, Puzzle) and not entry.hub_only:
        needs.add((Kind.ARTIFACT, ""))
    return Ties(frozenset(offers), frozenset(needs))


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from value
        yield from _texts_in(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from _texts_in(item)
