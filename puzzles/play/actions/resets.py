"""Staff reopening a puzzle, as ``/puzzle admin reset`` does in the game."""

from uuid import UUID

from puzzles.content.queries.published import published
from puzzles.play.storage.families import for_the_others
from puzzles.play.storage.shared_store import DatabaseStore
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.notices import Reset
from puzzles.servers import notice_batches
from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.transactions import writing
from stats.ingest.families import Families


def reset_puzzle(puzzle: str, player: UUID, group: str | None = None, *, actor: Actor) -> None:
    """Forget a player's solve and progress, and with ``group`` that whole group's.

    Facts and statistics stay. Whoever is playing it starts afresh, on any server.
    """
    if puzzle not in published(Puzzle):
        raise RefusedError(f"No published puzzle has the id {puzzle}.")
    with writing(exclusive=True):
        DatabaseStore().reopen(puzzle, str(player), group)
        notice = Reset(puzzle, str(player), group)
        notice_batches.post([notice, *for_the_others(notice, Families())])
        audit(actor, "reset_puzzle", f"{puzzle} for {player}", after=group and {"group": group})
