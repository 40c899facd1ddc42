"""What all entries have in common."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import BaseModel

from puzzles.rules.entries.fields import Fields, Ref, widget
from puzzles.rules.problems import Path, Problem

PageType = Literal["sequence", "static", "manifest", "cinematic"]
T = TypeVar("T")


class Entry(Fields):
    """An entry of a page. A subclass with a ``blueprint`` is a type that admins can add."""

    blueprint: ClassVar[str]
    title: ClassVar[str]
    page_type: ClassVar[PageType]
    #: The kinds of reference that may point at this entry; see ``Ref.role``.
    roles: ClassVar[frozenset[str]] = frozenset()
    #: Typewriter has no such type, so exports and linked servers go without it.
    hub_only: ClassVar[bool] = False
    #: What a new entry stores in place of a default that would do harm.
    starts_with: ClassVar[dict[str, Any]] = {}

    id: str
    name: str = ""

    @property
    def label(self) -> str:
        return self.name or self.id

    def problems(self, entries: Mapping[str, "Entry"]) -> Iterator[Problem]:
        """What is wrong with this entry, among the entries that run beside it."""
        return iter(())

    def values_of(self, kind: type[T]) -> Iterator[tuple[Path, T]]:
        """Every value of one kind in this entry, however deep, with its path."""
        return _walk(self, kind, ())

    def references(self) -> Iterator[tuple[Path, Ref]]:
        return ((path, ref) for path, ref in self.values_of(Ref) if ref)


class Ranked(Entry):
    """An entry that has a leaderboard."""

    #: What the public pages draw beside it: an SVG path, stroked on a grid of 24 by 24.
    mark: ClassVar[str] = ""
    #: What they say of an entry with no description. Blank uses the type's docstring.
    for_players: ClassVar[str] = ""

    public_title: str = ""
    """Its name on the public pages. Blank uses the entry's name."""
    public_description: Annotated[str, widget("multiline")] = ""
    """A sentence or two of plain text for the public pages. Blank describes its type."""
    unlisted: bool = False
    """Keeps its leaderboard off the public pages."""

    @property
    def heading(self) -> str:
        spaced = self.label.replace("_", " ")
        return self.public_title.strip() or spaced[:1].upper() + spaced[1:]


class Foreign(Entry):
    """An entry of another extension. The hub keeps it, and hands it to the game server to run."""

    type: str
    data: dict[str, Any]

    @property
    def children(self) -> list[str]:
        children = self.data.get("children")
        return [c for c in children if isinstance(c, str)] if isinstance(children, list) else []

    def references(self) -> Iterator[tuple[Path, Ref]]:
        """Those in the fields that all extensions share; the others cannot be told from text."""
        for field in ("triggers", "children", "criteria", "modifiers"):
            items = self.data.get(field)
            for index, item in enumerate(items if isinstance(items, list) else ()):
                if item and isinstance(item, str):
                    yield (field, index), Ref(item)
                elif isinstance(item, dict) and item.get("fact") and isinstance(item["fact"], str):
                    yield (field, index, "fact"), Ref(item["fact"])


def _walk(value: object, kind: type[T], path: Path) -> Iterator[tuple[Path, T]]:
    if isinstance(value, kind):
        yield path, value
    elif isinstance(value, BaseModel):
        for name, field in type(value).model_fields.items():
            yield from _walk(getattr(value, name), kind, (*path, field.alias or name))
    elif isinstance(value, tuple):
        for index, item in enumerate(value):
            yield from _walk(item, kind, (*path, index))
