"""A turn is bounded by its work. The rest goes on in later commits, in order, and once only."""

import asyncio
import json

import pytest

from puzzles.play.protocol.framing import Arrival, Close, Hello
from puzzles.play.runtime import runner, writer
from puzzles.play.runtime.clock import hub_date
from puzzles.play.runtime.scheduler import CommitScheduler
from puzzles.rules.engine import triggers
from puzzles.rules.notices import GroupTriggered
from puzzles.servers import notice_batches
from puzzles.servers.models import GameServer, Stream
from stats.core.transactions import writing
from tests.puzzles.play.turns import Socket
from tests.support.draft import publish
from tests.support.entries import FAR, delay, entry, give, say
from tests.support.events import event, join, move, of_type, texts

WORDS = [f"word{number}" for number in range(30)]
SAID = [event("trigger", "Steve", entry=word) for word in WORDS]


@pytest.fixture(autouse=True)
def published(db, monkeypatch):
    monkeypatch.setattr(runner, "MOST_WORK", 25)
    publish(
        *(say(word, triggers=["reward"]) for word in WORDS),
        *(delay(f"wait_{word}", 60 + n, word) for n, word in enumerate(WORDS)),
        give(),
        entry("all", "global_group"),
        entry("call", "group_trigger_action", group="all", triggers=WORDS[:3]),
    )


@pytest.fixture
def socket():
    socket = Socket()
    socket.send(join("Steve", FAR))
    return socket


def batch(seq, *events, at=0):
    frame = {"type": "events", "seq": seq, "at": at, "events": events}
    return Arrival(json.dumps(frame), hub_date())


def paid(effects):
    return [each["id"] for each in of_type(effects, "give_item")]


def test_a_batch_is_acknowledged_only_with_its_last_event(socket):
    effects = socket.one_turn(batch(2, *SAID[:20]), batch(3, *SAID[20:]))
    assert (texts(effects), Stream.objects.get().ack) == (WORDS[:7], 1)
    assert {json.loads(frame)["ack"] for frame in socket.job.frames} == {1}
    effects += socket.turn()
    assert (texts(effects), paid(effects)) == (WORDS, list(range(1, 31)))
    assert Stream.objects.values_list("ack", "events_done").get() == (3, 0)


def test_plain_moves_count_as_work(socket):
    socket.one_turn(batch(2, *(move("Steve", (900 + n, 64, 900)) for n in range(60))))
    assert Stream.objects.values_list("ack", "events_done").get() == (1, 25)


@pytest.mark.parametrize("seq", [2, 9], ids=["the next batch", "one that jumps ahead"])
def test_a_batch_that_is_resent_goes_on_where_it_was_cut(socket, seq):
    socket.hello()
    effects = socket.one_turn(batch(seq, *SAID))
    effects += socket.hello(applied=paid(effects)[-1], sent=seq) + socket.turn(batch(seq, *SAID))
    assert (texts(effects), paid(effects)) == (WORDS, list(range(1, 31)))


@pytest.mark.parametrize(("stream", "seq"), [("second", 1), ("first", 9)])
def test_a_cut_batch_that_never_returns_takes_nothing_from_another(socket, stream, seq):
    socket.one_turn(batch(2, *SAID))
    socket.hello(stream, applied=100)
    assert texts(socket.turn(batch(seq, join("Steve", FAR), *SAID))) == WORDS


def test_a_fault_in_a_later_turn_undoes_only_its_own_event(socket, monkeypatch):
    real = triggers.run
    monkeypatch.setattr(triggers, "run", lambda *a: 1 / 0 if a[2] == WORDS[17] else real(*a))
    assert texts(socket.send(*SAID)) == WORDS[:17] + WORDS[18:]
    assert [each["index"] for each in socket.errors] == [17]


def test_timers_that_are_due_together_take_several_turns_and_go_before_the_batch(socket):
    socket.send(*(event("trigger", "Steve", entry=f"wait_{word}") for word in WORDS))
    effects = socket.one_turn(batch(3, SAID[0], at=100_000))
    assert texts(effects) == WORDS[:5]
    assert texts(effects + socket.turn()) == [*WORDS, WORDS[0]]


def test_notices_take_several_turns(socket):
    with writing():
        for _ in range(10):
            notice_batches.post([GroupTriggered("call", "global", 1)])
    effects = socket.one_turn()
    assert texts(effects) == WORDS[:3] * 2
    assert texts(effects + socket.turn()) == WORDS[:3] * 10


@pytest.mark.django_db(transaction=True)
def test_others_are_answered_between_the_turns_of_servers_that_are_behind(monkeypatch):
    commits, real = [], writer.commit

    def commit(jobs, **options):
        commits.append([job.server.name for job in jobs])
        return real(jobs, **options)

    async def heard(connection, ack):
        frames = []
        while not frames or frames[-1].get("ack") != ack:
            frames.append(json.loads(await connection.outgoing.get()))
        return texts([effect for frame in frames for effect in frame.get("effects", ())])

    async def play(scheduler):
        async with scheduler.running():
            calm, *busy = (scheduler.connect(server, Hello(1, "first")) for server in servers)
            for connection in busy:
                await scheduler.submit(connection, batch(1, join("Steve", FAR), *SAID))
                await scheduler.submit(connection, Arrival("no JSON", hub_date()))
            waits = []
            for seq in range(1, 4):
                before = len(commits)
                await scheduler.submit(calm, batch(seq))
                await heard(calm, seq)
                waits.append(commits[before:].index(["calm"]) if seq > 1 else 0)
            assert all(connection.is_behind for connection in busy)
            assert max(waits) <= 1
            for connection in busy:
                assert await heard(connection, 1) == WORDS
                assert (await connection.outgoing.get()).close is Close.PROTOCOL

    monkeypatch.setattr(writer, "commit", commit)
    names = "calm", "a", "b", "c"
    servers = [GameServer.objects.create(name=name, token_hash=name) for name in names]
    asyncio.run(play(CommitScheduler()))
