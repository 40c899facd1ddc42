"""Keeping ``run_links`` running beside a serving process, while there is a link to run.

It is a process of its own so that encryption and merging never hold the GIL against play.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from subprocess import TimeoutExpired

from channels.db import database_sync_to_async
from django.db import Error as DatabaseError

from puzzles.link.models import Connection
from stats.core import processes

logger = logging.getLogger(__name__)

#: In seconds: between looks for the first connection, before a restart, and for a stop.
_LOOK, _RESTART, _STOP = 1, 5, 10


@asynccontextmanager
async def links_running() -> AsyncIterator[None]:
    task = asyncio.create_task(_supervise())
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


async def _supervise() -> None:
    while True:
        with suppress(DatabaseError):
            if await database_sync_to_async(Connection.objects.exists)():
                try:
                    ending = f"ended with status {await _run()}"
                except OSError as cause:
                    ending = f"could not start ({cause})"
                logger.warning("The link process %s. It is started again.", ending)
                await asyncio.sleep(_RESTART)
        await asyncio.sleep(_LOOK)


async def _run() -> int:
    # It ends when its input closes, so even a hub that is killed leaves none behind.
    child = processes.start("panel", "run_links")
    try:
        while child.poll() is None:  # noqa: ASYNC110 - waiting on it would hold a thread for good
            await asyncio.sleep(_LOOK)
        return child.returncode
    finally:
        with suppress(TimeoutExpired):
            await asyncio.to_thread(child.communicate, timeout=_STOP)
        child.kill()
