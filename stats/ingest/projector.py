"""The projector: it counts pending outcomes, and deletes them in the same transaction.

So it is safe to kill, and to run in several hubs. It keeps no cursor, since on PostgreSQL ids do
not commit in order. One server's commits do, and that is all the order that a run needs.
"""

import logging
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from threading import Event, Lock, Thread
from time import monotonic, sleep

from django import db
from django.db import connection, transaction
from django.utils import timezone

from stats.core.database import to_milliseconds
from stats.core.slices import SliceSize
from stats.core.sql import delete, pipelined, run
from stats.core.transactions import unflushed, writing
from stats.core.wakeups import PLAYED, send_now
from stats.ingest import outcomes, projector_lock
from stats.ingest.events import LATEST, PlayEvent, latest_in
from stats.ingest.outcomes import Played, Sized
from stats.ingest.runs import record_play, store_play
from stats.ingest.thinning import thin_out
from stats.models import Outcome

logger = logging.getLogger(__name__)

#: Seconds for which outcomes are left to gather, since a batch is cheaper than its parts.
GATHERING = 0.05
#: The most joins and reports in one round, all of which are in memory while it is thinned out.
_ROUND = 10_000
#: Seconds after which it looks for outcomes that another process appended and did not count.
FALLBACK = 1.0
#: The bounds of one transaction, in seconds.
_SHORTEST, _LONGEST = 0.008, 0.1
#: Work in bursts would make play queue, so it takes a share of the time: so much for each second
#: that it is behind, within these bounds.
_SHARE_PER_SECOND, _LEAST_SHARE, _MOST_SHARE = 0.2, 0.1, 0.6
#: In seconds, so that one stalled transaction is not followed by a long silence.
_LONGEST_REST = 0.5
#: Seconds between a waiting reader's looks, and with no progress before it does the work itself.
_LOOK, STALLED = 0.02, 3.0
#: Play goes on during a drain, so a staff write drains until little is left, this often at most.
_MOST_PASSES = 5

_BACKLOG = "SELECT COALESCE(SUM(size), 0) FROM stats_outcome"
#: What a value in an outcome can cause, as opposed to the state of the database or the machine.
_BAD_DATA = db.DataError, db.IntegrityError, ValueError, ArithmeticError

#: Below this many reports, most of a transaction's time is what it costs to have one at all.
_size = SliceSize(first=50, least=50)
#: A crowd of readers takes turns here, and most then find their work done.
_one_at_a_time = Lock()
#: Set when a reader in this process waits, or the hub stops. The projector then takes no rests.
_hurry = Event()
_untold: deque[PlayEvent] = deque(maxlen=LATEST)


def drain() -> None:
    """Return once every outcome that has been committed is counted. Play must never call this.

    It leaves the work to a running projector, unless the caller holds the write lock.
    """
    last = outcomes.newest()
    if last is not None and (connection.in_atomic_block or not _wait_for(last)):
        _count_up_to(last)


def drain_for_reading(*, wait: bool = True) -> None:
    """Drain, or else leave the reader what is counted already, as when the disk is full.

    A page that is pushed to need not ``wait`` for a running projector.
    """
    if outcomes.newest() is None or (not wait and projector_lock.is_held()):
        return
    try:
        drain()
    except Exception as cause:  # noqa: BLE001 - the projector's thread logs it in full
        logger.warning("Statistics are behind, since they cannot be counted: %r", cause)


@contextmanager
def writing_counted(*, exclusive: bool = False) -> Iterator[None]:
    """A ``writing()`` that sees all play. A backlog is counted before the lock is taken."""
    for _ in range(_MOST_PASSES):
        drain()
        if run(_BACKLOG)[0][0] <= _size.within(_LONGEST):
            break
    with writing(exclusive=exclusive):
        drain()
        yield


def project() -> float:
    """Count the oldest outcomes that fit in one short transaction. Returns the seconds to rest."""
    asked = monotonic()
    with writing():
        started, sizes = monotonic(), outcomes.sizes()
        waited, ratio = started - asked, _work_per_pause(sizes)
        last, size = _fitting(sizes, _most_at_once(waited * ratio))
        batch = outcomes.pending(last)
        _record(list(batch.values()))
        delete(Outcome, ("id",), [(pk,) for pk in batch])
    _size.note(size, took := monotonic() - started)
    return min(took / ratio - waited, _LONGEST_REST)


@contextmanager
def running() -> Iterator[None]:
    """Keep projecting on a thread, and drain before stopping."""
    stop = Event()
    thread = Thread(target=_keep_up, args=[stop], name="projector", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        outcomes.appended.set()
        _hurry.set()
        thread.join(10)


def _keep_up(stop: Event) -> None:
    is_last = failing = False
    lock = projector_lock.new()
    while not is_last:
        if not failing:
            projector_lock.hold(lock)
        if outcomes.appended.wait(FALLBACK):
            stop.wait(GATHERING)
        outcomes.appended.clear()
        _hurry.clear()
        is_last = stop.is_set()
        try:
            with unflushed():
                _count_in_rounds(resting=not is_last)
            failing = False
        except Exception:
            lock.release()
            if not failing:
                logger.exception("Statistics cannot be counted for now. Nothing is lost.")
            failing = True
            # The next try opens a fresh connection, in case this one is what failed.
            db.connections.close_all()
            stop.wait(FALLBACK)
    lock.release()
    db.connections.close_all()


def _count_in_rounds(*, resting: bool = False) -> None:
    """All that is pending now."""
    newest = outcomes.newest() or 0
    while _next_for(newest):
        last, size = _fitting(outcomes.sizes(), _ROUND)
        if size > _most_at_once():
            thin_out(last)
        _count_up_to(last, resting=resting)


def _count_up_to(last: int, *, resting: bool = False) -> None:
    rest = None
    while _next_for(last):
        if resting and rest:
            _hurry.wait(rest)
        # A caller that holds the write lock must not wait for a thread that wants it.
        with nullcontext() if connection.in_atomic_block else _one_at_a_time:
            if _next_for(last):
                rest = project()
    if rest is not None:
        transaction.on_commit(_tell_pages, robust=True)
    if resting and rest:
        _hurry.wait(rest)


def _wait_for(last: int) -> bool:
    """Sleep while a projector counts up to an outcome. False if none does."""
    oldest, since = None, 0.0
    while left := _next_for(last):
        _hurry.set()
        if left != oldest:
            oldest, since = left, monotonic()
        if monotonic() - since > STALLED or not projector_lock.is_held():
            return False
        sleep(_LOOK)
    return True


def _tell_pages() -> None:
    events = []
    with suppress(IndexError):
        while True:
            events.append(list(_untold.popleft()))
    send_now(PLAYED, {"type": "played", "events": events})


def _next_for(last: int) -> int | None:
    """The id of the next outcome to be counted, unless all play up to this one is counted."""
    oldest = outcomes.oldest()
    return oldest.pending if oldest and oldest.incomplete <= last else None


def _work_per_pause(sizes: Sequence[Sized]) -> float:
    lag = (to_milliseconds(timezone.now()) - to_milliseconds(sizes[0].at)) / 1000 if sizes else 0
    share = min(max(_LEAST_SHARE, _SHARE_PER_SECOND * lag), _MOST_SHARE)
    return share / (1 - share)


def _most_at_once(due: float = 0) -> int:
    """On SQLite play waits for it, so it is short unless more seconds than that are its due."""
    seconds = due if connection.vendor == "sqlite" else _LONGEST
    return _size.within(min(max(_SHORTEST, seconds), _LONGEST))


def _fitting(sizes: Sequence[Sized], most: int) -> tuple[int, int]:
    """The id of the last outcome that fits, and the size up to there. The first always fits."""
    last = size = 0
    for each in sizes:
        if size and size + each.size > most:
            break
        last, size = each.id, size + each.size
    return last, size


def _record(played: Sequence[Played]) -> None:
    """Record all but the joins and reports that the database refuses, which are found by halves."""
    try:
        with transaction.atomic(), pipelined():
            events = latest_in(played, record_play(played))
        transaction.on_commit(lambda: _untold.extend(events))
    except _BAD_DATA as cause:
        parts = [Played(at, [join], []) for at, joins, _ in played for join in joins]
        parts += [Played(at, [], [report]) for at, _, reports in played for report in reports]
        if len(parts) < 2:
            _store_uncounted(played, cause)
            return
        _record(parts[: len(parts) // 2])
        _record(parts[len(parts) // 2 :])


def _store_uncounted(played: Sequence[Played], cause: Exception) -> None:
    """The fault may be in what is derived. The run is then kept, so that a rebuild can count it."""
    try:
        with transaction.atomic():
            store_play(played)
    except _BAD_DATA:
        logger.exception("This cannot be stored, and counts for nothing: %s", played)
    else:
        logger.error("This counts only after rebuild_standings: %s", played, exc_info=cause)
