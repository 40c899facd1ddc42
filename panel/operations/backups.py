"""Backups: a zip of every table as JSON lines, which either kind of database can load."""

import json
import os
import re
import time
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from tempfile import mkstemp
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from panel.operations import schema
from stats.core.errors import RefusedError

FORMAT = 1
MANIFEST = "puzzlehub-backup.json"
ROWS_AT_ONCE = 2000
_PARTIAL = ".partial"
#: Version 1.0 gave an unfinished file no suffix.
_UNFINISHED = re.compile(r"\..+\.\w{8}\.partial|\.(daily|before-\w+)-[\d-]+\.zip\.\w{8}")
#: Seconds after its last write at which an unfinished file is taken to have lost its writer.
ABANDONED = 60 * 60


def folder() -> Path:
    return Path(settings.DATA_FOLDER) / "backups"


def dated_path(occasion: str) -> Path:
    folder().mkdir(mode=0o700, exist_ok=True)
    return folder() / f"{occasion}-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"


def member(model: type[Model]) -> str:
    """Our own go by their tables, which keep their names when a model is renamed or moved."""
    table = model._meta.db_table
    name = model._meta.label_lower if table.startswith("django_") else table.replace("_", ".", 1)
    return f"{name}.jsonl"


def write_backup(path: Path) -> int:
    """Write the database as it is at one moment, while play goes on. Returns the row count."""
    if path.exists() and not (path.is_file() and _may_replace(path)):
        raise RefusedError(f"{path} exists and is not a backup, so it was left alone.")
    prune_unfinished(path.parent, f".{path.name}.")
    try:
        handle, unfinished = mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=_PARTIAL)
        try:
            with os.fdopen(handle, "wb") as file:
                with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                    rows = _dump(archive)
                file.flush()
                os.fsync(file.fileno())
            Path(unfinished).replace(path)
        finally:
            Path(unfinished).unlink(missing_ok=True)
    except OSError as cause:
        raise RefusedError(f"Cannot write {path}: {cause.strerror}.") from cause
    return rows


def prune_unfinished(directory: Path, prefix: str = ".") -> None:
    """Delete what killed backups have left in a folder."""
    with suppress(OSError):
        for path in directory.iterdir():
            is_ours = path.name.startswith(prefix) and _UNFINISHED.fullmatch(path.name)
            with suppress(OSError):
                if is_ours and time.time() - path.stat().st_mtime > ABANDONED:
                    path.unlink()


def _may_replace(path: Path) -> bool:
    if is_zipfile(path):
        with ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    return not path.stat().st_size


def _dump(archive: ZipFile) -> int:
    with _one_moment():
        migrations = schema.applied()
        if not migrations:
            raise RefusedError("There is nothing to back up: the database is empty.")
        schema.refuse_newer(migrations, "The database")
        counts = {
            member(model): _dump_table(archive, model) for model in schema.models_at(migrations)
        }
    manifest = {"format": FORMAT, "made": timezone.now(), "migrations": migrations, "rows": counts}
    archive.writestr(MANIFEST, json.dumps(manifest, default=str, indent=1))
    return sum(counts.values())


def _dump_table(archive: ZipFile, model: type[Model]) -> int:
    columns = [field.attname for field in model._meta.concrete_fields]
    rows = model._base_manager.order_by().values_list(*columns).iterator(ROWS_AT_ONCE)
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode
    count = 0
    with archive.open(member(model), "w", force_zip64=True) as file:
        file.write(f"{encode(columns)}\n".encode())
        while batch := list(islice(rows, ROWS_AT_ONCE)):
            file.write("".join(f"{encode(row)}\n" for row in batch).encode())
            count += len(batch)
    return count


def _as_text(value: object) -> str:
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


@contextmanager
def _one_moment() -> Iterator[None]:
    """A read-only transaction, which takes no lock that play needs."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield
            return
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
