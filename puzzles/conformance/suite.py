"""The script. It sees a bridge only through its socket.

A reward for a player who is not there shows what a bridge has applied, and how often: it must come
back as ``undelivered``.
"""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from puzzles.conformance.stand_in import (
    PATIENCE,
    Call,
    HungUpError,
    Json,
    NonconformingError,
    StandIn,
    expect,
)
from puzzles.play.protocol.framing import Close

NOBODY = "00000000-0000-0000-0000-00000000dead"
#: How long to listen for a socket that must not come, in seconds.
QUIET = 1.0
OUTAGE = 1.5
MOST_ATTEMPTS = 10


class Subject:
    """The bridge's process."""

    def __init__(self, command: Sequence[str], folder: Path, hub: StandIn) -> None:
        (folder / "state").mkdir()
        self._command = [part.replace("{folder}", str(folder / "state")) for part in command]
        self._env = os.environ | {"PUZZLEHUB_URL": hub.url, "PUZZLEHUB_TOKEN": hub.token}
        self._log = folder / "output.log"
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def output(self) -> str:
        return "\n".join(self._log.read_text(errors="replace").splitlines()[-20:])

    def restart(self) -> None:
        self.kill()
        with self._log.open("ab") as log:
            try:
                self._process = subprocess.Popen(  # noqa: S603 - the user's own command
                    self._command, env=self._env, start_new_session=True,
                    stdin=subprocess.PIPE, stdout=log, stderr=log,
                )  # fmt: skip
            except OSError as cause:
                raise NonconformingError(f"{self._command[0]}: {cause.strerror}.") from cause

    def check_alive(self) -> None:
        if self._process and self._process.poll() is not None:
            raise NonconformingError(f"It exited with status {self._process.returncode}.")

    def kill(self) -> None:
        if process := self._process:
            self._process = None
            with process, suppress(ProcessLookupError):
                if os.name == "posix":
                    os.killpg(process.pid, signal.SIGKILL)
                process.kill()


class Script:
    """Each step goes on from where the last one left the conversation."""

    call: Call

    def __init__(self, hub: StandIn, subject: Subject) -> None:
        self.hub, self.subject = hub, subject
        self.last_id = 0

    def steps(self, with_player: bool) -> Iterator[tuple[str, Callable[[], None]]]:
        yield "opens a socket with its token, and says hello", self.start
        if with_player:
            yield "reports a player's join", self.await_join
        yield "hands back a reward whose player has left", self.hand_back
        yield "applies a numbered effect once only", self.repeat_effect
        yield "ignores what it does not know, but counts its id", self.send_novelties
        yield "carries on after a bad event, and answers pings", self.report_bad_event
        yield "resends unacknowledged batches unchanged and in order", self.interrupt
        if with_player:
            yield "then repeats the join of everyone online", self.await_join
        yield "backs off during an outage, and comes back", self.go_away
        yield "carries on with a hub that was restored from a backup", self.forget
        yield "finishes its saved stream after a crash", self.crash
        yield "then opens a new stream, and remembers what it applied", self.begin_anew
        for code in (Close.PROTOCOL, Close.REVOKED, Close.REPLACED):
            yield f"does not reconnect after close code {code}", partial(self.dismiss, code)

    def start(self) -> None:
        self.subject.restart()
        self.call = self.hub.answer()
        self.last_id = self.call.hello.get("applied", 0)

    def await_join(self) -> None:
        def has_join(batch: Json) -> bool:
            return any(event["type"] == "join" for event in batch.get("events", ()))

        if not any(has_join(self.call.batches[seq]) for seq in self.call.arrived):
            self.call.read_until(has_join)

    def hand_back(self) -> None:
        self._pay()

    def repeat_effect(self) -> None:
        self.call.send(_reward(self.last_id))
        self._pay()

    def send_novelties(self) -> None:
        self.last_id += 5
        self.call.write({"type": "novelty"})
        effects = [{"type": "novelty"}, {"type": "novelty", "id": self.last_id}]
        self.call.write({"type": "effects", "ack": self.call.ack, "effects": effects, "novel": 1})
        batches = self.call.read_until(lambda batch: batch["applied"] >= self.last_id)
        expect(not _undelivered(batches), "It handed back an effect that it does not know.")
        self._pay(novel=1)

    def report_bad_event(self) -> None:
        error = {"code": "bad_event", "seq": self.call.ack, "index": 0, "message": "A test."}
        self.call.write({"type": "error", **error})
        self._pay()
        expect(self.call.socket.ping().wait(PATIENCE), "It did not answer a ping.")

    def interrupt(self) -> None:
        self._break_off(lambda: self.call.socket.close(Close.RETRY))

    def go_away(self) -> None:
        self.hub.is_down, self.hub.attempts = True, 0
        self.call.socket.close(1012)
        time.sleep(OUTAGE)
        attempts, self.hub.is_down = self.hub.attempts, False
        expect(attempts <= MOST_ATTEMPTS, f"It tried {attempts} times in {OUTAGE} seconds.")
        self._resume()
        self._pay()

    def forget(self) -> None:
        self.call.socket.close(1012)
        self.hub.acks[self.call.stream] = 0
        self._resume()
        self._pay()

    def crash(self) -> None:
        self._break_off(self.subject.restart)

    def begin_anew(self) -> None:
        old = self.call
        # It may hold later batches too, which the crash kept from being sent.
        with suppress(HungUpError):
            old.read_until(lambda batch: False)
        self.call = self.hub.answer()
        expect(self.call.stream != old.stream, "It kept the last run's stream.")
        self._check_applied()
        self.repeat_effect()

    def dismiss(self, code: Close) -> None:
        if code != Close.PROTOCOL:
            self.start()
        self.hub.attempts = 0
        self.call.socket.close(code)
        time.sleep(QUIET)
        expect(self.hub.attempts == 0, "It reconnected.")

    def _pay(self, *, ack: bool = True, **extra: int) -> None:
        self.last_id += 1
        self.call.send(_reward(self.last_id) | extra)
        batches = self.call.read_until(lambda batch: batch["applied"] >= self.last_id, ack=ack)
        found = _undelivered(batches)
        expect(
            found == [self.last_id],
            f"Up to the first batch whose `applied` covers effect {self.last_id}, that effect "
            f"alone should be undelivered. It reported {found}.",
        )

    def _break_off(self, cut: Callable[[], None]) -> None:
        """Cut the socket with two batches unacknowledged, and see them come again."""
        self._pay(ack=False)
        self._pay(ack=False)
        owed = list(range(self.call.ack + 1, self.call.arrived[-1] + 1))
        cut()
        self._resume()
        sent = self.call.hello.get("sent")
        expect(
            sent is None or sent >= owed[-1], f"It holds batch {owed[-1]}, but `sent` is {sent}."
        )
        self.call.read_until(lambda batch: batch["seq"] >= owed[-1])
        missing = sorted({*owed} - {*self.call.arrived})
        expect(not missing, f"It did not resend batches {missing}.")

    def _resume(self) -> None:
        stream, self.call = self.call.stream, self.hub.answer()
        expect(self.call.stream == stream, "It opened a new stream, and left the last unfinished.")
        self._check_applied()

    def _check_applied(self) -> None:
        applied = self.call.hello.get("applied", 0)
        expect(applied == self.last_id, f"Its hello has `applied` {applied}, not {self.last_id}.")


def examine(command: Sequence[str], *, with_player: bool = False) -> Iterator[str]:
    """Yield each thing that the bridge does right, and raise at the first that it does not."""
    hub = StandIn()
    with TemporaryDirectory() as folder, hub.listening():
        subject = Subject(command, Path(folder), hub)
        hub.check_alive = subject.check_alive
        try:
            for claim, step in Script(hub, subject).steps(with_player):
                try:
                    step()
                except NonconformingError as fault:
                    report = f"Failed: {claim}. {fault}\n{subject.output}".rstrip()
                    raise NonconformingError(report) from fault
                yield claim
        finally:
            subject.kill()


def _reward(number: int) -> Json:
    return {"type": "give_item", "id": number, "player": NOBODY, "item": {"material": "EMERALD"}}


def _undelivered(batches: Sequence[Json]) -> list[int]:
    events = (event for batch in batches for event in batch["events"])
    return [event["id"] for event in events if event["type"] == "undelivered"]
