"""What Typewriter's panel has, which is seldom what the game plays.

The panel keeps its own copy of every page in memory. It writes that copy to ``staging/`` at each
stop, reload and edit, and reads it from there again, so it never sees what the hub has written to
``pages/``. A publish there puts the whole copy in their place. ``Link.replaced`` has the earlier
values that the copy may still hold, so that they are not taken for edits.
"""

from collections.abc import Iterable
from typing import Any

from puzzles.link.fields import changed_fields, have_fields, with_fields
from puzzles.link.items import SNIPPET, FolderContents, Items, differing
from puzzles.link.models import Link

#: Of an item's earlier values, the first is kept, and this many of the latest.
_LATEST_KEPT = 50


def is_typewriters(holdings: FolderContents) -> bool:
    """Whether Typewriter may have written every page. The hub ends its own with a line break."""
    return not any(b"\n" in holdings.files[path] for path in holdings.pages)


def remember(link: Link, earlier: Items, items: Iterable[str]) -> None:
    """These items have changed in ``pages/``, and the panel may not know."""
    for item in items:
        known = link.replaced.get(item, [])
        if not item.startswith(SNIPPET) and earlier.get(item) not in known:
            link.replaced[item] = [*known[:1], *known[1:][-_LATEST_KEPT:], earlier.get(item)]


def observe(link: Link, pages: Items, panel: Items) -> None:
    """The panel is known to have just this, so it cannot have any other earlier value."""
    for item, known in list(link.replaced.items()):
        if panel.get(item) == pages.get(item):
            del link.replaced[item]
        elif panel.get(item) in known:
            link.replaced[item] = [panel.get(item)]


def unpublished_work(link: Link, pages: Items, staged: Items) -> list[str]:
    """The staged items that equal no version which the server is known to have had."""
    return [
        item
        for item in differing(pages, staged)
        if not item.startswith(SNIPPET) and staged.get(item) not in link.replaced.get(item, ())
    ]


def base_of_publish(link: Link, old: Items, new: Items) -> tuple[Items, list[str]]:
    """What a publish in the panel was edited from, and the items in which it put something back."""
    base, put_back = dict(old), []
    for item in differing(old, new):
        if known := link.replaced.get(item):
            base[item], is_put_back = _base(item, known, old.get(item), new.get(item))
            put_back += [item] * is_put_back
    return {item: value for item, value in base.items() if value is not None}, put_back


def _base(item: str, known: list[Any], was: Any, now: Any) -> tuple[Any, bool]:
    if now in known:
        return now, True
    if not have_fields(item, was, now):
        return next((each for each in known if each is not None), was), False
    base, is_put_back = was, False
    earlier = [each for each in known if have_fields(item, each, now)]
    for name in changed_fields(item, was, now):
        if any(name not in changed_fields(item, each, now) for each in earlier):
            base, is_put_back = with_fields(item, base, now, [name]), True
        elif stale := next((e for e in earlier if name in changed_fields(item, e, was)), None):
            # The hub changed this field too, which whoever edited it may not have seen.
            base = with_fields(item, base, stale, [name])
    return base, is_put_back
