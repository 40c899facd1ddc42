"""Who may change a competition, in the console and through the API."""

from collections.abc import Sequence

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404

from panel.accounts.access import Power, powers_of
from puzzles.content.models import Schedule
from stats.competitions.models import Competition, Prize

_PRIZES = "Prizes are console commands, so they need the power to publish."
_SCHEDULE = (
    "A scheduled publish follows this competition, so changing it needs the power to publish."
)


def may_change(user: object, competition: Competition) -> bool:
    return Power.EDIT in powers_of(user) and not _refusal(user, competition)


def competition_to_change(user: object, slug: str) -> Competition:
    """For a view that needs the power to edit."""
    competition = get_object_or_404(Competition, slug=slug)
    if refusal := _refusal(user, competition):
        raise PermissionDenied(refusal)
    return competition


def check_may_offer(user: object, prizes: Sequence[Prize]) -> None:
    if prizes and Power.PUBLISH not in powers_of(user):
        raise PermissionDenied(_PRIZES)


def _refusal(user: object, competition: Competition) -> str:
    """Any change bears on whom its prizes' commands are run for, and on when its pages are live."""
    if Power.PUBLISH in powers_of(user):
        return ""
    if competition.prizes:
        return _PRIZES
    followers = Schedule.objects.unfinished().filter(competition__series=competition.series)
    return _SCHEDULE if followers.exists() else ""
