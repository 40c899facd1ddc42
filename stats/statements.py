"""SQL over many given rows at once, for the paths on which the ORM costs more than the query.

Values go to the driver as they are: a UUID as its 32 hex digits, a date through ``moment``.
"""

# ruff: noqa: S608 - the SQL is made of constants and column names, never of values
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from functools import cache
from itertools import islice
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model

Rows = Collection[Sequence[Any]]

_SQLITE_ROWS = 500


def over(model: type[Model], fields: tuple[str, ...], rows: Rows, sql: str) -> list[Any]:
    """Run SQL in which ``{given}`` is a table of these rows, with these fields' columns."""
    if not rows:
        return []
    connection = connections[DEFAULT_DB_ALIAS]
    parts = _as_arrays if connection.vendor == "postgresql" else _as_values
    found: list[Any] = []
    with connection.cursor() as cursor:
        for table, parameters in parts(_columns(model, fields), rows):
            cursor.execute(sql.format(given=table), parameters)
            if cursor.description:
                found += cursor.fetchall()
    return found


def look_up(
    model: type[Model], key: tuple[str, ...], rows: Rows, fields: tuple[str, ...] = ()
) -> list[Any]:
    """The key and fields of each stored row that has one of these unique keys."""
    columns = ", ".join(f"stored.{name}" for name in _columns(model, key + fields))
    match = " AND ".join(f"stored.{name} = given.{name}" for name in _columns(model, key))
    source = f"{model._meta.db_table} AS stored WHERE {match}"
    if connections[DEFAULT_DB_ALIAS].vendor == "postgresql":
        # Left a plain join, a long list of keys would have the planner read the whole table.
        source = f"LATERAL (SELECT * FROM {source} LIMIT 1) AS stored"
    return over(model, key, rows, f"SELECT {columns} FROM {{given}} CROSS JOIN {source}")


def insert(
    model: type[Model],
    fields: tuple[str, ...],
    rows: Rows,
    *,
    key: tuple[str, ...] = (),
    changing: tuple[str, ...] = (),
) -> None:
    """Insert rows. Where ``key`` exists, set only ``changing``, so other indexes are left alone."""
    sql = f"INSERT INTO {model._meta.db_table} ({', '.join(_columns(model, fields))})"
    sql += " SELECT * FROM {given} WHERE true"
    if key:
        updates = ", ".join(f"{name} = excluded.{name}" for name in _columns(model, changing))
        sql += f" ON CONFLICT ({', '.join(_columns(model, key))})"
        sql += f" DO UPDATE SET {updates}" if updates else " DO NOTHING"
    over(model, fields, rows, sql)


def moment(value: datetime) -> str:
    return str(connections[DEFAULT_DB_ALIAS].ops.adapt_datetimefield_value(value))


def digits(uuid: object) -> str:
    """A UUID in the form that these statements take, from any form that it comes in."""
    return uuid.replace("-", "").lower() if isinstance(uuid, str) else uuid.hex  # type: ignore[attr-defined]


@cache
def _columns(model: type[Model], fields: tuple[str, ...]) -> dict[str, str]:
    """Each field's quoted column, with its type. A type's length would cut text short."""
    connection = connections[DEFAULT_DB_ALIAS]
    by_name = {field.name: field for field in model._meta.concrete_fields}
    return {
        f'"{by_name[name].column}"': str(by_name[name].db_type(connection)).partition("(")[0]
        for name in fields
    }


def _as_arrays(columns: dict[str, str], rows: Rows) -> Iterator[tuple[str, list[Any]]]:
    arrays = ", ".join(f"%s::{kind}[]" for kind in columns.values())
    table = f"unnest({arrays}) AS given ({', '.join(columns)})"
    yield table, list(map(_array, columns.values(), zip(*rows, strict=True)))


def _array(kind: str, values: Sequence[Any]) -> str:
    """PostgreSQL's text for an array. The driver would take longer over it than the server."""
    if kind == "bytea":
        items = [rf"\\x{value.hex()}" for value in values]
    elif kind in ("varchar", "text"):
        quoted = {text: text.replace("\\", r"\\").replace('"', r"\"") for text in set(values)}
        items = [f'"{quoted[text]}"' for text in values]
    else:
        items = ["NULL" if value is None else str(value) for value in values]
    return f"{{{','.join(items)}}}"


def _as_values(columns: dict[str, str], rows: Rows) -> Iterator[tuple[str, list[Any]]]:
    names = ", ".join(f"column{number} AS {name}" for number, name in enumerate(columns, 1))
    slots = f"({', '.join(['%s'] * len(columns))})"
    remaining = iter(rows)
    while batch := list(islice(remaining, _SQLITE_ROWS)):
        table = f"(SELECT {names} FROM (VALUES {', '.join([slots] * len(batch))})) AS given"
        yield table, [value for row in batch for value in row]
