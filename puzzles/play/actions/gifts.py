"""Staff giving the word game's blocks to a player."""

from uuid import UUID

from puzzles.play.models import HeldReward
from puzzles.rules.notices import PlayerChanged
from puzzles.rules.words.commands import blocks_for
from puzzles.servers import notice_batches
from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.transactions import writing


def give_blocks(player: UUID, color: str, text: str, *, actor: Actor) -> int:
    """Give the blocks that spell a text, now or at the player's next join. Returns how many."""
    items = blocks_for(color, text)
    if not items:
        raise RefusedError("There are blocks only for A to Z, digits, + - * / and @, the logo.")
    gifts = ({"type": "give_item", "player": str(player), "item": item} for item in items)
    with writing():
        HeldReward.objects.bulk_create(HeldReward(player=player, effect=gift) for gift in gifts)
        notice_batches.post([PlayerChanged(str(player))])
        audit(actor, "give_blocks", str(player), after={"color": color, "text": text})
    return sum(item["amount"] for item in items)
