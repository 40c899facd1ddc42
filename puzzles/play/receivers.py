from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from puzzles.play.actions.prizes import check_all_settled, create_payments
from puzzles.play.runtime.deadlines import end_hosted_play
from puzzles.servers.models import GameServer, Stream
from puzzles.servers.signals import removing
from stats.competitions.models import Competition
from stats.competitions.signals import competition_deleting, result_frozen
from stats.core.wakeups import CHANGED, wake


@receiver(removing)
def _end_play(server: GameServer, **_: Any) -> None:
    for stream in Stream.objects.filter(server=server).select_related("server"):
        end_hosted_play(stream)


@receiver(post_save, sender=Stream)
def _show_status(**_: Any) -> None:
    """A server has connected or lapsed."""
    wake(CHANGED)


@receiver(result_frozen)
def _pay_prizes(competition: Competition, **_: Any) -> None:
    create_payments(competition)


@receiver(competition_deleting)
def _keep_unpaid_prizes(competition: Competition, **_: Any) -> None:
    check_all_settled(competition)
