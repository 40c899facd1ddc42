"""Counting queries, with those that go past Django's cursor."""

from contextlib import contextmanager
from unittest.mock import patch

from django.db import connection
from django.test.utils import CaptureQueriesContext

from stats.core import sql


@contextmanager
def counted_queries():
    """A list that has them all once the block has ended."""
    queries = []
    with (
        CaptureQueriesContext(connection) as through_django,
        patch.object(sql, "_SQLITE_ROWS", 1000),
        patch.object(sql, "run", wraps=sql.run) as run,
    ):
        yield queries
    queries += [*through_django, *run.call_args_list]
