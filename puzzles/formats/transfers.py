"""Imports and exports that a browser asks for. A large one runs in a child process.

Parsing or writing megabytes of JSON would otherwise hold the GIL against play. The child keeps its
priority, since play waits for it whenever it has the write lock.
"""

import shutil
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from puzzles.formats import saving
from puzzles.formats.exporting import export_zip
from puzzles.formats.importing import import_folder, read_for_import
from puzzles.formats.reports import ExportReport, ImportReport
from puzzles.play.models import Fact
from stats.core import processes
from stats.core.audit import Actor
from stats.core.errors import RefusedError

#: The largest upload that is imported in the serving process.
SMALL = 64 * 1024


@dataclass(frozen=True)
class Upload:
    path: Path
    actor: Actor
    server: str | None
    dry_run: bool
    staging: bool
    pages_only: bool
    #: Whether its sender may import facts, statistics and names.
    may_bring_live_data: bool


def import_upload(upload: Upload) -> ImportReport:
    if upload.path.stat().st_size > SMALL:
        answer = processes.call(_report_or_refusal, upload, with_django=True)
    else:
        answer = _report_or_refusal(upload)
    if isinstance(answer, str):
        raise RefusedError(answer)
    return answer


def export_download(target: IO[bytes], server: str | None) -> ExportReport:
    if not (saving.is_large() or Fact.objects.all()[saving.LARGE :].exists()):
        return export_zip(target, server=server)
    with TemporaryDirectory() as folder:
        path = Path(folder, "export.zip")
        answer = processes.call(_export_or_refusal, path, server, with_django=True)
        if isinstance(answer, str):
            raise RefusedError(answer)
        with path.open("rb") as file:
            shutil.copyfileobj(file, target)
    return answer


def _report_or_refusal(upload: Upload) -> ImportReport | str:
    is_barred = not upload.may_bring_live_data
    try:
        folder = read_for_import(
            upload.path, staging=upload.staging, pages_only=upload.pages_only or is_barred
        )
        if is_barred and folder.has_live_data:
            folder.notes.append(
                "Facts, statistics and names are live data, which only an owner may import."
            )
        return import_folder(
            folder, upload.path.name,
            actor=upload.actor, server=upload.server, dry_run=upload.dry_run,
        )  # fmt: skip
    except RefusedError as refusal:
        return str(refusal)


def _export_or_refusal(path: Path, server: str | None) -> ExportReport | str:
    try:
        with path.open("wb") as file:
            return export_zip(file, server=server)
    except RefusedError as refusal:
        return str(refusal)
