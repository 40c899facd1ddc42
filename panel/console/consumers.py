"""The socket that keeps the console's live regions up to date."""

import asyncio
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs

from channels.db import database_sync_to_async
from django.template.loader import render_to_string

from panel.accounts.consumers import StaffSocket
from panel.console import activity
from panel.console.competitions.status import Status
from panel.console.server_rows import server_rows
from panel.console.views.overview import live_context
from stats.competitions.models import Competition
from stats.core.wakeups import CHANGED, PLAYED
from stats.ingest.events import PlayEvent

REGIONS = ("servers", "sessions", "events")
#: The least time between two updates, in seconds.
_REST = 0.7
#: With no message for this long, it reads the rows: a silent server goes offline by time alone.
SLOW_TIMER = 5


class LiveSocket(StaffSocket):
    """Sends ``{region: html}`` for each region that has changed.

    With ``?servers``, only their list. With ``?server=ID`` or ``?competition=ID``, a mark of what
    that one's page shows.
    """

    groups = [CHANGED, PLAYED]  # noqa: RUF012 - Channels declares it as a list
    _updates: asyncio.Task[None] | None = None

    def __init__(self) -> None:
        super().__init__()
        self._events: list[PlayEvent] = []
        self._is_behind = asyncio.Event()

    async def connect(self) -> None:
        await self.accept()
        self._updates = asyncio.create_task(self._keep_sending())

    async def receive(self, *args: Any, **kwargs: Any) -> None:
        """The page has nothing to say."""

    async def disconnect(self, code: int) -> None:
        if self._updates:
            self._updates.cancel()

    async def wake(self, message: dict[str, Any]) -> None:
        self._is_behind.set()

    async def played(self, message: dict[str, Any]) -> None:
        told = (PlayEvent(*each) for each in message["events"])
        self._events = activity.latest([*self._events, *told])
        self._is_behind.set()

    async def _keep_sending(self) -> None:
        query = parse_qs(self.scope["query_string"].decode("latin-1"), keep_blank_values=True)
        shown: dict[str, str] = {}
        try:
            while True:
                self._is_behind.clear()
                regions = await _render(self._events, query)
                if changed := dict(regions.items() - shown.items()):
                    await self.send_json(changed)
                shown = regions
                await asyncio.sleep(_REST)
                await self._await_message()
        except (OSError, RuntimeError):
            return  # The socket closed during an update.
        finally:
            # After a fault the page must not go on looking live; it reconnects.
            with suppress(OSError, RuntimeError):
                await self.close()

    async def _await_message(self) -> None:
        try:
            async with asyncio.timeout(SLOW_TIMER):
                await self._is_behind.wait()
        except TimeoutError:
            # The silence may be that of a membership which has expired.
            for group in self.groups:
                await self.channel_layer.group_add(group, self.channel_name)


@database_sync_to_async
def _render(told: list[PlayEvent], query: dict[str, list[str]]) -> dict[str, str]:
    if "server" in query:
        rows = (row for row in server_rows() if str(row.server.pk) in query["server"])
        return {"mark": "".join(row.mark() for row in rows)}
    if "competition" in query:
        asked = [pk for pk in query["competition"] if pk.isdecimal() and len(pk) < 10]
        shown = Competition.objects.filter(pk__in=asked)
        return {"mark": "".join(Status(each).mark() for each in shown)}
    if "servers" in query:
        context = {"servers": server_rows(), "has_settings": "settings" in query}
        return {"servers": render_to_string("console/live/servers.html", context)}
    context = live_context(told)
    return {name: render_to_string(f"console/live/{name}.html", context) for name in REGIONS}


ROUTES: dict[str, Any] = {"ws/console/": LiveSocket.as_asgi()}
