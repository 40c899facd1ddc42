"""Timing each transaction for which play would wait, from its lock to the end of its commit."""

import gc
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from threading import Event, Thread
from unittest import mock

from django.db import connection

from stats.core import transactions
from stats.core.sql import run

MOST_MS = 250
Action = tuple[str, Callable[[], object]]


def report(actions: Iterable[Action]) -> bool:
    """Print a line for each action, and say whether all are within the limit."""
    print(f"{'Action':<44}{'Holds':>6}{'Longest':>11}{'Most CPU':>11}{'In all':>9}")
    worst = 0.0
    for name, action in actions:
        # As ``serve`` does, or the collector would walk Django and the history inside a hold.
        gc.collect()
        gc.freeze()
        started = time.perf_counter()
        with _checkpointing(), _recorded() as holds:
            action()
        wall, cpu = (1000 * max(each) for each in zip((0, 0), *holds, strict=True))
        whole, worst = time.perf_counter() - started, max(worst, wall)
        print(f"{name:<44}{len(holds):>6}{wall:>8.0f} ms{cpu:>8.0f} ms{whole:>7.1f} s", flush=True)
    print(f"The longest hold is {worst:.0f} ms, against a limit of {MOST_MS}.")
    return worst <= MOST_MS


@contextmanager
def _checkpointing() -> Iterator[None]:
    """A serving hub copies SQLite's log from another thread, and not inside a commit."""

    def keep_up() -> None:
        while connection.vendor == "sqlite" and not stop.wait(0.25):
            run("PRAGMA wal_checkpoint(PASSIVE)")
        connection.close()

    stop, thread = Event(), Thread(target=keep_up)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


@contextmanager
def _recorded() -> Iterator[list[tuple[float, float]]]:
    """Each hold's seconds by the clock, and on this thread's processor."""
    holds: list[tuple[float, float]] = []
    starts: list[tuple[float, float]] = []
    in_turn, keep_play_out = transactions._in_turn, transactions._keep_play_out

    def start() -> None:
        starts.append((time.perf_counter(), time.thread_time()))

    @contextmanager
    def timed() -> Iterator[None]:
        is_outermost = not connection.in_atomic_block
        with in_turn():
            if connection.vendor == "sqlite":
                start()
            yield
        if is_outermost and starts:
            holds.append((time.perf_counter() - starts[0][0], time.thread_time() - starts[0][1]))
            starts.clear()

    with mock.patch.multiple(
        transactions, _in_turn=timed, _keep_play_out=lambda: (start(), keep_play_out())
    ):
        yield holds
