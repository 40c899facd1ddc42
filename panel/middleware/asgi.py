"""What the gate reads of an ASGI request, and how it turns one away."""

import json
from collections.abc import Awaitable, Callable, MutableMapping
from http import HTTPStatus
from typing import Any

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Message, Receive, Send], Awaitable[None]]


def header(scope: Message, name: bytes) -> str:
    value: bytes = dict(scope["headers"]).get(name, b"")
    return value.decode("latin-1")


def route(scope: Message) -> str:
    """The path below the public address's prefix."""
    return str(scope["path"]).removeprefix(scope.get("root_path", ""))


async def refuse(
    scope: Message, send: Send, status: HTTPStatus, cause: str, retry_after: int | None = None
) -> None:
    """Answer a request or a socket's handshake with plain text or, on the API, with JSON."""
    body, headers = f"{cause}\n", {"content-type": "text/plain; charset=utf-8"}
    if route(scope).startswith("/api/"):
        body = json.dumps({"detail": cause})
        headers = {
            "content-type": "application/json",
            # Other sites' scripts call the public API, and could not otherwise read why it fails.
            "access-control-allow-origin": "*",
            "access-control-expose-headers": "Retry-After",
        }
    headers["content-length"] = str(len(body.encode()))
    if retry_after:
        headers["retry-after"] = str(retry_after)
    kind = "websocket.http.response" if scope["type"] == "websocket" else "http.response"
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    await send({"type": f"{kind}.start", "status": status.value, "headers": encoded})
    await send({"type": f"{kind}.body", "body": body.encode()})
