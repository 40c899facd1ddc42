"""Who made each of the draft's unpublished changes, from the histories of its rows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

from puzzles.content.models import PageRevision, Revision, SnippetRevision
from puzzles.content.queries.differences import (
    MOVED,
    RUNS_ON,
    SWITCHED,
    Difference,
    FieldChange,
    field_changes,
)
from puzzles.content.queries.snapshot import Snapshot
from puzzles.rules.problems import Path
from puzzles.rules.texts.snippets import default_of

_DELETED = ("deleted",)


@dataclass(frozen=True)
class AuthoredChange(FieldChange):
    authors: list[str]


class _Save(NamedTuple):
    author: str
    paths: list[Path]


class _Version(NamedTuple):
    page: int
    data: Any
    enabled: bool
    deleted: bool


def with_authors(differences: Sequence[Difference], released: Snapshot) -> list[Difference]:
    """For differences from ``released`` to the draft. Authors come in the order of their saves."""
    pages = _saves_of_pages({each.page_id for each in differences if each.page_id})
    entries = _saves_of_entries({each.entry for each in differences if each.entry}, released)
    snippets = _saves_of_snippets([d.name for d in differences if d.subject == "snippet"], released)

    def authored(difference: Difference) -> Difference:
        if difference.subject == "snippet":
            return _authored(difference, snippets[difference.name])
        of_page = pages[difference.page_id or 0]
        if difference.subject == "page":
            return _authored(difference, of_page, only_last=difference.kind != "added")
        saves = entries.get(difference.entry or 0, [])
        if difference.kind == "removed" and not difference.changes:
            saves = _touching(saves, [_DELETED, MOVED])[-1:]
        # An entry that no save of its own accounts for came or went with its page.
        return _authored(difference, saves or _touching(of_page, [_DELETED, RUNS_ON])[-1:])

    return list(map(authored, differences))


def _authored(difference: Difference, saves: list[_Save], *, only_last: bool = False) -> Difference:
    """``only_last`` is for saves that may reach back before the release."""

    def authors(paths: list[Path]) -> list[str]:
        found = _touching(saves, paths)
        return _names(found[-1:] if only_last else found or saves)

    changes = [
        AuthoredChange(**vars(one), authors=authors([one.path])) for one in difference.changes
    ]
    if changes:
        names = list(dict.fromkeys(name for change in changes for name in change.authors))
    else:
        names = authors([_DELETED, RUNS_ON] if difference.kind == "removed" else [])
    return replace(difference, changes=[*changes], authors=names)


def _touching(saves: list[_Save], paths: list[Path]) -> list[_Save]:
    def overlap(one: Path, other: Path) -> bool:
        return one[: len(other)] == other[: len(one)]

    return [s for s in saves if any(overlap(own, path) for own in s.paths for path in paths)]


def _names(saves: Iterable[_Save]) -> list[str]:
    return list(dict.fromkeys(save.author for save in saves if save.author))


def _saves_of_pages(pks: set[int]) -> dict[int, list[_Save]]:
    saves = defaultdict(list)
    rows = PageRevision.objects.filter(page__in=pks).order_by("pk")
    for page, author, settings in rows.values_list("page", "author", "settings"):
        paths: list[Path] = [RUNS_ON if name == "servers" else (name,) for name in settings]
        saves[page].append(_Save(author, paths))
    return saves


def _saves_of_entries(pks: set[int], released: Snapshot) -> dict[int, list[_Save]]:
    """Those since each was last as the release has it. A release does not record versions."""
    bases = {
        entry.pk: _Version(page.pk, entry.data, entry.enabled, deleted=False)
        for page in released.pages
        for entry in page.entries
        if entry.pk in pks
    }
    saves, revisions = defaultdict(list), Revision.objects.order_by("pk")
    for pk, author in revisions.filter(entry__in=pks - bases.keys()).values_list("entry", "author"):
        saves[pk].append(_Save(author, []))
    histories: dict[int, list[tuple[str, _Version]]] = defaultdict(list)
    rows = revisions.filter(entry__in=bases).values_list("entry", "author", *_Version._fields)
    for pk, author, *version in rows.iterator():
        if _Version(*version) == bases[pk]:
            histories[pk] = []
        else:
            histories[pk].append((author, _Version(*version)))
    for pk, history in histories.items():
        steps = pairwise([("", bases[pk]), *history])
        saves[pk] = [_Save(author, list(_paths(old, new))) for (_, old), (author, new) in steps]
    return saves


def _paths(old: _Version, new: _Version) -> Iterator[Path]:
    yield from (change.path for change in field_changes(old.data, new.data))
    for path, name in ((MOVED, "page"), (SWITCHED, "enabled"), (_DELETED, "deleted")):
        if getattr(old, name) != getattr(new, name):
            yield path


def _saves_of_snippets(keys: list[str], released: Snapshot) -> dict[str, list[_Save]]:
    histories = defaultdict(list)
    rows = SnippetRevision.objects.filter(key__in=keys).order_by("-pk")
    for key, author, value in rows.values_list("key", "author", "value"):
        histories[key].append((author, default_of(key) if value is None else value))

    def saves(key: str) -> list[_Save]:
        base = released.snippets.get(key, default_of(key))
        since = list(takewhile(lambda save: save[1] != base, histories[key]))
        return [_Save(author, []) for author, _ in reversed(since)]

    return {key: saves(key) for key in keys}
