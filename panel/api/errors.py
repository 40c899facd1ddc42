"""How the API answers a refused write."""

from typing import Any

from rest_framework.response import Response
from rest_framework.views import exception_handler

from puzzles.content.drafts import StaleError
from stats.audit import RefusedError


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, RefusedError):
        return Response({"detail": str(error)}, 409 if isinstance(error, StaleError) else 400)
    return exception_handler(error, context)
