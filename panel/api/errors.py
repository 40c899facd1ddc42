"""How the API answers a refused write."""

from typing import Any

from drf_spectacular.utils import OpenApiResponse
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler

from panel.api.shapes import Shape
from puzzles.content.actions.drafts import StaleError
from stats.core.errors import RefusedError


class RefusalSerializer(Shape):
    detail = serializers.CharField(required=False, help_text="The cause, fit to show a user.")


REFUSALS = {
    400: OpenApiResponse(RefusalSerializer, "Refused. Malformed fields are listed by name."),
    403: OpenApiResponse(RefusalSerializer, "It is beyond the account's role or limits."),
    409: OpenApiResponse(RefusalSerializer, "Someone else changed it first. Nothing was saved."),
}


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, RefusedError):
        return Response({"detail": str(error)}, 409 if isinstance(error, StaleError) else 400)
    if isinstance(error, RecursionError):
        return Response({"detail": "The request is nested too deeply."}, 400)
    return exception_handler(error, context)
