"""One game socket's queues, between its consumer and the writer."""

import asyncio
import time
from collections import deque
from collections.abc import Sequence
from operator import attrgetter

from puzzles.play.protocol.framing import Arrival, Close, HangUpError, Hello
from puzzles.play.runtime import writer
from puzzles.play.runtime.faults import Faults
from puzzles.play.runtime.runner import ServerRunner
from puzzles.servers.models import HEARTBEAT, GameServer

TICK = 0.05

#: A server that plays hears the notices with its next batch, rather than in a commit of its own,
#: unless it has had no turn for this long.
LULL = 1.5 * TICK

#: A socket's share of one commit, in batches, and how many may wait before it is no longer read.
MOST_BATCHES = 20

MOST_WAITING = 40

#: The same two in characters, since one batch can be as large as thousands.
MOST_TEXT = 256 * 1024

MOST_TEXT_WAITING = 1024 * 1024

#: The characters that all sockets in one commit share. More would starve the projector, and fewer
#: would spend too much on each turn for a hub that is behind to catch up.
MOST_TEXT_IN_ALL = 1024 * 1024

#: A server that leaves this many characters unread is cut off, and resumes when it can.
MOST_UNSENT = 32 * 1024 * 1024


class ServerConnection:
    def __init__(self, server: GameServer, hello: Hello) -> None:
        self.server = server
        self.hello = hello
        self.runner: ServerRunner | None = None
        self.faults = Faults()
        self.inbox: deque[Arrival] = deque()
        self.waiting_text = 0
        #: The last committed job, if it left batches for later. They go before the inbox.
        self.cut_short: writer.Job | None = None
        self.has_room = asyncio.Event()
        self.outgoing: asyncio.Queue[str | HangUpError] = asyncio.Queue()
        self.unsent = 0
        self.leaving = False
        self.closed = False
        self.last_turn = 0.0
        self.alone_until = self.out_until = 0.0
        self.clashes = 0

    @property
    def is_behind(self) -> bool:
        return self.runner is not None and self.runner.is_behind

    def wants_turn(self, head: int, date: int, now: float) -> bool:
        return now >= self.out_until and (
            self.runner is None
            or self.runner.is_stale
            or bool(self.inbox or self.cut_short)
            or self.runner.is_behind
            or self.leaving
            or now - self.last_turn > HEARTBEAT.seconds
            or self.runner.has_timer_due(date)
            or (now - self.last_turn > LULL and self.runner.has_notices(head))
        )

    def job(self, most_text: int = MOST_TEXT) -> writer.Job:
        """Its part in a commit, which ends with the batch that reaches so many characters."""
        arrivals: list[Arrival] = []
        text = 0
        room = 0 if self.cut_short else MOST_BATCHES
        while self.inbox and len(arrivals) < room and text < most_text:
            arrivals.append(self.inbox.popleft())
            text += len(arrivals[-1].text)
        self.waiting_text -= text
        self.has_room.set()
        self.last_turn = time.monotonic()
        last = self.leaving and not self.inbox
        job = writer.Job(self.server, self.hello, self.runner, arrivals, last, self.faults)
        if self.cut_short:
            job.batches, job.hang_up = list(self.cut_short.unfinished), self.cut_short.hang_up
        return job

    def take_back(self, job: writer.Job) -> None:
        """Its commit was rolled back, and its batches are played again."""
        if self.runner:
            self.runner.is_stale = True
        if not self.closed:
            self.inbox.extendleft(reversed(job.arrivals))
            self.waiting_text += sum(len(arrival.text) for arrival in job.arrivals)

    def finish(self, job: writer.Job) -> None:
        self.runner, self.clashes = job.runner, 0
        if self.unsent > MOST_UNSENT:
            # It may never read them, and its resume sends again those that matter.
            while not self.outgoing.empty():
                self.outgoing.get_nowait()
            self.hang_up(HangUpError(Close.RETRY, "The server is not reading its effects."))
            return
        for frame in job.frames:
            self.unsent += len(frame)
            self.outgoing.put_nowait(frame)
        self.cut_short = job if job.unfinished else None
        if self.cut_short:
            return
        if job.hang_up:
            self.hang_up(job.hang_up)
        self.closed |= job.leaving

    def hang_up(self, reason: HangUpError) -> None:
        self.closed, self.runner, self.cut_short = True, None, None
        self.inbox.clear()
        self.waiting_text = 0
        self.has_room.set()
        self.outgoing.put_nowait(reason)


def jobs_for(connections: Sequence[ServerConnection]) -> list[writer.Job]:
    """One commit's. Each has an equal share, and what the small ones leave goes to the others."""
    jobs, left = {}, MOST_TEXT_IN_ALL
    for done, connection in enumerate(sorted(connections, key=attrgetter("waiting_text"))):
        share = left // (len(connections) - done)
        # A last batch that runs over is not taken from those who are further behind.
        left -= min(share, connection.waiting_text)
        jobs[connection] = connection.job(min(share, MOST_TEXT))
    return [jobs[connection] for connection in connections]
