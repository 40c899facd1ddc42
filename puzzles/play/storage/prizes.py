"""A prize's way to a game server and back, which hosted play and links share.

Every step is one conditional update of its row, so of two servers that want it only one gets it.
"""

from collections.abc import Iterable
from typing import Any, cast
from uuid import UUID

from django.db.models import F, QuerySet
from django.utils import timezone

from puzzles.play.models import PrizePayment
from puzzles.rules.effects import Effect
from puzzles.rules.named_commands import PrizeCommand, Source
from puzzles.rules.notices import PlayerChanged
from puzzles.servers import notice_batches
from stats.core.wakeups import CHANGED, wake
from stats.ingest.families import Families

State = PrizePayment.State


def claim(payment: int, server: int | None) -> bool:
    """False if another server has it, or staff have dealt with it."""
    waiting = PrizePayment.objects.filter(pk=payment, state=State.WAITING)
    return bool(move(waiting, State.SENT, server=server, attempt=F("attempt") + 1))


def move(payments: QuerySet[PrizePayment], state: State, **fields: Any) -> int:
    fields = {"effect_number": None} | fields
    if moved := payments.update(state=state, changed_at=timezone.now(), **fields):
        wake(CHANGED)
    return moved


def offer_to_hosted(players: Iterable[UUID]) -> None:
    """Have hosted servers look for these players' prizes now, and not at their next join."""
    families = Families()
    uuids = {uuid for player in players for uuid in families.of(str(player))}
    notice_batches.post([PlayerChanged(uuid) for uuid in sorted(uuids)])


def as_effect(payment: int, command: str, player: str) -> Effect:
    """Its line is filled in for the player as they are when they get it."""
    source = Source(template=command, values={"player_name": ""})
    effect: PrizeCommand = {
        "type": "command", "as": "console", "line": command,
        "player": player, "source": source, "prize": payment,
    }  # fmt: skip
    return effect


def payment_of(effect: Effect) -> QuerySet[PrizePayment]:
    """The one that an effect pays, unless it has been settled meanwhile."""
    return PrizePayment.objects.unconfirmed().filter(pk=cast("PrizeCommand", effect)["prize"])
