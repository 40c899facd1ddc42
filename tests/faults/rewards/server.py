"""A game server that keeps the protocol's rules, and whose socket is the writer in this process."""

import json
from itertools import count
from typing import NamedTuple

from puzzles.play.protocol import framing
from puzzles.play.protocol.framing import Arrival
from puzzles.play.runtime import writer
from puzzles.servers.models import GameServer
from tests.faults.rewards.content import PARTIES, PLACES, person, reward_in
from tests.support.events import join, uuid_of
from tests.support.words import taken

ACCOUNTS = {uuid_of(account): account for account in PARTIES}


class Batch(NamedTuple):
    stream: str
    seq: int
    text: str
    #: What its events amount to, for the ledger.
    deeds: list


class Server:
    def __init__(self, name, network):
        self.name, self.network = name, network
        self.row = GameServer.objects.create(name=name, token_hash=name)
        self.runs, self.applied, self.skew = count(), 0, 0
        self.saved = []
        #: The blocks of the words that stand, by their first.
        self.words = set()
        self.restart()

    def restart(self):
        self.stream, self.seq, self.places = f"run {next(self.runs)}", 0, {}
        self.cut()

    def cut(self):
        #: The hub's side of the socket. It can outlast ours, so that all it sends is lost.
        self.job, self.is_up = None, False

    def post(self, events, deeds):
        self.seq += 1
        frame = {
            "type": "events", "seq": self.seq, "at": self.network.date + self.skew,
            "applied": self.applied, "events": events,
        }  # fmt: skip
        self.saved.append(Batch(self.stream, self.seq, json.dumps(frame), deeds))

    def post_joins(self, accounts):
        events = [
            join(each, PLACES[self.places[each]], groups={"party": PARTIES[each]})
            for each in accounts
        ]
        self.post(events, [(each, "join", self.places[each]) for each in accounts])

    def connect(self, *, most=None):
        """With ``most``, the socket is cut again after that many of the saved batches."""
        stream = self.saved[0].stream if self.saved else self.stream
        held = [batch for batch in self.saved if batch.stream == stream]
        sent = self.seq if stream == self.stream else held[-1].seq
        hello = {"type": "hello", "protocol": 1, "stream": stream, "features": ["words"]}
        hello = framing.read(json.dumps(hello | {"applied": self.applied, "sent": sent}), 0)
        self.job, self.is_up = writer.Job(self.row, hello, None, [], leaving=False), True
        self.network.log.append(f"  {self.name} connects: {stream}, {len(held)} saved of {sent}")
        self.network.ledger.hello(self.name, stream)
        if stream == self.stream and self.places:
            self.post_joins(list(self.places))
        self.turn()
        if held := held[:most]:
            self.turn(held)
        if most is not None:
            self.cut()
        elif stream != self.stream:
            self.connect()

    def flush(self):
        """Send batches until the effects that they bring need no answer."""
        while self.is_up and self.saved:
            self.turn(list(self.saved))

    def turn(self, batches=()):
        job, ledger, frames = self.job, self.network.ledger, []
        job.arrivals = [Arrival(batch.text, self.network.date) for batch in batches]
        job.batches = []
        while True:
            writer.commit([job])
            assert job.hang_up is None
            frames += map(json.loads, job.frames)
            if not job.runner.is_behind:
                break
            job.arrivals, job.batches, job.unfinished = [], list(job.unfinished), ()
        assert not [each for each in frames if each.get("code") == "internal"]
        ack = max((each.get("ack", 0) for each in frames), default=0)
        for batch in batches:
            assert batch.seq <= ack
            self._note_release()
            ledger.play(self.name, batch.seq, batch.deeds, is_saved=batch.seq <= job.hello.sent)
        self._note_release()
        if self.is_up:
            stream = job.hello.stream
            self.saved = [each for each in self.saved if each.stream != stream or each.seq > ack]
            if stream == self.stream:
                self._apply([effect for frame in frames for effect in frame.get("effects", ())])

    def _note_release(self):
        known = self.network.ledger.servers[self.name]
        if known.ack >= self.job.hello.sent and known.unheard is None:
            self.network.ledger.catch_up(self.name)

    def _apply(self, effects):
        before, events, deeds = self.applied, [], []
        for effect in effects:
            if effect.get("id", 0) <= self.applied:
                continue
            self.applied, account = effect["id"], ACCOUNTS.get(effect.get("player"))
            if account and account not in self.places:
                events.append({"type": "undelivered", "id": effect["id"]})
            elif effect["type"] == "take_blocks":
                if (first := effect["blocks"][0]["block"]["y"]) in self.words:
                    self.words.remove(first)
                    events.append(taken(effect))
                    deeds.append((account, "word"))
            elif effect["type"] != "set_block":
                if effect["type"] == "command":
                    account = effect["line"].split()[1]
                # A command for a player who is not here does nothing.
                if account in self.places:
                    self.network.paid[person(account), *reward_in(effect)] += 1
                    self.network.log.append(f"  {self.name} pays {account} {reward_in(effect)}")
        if self.applied > before:
            self.post(events, deeds)
