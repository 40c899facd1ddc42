"""Making the data folder and the database ready, as every command does first."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import Error as DatabaseError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from panel.operations import backups, schema
from panel.operations.locks import no_hub_running, own_connection
from stats.core import time_zone
from stats.core.errors import RefusedError

logger = logging.getLogger(__name__)

_MIGRATION_LOCK = 0x70757A6D


def prepare() -> None:
    with preparing():
        applied = schema.applied()
        schema.refuse_newer(applied, "The database")
        if applied and _is_behind():
            _upgrade()
        else:
            migrate()
        time_zone.refresh()


def migrate() -> None:
    if _is_behind():
        call_command("migrate", verbosity=0, interactive=False)


@contextmanager
def preparing() -> Iterator[None]:
    """A data folder that exists, and the lock under which the database's tables may change."""
    folder = settings.DATA_FOLDER
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        with FileLock(folder / "prepare.lock"), reaching_database():
            str(settings.SECRET_KEY)  # Made under the lock, so that all processes get the same.
            with _database_lock():
                yield
    except OSError as cause:
        raise RefusedError(
            f"Cannot write to the data folder {folder}: {cause.strerror}. "
            "Set PUZZLEHUB_DATA to another."
        ) from cause


@contextmanager
def reaching_database() -> Iterator[None]:
    try:
        yield
    except DatabaseError as cause:
        raise RefusedError(f"Cannot use the database: {' '.join(str(cause).split())}") from cause


def _upgrade() -> None:
    """An older hub could no longer save its play in the new tables."""
    with no_hub_running("It is an older version, so stop it before you use this one."):
        kept = backups.dated_path("before-upgrade")
        backups.write_backup(kept)
        logger.warning("Upgrading the database. It is backed up as it was in %s", kept)
        migrate()


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


@contextmanager
def _database_lock() -> Iterator[None]:
    """Hubs on several machines share PostgreSQL, but not a data folder."""
    if connection.vendor != "postgresql":
        yield
        return
    with own_connection() as holder:
        holder.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        yield
