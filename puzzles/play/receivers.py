from typing import Any

from django.dispatch import receiver

from puzzles.play.runtime.deadlines import close_streams
from puzzles.servers.models import GameServer, Stream
from puzzles.servers.signals import removing


@receiver(removing)
def _end_sessions(server: GameServer, **_: Any) -> None:
    close_streams(Stream.objects.filter(server=server).select_related("server"))
