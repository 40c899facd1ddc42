"""Reading releases. They never change, so each process keeps the last few compiled."""

from functools import lru_cache
from typing import NamedTuple

from puzzles.content.models import Release, Renaming
from puzzles.content.queries.snapshot import Renamings, Snapshot
from puzzles.rules.rulebook import Rulebook
from stats.core.sql import run

_LIVE = """
    SELECT number, digest, renaming.old, renaming.new
    FROM (SELECT number, digest FROM content_release ORDER BY number DESC LIMIT 1) AS live
    LEFT JOIN content_renaming AS renaming ON last_release >= number ORDER BY renaming.id"""


class ReleaseId(NamedTuple):
    """Names a release, as it reads under its servers' present names."""

    number: int
    #: Tells it from a release that had its number before a restore.
    published_digest: str
    #: Those made since it was published.
    renamings: Renamings = ()

    @property
    def digest(self) -> str:
        """That of a draft which has nothing to publish."""
        return snapshot_of(self).digest if self.renamings else self.published_digest


NOTHING_PUBLISHED = ReleaseId(0, "")


def live_release_id() -> ReleaseId:
    if not (rows := run(_LIVE)):
        return NOTHING_PUBLISHED
    number, digest, *_ = rows[0]
    return ReleaseId(number, digest, tuple((old, new) for _, _, old, new in rows if old))


def release_id(number: int) -> ReleaseId:
    digest = Release.objects.filter(number=number).values_list("digest", flat=True).first()
    return ReleaseId(number, digest, renamings_since(number)) if digest else NOTHING_PUBLISHED


def renamings_since(release: int) -> Renamings:
    rows = Renaming.objects.filter(last_release__gte=release).order_by("pk")
    return tuple(rows.values_list("old", "new"))


@lru_cache(maxsize=4)
def snapshot_of(release: ReleaseId) -> Snapshot:
    if release == NOTHING_PUBLISHED:
        return Snapshot()
    published = Snapshot.from_json(Release.objects.get(number=release.number).content)
    return published.renamed(release.renamings)


def rulebook_of(release: ReleaseId, server: str | None) -> Rulebook:
    return _compile(release, frozenset(page.pk for page in snapshot_of(release).pages_on(server)))


@lru_cache(maxsize=16)
def _compile(release: ReleaseId, pages: frozenset[int]) -> Rulebook:
    snapshot = snapshot_of(release)
    entries = (entry.data for page in snapshot.pages if page.pk in pages for entry in page.enabled)
    return Rulebook(entries, snapshot.snippets)
