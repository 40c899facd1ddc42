"""The socket that keeps the console's live regions up to date."""

import asyncio
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs

from channels.db import database_sync_to_async
from django.template.loader import render_to_string

from panel.accounts.consumers import StaffSocket
from panel.console.activity import Activity
from panel.console.server_rows import server_rows
from panel.console.views.overview import live_context

REGIONS = ("servers", "sessions", "events")
_EVERY = 1


class LiveSocket(StaffSocket):
    """Sends ``{region: html}`` for each region that has changed.

    With ``?servers``, only their list; with ``?server=ID``, a mark of what that one's page shows.
    """

    channel_layer_alias = "none"
    _updates: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        await self.accept()
        self._updates = asyncio.create_task(self._keep_sending())

    async def receive(self, *args: Any, **kwargs: Any) -> None:
        """The page has nothing to say."""

    async def disconnect(self, code: int) -> None:
        if self._updates:
            self._updates.cancel()

    async def _keep_sending(self) -> None:
        activity = Activity()
        query = parse_qs(self.scope["query_string"].decode("latin-1"), keep_blank_values=True)
        shown: dict[str, str] = {}
        try:
            while True:
                regions = await _render(activity, query)
                if changed := {
                    key: html for key, html in regions.items() if shown.get(key) != html
                }:
                    await self.send_json(changed)
                shown = regions
                await asyncio.sleep(_EVERY)
        except (OSError, RuntimeError):
            return  # The socket closed during a look.
        finally:
            # After a fault the page must not go on looking live; it reconnects.
            with suppress(OSError, RuntimeError):
                await self.close()


@database_sync_to_async
def _render(activity: Activity, query: dict[str, list[str]]) -> dict[str, str]:
    if "server" in query:
        rows = (row for row in server_rows() if str(row.server.pk) in query["server"])
        return {"mark": "".join(row.mark() for row in rows)}
    if "servers" in query:
        context = {"servers": server_rows(), "has_settings": "settings" in query}
        return {"servers": render_to_string("console/live/servers.html", context)}
    context = live_context(activity)
    return {name: render_to_string(f"console/live/{name}.html", context) for name in REGIONS}


ROUTES: dict[str, Any] = {"ws/console/": LiveSocket.as_asgi()}
