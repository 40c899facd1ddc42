from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from puzzles.play.runtime.deadlines import end_hosted_play
from puzzles.servers.models import GameServer, Stream
from puzzles.servers.signals import removing
from stats.core.wakeups import CHANGED, wake


@receiver(removing)
def _end_play(server: GameServer, **_: Any) -> None:
    for stream in Stream.objects.filter(server=server).select_related("server"):
        end_hosted_play(stream)


@receiver(post_save, sender=Stream)
def _show_status(**_: Any) -> None:
    """A server has connected or lapsed."""
    wake(CHANGED)
