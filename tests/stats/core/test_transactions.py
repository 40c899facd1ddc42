import fcntl
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from django.db import connection, connections

from puzzles.content.models import Snippet
from stats.core.sql import run
from stats.core.transactions import writing
from tests.support.hub import eventually


def test_writers_take_turns_so_that_a_read_then_a_write_loses_nothing(transactional_db):
    Snippet.objects.create(key="count", value=0)

    def count(_):
        for _ in range(10):
            with writing():
                Snippet.objects.update(value=Snippet.objects.get().value + 1)
        connections.close_all()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, range(4)))
    assert Snippet.objects.get().value == 40


def test_a_writer_that_comes_straight_back_lets_one_that_waits_go_first(transactional_db):
    def wait():
        with writing():
            Snippet.objects.create(key="waited", value=0)
        connections.close_all()

    def is_waiting():
        if connection.vendor == "postgresql":
            return run("SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))")
        with Path(f"{connection.settings_dict['NAME']}-queue").open() as queue:
            with suppress(BlockingIOError):
                return fcntl.flock(queue, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True

    with ThreadPoolExecutor(1) as pool:
        with writing():
            pool.submit(wait)
            eventually(is_waiting)
        with writing():
            assert Snippet.objects.exists()
