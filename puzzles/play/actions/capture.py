"""Position capture: an admin in the editor asks, and clicks a block in game."""

from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from puzzles.play.models import Capture
from puzzles.play.storage import journal
from puzzles.rules.events import BadEventError
from puzzles.rules.space import Block
from puzzles.servers import notice_batches
from puzzles.servers.models import Stream
from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.transactions import writing

LIFETIME = timedelta(minutes=5)


def capturable_players() -> list[tuple[str, str, str]]:
    """The UUID, name and server of each player online where positions can be captured."""
    found = [
        (player.uuid, player.name, stream.server.name)
        for stream in Stream.objects.select_related("server")
        if stream.online and "capture" in stream.features
        for player in journal.players_on(stream.pk)
    ]
    return sorted(found, key=lambda row: row[1].casefold())


def ask_capture(player: UUID, *, actor: Actor) -> Capture:
    """Have a player's next click reported. The row's ``block`` is set when it is."""
    name = next((row[1] for row in capturable_players() if row[0] == str(player)), None)
    if name is None:
        raise RefusedError("That player is not online on a server that can capture positions.")
    with writing():
        Capture.objects.filter(asked_at__lt=timezone.now() - LIFETIME).delete()
        capture = Capture.objects.create(player=player)
        audit(actor, "capture_position", f"{name} ({player})")
        notice_batches.post([notice_batches.CaptureAsked(str(player), capture.pk)])
    return capture


def answer(request: int, player: str, block: Block) -> None:
    waiting = Capture.objects.filter(pk=request, player=player, block__isnull=True)
    if not waiting.update(block=block.json()):
        raise BadEventError(f"No capture {request} is waiting for that player.")
