"""Replacing the database with a backup."""

import json
import zlib
from itertools import islice
from pathlib import Path
from shutil import move
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.db.models import Model

from panel.operations import backups, schema
from panel.operations.locks import no_hub_running
from panel.operations.preparation import migrate, preparing
from puzzles.play.actions.prizes import doubt_after_restore
from puzzles.play.actions.withheld import withhold_after_restore
from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError

_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, ValidationError)


class Restored(NamedTuple):
    #: Where the data that it replaced was put, if there was any.
    replaced: Path | None
    #: How many rewards that were waiting at the backup now wait for staff.
    withheld: int
    #: How many prizes that were unpaid at the backup are now unsure.
    unsure: int


def restore_backup(path: Path, *, actor: Actor) -> Restored:
    """All or nothing."""
    try:
        with _open(path) as archive:
            manifest = _manifest(archive, path)
            with preparing(), no_hub_running():
                replaced = _keep_current()
                _replace(archive, manifest)
                migrate()
                withheld, unsure = withhold_after_restore(), doubt_after_restore()
    except _DAMAGE as cause:
        raise RefusedError(f"{path} is damaged, and nothing was restored: {cause}") from cause
    audit(
        actor, "restore", path.name, after={"made": manifest["made"], "rewards on hold": withheld}
    )
    return Restored(replaced, withheld, unsure)


def _open(path: Path) -> ZipFile:
    try:
        return ZipFile(path)
    except OSError as cause:
        raise RefusedError(f"Cannot read {path}: {cause.strerror}.") from cause
    except BadZipFile as cause:
        raise RefusedError(f"{path} is not a Puzzlehub backup, or is cut short.") from cause


def _manifest(archive: ZipFile, path: Path) -> dict[str, Any]:
    if backups.MANIFEST not in archive.namelist():
        raise RefusedError(f"{path} is not a Puzzlehub backup.")
    if broken := archive.testzip():
        raise BadZipFile(f"{broken} fails its checksum.")
    manifest: dict[str, Any] = json.loads(archive.read(backups.MANIFEST))
    if manifest["format"] != backups.FORMAT:
        raise RefusedError(f"{path} is from a newer Puzzlehub. Upgrade Puzzlehub first.")
    manifest["migrations"] = [tuple(each) for each in manifest["migrations"]]
    schema.refuse_newer(manifest["migrations"], str(path))
    return manifest


def _keep_current() -> Path | None:
    kept = backups.dated_path("before-restore")
    try:
        if not schema.applied():
            return None
        backups.write_backup(kept)
    except (DatabaseError, schema.NewerDataError) as cause:
        if connection.vendor != "sqlite":
            raise RefusedError(
                f"The database cannot be backed up first, so restore into an empty one. {cause}"
            ) from cause
        # A damaged file is the likeliest reason for a restore. It is moved aside whole.
        connection.close()
        kept = kept.with_suffix(".sqlite3")
        for suffix in ("", "-wal", "-shm"):
            if (part := Path(f"{connection.settings_dict['NAME']}{suffix}")).exists():
                move(part, f"{kept}{suffix}")
    return kept


def _replace(archive: ZipFile, manifest: dict[str, Any]) -> None:
    models = schema.models_at(manifest["migrations"])
    ours = {model._meta.db_table for model in schema.models_at(schema.applied())}
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with (
        connection.constraint_checks_disabled(),
        transaction.atomic(),
        connection.cursor() as cursor,
    ):
        for table in (*ours, "django_migrations"):
            cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)}{cascade}")
        schema.create_tables(manifest["migrations"])
        if connection.vendor == "postgresql":
            # A migration that adds a foreign key has it checked at once for the rest of the
            # transaction, and the tables are loaded in no particular order.
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        if connection.vendor == "postgresql":
            # Or a trigger would give the notice batches new ids.
            cursor.execute("SET LOCAL puzzlehub.restoring = 'on'")
        for model in models:
            # A migration may have put rows in, which the backup has as well.
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")  # noqa: S608
            if _load_table(archive, model) != manifest["rows"][backups.member(model)]:
                raise ValueError(f"{backups.member(model)} has rows missing.")
        connection.check_constraints()
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _load_table(archive: ZipFile, model: type[Model]) -> int:
    by_column = {field.attname: field for field in model._meta.concrete_fields}
    count = 0
    with archive.open(backups.member(model)) as file:
        rows = map(json.loads, file)
        fields = [by_column[column] for column in next(rows, ())]
        while batch := list(islice(rows, backups.ROWS_AT_ONCE)):
            model._base_manager.bulk_create(
                model(**{f.attname: f.to_python(v) for f, v in zip(fields, row, strict=True)})
                for row in batch
            )
            count += len(batch)
    return count
