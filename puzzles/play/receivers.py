from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from puzzles.play.runtime.deadlines import close_streams
from puzzles.servers.models import GameServer, Stream
from puzzles.servers.signals import removing
from stats.core.wakeups import CHANGED, wake


@receiver(removing)
def _end_sessions(server: GameServer, **_: Any) -> None:
    close_streams(Stream.objects.filter(server=server).select_related("server"))


@receiver(post_save, sender=Stream)
def _show_status(**_: Any) -> None:
    """A server has connected or lapsed."""
    wake(CHANGED)
