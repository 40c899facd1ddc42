"""Striking out one player's score on a puzzle, or everyone's. Nothing is deleted."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from stats.actions.moderation import announce, player_subject, unmerged_player
from stats.core.audit import Actor
from stats.core.errors import RefusedError
from stats.core.transactions import writing
from stats.ingest.projector import writing_counted
from stats.models import Leaderboard, Player, Standing, Strike
from stats.rankings import recounts
from stats.rankings.standings import restate
from stats.totals import counting


def in_force() -> QuerySet[Strike]:
    """Newest first."""
    return Strike.objects.select_related("player", "leaderboard").order_by("-at", "pk")


def strike_score(player: UUID, entry: str, *, actor: Actor, reason: str = "") -> None:
    """Stop all that a player has done on a puzzle so far from counting. Later play counts."""
    with writing_counted():
        row, board = unmerged_player(player), _leaderboard(entry)
        if not Standing.objects.filter(player=row, leaderboard=board).exists():
            raise RefusedError(f"{row} has no score on {board}.")
        # Each UUID has a strike of its own, which stays with it if it is unmerged.
        _strike(board, [row, *row.aliases.all()])
        restate([row.pk], entry)
        announce(actor, "strike score", f"{player_subject(row)} on {board}", reason)


def clear_board(entry: str, *, actor: Actor, reason: str = "") -> None:
    """Strike out everyone's score, as before a puzzle opens."""
    with writing_counted():
        board = _leaderboard(entry)
        if not Standing.objects.filter(leaderboard=board).exists():
            raise RefusedError(f"Nobody has a score on {board}.")
        _strike(board, [None])
        recounts.begin([entry])
        announce(actor, "clear board", str(board), reason)


def undo_strike(pk: int, *, actor: Actor) -> None:
    """Bring back what was struck out or cleared, unless a later strike covers it too."""
    with writing():
        if (strike := in_force().filter(pk=pk).first()) is None:
            raise RefusedError("That has been undone already.")
        board = strike.leaderboard
        # A chain may have lost this puzzle since.
        entries = [board.pk, *strike.chains.values_list("pk", flat=True)]
        if strike.player is None:
            strike.delete()
            recounts.begin(entries)
            announce(actor, "restore board", str(board))
            return
        owner = strike.player.merged_into or strike.player
        board.strikes.filter(at=strike.at, player__in=[owner, *owner.aliases.all()]).delete()
        restate([owner.pk], *entries)
        announce(actor, "restore score", f"{player_subject(owner)} on {board}")


def _strike(board: Leaderboard, players: Sequence[Player | None]) -> None:
    now = timezone.now()
    chains = Leaderboard.objects.filter(pk__in=counting.chains_with([board.pk]))
    for player in players:
        board.strikes.create(player=player, at=now, covers_chain_runs=True).chains.set(chains)


def _leaderboard(entry: str) -> Leaderboard:
    if board := Leaderboard.objects.filter(pk=entry).first():
        return board
    raise RefusedError(f"There is no leaderboard for {entry}.")
