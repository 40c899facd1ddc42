"""Telling the batches that a server saved before this socket from those that it plays now."""

from collections.abc import Sequence

from puzzles.play.protocol.framing import Hello, Received
from puzzles.play.runtime import clock
from puzzles.servers.models import Stream

#: How long after its hello a server that did not say what it holds may take to resend it.
RESEND_TIME = 1000
#: How long one that did say may pause. After a restore, it no longer has what the hub lacks.
RESEND_PAUSE = 10_000


class Resends:
    """What one socket may still send from before its hello."""

    def __init__(self, stream: Stream, hello: Hello, date: int) -> None:
        self._held = hello.sent
        self._hello_date = self._heard_date = date
        self._first_ack, self._first_clock = stream.ack, clock.read(stream, date)

    def note_batches(self, date: int) -> None:
        self._heard_date = date

    def give_up_if_silent(self, date: int) -> bool:
        """True if the batches that the hello named are no longer waited for."""
        if self._held is None or date - self._heard_date <= RESEND_PAUSE:
            return False
        self._held = 0
        return True

    def are_awaited(self, stream: Stream) -> bool:
        """Whether the hello named a batch that has yet to come."""
        return self._held is not None and stream.ack < self._held

    def may_come(self, stream: Stream, date: int) -> bool:
        """Deadlines wait for as long as saved batches may come."""
        if self._held is None:
            return date < self._hello_date + RESEND_TIME
        return stream.ack < self._held

    def include(self, received: Received) -> bool:
        if self._held is None:
            return received.date < self._hello_date + RESEND_TIME
        return received.batch.seq <= self._held

    def may_span(self, stream: Stream, due_at: int, date: int) -> bool:
        """Whether a batch may yet show that the server ran through a gap in which a timer fell."""
        is_recent = date < self._heard_date + RESEND_TIME
        return is_recent and clock.read(stream, date) - due_at > clock.JUMP

    def time_known(self, stream: Stream, received: Received, date: int) -> int:
        """Up to when the server's time is known to have passed, with the clock at this batch."""
        # A stream that began while the hub was away can be checked only against the date.
        is_new = not self._first_ack and self._held is not None and self.include(received)
        return stream.clock if is_new and received.batch.at <= date else self._first_clock

    def in_order(self, stream: Stream, batches: Sequence[Received]) -> int:
        """How many of these leave no gap. Only a socket's first new batch may jump ahead."""
        ack = stream.ack
        for index, received in enumerate(batches):
            seq = received.batch.seq
            if seq > ack + 1 and ack != self._first_ack:
                return index
            ack = max(ack, seq)
        return len(batches)
