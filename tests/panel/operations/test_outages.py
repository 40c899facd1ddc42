import sqlite3
from contextlib import closing
from unittest.mock import Mock

import pytest
from django.db import OperationalError
from django.test import Client
from psycopg.errors import DiskFull

from stats.ingest import outcomes


def as_django_raises(cause):
    fault = OperationalError(*cause.args)
    fault.__cause__ = cause
    return fault


def sqlite_full():
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("PRAGMA max_page_count = 1")
        with pytest.raises(sqlite3.OperationalError) as raised:
            database.execute("CREATE TABLE runs (id)")
    return raised.value


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (as_django_raises(sqlite_full()), "disk is full"),
        (as_django_raises(DiskFull()), "disk is full"),
        (OperationalError("connection refused"), "cannot use its database"),
    ],
)
def test_an_outage_is_named_without_the_database(monkeypatch, fault, cause):
    monkeypatch.setattr(outcomes, "run", Mock(side_effect=fault))
    client = Client(raise_request_exception=False)
    page, api = client.get("/"), client.get("/api/v1/leaderboards/door/")
    assert (page.status_code, api.status_code, page["Retry-After"]) == (503, 503, "30")
    assert cause in page.text
    assert cause in api.json()["detail"]


def test_any_other_fault_is_the_hubs_own(monkeypatch):
    monkeypatch.setattr(outcomes, "run", Mock(side_effect=PermissionError))
    assert Client(raise_request_exception=False).get("/").status_code == 500
