"""Who may open the game socket, and what it does with frames that are wrong."""

import json

import pytest

from puzzles.play.protocol import framing
from puzzles.servers.actions import add_server, revoke_token, rotate_token
from puzzles.servers.models import GameServer, Stream
from stats.core.errors import RefusedError
from stats.models import Run
from tests.stats.plays import counted
from tests.support.draft import ACTOR, publish
from tests.support.entries import LEVERS, NEAR_LEVERS, at, levers
from tests.support.events import click, clicks, event, join, texts
from tests.support.hub import Hub, Wire, eventually

HELLO = {"type": "hello", "protocol": 1, "stream": "first"}
BATCH = {"type": "events", "seq": 1, "at": 0, "events": []}


def test_only_a_hash_of_the_token_is_stored(token):
    assert token not in str(list(GameServer.objects.values()))
    with pytest.raises(RefusedError, match="survival exists already"):
        add_server("survival", actor=ACTOR)


@pytest.mark.parametrize("name", ["", " lobby", "two\nlines", "x" * 65])
def test_a_bad_server_name_is_refused(db, name):
    with pytest.raises(RefusedError, match="1 to 64 printable characters"):
        add_server(name, actor=ACTOR)


def test_a_token_that_is_wrong_revoked_or_rotated_gets_4401(hub, token):
    assert Wire(hub, "phs_wrong").open().close_code() == 4401
    server = GameServer.objects.get()
    wire = hub.wire(token)
    rotated = rotate_token(server, actor=ACTOR)
    assert wire.close_code() == 4401
    wire = hub.wire(rotated)
    revoke_token(server, actor=ACTOR)
    assert wire.close_code() == 4401
    assert not Stream.objects.get().online
    assert Wire(hub, rotated).open().close_code() == 4401
    assert Wire(hub, "x").open().close_code() == 4401


def test_a_newer_socket_replaces_the_older_on_any_process(hub, token, tmp_path):
    first = hub.wire(token)
    second = hub.wire(token)
    assert first.close_code() == 4409
    with Hub.on_test_database(tmp_path / "other") as other:
        third = other.start().wire(token)
        assert second.close_code() == 4409
        assert third.send() == []
        assert Stream.objects.get().online


def test_a_frame_that_breaks_the_protocol_gets_4400_and_the_cause(hub, token):
    cases = {
        "not JSON": ["{"],
        "must be text": [b"{}"],
        "begins with one hello": [BATCH],
        "has no other": [HELLO, HELLO],
        "not 2": [HELLO | {"protocol": 2}],
        "hello.stream": [HELLO | {"stream": ""}],
        "events.seq": [HELLO, BATCH | {"seq": 0}],
        "events.events": [HELLO, BATCH | {"events": [0] * (framing.MOST_EVENTS + 1)}],
        "Batch 3 came after batch 1": [HELLO, BATCH, BATCH | {"seq": 3}],
        "recursion": ["[" * 100_000],
    }
    for cause, frames in cases.items():
        wire = Wire(hub, token).open()
        for frame in frames:
            wire.write(frame)
        assert wire.close_code() == 4400, cause
        assert cause in wire.errors[-1]["message"]


def test_a_sockets_first_new_batch_may_jump_ahead(hub, token):
    wire = hub.wire(token)
    wire.seq = 41
    assert wire.send() == []
    assert wire.hello().welcome["ack"] == 42


def test_a_bad_event_is_reported_and_the_rest_of_its_batch_counts(hub, token):
    publish(levers())
    wire = hub.wire(token)
    bad = [
        {"type": "sneeze"},
        event("move", "Steve", position=at(float("inf"), 0, 0)),
        event("move", "Steve", position=at(0, 0, 0, world="a\0b")),
        click("Steve", LEVERS[0]) | {"player": "Steve"},
        click("Nobody", LEVERS[0]),
        join("Alex", NEAR_LEVERS) | {"name": "\ud800"},
        None,
    ]
    from_the_future = join("Steve", NEAR_LEVERS, mood="curious")
    effects = wire.send(from_the_future, *bad, *clicks("Steve", LEVERS), weather="rain")
    assert "<green>Puzzle completed!" in texts(effects)
    reports = [(each["code"], each["seq"], each["index"]) for each in wire.errors]
    assert reports == [("bad_event", 1, index) for index in range(1, 8)]
    assert wire.errors[1]["message"].startswith("move.position.x: ")


def test_a_batch_counts_though_the_frame_after_it_ends_the_socket(hub, token):
    wire = hub.wire(token)
    for frame in (wire.batch(join("Steve", NEAR_LEVERS)), "{", wire.batch()):
        wire.write(frame)
    assert wire.close_code() == 4400
    assert wire.hello().welcome["ack"] == 1


def test_every_batch_of_a_burst_is_answered_in_order(hub, token):
    wire = hub.wire(token)
    for _ in range(300):
        wire.write(wire.batch())
    assert [wire.read()["ack"] for _ in range(300)] == list(range(1, 301))


def test_batches_sent_just_before_a_socket_closes_are_kept(hub, token):
    publish(levers())
    wire = hub.wire(token)
    for each in (join("Steve", NEAR_LEVERS), *clicks("Steve", LEVERS)):
        wire.write(wire.batch(each))
    wire.socket.close()
    eventually(lambda: not Stream.objects.get().connected)
    assert (Stream.objects.get().ack, counted(Run).get().ending) == (4, "solved")


def test_a_long_answer_is_split_and_only_its_last_frame_acknowledges():
    effects = [{"type": "close_inventory", "player": "p"}] * (framing.EFFECTS_PER_FRAME + 1)
    frames = [json.loads(frame) for frame in framing.effects(effects, ack=8, earlier_ack=7)]
    assert [(frame["ack"], len(frame["effects"])) for frame in frames] == [(7, 1000), (8, 1)]
