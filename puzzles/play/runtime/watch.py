"""Saying that this hub is up, and freeing what a frozen one holds."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from itertools import count

from django.db import connections
from django.utils import timezone

from puzzles.play.models import HubHeartbeat
from puzzles.servers.models import HEARTBEAT
from stats.core.transactions import FROZEN, appending, end_frozen_sessions

logger = logging.getLogger(__name__)


async def keep_watch() -> None:
    """Until cancelled. It has its own thread and connection, since all others may be stuck."""
    loop = asyncio.get_running_loop()
    with ThreadPoolExecutor(1, thread_name_prefix="watch") as thread:
        try:
            for second in count():
                await loop.run_in_executor(thread, _look, second)
                await asyncio.sleep(1)
        finally:
            thread.submit(connections.close_all)


def beat() -> None:
    """Record that a hub process is up."""
    now = timezone.now()
    with appending():
        if not HubHeartbeat.objects.filter(seen_at__gte=now - 3 * HEARTBEAT).update(seen_at=now):
            HubHeartbeat.objects.bulk_create(
                [HubHeartbeat(pk=1, up_since=now, seen_at=now)],
                update_conflicts=True, unique_fields=["id"], update_fields=["up_since", "seen_at"],
            )  # fmt: skip


def _look(second: int) -> None:
    try:
        if ended := end_frozen_sessions():
            logger.warning("Ended %d database sessions, frozen for %d seconds.", ended, FROZEN)
        if second % HEARTBEAT.seconds == 0:
            beat()
    except Exception as cause:  # noqa: BLE001 - the database may come back
        logger.warning("The database cannot be reached: %s", cause)
        connections.close_all()
