"""A player's export and erasure, across statistics, play and imported files."""

from typing import Any
from uuid import UUID

from puzzles.formats.personal_data import kept_about, scrub_kept
from puzzles.play.personal_data import rows_about
from stats.actions import moderation
from stats.core.audit import Actor
from stats.core.errors import RefusedError
from stats.core.transactions import writing
from stats.ingest.families import Families
from stats.ingest.identities import erased_among, identify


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
    with writing():
        identify([player.hex])  # Someone whom only imported facts name has no row yet.
    moderation.erase_player(player, actor=actor)


def _family(player: UUID) -> list[UUID]:
    """All of a player's UUIDs, whichever of them is given."""
    if erased_among([player]):
        raise RefusedError("That player has been erased.")
    return [UUID(each) for each in Families().of(str(player))]
