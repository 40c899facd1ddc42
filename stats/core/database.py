"""How the hub stores JSON and dates."""

import json
from datetime import UTC, datetime, timedelta
from typing import Any

from django.db import models

#: For a reference that has no index, and that the database does not check.
UNCHECKED: dict[str, Any] = {"db_index": False, "db_constraint": False}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class JSONTextField(models.Field):
    """JSON kept to the letter: PostgreSQL's jsonb would reorder keys and refuse ``\\u0000``."""

    _pyi_private_set_type: Any
    _pyi_private_get_type: Any

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: object) -> Any:
        return None if value is None else json.loads(value)

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None and self.null else json.dumps(value, separators=(",", ":"))

    def value_to_string(self, obj: models.Model) -> Any:
        return self.value_from_object(obj)


def to_datetime(milliseconds: int) -> datetime:
    return _EPOCH + timedelta(milliseconds=milliseconds)


def to_milliseconds(moment: datetime) -> int:
    """SQLite gives a raw query UTC with no zone on it."""
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // timedelta(milliseconds=1)
