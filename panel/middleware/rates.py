"""The limit on how often one address may ask."""

from http import HTTPStatus
from ipaddress import ip_address
from math import ceil
from typing import Any

from django.conf import settings
from django.core.cache import caches
from django.db import Error as DatabaseError
from rest_framework.throttling import SimpleRateThrottle

from panel.accounts.throttling import subscriber
from panel.middleware.asgi import Application, Message, Receive, Send, header, refuse, route
from panel.middleware.callers import Caller, caller_of


class AddressThrottle(SimpleRateThrottle):
    """DRF's sliding window, over an ASGI scope in place of a request."""

    cache = caches["rates"]

    def get_rate(self) -> str | None:
        return f"{settings.RATE_LIMIT}/minute" if settings.RATE_LIMIT else None

    def get_cache_key(self, request: Any, view: Any) -> str | None:
        host = (request.get("client") or ("",))[0]
        is_local = _is_loopback(host) and not header(request, b"x-forwarded-for")
        is_free = route(request) == "/healthz" or route(request).startswith("/static/")
        return None if is_local or is_free else subscriber(host)


def limit_rate(application: Application) -> Application:
    async def limited(scope: Message, receive: Receive, send: Send) -> None:
        throttle: Any = AddressThrottle()
        if throttle.allow_request(scope, None) or await _is_known(scope):
            return await application(scope, receive, send)
        seconds = max(1, ceil(throttle.wait()))
        cause = (
            f"Too many requests: one address may make {settings.RATE_LIMIT:,} a minute. "
            f"Try again in {seconds} s."
        )
        return await refuse(scope, send, HTTPStatus.TOO_MANY_REQUESTS, cause, seconds)

    return limited


async def _is_known(scope: Message) -> bool:
    try:
        return await caller_of(scope) is not Caller.STRANGER
    except DatabaseError:
        return False


def _is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return False
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback
