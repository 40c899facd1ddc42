"""What the background worker does for play. Each step is safe to run twice."""

import logging
from collections.abc import Callable
from datetime import timedelta

from django.db import Error as DatabaseError
from django.db import transaction
from django.db.models import F, Min, Q
from django.utils import timezone

from puzzles.content.queries.releases import live_release_id
from puzzles.play.models import HubHeartbeat, Presence, WithheldReward
from puzzles.play.runtime import clock
from puzzles.play.runtime.commits import Commit, load_server_state
from puzzles.play.storage import outbox, states
from puzzles.rules.engine import dispatch, outages
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.notices import LifespansDue
from puzzles.servers import notice_batches
from puzzles.servers.models import HEARTBEAT, NoticeBatch, Stream
from stats.core.transactions import appending, writing

logger = logging.getLogger(__name__)

#: How long a server may have no socket, while the hub is up, before its runs count as abandoned.
LAPSE = timedelta(seconds=60)
NOTICES_KEPT = timedelta(hours=1)
_PRUNED_AT_ONCE = 2000


def sweep_lifespans() -> int:
    """Tell the sockets that own overdue sessions to expire them. Returns how many players."""
    # The two times of which ``clock.read`` takes the later.
    by_hub = F("server__stream__clock_offset") + clock.hub_date() - clock.GRACE
    overdue = Presence.objects.filter(
        Q(lifespan_at__lte=F("server__stream__clock")) | Q(lifespan_at__lte=by_hub),
        lifespan_at__isnull=False,
        server__stream__connected=True,
        server__stream__seen_at__gt=timezone.now() - 3 * HEARTBEAT,
    )
    if due := tuple(map(str, overdue.values_list("player", flat=True))):
        with appending():
            notice_batches.post([LifespansDue(due)])
    return len(due)


def close_lapsed_streams() -> list[str]:
    """Count the runs of servers that have gone as abandoned. Returns their names."""
    now = timezone.now()
    if not HubHeartbeat.objects.filter(up_since__lte=now - LAPSE, seen_at__gte=now - 3 * HEARTBEAT):
        return []
    lapsed = Stream.objects.filter(lapsed=False, seen_at__lte=now - LAPSE)
    if not lapsed.exists():
        return []
    with writing():
        streams = list(lapsed.select_related("server").select_for_update(of=["self"]))
        for stream in streams:
            _play_without_socket(stream, outages.report_lapse)
            stream.epoch += 1
            stream.connected, stream.lapsed, stream.players = False, True, 0
            stream.save()
    return [stream.server.name for stream in streams]


def end_hosted_play(stream: Stream) -> None:
    """For a server that is removed or linked. Needs a ``writing()`` that has locked its row.

    What its players have earned waits for them elsewhere, or for staff if it may have been paid.
    """
    outbox.withhold(stream, WithheldReward.Cause.SERVER_GONE, up_to=stream.last_effect)

    def end(server_state: ServerState) -> None:
        dispatch.vacate(server_state)
        if stream.restored:
            outages.doubt_delays(server_state)
        outages.finish_delays(server_state)

    _play_without_socket(stream, end)


def _play_without_socket(stream: Stream, step: Callable[[ServerState], None]) -> None:
    """If the rules fail on the step, the server's players are dropped."""
    commit = Commit(clock.hub_date(), live_release_id())
    try:
        with transaction.atomic():
            server_state, stored = load_server_state(stream.server, stream, commit)
            step(server_state)
            commit.changes.take_from(server_state, stored)
            commit.write()
    except DatabaseError:
        raise
    except Exception:
        logger.exception("%s: the rules failed on its stored players.", stream.server.name)
        states.drop_players(stream.pk)


def note_worker_alive() -> None:
    with appending():
        HubHeartbeat.objects.update(worked_at=timezone.now())


def prune_notices() -> int:
    # The newest always stays, since it marks where the feed ends.
    old = NoticeBatch.objects.filter(
        pk__lt=notice_batches.head(), created_at__lt=timezone.now() - NOTICES_KEPT
    )
    # Other news can be read off the rows, but a server that is away must still hear each reset.
    slowest = Presence.objects.aggregate(at=Min("server__stream__cursor"))["at"]
    rows, pruned, last = old.order_by("pk").values_list("pk", "notices"), 0, 0
    while batch := list(rows.filter(pk__gt=last)[:_PRUNED_AT_ONCE]):
        last = batch[-1][0]
        done_with = [
            pk
            for pk, notices in batch
            if slowest is None or pk <= slowest or not notice_batches.has_reset(notices)
        ]
        with writing():
            pruned += NoticeBatch.objects.filter(pk__in=done_with).delete()[0]
    return pruned
