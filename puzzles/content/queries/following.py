"""The dates of a schedule that follows a competition, round by round."""

from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from puzzles.content.models import Schedule
from stats.competitions import rounds
from stats.competitions.models import Competition


def followable() -> QuerySet[Competition]:
    return Competition.objects.public().filter(ends_at__gt=timezone.now()).order_by("starts_at")


def fields_for(competition: Competition) -> dict[str, Any]:
    dates = {"starts_at": competition.starts_at, "ends_at": competition.ends_at}
    return {"competition": competition, "round": competition.round} | dates


def next_round(schedule: Schedule) -> dict[str, Any] | None:
    """Its fields for the round after its competition's, if there will be one."""
    if not (competition := Competition.objects.filter(pk=schedule.competition_id or 0).first()):
        return None
    later = Competition.objects.filter(series=competition.series, round__gt=competition.round)
    if found := later.order_by("-round").first():
        return None if found.state == found.State.CANCELLED else fields_for(found)
    if competition.state == competition.State.CANCELLED or competition.repeat not in rounds.UNITS:
        return None
    # That round's row is made only when this one ends.
    starts_at, ends_at = rounds.next_dates(competition, timezone.now())
    return {"round": competition.round + 1, "starts_at": starts_at, "ends_at": ends_at}
