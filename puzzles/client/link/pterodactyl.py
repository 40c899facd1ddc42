"""A server's console, through the client API of a Pterodactyl or Pelican panel.

The API takes a command and returns no output, so the answer is looked for in the server's log.
"""

import asyncio
import re
import time
from functools import cache
from http import HTTPStatus
from ssl import SSLCertVerificationError, SSLContext, SSLError

import httpx

from puzzles.client.link.console import (
    ABSENT,
    LONGEST_ANSWER,
    NO_ENTRY,
    SUBJECT,
    UNKNOWN,
    NotSentError,
)
from puzzles.client.link.faults import Kind, OutageError, one_line, reason
from puzzles.client.link.server_log import ServerLog

#: In seconds: for the panel, for the answer in the log, and between looks for it.
_PATIENCE, _ANSWER_PATIENCE, _LOOK = 20, 8, 0.2
#: A server that hangs for this many seconds is stopped by its own watchdog.
_LONGEST_LAG = 60
#: The panel keeps its answer on a server's state for this many seconds.
_KEPT = 20
_OFF = "The host's panel says that the server is off."
_REFUSALS: dict[int, str] = {
    HTTPStatus.UNAUTHORIZED: "The host's panel refused the API key.",
    HTTPStatus.FORBIDDEN: (
        "The host's panel does not let this API key use the console. It must be a client key, "
        "which begins with ptlc_, that is allowed from the hub's address."
    ),
    HTTPStatus.NOT_FOUND: "The host's panel shows no such server to this API key.",
}
_NOT_NOW: dict[int, str] = {
    HTTPStatus.CONFLICT: "The host's panel says that the server is suspended or being moved.",
    HTTPStatus.PRECONDITION_FAILED: _OFF,
    HTTPStatus.BAD_GATEWAY: _OFF,
    HTTPStatus.TOO_MANY_REQUESTS: "The host's panel asks for fewer requests.",
}


class PanelUnreachableError(NotSentError):
    pass


class Pterodactyl:
    has_own_answers = False

    def __init__(self, panel: str, server: str, key: str, log: ServerLog) -> None:
        self._panel, self._url = panel, f"{panel}/api/client/servers/{server}"
        self._key, self._log = key, log
        #: Until when a late answer to an earlier command may come.
        self._lagging_until = 0.0

    async def check(self) -> None:
        answer = await self._request("GET", "resources")
        try:
            state = answer.json()["attributes"]["current_state"]
        except (ValueError, LookupError, TypeError) as cause:
            raise self._not_a_panel() from cause
        has_just_started = time.monotonic() - self._log.loaded_at < _KEPT
        if state not in ("running", "starting") and not has_just_started:
            raise NotSentError(_OFF)

    async def run(self, command: str, success: re.Pattern[str]) -> str:
        await self._log.follow()
        await self._request("POST", "command", {"command": command})
        for _ in range(int(_ANSWER_PATIENCE / _LOOK) if self._log.is_readable else 0):
            await asyncio.sleep(_LOOK)
            messages = [
                each for each in await self._log.follow() if self._may_answer(each, command)
            ]
            # Success comes first: a refusal beside it answers someone else's command.
            for pattern in (success, ABSENT, NO_ENTRY, UNKNOWN):
                if answer := next(filter(pattern.match, messages), None):
                    return one_line(answer, LONGEST_ANSWER)
        self._lagging_until = time.monotonic() + _LONGEST_LAG
        return ""

    def _may_answer(self, message: str, command: str) -> bool:
        """A refusal has a command sent again, so another command's must not be taken for it."""
        if subject := SUBJECT.search(message):
            return subject[1].casefold() in command.casefold().split()
        is_refusal = ABSENT.match(message) or UNKNOWN.match(message)
        return not is_refusal or time.monotonic() > self._lagging_until

    async def _request(
        self, method: str, path: str, body: dict[str, str] | None = None
    ) -> httpx.Response:
        headers = {"Authorization": f"Bearer {self._key}", "Accept": "application/json"}
        try:
            async with (
                asyncio.timeout(_PATIENCE),
                httpx.AsyncClient(verify=_trusted(), timeout=None, trust_env=False) as client,  # noqa: S113 - limited above
            ):
                url = f"{self._url}/{path}"
                answer = await client.request(method, url, headers=headers, json=body)
        except (httpx.HTTPError, httpx.InvalidURL, TimeoutError) as cause:
            if _is_caused_by_tls(cause):
                raise self._not_secure() from cause
            unsent = isinstance(cause, httpx.ConnectError | httpx.InvalidURL)
            text = f"Cannot reach the host's panel at {self._panel}: {reason(cause)}."
            raise (PanelUnreachableError if unsent else OutageError)(text) from cause
        status = answer.status_code
        if status in _REFUSALS:
            raise NotSentError(_REFUSALS[status], Kind.CONSOLE_ACCESS)
        if status in _NOT_NOW:
            raise NotSentError(_NOT_NOW[status])
        if answer.is_server_error:
            raise OutageError(f"The host's panel answered with an error (HTTP {status}).")
        if not answer.is_success:
            raise self._not_a_panel()
        return answer

    def _not_a_panel(self) -> NotSentError:
        text = f"{self._panel} does not answer as a Pterodactyl panel does. Check the address."
        return NotSentError(text, Kind.CONSOLE_ACCESS)

    def _not_secure(self) -> NotSentError:
        text = (
            f"{self._panel} does not offer a secure connection that the hub can trust. Copy the "
            "whole address from your browser, with its http:// or https://."
        )
        return NotSentError(text, Kind.CONSOLE_ACCESS)


def _is_caused_by_tls(fault: BaseException) -> bool:
    """In the handshake, so nothing was sent. A connection that was merely cut may come back."""
    cause: BaseException | None = fault if isinstance(fault, httpx.ConnectError) else None
    while cause and not isinstance(cause, SSLError):
        cause = cause.__cause__ or cause.__context__
    return type(cause) in (SSLError, SSLCertVerificationError)


@cache
def _trusted() -> SSLContext:
    """Loading the certificates is slow, so it is done once."""
    return httpx.create_ssl_context()
