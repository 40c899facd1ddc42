import asyncio
import os
import signal
import sys
from contextlib import suppress
from threading import Thread
from typing import Any

from django.db import connection

from panel.management.hub_command import HubCommand
from panel.operations.locks import hub_running
from puzzles.link.runner import Runner
from stats.core import time_zone


class Command(HubCommand):
    help = (
        "Runs the links that were set up in the console, until its input ends. The hub starts it."
    )
    needs_database = False

    def handle(self, *args: Any, **options: Any) -> None:
        # A thread that holds the database's write lock must not wait long for the GIL.
        sys.setswitchinterval(0.001)
        if connection.vendor == "sqlite":
            # This process has few threads, and opening the file costs more than an idle round.
            connection.settings_dict["CONN_MAX_AGE"] = None
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with (
            hub_running(),
            time_zone.following(),
            suppress(KeyboardInterrupt, asyncio.CancelledError),
        ):
            asyncio.run(_until_input_ends())


async def _until_input_ends() -> None:
    loop, links = asyncio.get_running_loop(), asyncio.create_task(Runner().run())

    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        loop.call_soon_threadsafe(links.cancel)

    Thread(target=wait, daemon=True).start()
    await links
