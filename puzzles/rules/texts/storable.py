"""Values that JSON can spell, but that a browser, a plugin or the hub's own encoder cannot take."""

import re
import sys
from collections.abc import Iterable
from typing import Any

MAX_DEPTH = 64
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def flaw_in(value: Any, depth: int = 0) -> str | None:
    """Why a value cannot be kept, as a sentence."""
    if isinstance(value, str):
        is_broken = not value.isascii() and _HALF_CHARACTER.search(value)
        return "A text holds half of a character, such as a broken emoji." if is_broken else None
    if isinstance(value, int | float):
        return None if abs(value) <= sys.float_info.max else "A number is too large."
    if not isinstance(value, dict | list):
        return None
    if depth == MAX_DEPTH:
        return f"A value may be nested {MAX_DEPTH} levels deep at most."
    items: Iterable[Any] = (*value, *value.values()) if isinstance(value, dict) else value
    return next(filter(None, (flaw_in(item, depth + 1) for item in items)), None)


def mended(value: Any) -> Any:
    """With the replacement character for each half of one. Older releases may hold some."""
    if isinstance(value, dict):
        return {mended(key): mended(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(mended, value))
    return _HALF_CHARACTER.sub("\ufffd", value) if isinstance(value, str) else value
