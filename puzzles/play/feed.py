"""The bulletins through which game servers' play hears of changes made elsewhere.

They are written under ``writing()``, so their ids commit in order and a cursor misses none.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, TypeAdapter

from puzzles.play.models import Bulletin
from puzzles.rules.notices import Notice
from stats.wakeups import wake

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


def post(notices: Sequence[Notice | CaptureAsked], origin: int | None = None) -> int:
    text = _NOTICES.dump_json(list(notices)).decode()
    wake(TOPIC)
    return Bulletin.objects.create(origin=origin, notices=text).pk


def nudge() -> int:
    """Have every socket check its token, its epoch and the live release."""
    return post(())


def head() -> int:
    return Bulletin.objects.order_by("-pk").values_list("pk", flat=True).first() or 0


def after(cursor: int) -> list[News]:
    rows = Bulletin.objects.filter(pk__gt=cursor).order_by("pk")
    return [
        News(pk, origin, _NOTICES.validate_json(notices))
        for pk, origin, notices in rows.values_list("pk", "origin", "notices")[:_PAGE]
    ]
