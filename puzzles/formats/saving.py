"""Saving the network's Puzzle Artifact into the data folder."""

import hashlib
from pathlib import Path

from django.conf import settings
from django.db.models import Count, Max, QuerySet, Sum
from filelock import FileLock, Timeout

from puzzles.content.queries.published import real_pages
from puzzles.content.queries.releases import live_release_id, snapshot_of
from puzzles.formats import live_export
from puzzles.formats.models import KeptFile
from puzzles.formats.typewriter.artifact import artifact_path, write_artifact
from puzzles.formats.typewriter.disk import write_atomically
from puzzles.play.models import Completion, GroupSolve, JournalPage, Presence
from stats.core import processes
from stats.core.audit import audit_head
from stats.ingest.projector import drain
from stats.models import Growth, ImportedTotal, Standing
from stats.rankings import feed

#: Past this many rows the file is written by a child process, since writing it holds the GIL.
LARGE = 1000
_ROW_BYTES = 200
_PATIENCE = 600


def saved_path() -> Path:
    release = snapshot_of(live_release_id())
    pages = real_pages(release) or release.pages
    return Path(settings.DATA_FOLDER, artifact_path(live_export.artifact_id(pages, None)))


def save_artifact(*, wait: bool = False) -> bool:
    """Save it if it has changed, and say so. Without ``wait``, leave it to a save under way."""
    folder = Path(settings.DATA_FOLDER)
    mark_file = folder / "artifact.mark"
    try:
        with FileLock(folder / "artifact.lock", timeout=_PATIENCE if wait else 0):
            drain()
            path = saved_path()
            # Taken first, so that a change made during the save is saved the next time.
            mark, exists = _mark(), path.exists()
            if exists and mark_file.exists() and mark_file.read_bytes() == mark:
                return False
            rows = _rows()
            if not (exists or rows):
                return False
            for abandoned in path.parent.glob(".*.partial"):
                abandoned.unlink()
            if rows > LARGE:
                processes.call(write_saved, with_django=True, nice=10, timeout=_PATIENCE)
            else:
                write_saved()
            write_atomically(mark_file, [mark])
    except Timeout:
        return False
    return True


def is_large() -> bool:
    return _rows() > LARGE


def is_saved(digest: str) -> bool:
    """Whether this is the SHA-256 of the last save."""
    try:
        with saved_path().open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == digest
    except FileNotFoundError:
        return False


def write_saved() -> None:
    chunks = write_artifact(live_export.stats(None), live_export.artifact_rest(None))
    write_atomically(saved_path(), chunks)


def _mark() -> bytes:
    """A digest that changes whenever the artifact may have, from figures that are cheap to read."""
    lasting = [
        table.objects.aggregate(Max("pk"), Count("pk"))
        for table in (Completion, GroupSolve, Presence)
    ]
    played = JournalPage.objects.aggregate(Sum("number")), feed.head()
    imported = ImportedTotal.objects.count(), Growth.objects.aggregate(Max("pk"))
    files = list(_kept().order_by("pk").values_list("digest", flat=True))
    mark = str([lasting, played, imported, files, audit_head()])
    return hashlib.sha256(mark.encode()).hexdigest().encode()


def _rows() -> int:
    """About how many the artifact has, if that is not above ``LARGE``."""
    tables = Standing, Completion, GroupSolve, Presence
    rows = sum(table.objects.all()[: LARGE + 1].count() for table in tables)
    return rows + sum(1 + size // _ROW_BYTES for size in _kept().values_list("size", flat=True))


def _kept() -> QuerySet[KeptFile]:
    return KeptFile.objects.filter(kind=KeptFile.Kind.ARTIFACT)
