"""Resets for linked servers, which go to their consoles as the extension's own command."""

from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone

from puzzles.client.link.frames import ResetDone, ResetOrder
from puzzles.client.link.rcon import reset_command
from puzzles.content.releases import live_edition, snapshot_of
from puzzles.link.claims import Claim
from puzzles.link.models import Link, Reset
from stats.audit import Actor, audit
from stats.database import writing
from stats.models import Player

#: A reset that no agent has taken by then is dropped, not sprung on the player later.
PATIENCE = timedelta(minutes=2)


class Outcome(NamedTuple):
    sent: bool
    text: str


def send_resets(puzzle: str, player: UUID, *, actor: Actor) -> list[Outcome]:
    """Ask each linked server that runs a puzzle to reset it, or say why it cannot be asked."""
    release = snapshot_of(live_edition())
    pages = [page for page in release.pages if any(each.key == puzzle for each in page.enabled)]
    outcomes = []
    with writing():
        name = Player.objects.filter(pk=player).values_list("name", flat=True).first()
        for link in Link.objects.current().order_by("server__name"):
            if not any(page.runs_on(link.server.name) for page in pages):
                continue
            if why := _why_not(link, name, puzzle):
                outcomes.append(Outcome(False, f"Not reset on {link}: {why}"))
                continue
            Reset.objects.create(link=link, player_id=player, puzzle=puzzle)
            audit(actor, "send_reset", f"{puzzle} for {player}", after={"server": str(link)})
            text = f"Sent to the console of {link}, where it works if the player is online."
            outcomes.append(Outcome(True, text))
    return outcomes


def hand_over(claim: Claim) -> list[ResetOrder]:
    waiting = Reset.objects.filter(
        link=claim.server.pk, handed_over=False, asked_at__gte=timezone.now() - PATIENCE
    )
    if not waiting.exists():
        return []
    with claim.writing():
        rows = list(waiting.order_by("pk").values_list("pk", "player__name", "puzzle"))
        waiting.update(handed_over=True)
    return [ResetOrder(id=pk, player=player, puzzle=puzzle) for pk, player, puzzle in rows]


def note_answer(claim: Claim, frame: ResetDone) -> None:
    with claim.writing():
        Reset.objects.filter(link=claim.server.pk, pk=frame.id).update(answer=frame.answer)


def _why_not(link: Link, name: str | None, puzzle: str) -> str:
    if not name:
        return "the command needs the player's name, which the hub does not know."
    try:
        command = reset_command(name, puzzle)
    except ValueError as cause:
        return str(cause)
    if not link.rcon:
        return f"its link has no RCON. Run this in its console: {command}"
    if not link.server.stream.online:
        return f"its link is offline. Run this in its console: {command}"
    return ""
