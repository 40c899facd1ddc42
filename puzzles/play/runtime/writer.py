"""The one writer: it commits all that every waiting socket has, in a single transaction."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from operator import attrgetter

from puzzles.content.queries.releases import live_release_id
from puzzles.play.protocol import framing
from puzzles.play.protocol.framing import Arrival, Close, HangUpError, Hello, Received
from puzzles.play.runtime.clock import hub_date
from puzzles.play.runtime.commits import Commit
from puzzles.play.runtime.faults import Faults, RulesFaultError
from puzzles.play.runtime.runner import MOST_WORK, ServerRunner
from puzzles.rules.events import Join, Move
from puzzles.servers import notice_batches
from puzzles.servers.encoding import to_json
from puzzles.servers.models import GameServer, Stream
from stats.core.sql import db_datetime, execute_over_rows, pipelined, upsert
from stats.core.transactions import playing
from stats.core.wakeups import CHANGED, wake

logger = logging.getLogger(__name__)

_CURRENT = """
    SELECT server.id, server.name, token_hash, epoch
    FROM {given} CROSS JOIN play_gameserver AS server LEFT JOIN play_stream ON server_id = server.id
    WHERE server.id = given.id"""
_CONVERTED = ("features", "seen_at")
_PLAIN = tuple(
    f.name for f in Stream._meta.concrete_fields if f.name not in ("server", *_CONVERTED)
)
_STREAM = _PLAIN + _CONVERTED
_plain_values = attrgetter("server_id", *_PLAIN)


@dataclass(slots=True)
class Job:
    """One socket's part in a commit. ``frames`` and ``hang_up`` count only once it succeeds."""

    server: GameServer
    hello: Hello
    runner: ServerRunner | None
    arrivals: Sequence[Arrival]
    #: The socket has gone, so this is its last turn.
    leaving: bool
    faults: Faults = field(default_factory=Faults)
    #: What its last turn left, and then what ``read`` adds.
    batches: list[Received] = field(default_factory=list)
    frames: list[str] = field(default_factory=list)
    hang_up: HangUpError | None = None
    #: The batches that its turn had no room for. Any ``hang_up`` waits for them.
    unfinished: Sequence[Received] = ()

    def read(self) -> None:
        """Make its arrivals its batches, up to any that ends the socket."""
        try:
            for text, date in self.arrivals:
                frame = framing.read(text, date)
                if isinstance(frame, Hello):
                    raise HangUpError.out_of_turn()
                self.batches.append(frame)
        except HangUpError as reason:
            self.hang_up = reason
        except Exception:
            logger.exception("%s: a frame could not be read.", self.server.name)
            self.hang_up = HangUpError(Close.RETRY, "The hub failed on a frame; its log says why.")


def commit(jobs: Sequence[Job], *, exclusive: bool = False) -> int:
    """Give each job its turn, and return the id of the newest notice batch known.

    After a ``RulesFaultError`` or a ``ClashError``, mark their runners stale and try again.
    """
    # Here rather than on the event loop, so that the events are played while they are in the cache.
    for job in jobs:
        job.read()
    with playing(exclusive=exclusive):
        work = Commit(hub_date(), live_release_id())
        servers = [(job.server.pk,) for job in jobs]
        current = {
            row[0]: row[1:] for row in execute_over_rows(GameServer, ("id",), servers, _CURRENT)
        }
        runners = [(job, runner) for job in jobs if (runner := _runner_for(job, current, work))]
        work.notices = notice_batches.after(
            min((runner.stream.cursor for _, runner in runners), default=2**62)
        )
        _read_ahead(runners, work)
        for job, runner in runners:
            _take_turn(job, runner, work)
        with pipelined():
            upsert(
                Stream, ("server",), _STREAM, [_stream_row(runner.stream) for _, runner in runners]
            )
            _write(work, jobs)
    for job in jobs:
        job.faults.end_turn()
    return max(work.store.posted, work.notices[-1].id if work.notices else 0)


def _read_ahead(runners: Sequence[tuple[Job, ServerRunner]], work: Commit) -> None:
    joining = []
    for job, runner in runners:
        events = chain.from_iterable(batch.events for batch in job.batches)
        start = runner.stream.events_done
        acts = [each for each in islice(events, start, start + MOST_WORK) if type(each) is not Move]
        work.store.ahead.expect(runner.server_state, acts)
        joining += [each.player for each in acts if type(each) is Join]
    work.changes.expect_joins(joining)


def _write(work: Commit, jobs: Sequence[Job]) -> None:
    try:
        work.write()
    except (TypeError, ValueError) as cause:
        # Nothing says whose row could not be encoded, so all play again and try each step's.
        if all(job.faults.checks_each_step for job in jobs):
            raise
        for job in jobs:
            job.faults.checks_each_step = True
        raise RulesFaultError(None) from cause


def _runner_for(
    job: Job, current: Mapping[int, tuple[str, str, int | None]], work: Commit
) -> ServerRunner | None:
    name, token_hash, epoch = current.get(job.server.pk, ("", None, None))
    if token_hash != job.server.token_hash:
        job.hang_up = HangUpError.revoked()
        if job.runner:
            Stream.objects.filter(pk=job.server.pk, epoch=job.runner.stream.epoch).update(
                connected=False
            )
        return None
    # Its runner shares this object, so a renamed server plays on over the same socket.
    job.server.name = name
    if job.runner is None:
        if job.leaving and not job.batches:
            # Its server gave up waiting, and a hello now would oust the socket that it has since.
            return None
        job.runner = ServerRunner(job.server, job.hello, job.faults, work)
    elif epoch != job.runner.stream.epoch:
        job.hang_up = _superseded(job.server)
        return None
    elif job.runner.is_stale:
        job.runner.reload(work)
    return job.runner


def _stream_row(stream: Stream) -> tuple[object, ...]:
    return *_plain_values(stream), to_json(stream.features), db_datetime(stream.seen_at)


def _superseded(server: GameServer) -> HangUpError:
    if Stream.objects.filter(server=server, lapsed=True).exists():
        return HangUpError(Close.RETRY, "The hub had given this socket up for lost.")
    return HangUpError.replaced()


def _take_turn(job: Job, runner: ServerRunner, work: Commit) -> None:
    count, release = runner.in_order(job.batches), runner.stream.release
    job.frames = runner.take_turn(job.batches[:count], work)
    if count < len(job.batches):
        seq, ack = job.batches[count].batch.seq, runner.stream.ack
        job.hang_up = HangUpError(Close.PROTOCOL, f"Batch {seq} came after batch {ack}.")
    if runner.unfinished:
        job.unfinished = [*runner.unfinished, *job.batches[count:]]
    elif job.leaving or job.hang_up:
        runner.stream.connected = False
    if not runner.stream.connected or runner.stream.release != release:
        wake(CHANGED)
