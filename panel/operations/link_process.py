"""Keeping ``run_links`` running beside a serving process, while there is a link to run.

It is a process of its own so that encryption and merging never hold the GIL against play.
"""

import asyncio
import logging
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from channels.db import database_sync_to_async
from django.db import Error as DatabaseError

from panel.environment import PACKAGE
from puzzles.link.models import Connection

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
    path = os.pathsep.join(filter(None, [str(PACKAGE.parent), os.environ.get("PYTHONPATH")]))
    child = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", "panel", "run_links", env=os.environ | {"PYTHONPATH": path},
        stdin=asyncio.subprocess.PIPE, start_new_session=True,
    )  # fmt: skip
    try:
        return await child.wait()
    finally:
        if child.stdin and child.returncode is None:
            child.stdin.close()
            try:
                await asyncio.wait_for(child.wait(), _STOP)
            except TimeoutError:
                child.kill()
