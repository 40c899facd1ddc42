"""A publish reaches connected servers, with no reload."""

from puzzles.servers.actions import add_server
from puzzles.servers.models import Stream
from stats.models import Run
from tests.stats.plays import counted
from tests.support.draft import ACTOR, draft, publish
from tests.support.entries import LEVERS, NEAR_LEVERS, levers, lock
from tests.support.events import click, clicks, join, of_type, texts
from tests.support.hub import eventually

BUTTONS = [(10, 66, -10), (11, 66, -10)]
DONE = "<green>Puzzle completed!"


def test_a_changed_puzzle_starts_again_and_an_unchanged_one_carries_on(hub, token):
    publish(levers(), lock(blocks=BUTTONS, code=[0, 1]))
    wire = hub.wire(token)
    wire.send(join("Steve", NEAR_LEVERS), click("Steve", LEVERS[0]), click("Steve", BUTTONS[0]))
    publish(levers(blocks=LEVERS[::-1]), lock(blocks=BUTTONS, code=[0, 1], name="renamed"))
    drawn = of_type(wire.await_effect(type="show_block"), "show_block")
    assert [each["state"]["powered"] for each in drawn[-3:]] == [False] * 3
    assert DONE in texts(wire.send(click("Steve", BUTTONS[1])))
    assert DONE in texts(wire.send(*clicks("Steve", LEVERS[::-1])))
    assert sorted(counted(Run).values_list("leaderboard__entry_id", "release", "ending")) == [
        ("door", 1, "abandoned"),
        ("door", 2, "solved"),
        ("lock", 1, "solved"),
    ]


def test_an_edit_changes_nothing_until_another_process_publishes_it(hub, token):
    wire = hub.wire(token)
    draft(levers())
    assert wire.send(join("Steve", NEAR_LEVERS)) == []
    assert "Published release 1." in hub.run("publish").stdout
    assert len(wire.await_effect(type="show_block")) == 3
    eventually(lambda: Stream.objects.get().release == 1)


def test_a_page_runs_only_on_the_servers_chosen_for_it(hub, token):
    lobby = hub.wire(add_server("lobby", actor=ACTOR))
    publish(levers(), servers=["survival"])
    solve = join("Steve", NEAR_LEVERS), *clicks("Steve", LEVERS)
    assert DONE in texts(hub.wire(token).send(*solve))
    assert lobby.send(*solve) == []


def test_buffered_batches_are_played_under_the_release_that_their_players_saw(hub, token):
    publish(levers())
    wire = hub.wire(token)
    wire.send(join("Steve", NEAR_LEVERS))
    wire.socket.close()
    eventually(lambda: not Stream.objects.get().connected)
    buffered = wire.batch(*clicks("Steve", LEVERS))
    publish(levers(blocks=LEVERS[::-1]))
    assert DONE in texts(wire.hello(sent=buffered["seq"]).answer_to(buffered))
    assert Stream.objects.get().release == 2
