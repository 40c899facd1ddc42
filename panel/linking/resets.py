"""Passing a reset on to linked servers, and telling the moderator how far it got."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest

from panel.accounts.access import acting_user
from puzzles.link.resets import send_resets


def pass_on_reset(request: HttpRequest, puzzle: str, player: UUID) -> None:
    outcomes = send_resets(puzzle, player, actor=acting_user(request))
    messages.success(request, f"The puzzle is reset{' at the hub' if outcomes else ''}.")
    for outcome in outcomes:
        (messages.success if outcome.sent else messages.error)(request, outcome.text)
