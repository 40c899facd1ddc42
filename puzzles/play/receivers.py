from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from puzzles.play.actions.prizes import check_all_settled, create_payments
from puzzles.play.runtime.deadlines import end_hosted_play
from puzzles.servers.models import GameServer, Stream
from puzzles.servers.signals import removing
from stats.competitions.models import Competition
from stats.competitions.servers import Server
from stats.competitions.signals import competition_deleting, finding_servers, result_frozen
from stats.core.database import to_datetime
from stats.core.wakeups import CHANGED, wake


@receiver(finding_servers)
def _game_servers(**_: Any) -> list[Server]:
    """A hosted server with no token can deliver nothing."""
    return [
        Server(
            each.server.name, each.is_linked, each.online, each.seen_at,
            to_datetime(each.delivered_date),
        )
        for each in Stream.objects.select_related("server").order_by("server__name")
        if each.is_linked or each.server.token_hash
    ]  # fmt: skip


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
