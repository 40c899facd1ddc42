"""The bulletins through which game servers' play hears of changes made elsewhere.

They are written under ``writing()``, so their ids commit in order and a cursor misses none.
"""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from django.utils import timezone
from pydantic import Field, TypeAdapter, ValidationError

from puzzles.play.models import Bulletin
from puzzles.rules.notices import Notice
from stats.statements import moment, over
from stats.wakeups import wake

logger = logging.getLogger(__name__)

TOPIC = "play"
_PAGE = 2000


@dataclass(frozen=True, slots=True)
class CaptureAsked:
    player: str
    request: int
    type: Literal["capture_asked"] = "capture_asked"


_NOTICES = TypeAdapter(list[Annotated[Notice | CaptureAsked, Field(discriminator="type")]])


class News(NamedTuple):
    id: int
    origin: int | None
    notices: list[Notice | CaptureAsked]


def post(notices: Sequence[Notice | CaptureAsked]) -> int:
    """Tell every game server's play. Returns the bulletin's id."""
    return post_all({None: notices})


def post_all(by_origin: Mapping[int | None, Sequence[Notice | CaptureAsked]]) -> int:
    now = moment(timezone.now())
    rows = [(key, _NOTICES.dump_json(list(each)).decode(), now) for key, each in by_origin.items()]
    fields = "origin", "notices", "created_at"
    sql = f"INSERT INTO play_bulletin ({', '.join(fields)}) SELECT * FROM {{given}} RETURNING id"  # noqa: S608
    wake(TOPIC)
    return int(max(over(Bulletin, fields, rows, sql))[0])


def nudge() -> int:
    """Have every socket check its token, its epoch and the live release."""
    return post(())


def head() -> int:
    return Bulletin.objects.order_by("-pk").values_list("pk", flat=True).first() or 0


def after(cursor: int) -> list[News]:
    rows = Bulletin.objects.filter(pk__gt=cursor).order_by("pk")
    return [
        News(pk, origin, _read(pk, notices))
        for pk, origin, notices in rows.values_list("pk", "origin", "notices")[:_PAGE]
    ]


def _read(pk: int, notices: str) -> list[Notice | CaptureAsked]:
    try:
        return _NOTICES.validate_json(notices)
    except ValidationError:
        # No cursor could pass it, so it would fail every commit of every server.
        logger.exception("Bulletin %s cannot be read, and is skipped.", pk)
        return []
