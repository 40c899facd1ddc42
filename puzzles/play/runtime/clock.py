"""A game server's clock.

It moves by the differences between the ``at`` of successive batches, so neither lag nor a server
whose clock is wrong spoils a time. Between batches the hub moves it on by its own time.
"""

import time

from puzzles.servers.models import Stream

#: How long the hub waits for a batch in flight before it runs a timer by its own time.
GRACE = 100
#: A connected server has a turn every few seconds, so a longer step is a clock that was set.
JUMP = 60_000


def hub_date() -> int:
    return time.time_ns() // 1_000_000


def read(stream: Stream, date: int) -> int:
    """The server's time, as best the hub can tell at its own ``date``."""
    return max(stream.clock, date + stream.clock_offset - GRACE)


def step(stream: Stream, at: int, arrived: int, *, buffered: bool) -> None:
    """Move the clock to a batch's time. A backward step counts as zero."""
    if stream.clock_at is None:
        stream.clock = max(stream.clock, arrived + stream.clock_offset)
    else:
        stream.clock += max(0, at - stream.clock_at)
    stream.clock_at = at
    # A buffered batch arrives long after its time, and so says nothing of the time now.
    offset = stream.clock - arrived
    stream.clock_offset = max(offset, stream.clock_offset) if buffered else offset


def jump_after(known: int, now: int) -> int:
    """Up to when the time has really passed, if it is ``known`` to have until then."""
    return known if now - known > JUMP else now


def date_of_batch(stream: Stream) -> int:
    """The hub's date when the last batch was played."""
    return stream.clock - stream.clock_offset
