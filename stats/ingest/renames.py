"""Moving a server's statistics to its new name, some players at a time, so that play goes on.

New play has the new name at once. Until the move ends, that name's own rankings lack the players
who are still to be moved; the network's are never touched.
"""

from collections.abc import Collection, Sequence
from uuid import UUID

from stats.core.slices import write_in_slices
from stats.core.sql import select
from stats.models import Growth, ImportedTotal, PendingRename, Player, Run, Solve
from stats.rankings import standings

#: The tables that grow with play, each with its column for a server's name.
_TABLES = (Run, "server"), (Solve, "server"), (ImportedTotal, "source"), (Growth, "source")


def former_names(name: str) -> list[str]:
    """Those under which some of a server's rows still are."""
    return [old for (old,) in select(PendingRename, ("old",), new=name)]


def move_everyone(rename: PendingRename) -> None:
    """Call it outside ``writing()``. It can be cut short, and be run by two processes at once."""

    def move(some: Sequence[UUID]) -> None:
        # Once another process has finished, a new server may have the old name.
        if PendingRename.objects.filter(pk=rename.pk).exists():
            move_players(some, rename.old, rename.new)

    players: set[UUID] = set()
    for model, column in _TABLES:
        rows = model.objects.filter(**{column: rename.old})
        players.update(rows.values_list("player", flat=True).distinct())
    write_in_slices(sorted(players, key=lambda player: player.int), move)


def move_players(players: Collection[UUID], old: str, new: str) -> None:
    """Needs a ``writing()`` around it."""
    for model, column in _TABLES:
        model.objects.filter(player__in=players, **{column: old}).update(**{column: new})
    owners = Player.objects.filter(pk__in=players, merged_into__isnull=False)
    family = {*players, *owners.values_list("merged_into", flat=True)}
    standings.move(family, old, new)
