"""Making the data folder and the database ready, as every command does first."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import Error as DatabaseError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from stats.audit import RefusedError

_MIGRATION_LOCK = 0x70757A6D


def prepare() -> None:
    folder = settings.DATA_FOLDER
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        with FileLock(folder / "prepare.lock"):
            str(settings.SECRET_KEY)  # Made under the lock, so that all processes get the same.
            _migrate()
    except OSError as cause:
        raise RefusedError(
            f"Cannot write to the data folder {folder}: {cause.strerror}. "
            "Set PUZZLEHUB_DATA to another."
        ) from cause
    except DatabaseError as cause:
        reason = " ".join(str(cause).split())
        raise RefusedError(f"Cannot use the database: {reason}") from cause


def _migrate() -> None:
    with _database_lock():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)


@contextmanager
def _database_lock() -> Iterator[None]:
    """Hubs on several machines share PostgreSQL, but not a data folder."""
    if connection.vendor != "postgresql":
        yield
        return
    # A connection of its own: the pool would retry in silence, and hide why it cannot connect.
    with connection.wrap_database_errors:
        holder = connection.Database.connect(**connection.get_connection_params())  # type: ignore[attr-defined]
    with holder:
        holder.autocommit = True
        holder.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        yield
