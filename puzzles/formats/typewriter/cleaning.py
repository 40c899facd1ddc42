"""Putting loosely typed values into the form that Typewriter reads."""

from enum import Enum
from typing import Any

from pydantic import BaseModel

from puzzles.rules import catalog
from puzzles.rules.entries.entry import Foreign
from puzzles.rules.texts.storable import flaw_in


def clean_entry(data: catalog.EntryData) -> catalog.EntryData:
    """``"3"`` becomes 3 and ``minecraft:stone`` STONE. No key is added, dropped or moved."""
    entry = catalog.parse(data).entry
    if entry is None or isinstance(entry, Foreign):
        return data
    cleaned: catalog.EntryData = _clean(data, entry)
    return cleaned


def _clean(written: Any, read: Any) -> Any:
    if isinstance(written, dict):
        if not isinstance(read, BaseModel) or written.get("_kind") == "backed":
            return written
        names = {field.alias or name: name for name, field in type(read).model_fields.items()}
        return {
            key: _clean(value, getattr(read, names[key])) if key in names else value
            for key, value in written.items()
        }
    if isinstance(written, list):
        same_items = isinstance(read, tuple | list) and len(read) == len(written)
        return list(map(_clean, written, read)) if same_items else written
    return _clean_value(written, read.value if isinstance(read, Enum) else read)


def _clean_value(written: Any, read: Any) -> Any:
    # A flaw stays, to be refused by name.
    if written is None or written == "" or flaw_in(written):
        return written
    if isinstance(read, int):
        return read
    if isinstance(read, str):
        return str(read)
    if isinstance(read, float) and isinstance(written, str):
        return int(read) if read == int(read) and "." not in written else read
    return written
