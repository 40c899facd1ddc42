"""What the serializers of all endpoints share."""

from datetime import datetime
from typing import Any

from django.forms.utils import from_current_timezone
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request

from puzzles.rules.entries.fields import INT_MAX


class Shape(serializers.Serializer[Any]):
    """The shape of a request or an answer. Named functions do the writing."""

    @classmethod
    def read(cls, request: Request, **options: Any) -> Any:
        source = request.query_params if request.method == "GET" else request.data
        shape = cls(data=source, **options)
        shape.is_valid(raise_exception=True)
        return shape.validated_data


class Count(serializers.IntegerField):
    """A row's id or version, within what every database can compare."""

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=INT_MAX, **options)


@extend_schema_field({"type": "object", "additionalProperties": {}})
class ObjectField(serializers.JSONField):
    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, dict):
            raise serializers.ValidationError("Expected an object.")
        return data


@extend_schema_field(
    {"type": "array", "items": {"oneOf": [{"type": "string"}, {"type": "integer"}]}}
)
class PathField(serializers.ListField):
    """The way to a field inside an entry, such as ``["levers", 2, "position"]``."""


class SiteTimeField(serializers.DateTimeField):
    """Refuses a time that the clocks skip or repeat, as forms do. The parent would pick one."""

    def enforce_timezone(self, value: datetime) -> datetime:
        return super().enforce_timezone(from_current_timezone(value))
