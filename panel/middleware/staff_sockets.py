"""Channels' origin and sign-in middleware, which only the staff's sockets pass through."""

from typing import Any
from urllib.parse import urlparse

from channels.auth import AuthMiddlewareStack
from channels.security.websocket import OriginValidator, WebsocketDenier
from django.conf import settings

from panel.middleware.asgi import Application, Message, Receive, Send, header


def for_staff(consumer: Any) -> Application:
    signed_in = AuthMiddlewareStack(consumer)

    async def from_our_pages(scope: Message, receive: Receive, send: Send) -> None:
        # ALLOWED_HOSTS would also admit other ports, such as a web map's on the same machine.
        host = header(scope, b"host")
        ours = [*settings.CSRF_TRUSTED_ORIGINS, f"http://{host}", f"https://{host}"]
        is_readable = _is_url(header(scope, b"origin")) and _is_url(f"//{host}")
        application: Any = OriginValidator(signed_in, ours) if is_readable else WebsocketDenier()
        await application(scope, receive, send)

    return from_our_pages


def _is_url(text: str) -> bool:
    """Channels raises, rather than refuses, for a header that is not one."""
    try:
        return urlparse(text).port != 0
    except ValueError:
        return False
