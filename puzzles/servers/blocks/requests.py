"""What builders ask of a linked server's world: the places that they look at, and a refresh."""

from datetime import datetime, timedelta

from django.utils import timezone

from puzzles.rules.space import Box, Chunk
from puzzles.servers.models import GameServer, Stream, ViewedChunk, WorldRefresh
from puzzles.servers.signals import blocks_asked_for
from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.transactions import writing

#: How long a place is kept up to date after a builder last looked at it.
LATELY = timedelta(minutes=15)
MOST_VIEWED = 1024
#: How long a refresh may wait for its link.
PATIENCE = timedelta(minutes=2)
_NOTED_EVERY = timedelta(minutes=1)


def note_view(server: GameServer, box: Box) -> None:
    """Have a linked server's link read a box. Looking again within a minute writes nothing."""
    if not GameServer.objects.linked().filter(pk=server.pk).exists():
        return
    now = timezone.now()
    if new := set(box.chunks()).difference(viewed_chunks(server, since=now - _NOTED_EVERY)):
        with writing():
            ViewedChunk.objects.filter(server=server, viewed_at__lt=now - LATELY).delete()
            ViewedChunk.objects.bulk_create(
                [ViewedChunk(server=server, world=w, x=x, z=z, viewed_at=now) for w, x, z in new],
                update_conflicts=True,
                unique_fields=("server", "world", "x", "z"),
                update_fields=("viewed_at",),
            )
            blocks_asked_for.send(GameServer, server=server)


def viewed_chunks(server: GameServer, since: datetime | None = None) -> list[Chunk]:
    """Where builders have looked lately, the latest first, with worlds as they named them."""
    rows = ViewedChunk.objects.filter(server=server, viewed_at__gt=since or timezone.now() - LATELY)
    return list(rows.order_by("-viewed_at").values_list("world", "x", "z")[:MOST_VIEWED])


def ask_refresh(server: GameServer, *, actor: Actor) -> None:
    """Ask that the server save, and that its world be read again. One that waits is enough."""
    with writing():
        stream = Stream.objects.filter(server=server).first()
        if not (stream and stream.is_linked):
            raise RefusedError(f"{server} is not linked, so the hub cannot read its world's files.")
        if not stream.online:
            raise RefusedError(f"The link to {server} is offline, so its world cannot be read now.")
        if pending_refresh(server) is None:
            WorldRefresh(server=server, asked_at=timezone.now()).save()
            audit(actor, "refresh_world", server.name)
            blocks_asked_for.send(GameServer, server=server)


def pending_refresh(server: GameServer) -> datetime | None:
    """When the refresh that waits for the link was asked for, if one does."""
    waiting = WorldRefresh.objects.filter(
        server=server, finished_at=None, asked_at__gt=timezone.now() - PATIENCE
    )
    return waiting.values_list("asked_at", flat=True).first()


def finish_refresh(
    server: GameServer, asked_at: datetime, *, has_saved: bool, problem: str = ""
) -> None:
    """Call it once the chunks are stored. ``problem`` tells the builder what fell short."""
    with writing():
        asked = WorldRefresh.objects.filter(server=server, asked_at=asked_at)
        asked.update(finished_at=timezone.now(), has_saved=has_saved, problem=problem)
