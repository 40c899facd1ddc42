"""Staff's changes to runs and players. Each is audited and, erasure aside, can be undone."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, cast
from uuid import UUID

from django.db.models import Q, QuerySet
from django.dispatch import Signal

from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.slices import player_slices, write_in_slices
from stats.core.transactions import writing
from stats.ingest.identities import erasure_digest
from stats.ingest.projector import drain, writing_counted
from stats.models import (
    AuditRecord,
    Erasure,
    Growth,
    ImportedTotal,
    Player,
    Run,
    Solve,
    Standing,
    Strike,
    UntriedCount,
)
from stats.rankings import standings
from stats.rankings.standings import restate
from stats.totals.counting import chains_with

#: Sent inside the erasure's transaction with ``player``, a UUID, once for each UUID erased.
player_erased = Signal()
#: Sent inside their transactions with the merged UUID as ``player``, and the other as ``owner``.
player_merged, player_unmerged = Signal(), Signal()
#: Sent with a player's ``family`` of UUIDs. Each receiver returns more keys for their export.
exporting_player = Signal()


def flagged_runs() -> QuerySet[Run]:
    """The impossibly fast runs that nobody has dealt with, newest first."""
    waiting = Run.objects.counted().filter(flagged=True)
    return waiting.select_related("player", "leaderboard").order_by("-ended_at")


def void_run(run: UUID, *, actor: Actor, reason: str = "") -> None:
    """Stop a run, and any chain's that contains it, from counting. The previous best returns."""
    _set_voided(run, True, actor, reason)


def restore_run(run: UUID, *, actor: Actor, reason: str = "") -> None:
    _set_voided(run, False, actor, reason)


def flag_run(run: UUID, flagged: bool, *, actor: Actor) -> None:
    """Clear the flag of a run that was found to be fair, or set it again."""
    with writing_counted():
        row = _run(run)
        Run.objects.filter(pk=run).update(flagged=flagged)
        audit(actor, "flag run" if flagged else "clear flag", _run_subject(row))


def hide_player(player: UUID, *, actor: Actor, reason: str = "") -> None:
    """Take a player off everything public. Their play is still recorded."""
    _set_hidden(player, True, actor, reason)


def unhide_player(player: UUID, *, actor: Actor, reason: str = "") -> None:
    _set_hidden(player, False, actor, reason)


def merge_players(player: UUID, into: UUID, *, actor: Actor) -> None:
    """Count all that one UUID has played, and will play, for another.

    If either is hidden, the merged player is.
    """
    with writing_counted(exclusive=True):
        alias, owner = unmerged_player(player), unmerged_player(into)
        if alias == owner:
            raise RefusedError("A player cannot be merged into themselves.")
        if alias.aliases.exists():
            raise RefusedError(
                f"Others are merged into {alias}. Unmerge them first, or merge the other way."
            )
        if alias.hidden and not owner.hidden:
            _set_hidden(owner.pk, True, actor, "Merged with a hidden player")
        Player.objects.filter(pk=alias.pk).update(merged_into=owner)
        restate([alias.pk, owner.pk])
        player_merged.send(Player, player=alias.pk, owner=owner.pk)
        announce(actor, "merge players", f"{player_subject(alias)} into {player_subject(owner)}")


def unmerge_players(player: UUID, *, actor: Actor) -> None:
    """Give a merged UUID back all that was played under it."""
    with writing_counted(exclusive=True):
        alias = _player(player)
        if (owner := alias.merged_into) is None:
            raise RefusedError(f"{alias} is not merged into anyone.")
        Player.objects.filter(pk=alias.pk).update(merged_into=None)
        restate([alias.pk, owner.pk])
        player_unmerged.send(Player, player=alias.pk, owner=owner.pk)
        announce(actor, "unmerge players", f"{player_subject(alias)} from {player_subject(owner)}")


def export_player(player: UUID, *, actor: Actor) -> dict[str, Any]:
    """The statistics of all of a player's UUIDs, for ``DjangoJSONEncoder``."""
    drain()
    # Someone whom only facts name has no row, and must not get one.
    row = _owner(Player.objects.filter(pk=player).first() or Player(uuid=player))
    theirs = Q(player__in=_family(row))
    data: dict[str, Any] = {
        "player": Player.objects.filter(pk=row.pk).values().first(),
        "merged_players": list(row.aliases.values()),
        "standings": list(Standing.objects.filter(theirs).values()),
        "runs": list(Run.objects.filter(theirs).order_by("started_at").values()),
        "untried_runs": list(UntriedCount.objects.filter(theirs).order_by("pk").values()),
        "imported_totals": list(ImportedTotal.objects.filter(theirs).values()),
        "imported_growth": list(Growth.objects.filter(theirs).order_by("pk").values()),
        "struck_scores": list(Strike.objects.filter(theirs).order_by("pk").values()),
    }
    for _, more in exporting_player.send(Player, family=_family(row)):
        data |= cast("dict[str, Any]", more)
    with writing():
        audit(actor, "export player", player_subject(row))
    return data


def erase_player(player: UUID, *, actor: Actor) -> None:
    """Delete a player under all their UUIDs, and record nothing of them from now on."""
    row = _owner(_player(player))
    # A regular's rows lie all over the database, so most go beforehand. Cut short, it is run again.
    for many in (Solve.objects, Run.objects):
        ids = many.filter(player__in=_family(row)).order_by("pk").values_list("pk", flat=True)
        write_in_slices(list(ids), partial(_delete, many.all()), least=100)
    with writing_counted(exclusive=True):
        row = _owner(_player(player))
        family = _family(row)
        for model in (Solve, Run, Growth, ImportedTotal):
            model.objects.filter(player__in=family).delete()
        restate([row.pk])
        Player.objects.filter(pk__in=family).delete()
        for uuid in family:
            Erasure.objects.create(digest=erasure_digest(uuid.hex))
            player_erased.send(Player, player=uuid)
            AuditRecord.objects.filter(subject__contains=str(uuid)).update(
                subject=_erased_subject(uuid), before=None, after=None
            )
        announce(actor, "erase player", _erased_subject(row.pk))


def readmit_player(player: UUID, *, actor: Actor) -> None:
    """Record an erased UUID again, which includes what a re-read artifact still holds of it."""
    with writing():
        if not Erasure.objects.filter(digest=erasure_digest(player.hex)).delete()[0]:
            raise RefusedError(f"No player with the UUID {player} has been erased.")
        audit(actor, "readmit player", str(player))


def rebuild_standings(*, actor: Actor, progress: Callable[[int], object] = int) -> None:
    """Work every standing out afresh, a slice of players at a time so that play goes on."""
    drain()
    for players in player_slices(20_000):
        write_in_slices(players, restate, progress=progress)
    with writing():
        announce(actor, "rebuild standings", "all leaderboards")


def _set_voided(run: UUID, voided: bool, actor: Actor, reason: str) -> None:
    with writing_counted():
        row = _run(run)
        if row.ending == Run.Ending.OPEN:
            raise RefusedError("That run is still being played. It can be voided once it ends.")
        if row.voided == voided:
            raise RefusedError(f"That run is {'already' if voided else 'not'} void.")
        Run.objects.filter(pk=run).update(voided=voided, voided_with=None)
        owner = _owner(row.player)
        restate([owner.pk], row.leaderboard_id, *_carry_to_chains(row, _family(owner), voided))
        announce(actor, "void run" if voided else "restore run", _run_subject(row), reason)


def _carry_to_chains(step: Run, family: list[UUID], voided: bool) -> set[str]:
    """Void the chains' runs that contain a solve, or undo that. Returns those chains."""
    solves = Run.objects.filter(player__in=family, ending=Run.Ending.SOLVED)
    if voided:
        chains = chains_with([step.leaderboard_id]) if step.ending == Run.Ending.SOLVED else ()
        during = Q(started_at__lte=step.ended_at, ended_at__gte=step.ended_at)
        found = list(solves.filter(during, leaderboard__in=chains, voided=False))
    else:
        found = list(solves.filter(voided_with=step.pk))
    for chain in found:
        steps = solves.filter(leaderboard__in=chain.leaderboard.steps, voided=True)
        inside = steps.filter(ended_at__range=(chain.started_at, chain.ended_at))
        chain.voided_with = inside.values_list("pk", flat=True).first()
        chain.voided = chain.voided_with is not None
        chain.save(update_fields=["voided", "voided_with"])
    return {chain.leaderboard_id for chain in found}


def _set_hidden(player: UUID, hidden: bool, actor: Actor, reason: str) -> None:
    with writing_counted():
        row = unmerged_player(player)
        if row.hidden == hidden:
            raise RefusedError(f"{row} is {'already' if hidden else 'not'} hidden.")
        Player.objects.filter(pk=player).update(hidden=hidden)
        standings.place(row.pk, hidden=hidden)
        announce(actor, "hide player" if hidden else "unhide player", player_subject(row), reason)


def announce(actor: Actor, action: str, subject: str, reason: str = "") -> None:
    audit(actor, action, subject, after={"reason": reason} if reason else None)


def _owner(player: Player) -> Player:
    return player.merged_into or player


def _family(player: Player) -> list[UUID]:
    return [player.pk, *player.aliases.values_list("pk", flat=True)]


def _delete(rows: QuerySet[Any], ids: Sequence[object]) -> None:
    rows.filter(pk__in=ids).delete()


def _run(run: UUID) -> Run:
    if row := Run.objects.select_related("player", "leaderboard").filter(pk=run).first():
        return row
    raise RefusedError(f"There is no run {run}.")


def _player(player: UUID) -> Player:
    drain()
    if row := Player.objects.filter(pk=player).first():
        return row
    raise RefusedError(f"No player has the UUID {player}.")


def unmerged_player(player: UUID) -> Player:
    row = _player(player)
    if row.merged_into:
        raise RefusedError(f"{row} is merged into {row.merged_into}. Use that player instead.")
    return row


def player_subject(player: Player) -> str:
    """With the UUID, by which an erasure finds the record."""
    return f"{player} ({player.pk})"


def _run_subject(run: Run) -> str:
    return f"run {run.pk} of {player_subject(run.player)} on {run.leaderboard}"


def _erased_subject(player: UUID) -> str:
    return f"erased player {player.hex[:8]}"
