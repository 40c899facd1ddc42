"""The base of every socket that a signed-in browser opens."""

import asyncio
from typing import Any, ClassVar

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.db import Error as DatabaseError

from panel.accounts.access import Power, powers_of
from panel.accounts.models import User
from panel.accounts.sessions import user_with_cookie

FORBIDDEN = 4403
_TRY_AGAIN = 1013
_RECHECK = 1


class StaffSocket(AsyncJsonWebsocketConsumer):
    """Admits our own pages for a user with ``access``, for as long as they keep it."""

    access: ClassVar[Power] = Power.VIEW
    user: User
    _watchdog: asyncio.Task[None] | None = None

    async def websocket_connect(self, message: Any) -> None:
        if self._from_our_page() and await self._authorise():
            self._watchdog = asyncio.create_task(self._keep_checking())
            await super().websocket_connect(message)
        else:
            await self.close(FORBIDDEN)

    async def websocket_disconnect(self, message: Any) -> None:
        if self._watchdog:
            self._watchdog.cancel()
        await super().websocket_disconnect(message)

    def _header(self, name: bytes) -> str:
        return dict(self.scope["headers"]).get(name, b"").decode("latin-1")

    def _from_our_page(self) -> bool:
        origin = self._header(b"origin")
        trusted = origin in settings.CSRF_TRUSTED_ORIGINS
        return trusted or (bool(origin) and origin.partition("://")[2] == self._header(b"host"))

    @database_sync_to_async
    def _authorise(self) -> bool:
        # Read afresh each time, so that a sign-out or a new password ends the socket too.
        if user := user_with_cookie(self._header(b"cookie")):
            self.user = user
        return self.access in powers_of(user)

    async def _keep_checking(self) -> None:
        try:
            while await self._authorise():  # noqa: ASYNC110 - there is no event to wait for
                await asyncio.sleep(_RECHECK)
        except DatabaseError:
            # A socket that nobody checks any more must not stay open.
            await self.close(_TRY_AGAIN)
        else:
            await self.close(FORBIDDEN)
