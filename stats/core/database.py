"""How the hub writes, one writer at a time, and how it stores JSON and dates."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any

from django.db import connection, models, transaction

from stats.core.sql import run

_WRITE_LOCK = 0x70757A7A  # "puzz"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@contextmanager
def writing() -> Iterator[None]:
    """A transaction that no other writer runs beside, in any process.

    SQLite's ``BEGIN IMMEDIATE`` gives that by itself. Giving PostgreSQL the same rule means that
    a read followed by a write needs no row locks, nothing deadlocks, and ids commit in order, so
    a reader may follow a table with a plain id cursor.
    """
    with transaction.atomic():
        if connection.vendor == "postgresql":
            run("SELECT pg_advisory_xact_lock(%s)", [_WRITE_LOCK])
        yield


class JSONTextField(models.Field):
    """JSON kept to the letter: PostgreSQL's jsonb would reorder keys and refuse ``\\u0000``."""

    _pyi_private_set_type: Any
    _pyi_private_get_type: Any

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: object) -> Any:
        return None if value is None else json.loads(value)

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None and self.null else json.dumps(value, separators=(",", ":"))

    def value_to_string(self, obj: models.Model) -> Any:
        return self.value_from_object(obj)


def to_datetime(milliseconds: int) -> datetime:
    return _EPOCH + timedelta(milliseconds=milliseconds)


def to_milliseconds(moment: datetime) -> int:
    """SQLite gives a raw query UTC with no zone on it."""
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // timedelta(milliseconds=1)
