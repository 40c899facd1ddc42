"""Saving the network's Puzzle Artifact into the data folder."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

from django.conf import settings
from django.db.models import Count, Max, Sum
from filelock import FileLock, Timeout

from puzzles.content.releases import live_edition, snapshot_of
from puzzles.formats import live_export
from puzzles.formats.models import KeptFile
from puzzles.formats.typewriter.artifact import artifact_path, write_artifact
from puzzles.formats.typewriter.disk import write_atomically
from puzzles.formats.typewriter.text import to_json
from puzzles.play.models import Completion, GroupSolve
from stats.models import AuditRecord, Standing

#: Past this many rows the file is written by a child process, since writing it holds the GIL.
LARGE = 5000
_ROW_BYTES = 200
_PATIENCE = 600
_CHILD = f"import django; django.setup(); from {__name__} import write_saved; write_saved()"


def saved_path() -> Path:
    pages = snapshot_of(live_edition()).pages
    return Path(settings.DATA_FOLDER, artifact_path(live_export.artifact_id(pages, None)))


def save_artifact(*, wait: bool = False) -> bool:
    """Save it if it has changed, and say so. Without ``wait``, leave it to a save under way."""
    folder = Path(settings.DATA_FOLDER)
    mark_file = folder / "artifact.mark"
    try:
        with FileLock(folder / "artifact.lock", timeout=_PATIENCE if wait else 0):
            path = saved_path()
            # Taken first, so that a change made during the save is saved the next time.
            mark, rows = _mark()
            if not path.exists():
                if not rows:
                    return False
            elif mark_file.exists() and mark_file.read_bytes() == mark:
                return False
            for abandoned in path.parent.glob(".*.partial"):
                abandoned.unlink()
            if rows > LARGE:
                _write_in_child()
            else:
                write_saved()
            write_atomically(mark_file, [mark])
    except Timeout:
        return False
    return True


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


def _mark() -> tuple[bytes, int]:
    """A digest that changes when the artifact does, and about how many rows it has.

    The database does the adding up, during which other threads run.
    """
    states = live_export.session_states(None)
    totals = Standing.objects.aggregate(
        Sum("attempts"), Sum("solves"), Sum("best_time_ms"), rows=Count("*")
    )
    solves = [
        table.objects.aggregate(Max("pk"), rows=Count("pk")) for table in (Completion, GroupSolve)
    ]
    kept = KeptFile.objects.filter(kind=KeptFile.Kind.ARTIFACT).order_by("pk")
    files = list(kept.values_list("digest", "size"))
    # Staff can move totals between players without changing their sum.
    audited = AuditRecord.objects.aggregate(Max("pk"))
    mark = to_json([states, str([totals, solves, audited]), files])
    rows = sum(table["rows"] for table in (totals, *solves)) + len(states)
    rows += sum(1 + size // _ROW_BYTES for _, size in files)
    return hashlib.sha256(mark).hexdigest().encode(), rows


def _write_in_child() -> None:
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    # In a session of its own, so that a Ctrl-C meant for the hub does not cut the save short.
    subprocess.run(  # noqa: S603 - a fixed command
        [sys.executable, "-c", _CHILD],
        env=environment,
        check=True,
        timeout=_PATIENCE,
        start_new_session=True,
    )
