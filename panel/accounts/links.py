"""Addresses that are copied out of the hub, and so must be whole."""

from django.conf import settings
from django.http import HttpRequest


def absolute(path: str, request: HttpRequest | None = None) -> str:
    """By the public address if there is one, since a proxy may hide the scheme and the host."""
    if settings.PUBLIC_URL:
        return f"{settings.PUBLIC_URL}{path.removeprefix(settings.FORCE_SCRIPT_NAME or '')}"
    return request.build_absolute_uri(path) if request else path
