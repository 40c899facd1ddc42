"""The rows that play, imports and links hold on a player, for an export or an erasure."""

import json
from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db.models import Q, QuerySet
from django.dispatch import receiver

from puzzles.play.models import Fact, JournalPage, PendingDelay, SentEffect
from puzzles.play.storage import journal
from puzzles.rules.notices import FactChanged, PlayerChanged
from puzzles.servers import notice_batches
from stats.actions.moderation import player_erased

#: Each model that holds a player's UUID, and in which columns. A player is also a group of one.
#: The outbox and the journal hold it inside their JSON, and are read apart.
COLUMNS = {
    "formats.ImportedFact": ("group",),
    "link.Command": ("player",),
    "play.Presence": ("player",),
    "play.PendingDelay": ("player",),
    "play.PlayerAreaData": ("player",),
    "play.HeldReward": ("player",),
    "play.WithheldReward": ("player",),
    "play.PrizePayment": ("player",),
    "play.Capture": ("player",),
    "play.Fact": ("group",),
    "play.FactBeforeMerge": ("player", "merged"),
    "play.ChainProgress": ("player",),
    "play.Completion": ("player", "group"),
    "play.GroupBoard": ("group",),
    "play.GroupSolve": ("group",),
    "words.Discovery": ("player",),
    "words.Guess": ("player",),
}


def rows_about(player: UUID) -> dict[str, list[dict[str, Any]]]:
    """By the name of their table."""
    found = {}
    for rows in _tables(player):
        values = list(rows.order_by("pk").values())
        if rows.model is PendingDelay:
            values = [row | {"state": json.loads(row["state"])} for row in values]
        found[rows.model._meta.db_table] = values
    found[JournalPage._meta.db_table] = [
        {"server_id": server, "number": number, "state": json.loads(bytes(state))}
        for server, number, state in journal.states_of(str(player))
    ]
    return found


@receiver(player_erased)
def _erase(player: UUID, **_: Any) -> None:
    group = str(player)
    facts = Fact.objects.filter(group=group).values_list("entry", flat=True)
    notice_batches.post([*(FactChanged(fact, group) for fact in facts), PlayerChanged(group)])
    for rows in _tables(player):
        rows.delete()
    journal.remove_player(group)


def _tables(player: UUID) -> Iterator[QuerySet[Any]]:
    for label, columns in COLUMNS.items():
        theirs = (Q(**{column: str(player)}) for column in columns)
        yield apps.get_model(label)._default_manager.filter(Q(*theirs, _connector=Q.OR))
    outbox = SentEffect.objects.values_list("pk", "effect")
    yield SentEffect.objects.filter(
        pk__in=[pk for pk, e in outbox if e.get("player") == str(player)]
    )
