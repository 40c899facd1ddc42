"""An item's fields, which merge one by one.

An entry's are its own keys and the page that it is on; a page's are those of its header. A list
or a position is one field. A snippet has none, and neither has an item that is missing.
"""

from collections.abc import Collection
from typing import Any

from puzzles.link.items import ENTRY, SNIPPET
from puzzles.rules.catalog import blueprint_of

#: The page that an entry is on. Every other field's name begins with a dot.
HOME = "page"
_ABSENT = object()


def have_fields(item: str, *values: Any) -> bool:
    """Whether these versions of an item can be mixed, field by field."""
    if item.startswith(SNIPPET) or any(each is None or "unknown" in each for each in values):
        return False
    return not item.startswith(ENTRY) or len({blueprint_of(each["data"]) for each in values}) == 1


def fields_of(item: str, value: Any) -> dict[str, Any]:
    if not item.startswith(ENTRY):
        return {f".{name}": each for name, each in value.items()}
    return {HOME: value["page"]} | {f".{name}": each for name, each in value["data"].items()}


def changed_fields(item: str, one: Any, other: Any) -> list[str]:
    ones, others = fields_of(item, one), fields_of(item, other)
    return [name for name in ones | others if ones.get(name, _ABSENT) != others.get(name, _ABSENT)]


def with_fields(item: str, value: Any, source: Any, names: Collection[str] | None) -> Any:
    """``value``, with these fields as ``source`` has them. None stands for all of them."""
    if names is None or not have_fields(item, value, source):
        return source
    fields, given = fields_of(item, value), fields_of(item, source)
    for name in names:
        if name in given:
            fields[name] = given[name]
        else:
            fields.pop(name, None)
    own = {name[1:]: each for name, each in fields.items() if name != HOME}
    return {"page": fields[HOME], "data": own} if item.startswith(ENTRY) else own
