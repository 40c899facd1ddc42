"""A step on which the rules fail is undone whole, and play goes on."""

import asyncio
import json
from uuid import UUID

import pytest

from puzzles.play.actions.resets import reset_puzzle
from puzzles.play.models import Completion, Fact, PendingDelay, Presence
from puzzles.play.protocol.framing import Arrival, Hello
from puzzles.play.runtime.clock import hub_date
from puzzles.play.runtime.scheduler import CommitScheduler
from puzzles.rules.engine import chains, dispatch, resets, sessions, triggers
from puzzles.rules.entries.facts import Written
from puzzles.rules.notices import FactChanged
from puzzles.servers.actions import remove_server
from puzzles.servers.models import GameServer, Stream
from tests.puzzles.play.turns import Socket
from tests.support.draft import ACTOR, publish
from tests.support.entries import FAR, LEVERS, NEAR_LEVERS, delay, fact, give, levers, say
from tests.support.events import clicks, event, join, move, of_type, texts, uuid_of

STEVE, ALEX = (join(name, NEAR_LEVERS) for name in ("Steve", "Alex"))
SOLVE = clicks("Steve", LEVERS)


@pytest.fixture
def published(db):
    door = levers(onComplete="reward", fact="opened", solveOnce=True)
    publish(door, fact(), give(), delay("wait", 60, "reward"))


@pytest.fixture
def socket(published):
    return Socket()


def fail(*_):
    raise ZeroDivisionError


def spoil_effects(server_state, _):
    server_state.effects.append({"type": "message", "text": object()})


def spoil_state(_, player):
    player.variables["odd"] = object()


def spoil_row(server_state, _):
    server_state.store.set_fact("opened", "\ud83d", Written(1, 0))


def spoil_outcome(server_state, player):
    server_state.store.record_join(player.uuid, "\ud83d")


def spoil_notice(server_state, _):
    server_state.store.announce(FactChanged("opened", object()))


def after_steves_solve(monkeypatch, harm):
    """Between its being saved and its being paid."""
    real = chains.advance

    def advance(server_state, player, puzzle):
        (harm if player.name == "Steve" else lambda *_: real(*_, puzzle))(server_state, player)

    monkeypatch.setattr(chains, "advance", advance)


@pytest.mark.parametrize(
    "harm", [fail, spoil_effects, spoil_state, spoil_row, spoil_outcome, spoil_notice]
)
def test_a_solve_that_fails_half_way_is_undone_and_can_be_made_again(socket, monkeypatch, harm):
    socket.send(STEVE, SOLVE[0])
    after_steves_solve(monkeypatch, harm)
    effects = socket.send(*SOLVE[1:], ALEX, *clicks("Alex", LEVERS))
    assert [each["player"] for each in of_type(effects, "give_item")] == [uuid_of("Alex")]
    assert [(e["code"], e["seq"], e["index"]) for e in socket.errors] == [("internal", 2, 1)]
    assert (Completion.objects.count(), Fact.objects.get().group) == (1, uuid_of("Alex"))

    monkeypatch.undo()
    assert socket.pays(SOLVE[2]) == 1
    assert Fact.objects.get(group=uuid_of("Steve")).value == 3


@pytest.mark.parametrize("is_stored", [True, False])
def test_a_delay_that_fails_is_kept_for_the_next_connection(socket, monkeypatch, is_stored):
    def batch(number, *events, at):
        frame = {"type": "events", "seq": number, "at": at, "events": events}
        return Arrival(json.dumps(frame), hub_date())

    begin = batch(1, STEVE, event("trigger", "Steve", entry="wait"), at=0)
    if is_stored:
        socket.turn(begin)
    real = triggers.end_delay
    monkeypatch.setattr(triggers, "end_delay", lambda *given: fail(real(*given)))
    effects = socket.turn(begin, batch(2, *SOLVE, at=60_000)) + socket.turn(batch(3, at=60_050))
    assert (len(of_type(effects, "give_item")), PendingDelay.objects.count()) == (1, 1)

    monkeypatch.undo()
    socket.hello(applied=1, sent=4)
    assert len(of_type(socket.turn(batch(4, at=60_100)), "give_item")) == 1


def test_of_several_timers_only_the_one_that_cannot_be_encoded_is_kept_back(socket, monkeypatch):
    def end_delay(server_state, delay):
        real(server_state, delay)
        if delay.player.name == "Steve":
            spoil_effects(server_state, None)

    socket.send(STEVE, ALEX, event("trigger", "Steve", entry="wait"))
    socket.send(event("trigger", "Alex", entry="wait"), at=50)
    real = triggers.end_delay
    monkeypatch.setattr(triggers, "end_delay", end_delay)
    effects = socket.send(at=61_000) + socket.send(at=61_050)
    assert [each["player"] for each in of_type(effects, "give_item")] == [uuid_of("Alex")]
    assert PendingDelay.objects.get().player == UUID(uuid_of("Steve"))


def test_a_notice_or_a_release_that_fails_is_left_out(socket, monkeypatch):
    socket.send(STEVE, *SOLVE[:2])
    monkeypatch.setattr(resets, "on_reset", fail)
    monkeypatch.setattr(dispatch, "switch", fail)
    reset_puzzle("door", UUID(uuid_of("Steve")), actor=ACTOR)
    publish(say("new"))
    assert socket.pays(SOLVE[2]) == 1
    assert Stream.objects.get().release == 1

    monkeypatch.undo()
    socket.hello()
    assert texts(socket.send(event("trigger", "Steve", entry="new"))) == ["new"]


@pytest.mark.django_db(transaction=True)
def test_others_in_the_same_commit_lose_nothing_and_keep_their_sockets(published, monkeypatch):
    async def play(scheduler, server, name):
        connection, frames = scheduler.connect(server, Hello(1, "first")), []
        for seq, events in enumerate([[join(name, NEAR_LEVERS)], clicks(name, LEVERS)], 1):
            batch = {"type": "events", "seq": seq, "at": 0, "events": events}
            await scheduler.submit(connection, Arrival(json.dumps(batch), hub_date()))
            while not frames or frames[-1].get("ack") != seq:
                frames.append(json.loads(await connection.outgoing.get()))
        effects = [effect for frame in frames for effect in frame.get("effects", ())]
        return [len(of_type(frames, kind)) for kind in ("welcome", "error")] + [
            len(of_type(effects, "give_item"))
        ]

    async def together(scheduler):
        async with scheduler.running():
            return await asyncio.gather(*(play(scheduler, each, each.name) for each in servers))

    after_steves_solve(monkeypatch, fail)
    names = "Alex", "Steve", "Kai"
    servers = [GameServer.objects.create(name=name, token_hash=name) for name in names]
    assert asyncio.run(together(CommitScheduler())) == [[1, 0, 1], [1, 1, 0], [1, 0, 1]]


def test_sessions_that_cannot_be_ended_keep_no_server_from_restarting_or_going(socket, monkeypatch):
    monkeypatch.setattr(sessions, "end", fail)
    socket.send(STEVE)
    socket.hello("second")
    assert not Presence.objects.exists()
    socket.send(ALEX)
    remove_server(socket.server, actor=ACTOR)
    assert not GameServer.objects.exists()


def test_an_undo_leaves_others_where_they_had_walked_to(socket, monkeypatch):
    socket.send(STEVE, join("Alex", FAR))
    socket.send(move("Alex", (900, 64, 900)))
    after_steves_solve(monkeypatch, fail)
    socket.send(*SOLVE)
    assert socket.job.runner.server_state.players[uuid_of("Alex")].position.x == 900
