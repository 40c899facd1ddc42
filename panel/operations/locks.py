"""Knowing whether a hub is running. These locks end with their process, even a killed one."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from django.conf import settings
from django.db import connection
from filelock import ReadWriteLock, Timeout

from stats.core.errors import RefusedError

_APPLICATION = "puzzlehub serve"


def _lock() -> closing[ReadWriteLock]:
    return closing(ReadWriteLock(settings.DATA_FOLDER / "running.lock", is_singleton=False))


@contextmanager
def hub_running() -> Iterator[None]:
    """Held by each serving process. It waits for a restore to finish."""
    with _lock() as lock, lock.read_lock(), ExitStack() as stack:
        if connection.vendor == "postgresql":
            # A restore on another machine cannot see the file, but can see named connections.
            os.environ["PGAPPNAME"] = _APPLICATION
            stack.enter_context(own_connection())
        yield


@contextmanager
def own_connection() -> Iterator[Any]:
    """One to PostgreSQL outside the pool, which would retry in silence and hide why it fails."""
    with connection.wrap_database_errors:
        opened = connection.Database.connect(**connection.get_connection_params())  # type: ignore[attr-defined]
    with closing(opened):
        opened.autocommit = True
        yield opened


@contextmanager
def no_hub_running(advice: str = "Stop it first.") -> Iterator[None]:
    refusal = RefusedError(f"A hub is running on this data. {advice}")
    with ExitStack() as stack:
        try:
            stack.enter_context(stack.enter_context(_lock()).write_lock(blocking=False))
        except Timeout:
            raise refusal from None
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(
                    "SELECT 1 FROM pg_stat_activity"
                    " WHERE datname = current_database() AND application_name = %s",
                    [_APPLICATION],
                )
                if cursor.fetchone():
                    raise refusal
        yield
