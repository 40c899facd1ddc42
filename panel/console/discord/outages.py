"""Which links have stayed down, and which of them a webhook has yet to hear of."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from puzzles.link import status
from puzzles.play.models import HubHeartbeat
from puzzles.servers.models import GameServer

#: Hosts restart things. Only an outage this long is worth a message.
PATIENCE = timedelta(minutes=5)


class Outages(NamedTuple):
    """What one message tells of."""

    began: list[tuple[GameServer, datetime]]
    ended: list[GameServer]
    #: The ids of the servers that the webhook then knows to be down.
    known: list[int]


def news_for(known: list[int], servers: list[status.Server]) -> Outages:
    linked = [each for each in servers if each.link and (each.connection or each.server.token_hash)]
    down = {each.server: since for each in linked if (since := each.status.since)}
    began = [(server, since) for server, since in down.items() if server.pk not in known]
    if began:
        # While the hub itself was away, no link could reach it.
        up_since = HubHeartbeat.objects.values_list("up_since", flat=True).first()
        long_ago = timezone.now() - PATIENCE
        began = [pair for pair in began if max(pair[1], up_since or pair[1]) <= long_ago]
    back = (each for each in linked if each.server not in down and each.is_in_touch)
    ended = [each.server for each in back if each.server.pk in known]
    still = [
        each.server.pk for each in linked if each.server.pk in known and each.server not in ended
    ]
    return Outages(began, ended, still + [server.pk for server, _ in began])
