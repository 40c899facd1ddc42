"""The limits on a request's body: its size, and how long it may stall."""

import asyncio
from http import HTTPStatus

from django.conf import settings
from django.db import Error as DatabaseError

from panel.middleware.asgi import Application, Message, Receive, Send, header, refuse
from panel.middleware.callers import Caller, caller_of
from panel.operations.outages import RETRY_AFTER, outage_behind
from puzzles.rules.texts.files import MB

STRANGERS_BYTES = 1 * MB
UPLOAD_BYTES = 256 * MB
#: Seconds without a byte, after which an unfinished body is dropped.
STALL = 60


class BadBodyError(Exception):
    def __init__(self, status: HTTPStatus, cause: str) -> None:
        super().__init__(cause)
        self.status = status


class Body:
    """Counts what arrives, since a chunked request declares no length."""

    def __init__(self, scope: Message, receive: Receive) -> None:
        self._scope, self._receive = scope, receive
        self._size, self._is_whole = 0, False
        self._caller: Caller | None = None

    async def receive(self) -> Message:
        try:
            # After the body, Django listens for a disconnect for as long as the view takes.
            async with asyncio.timeout(None if self._is_whole else STALL):
                message = await self._receive()
        except TimeoutError:
            cause = f"The rest of the request did not come in {STALL} seconds."
            raise BadBodyError(HTTPStatus.REQUEST_TIMEOUT, cause) from None
        self._size += len(message.get("body", b""))
        self._is_whole = not message.get("more_body")
        await self.check(self._size)
        return message

    async def check(self, size: int) -> None:
        if size <= STRANGERS_BYTES:
            return
        if header(self._scope, b"content-type").lower().startswith("multipart/"):
            what, limit = "An upload", UPLOAD_BYTES
        else:
            what, limit = "A request", settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if size > limit:
            cause = f"{what} may have {limit // MB} MB at most. Nothing was changed."
            raise BadBodyError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, cause)
        self._caller = self._caller or await caller_of(self._scope)
        if self._caller is not Caller.STAFF:
            # Not 413: the editor keeps an edit that only needs its user to sign in again.
            cause = f"Sign in to send more than {STRANGERS_BYTES // MB} MB. Nothing was changed."
            raise BadBodyError(HTTPStatus.FORBIDDEN, cause)


def limit_body(application: Application) -> Application:
    async def limited(scope: Message, receive: Receive, send: Send) -> None:
        body = Body(scope, receive)
        try:
            # The server has refused a length that is not a number.
            await body.check(int(header(scope, b"content-length") or 0))
            await application(scope, body.receive, send)
        except BadBodyError as fault:
            await refuse(scope, send, fault.status, str(fault))
        except (OSError, DatabaseError) as fault:
            # A large body needs its sender looked up, and a file, before Django has a request.
            if not (cause := outage_behind(fault)):
                raise
            await refuse(scope, send, HTTPStatus.SERVICE_UNAVAILABLE, cause, RETRY_AFTER)

    return limited
