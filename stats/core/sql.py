"""SQL by key and over many given rows, for the paths on which the ORM costs more than the query.

Values go to the driver as they are: a UUID as its 32 hex digits, a date through ``db_datetime``.
"""

# ruff: noqa: S608 - the SQL is made of constants and column names, never of values
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from itertools import chain, islice
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model, QuerySet, TextField, Value
from django.db.models.functions import Concat

Fields = tuple[str, ...]
Rows = Collection[Sequence[Any]]

_IS_SQLITE = connection.vendor == "sqlite"
#: Each count of rows is a statement of its own to SQLite. With few, all of them stay compiled.
_SQLITE_ROWS = 32


def run(sql: str, parameters: Sequence[object] = ()) -> list[Any]:
    """The rows of one statement, if it gives any.

    Django's cursor takes several times as long as SQLite does to find a row, and has PostgreSQL
    parse and plan each statement anew.
    """
    database = connections[DEFAULT_DB_ALIAS]
    if database.connection is None:
        database.ensure_connection()
    database.validate_no_broken_transaction()
    driver = database.connection
    with database.wrap_database_errors:
        if _IS_SQLITE:
            return driver.execute(_for_sqlite(sql), parameters).fetchall()  # type: ignore[no-any-return]
        from psycopg import Cursor  # noqa: PLC0415 - it is slow to import, and SQLite needs none

        # A statement that a migration has outdated fails until a rollback has it prepared anew.
        cursor = Cursor(driver).execute(sql, parameters, prepare=database.in_atomic_block)
        return cursor.fetchall() if _gives_rows(sql) else []


@contextmanager
def pipelined() -> Iterator[None]:
    """Inside a transaction, go on while PostgreSQL writes. Its errors come by the end of this."""
    if _IS_SQLITE:
        yield
        return
    with connection.wrap_database_errors, connection.connection.pipeline():
        yield


def execute_over_rows(model: type[Model], fields: Fields, rows: Rows, sql: str) -> list[Any]:
    """Run SQL in which ``{given}`` is a table of these rows, with these fields' columns.

    In an ``INSERT``, ``{rows}`` stands for them all.
    """
    if not rows:
        return []
    if not _IS_SQLITE:
        arrays = map(_array, _columns(model, fields).values(), zip(*rows, strict=True))
        return run(_with_given(model, fields, sql, 0), list(arrays))
    found, remaining = [], iter(rows)
    while some := list(islice(remaining, _SQLITE_ROWS)):
        found += run(_with_given(model, fields, sql, len(some)), list(chain.from_iterable(some)))
    return found


def select(model: type[Model], fields: Fields, **equal: object) -> list[Any]:
    return run(_select(model, fields, tuple(equal)), tuple(equal.values()))


def look_up(model: type[Model], key: Fields, rows: Rows, fields: Fields = ()) -> list[Any]:
    """The key and fields of each stored row that has one of these indexed keys."""
    return execute_over_rows(model, key, rows, _look_up(model, key, key + fields))


def insert(
    model: type[Model], fields: Fields, rows: Rows, *, key: Fields = (), changing: Fields = ()
) -> None:
    """Insert rows. Where ``key`` exists, set only ``changing``, so other indexes are left alone."""
    execute_over_rows(model, fields, rows, _insert(model, fields, key, changing))


def upsert(model: type[Model], key: Fields, fields: Fields, rows: Rows) -> None:
    """Insert or replace rows, each its key and then its fields. No two may share a key."""
    if rows:
        insert(model, key + fields, rows, key=key, changing=fields)


def update(model: type[Model], fields: Fields, rows: Rows) -> None:
    """Set these fields of stored rows, each given as its id and then its values."""
    execute_over_rows(model, ("id", *fields), rows, _update(model, fields))


def insert_numbered(model: type[Model], fields: Fields, rows: Rows) -> list[int]:
    """Insert rows, and return their ids in the same order."""
    sql = f"{_insert(model, fields, (), ())} RETURNING id"
    return sorted(pk for (pk,) in execute_over_rows(model, fields, rows, sql))


def delete(model: type[Model], key: Fields, rows: Rows) -> None:
    execute_over_rows(model, key, rows, _delete(model, key))


def unconverted(values: QuerySet[Any, Any]) -> list[Any]:
    """The rows of a ``values_list`` as the driver gives them, in a fraction of the time."""
    try:
        sql, parameters = values.query.sql_with_params()
    except EmptyResultSet:
        return []
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall()  # type: ignore[no-any-return]


def unindexed(column: str) -> Concat:
    """A text column to filter on where SQLite would prefer its index to a better one."""
    return Concat(column, Value(""), output_field=TextField())


def db_datetime(value: datetime) -> str:
    """As Django stores it: SQLite keeps UTC, with no zone on it."""
    return str(value.astimezone(UTC)).removesuffix("+00:00") if _IS_SQLITE else str(value)


def uuid_hex(uuid: object) -> str:
    """A UUID in the form that these statements take, from any form that it comes in."""
    return uuid.replace("-", "").lower() if isinstance(uuid, str) else uuid.hex  # type: ignore[attr-defined]


@cache
def _gives_rows(sql: str) -> bool:
    return not sql.lstrip().startswith(("INSERT", "UPDATE", "DELETE")) or "RETURNING" in sql


@cache
def _for_sqlite(sql: str) -> str:
    return sql.replace("%s", "?")


@cache
def _select(model: type[Model], fields: Fields, key: Fields) -> str:
    match = " AND ".join(f"{column} = %s" for column in _columns(model, key)) or "TRUE"
    return f"SELECT {', '.join(_columns(model, fields))} FROM {model._meta.db_table} WHERE {match}"


@cache
def _look_up(model: type[Model], key: Fields, fields: Fields) -> str:
    columns = ", ".join(f"stored.{name}" for name in _columns(model, fields))
    match = " AND ".join(f"stored.{name} = given.{name}" for name in _columns(model, key))
    source = f"{model._meta.db_table} AS stored WHERE {match}"
    if not _IS_SQLITE:
        # Left a plain join, a long list of keys would have the planner read the whole table.
        source = f"LATERAL (SELECT * FROM {source} OFFSET 0) AS stored"
    return f"SELECT {columns} FROM {{given}} CROSS JOIN {source}"


@cache
def _insert(model: type[Model], fields: Fields, key: Fields, changing: Fields) -> str:
    sql = f"INSERT INTO {model._meta.db_table} ({', '.join(_columns(model, fields))})"
    sql += " {rows}"
    if key:
        updates = ", ".join(f"{name} = excluded.{name}" for name in _columns(model, changing))
        sql += f" ON CONFLICT ({', '.join(_columns(model, key))})"
        sql += f" DO UPDATE SET {updates}" if updates else " DO NOTHING"
    return sql


@cache
def _update(model: type[Model], fields: Fields) -> str:
    table = model._meta.db_table
    updates = ", ".join(f"{name} = given.{name}" for name in _columns(model, fields))
    return f"UPDATE {table} SET {updates} FROM {{given}} WHERE {table}.id = given.id"


@cache
def _delete(model: type[Model], key: Fields) -> str:
    return f"DELETE FROM {model._meta.db_table} WHERE id IN ({_look_up(model, key, ('id',))})"


@cache
def _with_given(model: type[Model], fields: Fields, sql: str, count: int) -> str:
    columns = _columns(model, fields)
    if not _IS_SQLITE:
        arrays = ", ".join(f"%s::{kind}[]" for kind in columns.values())
        given = f"unnest({arrays}) AS given ({', '.join(columns)})"
        return sql.format(given=given, rows=f"SELECT * FROM {given}")
    rows = "VALUES " + ", ".join([f"({', '.join(['%s'] * len(columns))})"] * count)
    names = ", ".join(f"column{number} AS {name}" for number, name in enumerate(columns, 1))
    return sql.format(given=f"(SELECT {names} FROM ({rows})) AS given", rows=rows)


@cache
def _columns(model: type[Model], fields: Fields) -> dict[str, str]:
    """Each field's quoted column, with its type. A type's length would cut text short."""
    by_name = {field.name: field for field in model._meta.concrete_fields}
    return {
        f'"{by_name[name].column}"': str(by_name[name].db_type(connection)).partition("(")[0]
        for name in fields
    }


def _array(kind: str, values: Sequence[Any]) -> str:
    """PostgreSQL's text for an array. The driver would take longer over it than the server."""
    if kind == "bytea":
        items = [rf"\\x{value.hex()}" for value in values]
    elif kind in ("varchar", "text"):
        texts = set(values) - {None}
        quoted = {text: text.replace("\\", r"\\").replace('"', r"\"") for text in texts}
        items = ["NULL" if text is None else f'"{quoted[text]}"' for text in values]
    else:
        items = ["NULL" if value is None else str(value) for value in values]
    return f"{{{','.join(items)}}}"
