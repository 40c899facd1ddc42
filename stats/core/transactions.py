"""The two kinds of transaction that write: ``writing`` and ``playing``.

On SQLite every writer waits its turn. On PostgreSQL, all but play take one lock among themselves.
Play takes no lock but those of its own rows, and is rolled back if it meets another's change.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import FileIO
from itertools import count
from threading import Event

from django.db import Error as DatabaseError
from django.db import OperationalError, connection, transaction

from stats.core.sql import run

_WRITE_LOCK = 0x70757A7A
#: Every commit of play writes this table. Unlike a query, locking it takes no snapshot.
_PLAY_TABLE = "play_stream"
#: Hubs that have clashed take turns by locking this table, which has no rows.
_TURN_TABLE = "play_committurn"
#: In milliseconds. All of a hub's game servers wait with its writer, so it soon gives up.
_ROW_PATIENCE, _TURN_PATIENCE = 50, 1000
#: A session that holds one of these locks, and has said nothing for this many seconds, is frozen.
FROZEN = 10
_BUSY = "55P03"
#: A row that changed since the snapshot, a deadlock, and a row that another added or removed.
_CLASHES = ("40001", "40P01", "23505", "23503")
_END_FROZEN = f"""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Client'
    AND state_change < now() - interval '{FROZEN} s' AND pid IN (
        SELECT pid FROM pg_locks WHERE granted AND (
            (locktype = 'advisory' AND classid = 0 AND objid = {_WRITE_LOCK})
            OR (mode IN ('RowExclusiveLock', 'ExclusiveLock')
                AND relation = '{_PLAY_TABLE}'::regclass)
        )
    )"""  # noqa: S608 - constants
#: Set while another hub keeps its turn for too long, and so is not waited for.
_turn_is_stuck = Event()


class ClashError(Exception):
    """Play met another transaction's change, and was rolled back."""


class BlockedError(ClashError):
    """That transaction has not ended yet."""


@contextmanager
def writing(*, exclusive: bool = False) -> Iterator[None]:
    """A transaction beside which no other ``writing`` runs, in any process.

    So a read followed by a write needs no row locks, and ids commit in order. That does not hold
    of play's rows, unless ``exclusive`` keeps play out as well.
    """
    with _in_turn():
        if connection.vendor == "postgresql":
            run("SELECT pg_advisory_xact_lock(%s)", [_WRITE_LOCK])
            if exclusive:
                _keep_play_out()
        yield


@contextmanager
def playing(*, exclusive: bool = False) -> Iterator[None]:
    """A transaction that sees one moment, and raises ``ClashError`` rather than lose a change.

    With ``exclusive``, other hubs' play waits a while for it, so that none can clash with it.
    """
    is_own = connection.vendor == "postgresql" and not connection.in_atomic_block
    try:
        with _in_turn():
            if is_own:
                _begin_play("EXCLUSIVE" if exclusive else "ROW SHARE")
            yield
    except DatabaseError as cause:
        if _code(cause) in (_BUSY, *_CLASHES):
            raise (BlockedError if _code(cause) == _BUSY else ClashError)(str(cause)) from cause
        raise


@contextmanager
def appending() -> Iterator[None]:
    """For a write that depends on nothing, and so on PostgreSQL waits for nobody."""
    with ExitStack() as stack:
        if connection.vendor == "sqlite":
            stack.enter_context(_in_turn())
        yield


@contextmanager
def unflushed() -> Iterator[None]:
    """For transactions that are simply done again if a power cut undoes them.

    On SQLite, play would wait while each is flushed to the disk.
    """
    with ExitStack() as stack:
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            stack.callback(run, f"PRAGMA synchronous={run('PRAGMA synchronous')[0][0]}")
            run("PRAGMA synchronous=NORMAL")
        yield


def end_frozen_sessions() -> int:
    """Roll back what stopped processes have left open, and return how many there were."""
    return len(run(_END_FROZEN)) if connection.vendor == "postgresql" else 0


@contextmanager
def sqlite_turn() -> Iterator[None]:
    """Keep other writers out, with no transaction.

    SQLite's own waiters sleep, and so starve behind a writer that comes straight back.
    """
    with ExitStack() as held:
        # The one that is next holds the queue, which the one that leaves must join again.
        with _file_lock("queue"):
            held.enter_context(_file_lock("turn"))
        yield


@contextmanager
def _in_turn() -> Iterator[None]:
    with ExitStack() as held:
        if is_queued := connection.vendor == "sqlite" and not connection.in_atomic_block:
            held.enter_context(sqlite_turn())
        with transaction.atomic():
            if is_queued:
                transaction.on_commit(held.close)
            yield


@contextmanager
def _file_lock(name: str) -> Iterator[None]:
    """The kernel wakes its waiters, where the ``filelock`` package has them poll."""
    # Unbuffered, since a buffer takes more system calls, and each gives up the GIL.
    with FileIO(f"{connection.settings_dict['NAME']}-{name}", "a") as file:
        if sys.platform != "win32":
            import fcntl  # noqa: PLC0415 - Windows lacks it, and has only SQLite's own lock

            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _begin_play(turn: str) -> None:
    """A hub that is frozen in its turn stops the others once, and they then go on without turns."""
    patience = 1 if _turn_is_stuck.is_set() else _TURN_PATIENCE
    go_on = f"RELEASE turn; SET LOCAL lock_timeout = {_ROW_PATIENCE}"
    try:
        _execute(
            "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SET LOCAL lock_timeout = 0;"
            f"LOCK TABLE {_PLAY_TABLE} IN ROW EXCLUSIVE MODE; SAVEPOINT turn;"
            f"SET LOCAL lock_timeout = {patience}; LOCK TABLE {_TURN_TABLE} IN {turn} MODE; {go_on}"
        )
        _turn_is_stuck.clear()
    except OperationalError as cause:
        if _code(cause) != _BUSY:
            raise
        _turn_is_stuck.set()
        _execute(f"ROLLBACK TO turn; {go_on}")


def _keep_play_out() -> None:
    """Play queues behind this, so it steps back now and then in case a hub is frozen."""
    for tries in count(1):
        try:
            with transaction.atomic():
                return _execute(
                    f"SET LOCAL lock_timeout = {2 * _ROW_PATIENCE * tries};"
                    f"LOCK TABLE {_PLAY_TABLE} IN EXCLUSIVE MODE; SET LOCAL lock_timeout = 0"
                )
        except OperationalError as cause:
            if _code(cause) != _BUSY:
                raise
        time.sleep(min(tries / 2, FROZEN / 4))
    return None


def _execute(statements: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statements)


def _code(error: Exception) -> object:
    return getattr(error.__cause__, "sqlstate", None)
