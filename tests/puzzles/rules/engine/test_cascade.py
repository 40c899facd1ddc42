"""No loop can hang the hub or grow without bound, and no move costs more for more puzzles."""

import pytest

from puzzles.rules.engine import cascade, dispatch, triggers
from tests.support.entries import (
    FAR,
    NEAR_DIGITS,
    NEAR_LEVERS,
    PARTY,
    RED,
    delay,
    entry,
    fact,
    give,
    levers,
    lock,
    say,
    setter,
    when,
)
from tests.support.game import Game
from tests.support.work import lines_run_by

EVERYONE = entry("all", "global_group")


def warned(game):
    return any(server_state.warnings for server_state in game.memory_game.server_states)


def test_a_direct_loop_is_cut_and_the_next_event_runs_as_usual():
    game = Game(say("a", triggers=["a", "a"]), say("b"))
    steve = game.join("Steve", FAR)
    steve.do("trigger", entry="a")
    assert (len(steve.chat()), warned(game)) == (cascade.MOST_STEPS_EACH, True)
    steve.do("trigger", entry="b")
    assert steve.chat() == ["b"]


def test_a_loop_that_its_criteria_end_runs_in_full():
    count = say("a", criteria=when("n", "<", 500), modifiers=when("n", "+"), triggers=["a"])
    game = Game(count, fact("n"))
    steve = game.join("Steve", FAR)
    steve.do("trigger", entry="a")
    assert (game.fact("n", steve), warned(game)) == (500, False)


def test_a_board_still_follows_the_fact_that_a_loop_leaves_behind():
    game = Game(levers(criteria=when("n", "<", 1000)), fact("n"),
                say("a", modifiers=when("n", "+"), triggers=["a"]))  # fmt: skip
    steve = game.join("Steve", NEAR_LEVERS)
    steve.do("trigger", entry="a")
    assert steve.drawn == {}


@pytest.mark.parametrize(
    "entries",
    [
        [levers(criteria=when("on", "==", 0)), entry("on", "puzzle_active_fact", puzzleId="door")],
        [
            levers(criteria=when("n", "==", 0), onStart="up"), setter("up", "n"), fact("n"),
            lock(criteria=when("n"), onStart="down", activationRadius=0), setter("down", "n", 0),
        ],
    ],
    ids=["its own Active fact", "onStart"],
)  # fmt: skip
def test_puzzles_that_open_and_close_each_other_come_to_rest(entries):
    game = Game(*entries)
    game.join("Steve", NEAR_LEVERS)
    assert warned(game)
    assert len(game.store.runs) <= 2 * cascade.MOST_STARTS


def test_servers_that_open_and_close_each_others_puzzles_come_to_rest():
    game = Game(
        levers(criteria=when("n", "==", 0), onStart="up"), lock(criteria=when("n"), onStart="down"),
        setter("up", "n"), setter("down", "n", 0), fact("n", group="all"), EVERYONE, servers=2,
    )  # fmt: skip
    game.join("Alex", NEAR_DIGITS, server=1)
    game.join("Steve", NEAR_LEVERS)
    assert warned(game)
    assert len(game.store.runs) <= cascade.MOST_HOPS + 2


def test_a_group_trigger_that_loops_runs_once_on_each_server():
    call = entry("call", "group_trigger_action", group="all", triggers=["call", "a"])
    game = Game(call, say("a"), EVERYONE, servers=4)
    players = [game.join(f"P{index}", FAR, index % 4) for index in range(8)]
    players[0].do("trigger", entry="call")
    assert all(0 < len(each.chat()) <= cascade.MOST_STEPS_EACH for each in players)


@pytest.mark.parametrize(
    "following", [["wait", "wait"], ["wait", "spin"], ["call"]], ids=["doubling", "spin", "group"]
)
def test_a_loop_that_swells_through_a_delay_dies(following):
    call = entry("call", "group_trigger_action", group="all", triggers=["wait"])
    spin = entry("spin", "simple_action", triggers=["spin"])
    game = Game(delay("wait", 0, *following), call, spin, EVERYONE)
    game.join("Alex", FAR)
    game.join("Steve", FAR).do("trigger", entry="wait")
    game.wait(3600)
    assert warned(game)
    assert not game.memory_game.server_states[0].delays


def test_a_steady_loop_through_a_delay_outlives_a_long_gap_at_a_bounded_cost():
    game = Game(delay("wait", 1, "wait", "a"), say("a"))
    steve = game.join("Steve", FAR)
    steve.do("trigger", entry="wait")
    game.wait(30 * 24 * 3600)
    assert len(steve.chat()) < dispatch.MOST_STEPS_IN_ORDER
    game.wait(3)
    assert (len(steve.chat()), warned(game)) == (3, False)


def test_a_loop_through_a_delay_ends_some_time_after_its_player_left():
    game = Game(delay("wait", 1, "wait", "reward"), give())
    steve = game.join("Steve", FAR)
    steve.do("trigger", entry="wait")
    steve.quit()
    game.wait(3600)
    assert not game.memory_game.server_states[0].delays
    assert len(game.store.collect(steve.uuid)) == triggers.MOST_DELAYS_AWAY + 1


def work_of_a_walk(puzzles):
    shared = {"isShared": True, "fact": "opened", "criteria": when("opened", "==", 0)}
    spots = ((1000 + 64 * (n % 70), 65, 64 * (n // 70)) for n in range(puzzles - 1))
    others = (levers(f"p{n}", [spot], **shared) for n, spot in enumerate(spots))
    steve = Game(levers(**shared), *others, *PARTY).join("Steve", FAR, groups=RED)

    def walk():
        for position in (NEAR_LEVERS, (13, 64, -7), (*FAR, "nether"), FAR):
            steve.walk_to(position)

    # The first walk builds the rulebook's indexes.
    walk()
    return lines_run_by(walk)


def test_a_move_does_the_same_work_among_5000_puzzles_as_among_10():
    assert work_of_a_walk(5000) == work_of_a_walk(10) > 0
