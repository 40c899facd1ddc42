"""Play without a hub process."""

import json
from contextlib import suppress
from itertools import count

from django.utils import timezone

from puzzles.play.models import HubHeartbeat
from puzzles.play.protocol.framing import Arrival, Hello
from puzzles.play.runtime import deadlines, writer
from puzzles.play.runtime.faults import RulesFaultError
from puzzles.servers.models import GameServer, Stream
from stats.core.transactions import ClashError
from tests.support.events import of_type


class Socket:
    """A server's turns at the writer, taken in this process."""

    def __init__(self, name="survival"):
        self.server = GameServer.objects.create(name=name, token_hash=name)
        self.seq, self.errors = count(1), []
        self.hello()

    def hello(self, stream="first", **fields):
        self.job = writer.Job(self.server, Hello(1, stream, **fields), None, [], leaving=False)
        return self.turn()

    def send(self, *events, at=0):
        frame = {"type": "events", "seq": next(self.seq), "at": at, "events": events}
        return self.turn(Arrival(json.dumps(frame), writer.hub_date()))

    def turn(self, *arrivals):
        """With as many more as its work takes."""
        effects = self.one_turn(*arrivals)
        while self.job.runner.is_behind:
            effects += self.one_turn()
        return effects

    def one_turn(self, *arrivals):
        runner, left, self.job.unfinished = self.job.runner, self.job.unfinished, ()
        for _ in range(10):
            self.job.arrivals, self.job.batches, self.job.runner = arrivals, [*left], runner
            with suppress(RulesFaultError, ClashError):
                writer.commit([self.job])
                break
            if runner:
                runner.is_stale = True
        else:
            raise AssertionError("The turn keeps failing.")
        assert self.job.hang_up is None
        frames = list(map(json.loads, self.job.frames))
        self.errors += of_type(frames, "error")
        return [effect for frame in frames for effect in frame.get("effects", ())]

    def pays(self, *events, **fields):
        return len(of_type(self.send(*events, **fields), "give_item"))


def lapse(server):
    """Have the hub give a server up, as it does after a minute with no socket."""
    now = timezone.now()
    HubHeartbeat.objects.all().delete()
    HubHeartbeat.objects.create(up_since=now - deadlines.LAPSE, seen_at=now)
    Stream.objects.update(seen_at=now)
    Stream.objects.filter(server=server).update(seen_at=now - deadlines.LAPSE)
    return deadlines.close_lapsed_streams()
