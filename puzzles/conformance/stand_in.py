"""A hub that does only what its script says, and holds each frame that it gets to the protocol."""

import json
import logging
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Any

from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response
from websockets.sync.server import ServerConnection, serve

from puzzles.play.protocol import framing
from puzzles.rules.events import BadEventError

Json = dict[str, Any]
#: How long a bridge may take over anything, in seconds. A game server starts slowly.
PATIENCE = 60
#: Not at the root, as behind a proxy.
PREFIX = "/puzzles"

# A bridge that is killed mid-frame is part of the script.
_quiet = logging.Logger(__name__, logging.CRITICAL)  # noqa: LOG001


class NonconformingError(Exception):
    """What a bridge did wrong."""


class HungUpError(NonconformingError):
    """It closed a socket that the script still needed."""


def expect(holds: object, fault: str) -> None:
    if not holds:
        raise NonconformingError(fault)


class StandIn:
    def __init__(self) -> None:
        self.url = ""
        self.token = f"phs_{secrets.token_urlsafe()}"
        #: While this is set, handshakes are refused, as by a proxy whose hub is down.
        self.is_down = False
        self.attempts = 0
        #: Each stream's batches, as they first came.
        self.batches: dict[str, dict[int, Json]] = {}
        self.acks: dict[str, int] = {}
        #: Called while waiting for a socket, to raise if none can come.
        self.check_alive: Callable[[], None] = lambda: None
        self._calls: SimpleQueue[ServerConnection] = SimpleQueue()
        self._finished = Event()

    @contextmanager
    def listening(self) -> Iterator[None]:
        with serve(
            self._hold,
            "127.0.0.1",
            0,
            process_request=self._screen,
            max_size=framing.MOST_FRAME_BYTES,
            max_queue=None,
            close_timeout=1,
            logger=_quiet,
        ) as server:
            self.url = f"http://127.0.0.1:{server.socket.getsockname()[1]}{PREFIX}"
            Thread(target=server.serve_forever, daemon=True).start()
            try:
                yield
            finally:
                self._finished.set()

    def answer(self) -> "Call":
        """Wait for a socket and its hello, and welcome it."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            try:
                return Call(self, self._calls.get(timeout=0.1))
            except Empty:
                self.check_alive()
        raise NonconformingError(f"It opened no socket in {PATIENCE} seconds.")

    def _screen(self, socket: ServerConnection, request: Request) -> Response | None:
        self.attempts += 1
        return socket.respond(HTTPStatus.BAD_GATEWAY, "") if self.is_down else None

    def _hold(self, socket: ServerConnection) -> None:
        self._calls.put(socket)
        self._finished.wait()


class Call:
    """One socket."""

    def __init__(self, hub: StandIn, socket: ServerConnection) -> None:
        self.socket = socket
        self._hub = hub
        path, headers = (
            (socket.request.path, socket.request.headers) if socket.request else ("", {})
        )
        expect(path == f"{PREFIX}/ws/game/", f"It asked for {path}, not {PREFIX}/ws/game/.")
        expect(headers.get("Authorization") == f"Bearer {hub.token}", "It sent no bearer token.")
        self.hello = self._read()
        expect(self.hello["type"] == "hello", "Its first frame is not a hello.")
        expect(self.hello["protocol"] == framing.VERSION, "Its hello names another protocol.")
        self.stream: str = self.hello["stream"]
        self.batches = hub.batches.setdefault(self.stream, {})
        #: The numbers of the batches that came on this socket.
        self.arrived: list[int] = []
        self.write({"type": "welcome", "protocol": framing.VERSION, "ack": self.ack})

    @property
    def ack(self) -> int:
        return self._hub.acks.get(self.stream, 0)

    def write(self, frame: Json) -> None:
        try:
            self.socket.send(json.dumps(frame))
        except ConnectionClosed as closed:
            raise HungUpError(f"It hung up: {closed}.") from closed

    def send(self, *effects: Json) -> None:
        self.write({"type": "effects", "ack": self.ack, "effects": effects})

    def acknowledge(self, seq: int) -> None:
        self._hub.acks[self.stream] = max(self.ack, seq)
        self.send()

    def read_until(self, is_last: Callable[[Json], object], *, ack: bool = True) -> list[Json]:
        """The batches up to the first of which this is true."""
        batches = [self._read_batch(ack)]
        while not is_last(batches[-1]):
            batches.append(self._read_batch(ack))
        return batches

    def _read_batch(self, ack: bool) -> Json:
        batch = self._read()
        expect(batch["type"] == "events", "It sent a second hello on one socket.")
        seq, due = batch["seq"], max(self.batches, default=0) + 1
        if self.arrived:
            last = self.arrived[-1]
            expect(seq == last + 1, f"It sent batch {seq} straight after batch {last}.")
        expect(seq <= due, f"It sent batch {seq} when batch {due} was due.")
        first = self.batches.setdefault(seq, batch)
        expect(batch == first, f"It changed batch {seq} from {first} to {batch}.")
        earlier = self.batches.get(seq - 1, batch)
        expect(batch.get("applied", 0) >= earlier.get("applied", 0), "Its `applied` went down.")
        self.arrived.append(seq)
        if ack:
            self.acknowledge(seq)
        return {"applied": 0, "events": []} | batch

    def _read(self) -> Json:
        try:
            text = self.socket.recv(PATIENCE)
            if not isinstance(text, str):
                raise NonconformingError("It sent a binary frame.")
            frame = framing.read(text, 0)
        except TimeoutError as cause:
            raise NonconformingError(f"It sent nothing more in {PATIENCE} seconds.") from cause
        except ConnectionClosed as closed:
            raise HungUpError(f"It hung up: {closed}.") from closed
        except framing.HangUpError as cause:
            raise NonconformingError(str(cause)) from cause
        for event in frame.events if isinstance(frame, framing.Received) else ():
            expect(not isinstance(event, BadEventError), f"It sent a bad event: {event}")
        return dict(json.loads(text))
