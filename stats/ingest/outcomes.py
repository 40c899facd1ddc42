"""What play has committed and the projector has not yet counted."""

import logging
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from threading import Event
from typing import NamedTuple

import msgspec
from django.db import transaction
from django.utils import timezone

from stats.core.sql import db_datetime, insert, run, select, uuid_hex
from stats.models import Outcome, Run
from stats.rankings.results import RunReport

logger = logging.getLogger(__name__)

#: Set when this process commits an outcome.
appended = Event()

_FIELDS = "at", "size", "contents", "word"
_PENDING = "SELECT id, at, contents FROM stats_outcome WHERE id > %s AND id <= %s ORDER BY id"
_OLDEST = """
    SELECT (SELECT MIN(id) FROM stats_outcome),
    (SELECT MIN(completes) FROM stats_outcome WHERE completes IS NOT NULL)"""
_SIZES = "SELECT id, at, size FROM stats_outcome ORDER BY id LIMIT 500"
_NO_LIMIT = 2**63 - 1


class Join(msgspec.Struct, array_like=True, frozen=True, gc=False):
    player: str
    name: str
    server: str


class Played(NamedTuple):
    """One commit's play, with its date."""

    at: datetime
    joins: list[Join]
    reports: list[RunReport]


class Sized(NamedTuple):
    """An outcome without its contents."""

    id: int
    at: datetime
    size: int


class Oldest(NamedTuple):
    #: The id of the next outcome to be counted.
    pending: int
    #: The lowest id whose play is not all counted, though its own row may have gone.
    incomplete: int


_decode = msgspec.json.Decoder(tuple[list[Join], list[RunReport]]).decode


def append(joins: Collection[Join], reports: Collection[RunReport]) -> None:
    """Add one row to the caller's transaction."""
    if joins or reports:
        _append(list(joins), list(reports), None)


def append_word(report: RunReport) -> bool:
    """Add a word or a cracked code, unless it has been played already."""
    word = uuid_hex(report.id)
    # In this order, since the projector may move it from the one table to the other meanwhile.
    if select(Outcome, ("id",), word=word) or select(Run, ("id",), id=word):
        return False
    _append([], [report], word)
    return True


def pending(last: int = _NO_LIMIT, *, after: int = 0) -> Mapping[int, Played]:
    """By id, oldest first. A row that cannot be read counts as empty."""
    return {
        pk: Played(at.replace(tzinfo=at.tzinfo or UTC), *_read(pk, contents))
        for pk, at, contents in run(_PENDING, [after, last])
    }


def oldest() -> Oldest | None:
    first, completed = run(_OLDEST)[0]
    return None if first is None else Oldest(first, min(first, completed or first))


def newest() -> int | None:
    return run("SELECT MAX(id) FROM stats_outcome")[0][0]  # type: ignore[no-any-return]


def sizes() -> list[Sized]:
    """The oldest few hundred."""
    return list(map(Sized._make, run(_SIZES)))


def encoded(joins: list[Join], reports: list[RunReport]) -> tuple[int, str]:
    """A row's size and contents."""
    return len(joins) + len(reports), msgspec.json.encode((joins, reports)).decode()


def _append(joins: list[Join], reports: list[RunReport], word: str | None) -> None:
    insert(Outcome, _FIELDS, [(db_datetime(timezone.now()), *encoded(joins, reports), word)])
    transaction.on_commit(appended.set)


def _read(pk: int, contents: str) -> tuple[list[Join], list[RunReport]]:
    try:
        return _decode(contents)
    except msgspec.DecodeError as cause:
        logger.error(
            "Outcome %s cannot be read, and counts for nothing: %s: %s", pk, cause, contents
        )
        return [], []
