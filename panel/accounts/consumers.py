"""The base of every socket that a signed-in browser opens."""

import asyncio
from typing import Any, ClassVar, cast

from channels.auth import get_user
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.contrib.sessions.backends.db import SessionStore
from django.db import Error as DatabaseError

from panel.accounts.access import Power, powers_of
from panel.accounts.models import User

FORBIDDEN = 4403
_TRY_AGAIN = 1013
_RECHECK = 1


class StaffSocket(AsyncJsonWebsocketConsumer):
    """Admits a user with ``access``, for as long as they keep it. Route it with ``for_staff``."""

    access: ClassVar[Power] = Power.VIEW
    _watchdog: asyncio.Task[None] | None = None

    @property
    def user(self) -> User:
        return cast("User", self.scope["user"])

    async def websocket_connect(self, message: Any) -> None:
        if self.access in powers_of(self.user):
            self._watchdog = asyncio.create_task(self._keep_checking())
            await super().websocket_connect(message)
        else:
            await self.close(FORBIDDEN)

    async def websocket_disconnect(self, message: Any) -> None:
        if self._watchdog:
            self._watchdog.cancel()
        await super().websocket_disconnect(message)

    async def _still_allowed(self) -> bool:
        # The middleware read the session once, and would miss a sign-out or a new password.
        afresh: Any = {"session": SessionStore(self.scope["session"].session_key)}
        return self.access in powers_of(await get_user(afresh))

    async def _keep_checking(self) -> None:
        try:
            while await self._still_allowed():  # noqa: ASYNC110 - there is no event to wait for
                await asyncio.sleep(_RECHECK)
        except DatabaseError:
            # A socket that nobody checks any more must not stay open.
            await self.close(_TRY_AGAIN)
        else:
            await self.close(FORBIDDEN)
