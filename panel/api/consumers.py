"""The editor's socket: it says when the draft has changed, and who has which entry open."""

import asyncio
import secrets
from contextlib import suppress
from typing import Any

from channels.db import database_sync_to_async
from django.db import Error as DatabaseError
from django.db.models import Max

from panel.accounts.consumers import StaffSocket
from puzzles.content.actions.drafts import DRAFT
from puzzles.content.models import Revision
from puzzles.servers.blocks.changes import blocks_version
from stats.core.wakeups import listen
from stats.models import AuditRecord

#: Seconds between looks at the database when no wake-up comes.
POLL = 1
_EDITORS = "editors"


@database_sync_to_async
def _last_write() -> list[object]:
    """Changes with the known blocks, and with each staff write, since that leaves a row."""
    tables = (Revision.objects, AuditRecord.objects)
    lasts = [rows.aggregate(last=Max("pk", default=0))["last"] for rows in tables]
    return [*lasts, blocks_version()]


class EditorSocket(StaffSocket):
    """Presence is not stored. Browsers repeat theirs, and forget whoever falls silent."""

    _tasks: tuple[asyncio.Task[None], ...] = ()

    async def connect(self) -> None:
        self._tab = secrets.token_hex(8)
        await self.accept()
        await self.channel_layer.group_add(_EDITORS, self.channel_name)
        woken = asyncio.Event()
        jobs = (listen(DRAFT, woken.set), self._announce_writes(woken))
        self._tasks = tuple(map(asyncio.create_task, jobs))

    async def disconnect(self, code: int) -> None:
        if self._tasks:
            for task in self._tasks:
                task.cancel()
            await self.channel_layer.group_discard(_EDITORS, self.channel_name)
            await self._tell_others({"type": "left"})

    async def receive(self, text_data: str | None = None, *args: Any, **kwargs: Any) -> None:
        with suppress(ValueError, RecursionError):
            await self.receive_json(await self.decode_json(text_data or ""))

    async def receive_json(self, content: Any, **kwargs: Any) -> None:
        if isinstance(content, dict) and content.get("type") == "here":
            place = {
                name: value if type(value := content.get(name)) is int else None
                for name in ("page", "entry")
            }
            # Membership expires, so each sign of life renews it.
            await self.channel_layer.group_add(_EDITORS, self.channel_name)
            await self._tell_others({"type": "here", "name": self.user.get_username(), **place})

    async def presence(self, message: dict[str, Any]) -> None:
        if message["frame"]["tab"] != self._tab:
            await self.send_json(message["frame"])

    async def _tell_others(self, frame: dict[str, Any]) -> None:
        message = {"type": "presence", "frame": frame | {"tab": self._tab}}
        await self.channel_layer.group_send(_EDITORS, message)

    async def _announce_writes(self, woken: asyncio.Event) -> None:
        announced = None
        try:
            while True:
                woken.clear()
                if (last := await _last_write()) != announced:
                    announced = last
                    await self.send_json({"type": "changed", "blocks": last[-1]})
                with suppress(TimeoutError):
                    await asyncio.wait_for(woken.wait(), POLL)
        except DatabaseError:
            # The browser connects again, and so catches up.
            await self.close()
