"""What two game servers share, played over their sockets."""

import pytest

from puzzles.play.models import Fact, HeldReward
from puzzles.servers.actions import add_server
from stats.models import Standing
from tests.stats.plays import counted
from tests.support.draft import ACTOR, publish
from tests.support.entries import (
    BLUE,
    DIGITS,
    FAR,
    LEVERS,
    NEAR_DIGITS,
    NEAR_LEVERS,
    PARTY,
    RED,
    chain,
    delay,
    entry,
    gate,
    give,
    levers,
    lock,
    say,
    setter,
    when,
)
from tests.support.events import click, clicks, command, event, join, of_type, texts, uuid_of
from tests.support.hub import Hub

SHARED = levers(isShared=True, fact="opened", onComplete="reward", showHints=False)


@pytest.fixture
def wires(hub, token):
    """Publishes entries, then connects two servers."""

    def connect(*entries, second_hub=hub):
        publish(*entries)
        return hub.wire(token), second_hub.wire(add_server("lobby", actor=ACTOR))

    return connect


def paid(effects):
    return [effect["player"] for effect in of_type(effects, "give_item")]


def trigger(name, key):
    return event("trigger", name, entry=key)


def test_a_group_on_two_hub_processes_plays_one_puzzle_and_each_member_is_paid_once(
    hub, wires, tmp_path
):
    other = hub.enter_context(Hub.on_test_database(tmp_path / "other")).start()
    one, two = wires(SHARED | {"cooldownOnFail": 600}, give(), *PARTY, second_hub=other)
    steve, alex, kai = map(uuid_of, ("Steve", "Alex", "Kai"))
    one.send(join("Steve", NEAR_LEVERS, groups=RED))
    two.send(join("Alex", NEAR_LEVERS, groups=RED))
    one.send(click("Steve", LEVERS[0]))
    two.await_effect(type="show_block", state={"powered": True})
    two.send(click("Alex", LEVERS[2]))
    assert "cooldown" in texts(one.send(click("Steve", LEVERS[0])), "action_bar")[0]

    one.send(command("Steve", "puzzle admin reset Alex door", "puzzle.admin"))
    two.send(*clicks("Alex", LEVERS[:2]))
    # Both flip the last lever before either has an answer.
    last = [
        (wire, wire.batch(click(name, LEVERS[2]))) for wire, name in ((one, "Steve"), (two, "Alex"))
    ]
    for wire, batch in last:
        wire.write(batch)
    assert [paid(wire.send()) for wire in (one, two)] == [[steve], [alex]]
    assert Fact.objects.values_list("group", "value").get() == ("red", 3)
    assert sorted(counted(Standing).values_list("solves", flat=True)) == [0, 1]

    assert paid(two.send(join("Kai", FAR, groups=RED), event("quit", "Kai"))) == [kai]
    hop = join("Kai", NEAR_LEVERS, groups=BLUE), join("Noor", NEAR_LEVERS, groups=BLUE)
    assert paid(one.send(*hop, *clicks("Noor", LEVERS))) == [uuid_of("Noor")]

    two.send(command("Alex", "puzzle admin reset Alex door", "puzzle.admin"))
    assert paid(one.send(*clicks("Steve", LEVERS))) == [steve]
    assert paid(two.await_effect(type="give_item")) == [alex]


def test_a_chain_and_a_delay_outlast_a_killed_hub_and_follow_their_player(hub, wires):
    one, two = wires(
        levers(), lock(), gate("door", "lock", inverted=True), give(), delay("wait", 600, "reward"),
        chain("door", "lock", onChainComplete="wait"),
    )  # fmt: skip
    start = join("Steve", NEAR_LEVERS), command("Steve", "puzzle chain tour")
    one.send(*start, *clicks("Steve", LEVERS), trigger("Steve", "wait"), event("quit", "Steve"))
    hub.kill()
    hub.start()
    one.hello().skew += 600_000
    assert (paid(one.send()), HeldReward.objects.count()) == ([], 1)
    code = clicks("Steve", (DIGITS[2], DIGITS[0], DIGITS[3]))
    assert paid(two.hello().send(join("Steve", NEAR_DIGITS), *code)) == [uuid_of("Steve")]
    assert counted(Standing).get(leaderboard="tour").solves == 1
    two.skew += 600_000
    assert paid(two.send()) == [uuid_of("Steve")]


def test_facts_and_group_triggers_reach_the_other_server_and_their_loops_end(wires):
    one, two = wires(
        levers(criteria=when("open")), entry("open", "session_fact", group="all"),
        entry("all", "global_group"), setter("on", "open"), say("hi"), *PARTY,
        entry("call", "group_trigger_action", group="party", triggers=["hi"]),
        entry("loop", "group_trigger_action", group="party", triggers=["hi", "loop"]),
    )  # fmt: skip
    assert two.send(join("Alex", NEAR_LEVERS, groups=RED), join("Kai", FAR, groups=BLUE)) == []
    one.send(join("Steve", FAR, groups=RED), trigger("Steve", "on"))
    two.await_effect(type="show_block")

    assert texts(one.send(trigger("Steve", "call"))) == ["hi"]
    assert [each["player"] for each in two.await_effect(text="hi")] == [uuid_of("Alex")]
    one.send(trigger("Steve", "loop"))
    assert 0 < len(texts(two.send())) <= 1000
    assert one.send() == two.send() == []

    # A session fact goes when the server that wrote it restarts.
    one.hello(stream="second")
    two.await_effect(type="show_block", restore=True)
    assert Fact.objects.get().value == 0
