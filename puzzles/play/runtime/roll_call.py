"""Taking up a server whose batches the hub has lost, as it has after a restore.

Its stored players may have left since, and what was on its way to them may have been paid.
"""

from puzzles.play.models import WithheldReward
from puzzles.play.protocol.framing import Hello, Received
from puzzles.play.runtime.fault_handler import FaultHandler
from puzzles.play.storage import outbox
from puzzles.rules.engine import outages
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.events import Join
from puzzles.servers.models import Stream

#: How long after its hello a server has to repeat its joins.
JOIN_TIME = 10_000


class RollCall:
    """One socket's part in that. It begins only on a sign that batches are missing."""

    def __init__(self, stream: Stream, hello: Hello, date: int, handler: FaultHandler) -> None:
        """Made before the stream takes the hello in."""
        self._was_paid_since = hello.applied > stream.last_effect
        self._applied, self._until = hello.applied, date + JOIN_TIME
        self._sent, self._fault_handler = hello.sent or 0, handler
        self._heard: set[str] = set()

    def on_hello(self, stream: Stream, server_state: ServerState) -> None:
        if stream.restored:
            outbox.withhold(stream, WithheldReward.Cause.RESTORE, up_to=self._applied)
            outages.doubt_delays(
                server_state, but=() if self._was_paid_since else server_state.players
            )

    def on_batch(
        self, stream: Stream, server_state: ServerState, received: Received, *, saved: bool
    ) -> None:
        """Note who is in it. The joins that follow the saved batches name everyone."""
        if received.batch.seq > stream.ack + 1:
            self._begin(stream, server_state)
        if not (stream.restored or stream.calls_roll):
            return
        self._heard.update(getattr(event, "player", "") for event in received.events)
        if saved:
            outages.doubt_delays(server_state, but=server_state.players)
        else:
            has_joins = any(isinstance(event, Join) for event in received.events)
            self.on_caught_up(stream, server_state, self._until if has_joins else received.date)

    def on_caught_up(self, stream: Stream, server_state: ServerState, date: int) -> None:
        if stream.restored:
            # The delay of one who has left needs no batch to end, and is paid on any server.
            outages.doubt_delays(server_state, but=server_state.players)
            stream.restored = False
        if stream.calls_roll and date >= self._until:
            stream.calls_roll = False
            with self._fault_handler.stored_players(server_state):
                outages.send_away(server_state, but=self._heard)

    def on_silence(self, stream: Stream, server_state: ServerState) -> None:
        """The batches that the hello named are no longer waited for."""
        if stream.restored and stream.ack < self._sent:
            self._begin(stream, server_state)

    def _begin(self, stream: Stream, server_state: ServerState) -> None:
        outbox.withhold(stream, WithheldReward.Cause.RESTORE, up_to=self._applied)
        outages.doubt_delays(server_state)
        with self._fault_handler.stored_players(server_state):
            outages.unseat(server_state)
        stream.restored, stream.calls_roll = False, bool(server_state.players)
