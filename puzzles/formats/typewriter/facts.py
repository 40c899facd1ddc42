"""``facts.json``."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import groupby
from typing import Any, NamedTuple

from puzzles.formats.typewriter import limits
from puzzles.formats.typewriter.text import Document, Pairs, to_json
from puzzles.rules.entries.fields import INT_MAX, INT_MIN

FACTS_FILE = "facts.json"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_VALUES = range(INT_MIN, INT_MAX + 1)
_SECONDS = range(-86_400, 10**11)
UUID_TEXT = re.compile(r"[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}")


class FactValue(NamedTuple):
    entry: str
    group: str
    value: int
    #: The server's wall clock, in seconds, counted as if it were UTC.
    last_update: int

    def written_at(self, zone: tzinfo) -> datetime:
        return (_EPOCH + timedelta(seconds=self.last_update)).replace(tzinfo=zone).astimezone(UTC)


def wall_seconds(moment: datetime, zone: tzinfo) -> int:
    return (moment.astimezone(zone).replace(tzinfo=UTC) - _EPOCH) // timedelta(seconds=1)


def read_facts(file: str, data: bytes) -> list[FactValue]:
    document = Document.of(file, data, limits.FACTS_BYTES)
    if document.is_blank:
        return []
    values: dict[tuple[str, str], FactValue] = {}
    for entry, groups in document.parse(_merged).items():
        document.label(entry, "A fact's id", limits.ID_LENGTH, entry)
        if not isinstance(groups, dict):
            raise document.fault(f"Fact {entry} should be an object of groups.", entry)
        for group, written in groups.items():
            fact = _value(document, entry, group, written)
            values[fact[:2]] = fact
    return list(values.values())


def write_facts(values: Iterable[FactValue]) -> Iterator[bytes]:
    """The merged form, which any JSON parser can read. Give one fact's values together."""
    yield b"{"
    for index, (entry, own) in enumerate(groupby(values, lambda fact: fact.entry)):
        groups = {fact.group: {"value": fact.value, "lastUpdate": fact.last_update} for fact in own}
        yield (b"," if index else b"") + to_json(entry) + b":" + to_json(groups)
    yield b"}"


def _value(document: Document, entry: str, group: str, written: Any) -> FactValue:
    document.label(group, "A group's id", limits.GROUP_LENGTH, entry, group)
    if not isinstance(written, dict) or written.get("value") is None:
        raise document.fault(f'{entry} / {group} should be an object with a "value".', entry, group)
    return FactValue(
        entry,
        group.lower() if UUID_TEXT.fullmatch(group) else group,
        document.whole_number(written["value"], _VALUES, entry, group, "value"),
        document.whole_number(written.get("lastUpdate"), _SECONDS, entry, group, "lastUpdate"),
    )


def _merged(pairs: Pairs) -> dict[str, Any]:
    """Typewriter repeats a fact's key for each group, where a parser would keep only the last."""
    merged: dict[str, Any] = {}
    for key, value in pairs:
        if isinstance(value, dict) and isinstance(merged.get(key), dict):
            merged[key].update(value)
        else:
            merged[key] = value
    return merged
