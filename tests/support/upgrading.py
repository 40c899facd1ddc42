"""Taking the test database back to the first version's tables, and forward again."""

from django.db import connection
from django.db.migrations.executor import MigrationExecutor

FIRST = [(app, "0001_initial") for app in ("stats", "play", "content", "link", "console")]


def first_version():
    executor = MigrationExecutor(connection)
    executor.migrate(FIRST)
    apps = executor.loader.project_state(FIRST).apps
    yield lambda model, manager="objects": getattr(apps.get_model(model), manager)
    upgrade()


def upgrade():
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())
