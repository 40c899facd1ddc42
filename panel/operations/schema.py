"""Which migrations a database, or a backup, has."""

from collections.abc import Collection

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from stats.core.errors import RefusedError

Migration = tuple[str, str]


class NewerDataError(RefusedError):
    pass


def applied() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def refuse_newer(migrations: Collection[Migration], what: str) -> None:
    on_disk = MigrationLoader(None).disk_migrations
    known = {*on_disk, *(tuple(old) for each in on_disk.values() for old in each.replaces)}
    if unknown := sorted(set(migrations) - known):
        raise NewerDataError(
            f"{what} is from a newer Puzzlehub (it has {'.'.join(unknown[0])}), "
            "and was left untouched. Upgrade Puzzlehub first."
        )


def create_tables(migrations: Collection[Migration]) -> None:
    """Run just these migrations, on an empty database."""
    executor = MigrationExecutor(connection)
    leaves = executor.loader.graph.leaf_nodes()
    plan = [
        (step, backwards)
        for step, backwards in executor.migration_plan(leaves, clean_start=True)
        if (step.app_label, step.name) in migrations
    ]
    executor.migrate(leaves, plan)


def models_at(migrations: Collection[Migration]) -> list[type[Model]]:
    """Every table's model as those migrations leave it, whatever today's code says."""
    loader = MigrationLoader(None)
    apps = loader.project_state([each for each in migrations if each in loader.graph.nodes]).apps
    return [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
