"""Reading releases. They never change, so each process keeps the last few compiled."""

from functools import lru_cache
from typing import NamedTuple

from puzzles.content.models import Release
from puzzles.content.snapshot import Snapshot
from puzzles.rules.rulebook import Rulebook
from stats.statements import run


class Edition(NamedTuple):
    """Names a release. The digest tells it from one that had its number before a restore."""

    number: int
    digest: str


NOTHING_PUBLISHED = Edition(0, "")


def live_edition() -> Edition:
    rows = run("SELECT number, digest FROM content_release ORDER BY number DESC LIMIT 1")
    return Edition(*rows[0]) if rows else NOTHING_PUBLISHED


def edition(number: int) -> Edition:
    digest = Release.objects.filter(number=number).values_list("digest", flat=True).first()
    return Edition(number, digest) if digest else NOTHING_PUBLISHED


@lru_cache(maxsize=4)
def snapshot_of(release: Edition) -> Snapshot:
    if release == NOTHING_PUBLISHED:
        return Snapshot()
    return Snapshot.from_json(Release.objects.get(number=release.number).content)


def rulebook_of(release: Edition, server: str | None) -> Rulebook:
    return _compile(release, frozenset(page.pk for page in snapshot_of(release).pages_on(server)))


@lru_cache(maxsize=16)
def _compile(release: Edition, pages: frozenset[int]) -> Rulebook:
    snapshot = snapshot_of(release)
    entries = (entry.data for page in snapshot.pages if page.pk in pages for entry in page.enabled)
    return Rulebook(entries, snapshot.snippets)
