"""Moving SQLite's write-ahead log into the database, without making play wait for it.

Left to itself, SQLite has every so many commits do that, which takes several game ticks. Here
another thread does it as the log grows, and leaves the writer only the last few pages.
"""

import asyncio
import logging
import os
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from django.db import DEFAULT_DB_ALIAS, connection, connections

from stats.core.sql import run
from stats.core.transactions import sqlite_turn

logger = logging.getLogger(__name__)

_PAUSE = 0.25
#: A log of this many pages is begun again, which it can be only if no commit came since its copy.
LONGEST = 10_000


def exempt_this_thread() -> None:
    """Have its commits never stop for a checkpoint."""
    own = connections[DEFAULT_DB_ALIAS]
    if own.vendor == "sqlite":
        options = own.settings_dict["OPTIONS"]
        command = f"{options['init_command']}; PRAGMA wal_autocheckpoint=0"
        own.settings_dict = own.settings_dict | {"OPTIONS": options | {"init_command": command}}


async def keep_up(between_commits: Callable[[Callable[[], int]], Awaitable[int]]) -> None:
    """Run until cancelled."""
    if connection.vendor != "sqlite":
        return
    loop, copied, failing = asyncio.get_running_loop(), 0, False
    with ThreadPoolExecutor(1, thread_name_prefix="checkpoints") as aside:
        try:
            while True:
                await asyncio.sleep(_PAUSE)
                try:
                    earlier, copied = copied, await loop.run_in_executor(aside, _copy, copied)
                    if copied > LONGEST and copied != earlier:
                        # Each pass has only what came during the last, and so is shorter.
                        for _ in range(2):
                            copied = await loop.run_in_executor(aside, _copy, copied)
                        copied = await between_commits(_finish)
                    failing = False
                except Exception as cause:  # noqa: BLE001 - the disk may have room again
                    if not failing:
                        logger.warning("SQLite's log cannot be checkpointed: %s", cause)
                    failing = True
        finally:
            aside.submit(connections.close_all)


def _checkpoint() -> int:
    """How many of the log's pages are now in the database."""
    return int(run("PRAGMA wal_checkpoint(PASSIVE)")[0][2])


def _finish() -> int:
    with sqlite_turn():
        return _checkpoint()


def _copy(earlier: int) -> int:
    if (copied := _checkpoint()) != earlier:
        # SQLite flushes the file only when it catches up, and so would leave that to the writer.
        os.fsync(_database_file())
    return copied


@cache
def _database_file() -> int:
    """Never closed: closing any descriptor of a file drops all of the process's locks on it."""
    return os.open(connection.settings_dict["NAME"], os.O_RDWR)
