"""Reading and writing rows by key, where the ORM would cost ten times the query.

Values are in the forms that ``stats.statements`` takes.
"""

# ruff: noqa: S608 - the SQL is made of column names, never of values
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model

from stats.statements import Rows, insert, over


def select(model: type[Model], fields: tuple[str, ...], **key: object) -> list[Any]:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(_query(model, fields, tuple(key)), list(key.values()))  # type: ignore[arg-type]
        return list(cursor.fetchall())


def put(model: type[Model], key: tuple[str, ...], fields: tuple[str, ...], rows: Rows) -> None:
    """Insert or replace rows, each its key and then its fields."""
    insert(model, key + fields, rows, key=key, changing=fields)


def delete(model: type[Model], key: tuple[str, ...], rows: Rows) -> None:
    table, same = model._meta.db_table, (f"stored.{c} = given.{c}" for c in _columns(model, key))
    found = (
        f"SELECT stored.id FROM {{given}} CROSS JOIN {table} AS stored WHERE {' AND '.join(same)}"
    )
    over(model, key, rows, f"DELETE FROM {table} WHERE id IN ({found})")


@cache
def _query(model: type[Model], fields: tuple[str, ...], key: tuple[str, ...]) -> str:
    match = " AND ".join(f"{column} = %s" for column in _columns(model, key))
    return f"SELECT {', '.join(_columns(model, fields))} FROM {model._meta.db_table} WHERE {match}"


@cache
def _columns(model: type[Model], fields: tuple[str, ...]) -> list[str]:
    columns = {field.name: field.column for field in model._meta.concrete_fields}
    return [f'"{columns[name]}"' for name in fields]
