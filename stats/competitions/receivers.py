"""Following what the rest of ``stats`` counts, corrects and erases."""

from collections.abc import Collection, Sequence
from typing import Any
from uuid import UUID

from django.db.models.signals import pre_delete
from django.dispatch import receiver

from stats.actions.moderation import exporting_player
from stats.competitions import entrants
from stats.competitions.models import Competition, DatedSolve, Placing
from stats.ingest.identities import Identities
from stats.ingest.runs import RunChange
from stats.models import Player
from stats.rankings.signals import chains_changed, runs_counted, standings_changed


@receiver(runs_counted)
def _add_runs(changes: Sequence[RunChange], who: Identities, **_: Any) -> None:
    entrants.add_runs(changes, who)


@receiver(standings_changed)
def _restate(players: Collection[UUID], entries: Collection[str] | None, **_: Any) -> None:
    entrants.restate_everywhere(players, entries)


@receiver(chains_changed)
def _recount(chains: Collection[str], **_: Any) -> None:
    entrants.ask_for_recounts(chains)


@receiver(pre_delete, sender=Player)
def _forget_name(instance: Player, **_: Any) -> None:
    instance.placings.update(name="")


@receiver(exporting_player)
def _export(family: Collection[UUID], **_: Any) -> dict[str, list[Any]]:
    figures = "rank", "player", "name", "puzzles", "solves", "total_time_ms", "progress"
    placings = Placing.objects.filter(player__in=family).order_by("pk")
    left_out = Competition.objects.filter(excluded_players__in=family).distinct()
    dated = DatedSolve.objects.filter(player__in=family).order_by("pk")
    return {
        "competition_placings": list(placings.values("competition__slug", *figures)),
        "competitions_excluded_from": list(left_out.values_list("slug", flat=True)),
        "dated_solves": list(dated.values("player", "server", "entry", "solved_at")),
    }
