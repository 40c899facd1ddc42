"""How the hub writes: one writer at a time, and many rows to a statement."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import islice
from typing import Any

from django.db import connections, models, transaction

_WRITE_LOCK = 0x70757A7A  # "puzz"
_ROWS_PER_STATEMENT = 500
_PASSED_AS_IS = (models.IntegerField, models.CharField, models.TextField, models.BooleanField)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@contextmanager
def writing() -> Iterator[None]:
    """A transaction that no other writer runs beside, in any process.

    SQLite's ``BEGIN IMMEDIATE`` gives that by itself. Giving PostgreSQL the same rule means that
    a read followed by a write needs no row locks, nothing deadlocks, and ids commit in order, so
    a reader may follow a table with a plain id cursor.
    """
    with transaction.atomic():
        connection = connections["default"]
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_WRITE_LOCK])
        yield


def upsert(
    model: type[models.Model],
    fields: Sequence[str],
    rows: Iterable[Sequence[Any]],
    *,
    key: Sequence[str],
    merge: Mapping[str, str] | None = None,
) -> None:
    """Insert rows, or update those whose ``key`` exists. No two rows may share a key.

    ``bulk_create`` can neither add to a stored value nor skip building instances, which the sync
    path cannot afford. ``merge`` gives SQL, over ``stored`` and ``excluded``, for the fields that
    are not simply replaced.
    """
    connection = connections["default"]
    quote = connection.ops.quote_name
    by_name = {field.name: field for field in model._meta.concrete_fields}
    column = {name: quote(str(by_name[name].column)) for name in fields}
    updates = ", ".join(
        f"{column[name]} = {(merge or {}).get(name, f'excluded.{column[name]}')}"
        for name in fields
        if name not in key
    )
    head = f"INSERT INTO {quote(model._meta.db_table)} AS stored ({', '.join(column.values())})"
    tail = f"ON CONFLICT ({', '.join(column[name] for name in key)}) DO UPDATE SET {updates}"
    slots = f"({', '.join(['%s'] * len(fields))})"
    adapters: list[tuple[int, Callable[[Any], Any]]] = [
        (index, partial(by_name[name].get_db_prep_save, connection=connection))
        for index, name in enumerate(fields)
        if not isinstance(by_name[name], _PASSED_AS_IS)
    ]
    remaining = iter(rows)
    while batch := list(islice(remaining, _ROWS_PER_STATEMENT)):
        values = [value for row in batch for value in row]
        for index, adapt in adapters:
            values[index :: len(fields)] = map(adapt, values[index :: len(fields)])
        with connection.cursor() as cursor:
            cursor.execute(f"{head} VALUES {', '.join([slots] * len(batch))} {tail}", values)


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
