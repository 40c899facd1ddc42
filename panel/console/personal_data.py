"""A player's export and erasure, across statistics, play and imported files."""

from typing import Any
from uuid import UUID

from puzzles.formats.personal_data import kept_about, scrub_kept
from puzzles.play.personal_data import rows_about
from stats.actions import moderation
from stats.core.audit import Actor
from stats.core.errors import RefusedError
from stats.core.transactions import writing
from stats.ingest.identities import erased_among, identify
from stats.models import Player


def export_everything(player: UUID, *, actor: Actor) -> dict[str, Any]:
    """For ``DjangoJSONEncoder``."""
    family = _family(player)
    return moderation.export_player(player, actor=actor) | {
        "play": {str(uuid): rows_about(uuid) for uuid in family},
        "imported_artifacts": kept_about(family),
    }


def erase_everything(player: UUID, *, actor: Actor) -> None:
    # The files go first, so that an erasure that is cut short can be run again.
    scrub_kept(_family(player))
    moderation.erase_player(player, actor=actor)


def _family(player: UUID) -> list[UUID]:
    """The player, and the UUIDs merged into them."""
    if erased_among([player]):
        raise RefusedError("That player has been erased.")
    with writing():
        identify([player.hex])  # Someone whom only imported facts name has no row yet.
    return [player, *Player.objects.filter(merged_into=player).values_list("pk", flat=True)]
