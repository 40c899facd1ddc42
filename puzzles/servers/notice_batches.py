"""The notice batches through which game servers' play hears of changes made elsewhere.

Their ids commit in order, so a cursor misses none. On PostgreSQL a trigger sees to that: it gives
each a new id as its transaction commits, under a lock that no stopped process can be left holding.
"""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple

from django.utils import timezone
from pydantic import Field, TypeAdapter, ValidationError

from puzzles.rules.notices import Notice, Reset
from puzzles.servers.encoding import to_json
from puzzles.servers.models import NoticeBatch
from stats.core.sql import db_datetime, execute_over_rows, run
from stats.core.wakeups import wake, wake_others

logger = logging.getLogger(__name__)

TOPIC = "play"
_AFTER = "SELECT id, origin, notices FROM play_bulletin WHERE id > %s ORDER BY id LIMIT 2000"
_INSERT = "INSERT INTO play_bulletin (origin, notices, created_at) {rows} RETURNING id"


@dataclass(frozen=True, slots=True)
class CaptureAsked:
    player: str
    request: int
    type: Literal["capture_asked"] = "capture_asked"

    @property
    def address(self) -> str:
        return self.player


_NOTICES = TypeAdapter(list[Annotated[Notice | CaptureAsked, Field(discriminator="type")]])


class ParsedBatch(NamedTuple):
    id: int
    origin: int | None
    notices: list[Notice | CaptureAsked]


def post(notices: Sequence[Notice | CaptureAsked]) -> int:
    """Tell every game server's play. Returns a number that the batch's id is at least."""
    posted = _insert({None: notices})
    wake(TOPIC)
    return posted


def post_from_play(by_origin: Mapping[int | None, Sequence[Notice]]) -> int:
    """The writer of this process learns of these from the number that is returned."""
    wake_others(TOPIC)
    return _insert(by_origin)


def notify_servers() -> int:
    """Have every socket check its token, its epoch and the live release."""
    return post(())


def head() -> int:
    return run("SELECT MAX(id) FROM play_bulletin")[0][0] or 0


def after(cursor: int) -> list[ParsedBatch]:
    return [
        ParsedBatch(pk, origin, _read(notices)) for pk, origin, notices in run(_AFTER, [cursor])
    ]


def has_reset(notices: str) -> bool:
    """Whether a stored batch holds a reset. It is not cached, as that would push out play's."""
    return any(isinstance(notice, Reset) for notice in _read.__wrapped__(notices))


def _insert(by_origin: Mapping[int | None, Sequence[Notice | CaptureAsked]]) -> int:
    now = db_datetime(timezone.now())
    rows = [(origin, to_json(notices), now) for origin, notices in by_origin.items()]
    return int(
        max(execute_over_rows(NoticeBatch, ("origin", "notices", "created_at"), rows, _INSERT))[0]
    )


# Servers take their turns in different commits, and each commit reads the notice batch again.
@lru_cache(maxsize=256)
def _read(notices: str) -> list[Notice | CaptureAsked]:
    try:
        return _NOTICES.validate_json(notices)
    except ValidationError:
        # No cursor could pass it, so it would fail every commit of every server.
        logger.exception("A notice batch cannot be read, and is skipped: %s", notices)
        return []
