import pytest

from tests.support.entries import (
    FAR,
    LEVERS,
    NEAR_DIGITS,
    NEAR_LEVERS,
    entry,
    fact,
    gate,
    levers,
    lock,
    setter,
    when,
)
from tests.support.game import Game

SWITCH = (fact("key"), setter("on", "key"), setter("off", "key", 0))


@pytest.mark.parametrize(
    "entries",
    [
        [levers(criteria=when("key"))],
        [levers(), gate("door", criteria=when("key"))],
        [levers(), gate("door", criteria=when("key", "==", 0), inverted=True)],
        [levers(), gate("door"), gate("gate", key="outer", criteria=when("key"))],
        [levers(), gate("door", criteria=when("key")), gate("door", key="shut", inverted=True)],
    ],
    ids=["criteria", "filter", "inverted", "nested", "either of two"],
)
def test_the_board_follows_the_facts_that_gate_it(entries):
    steve = Game(*entries, *SWITCH).join("Steve", NEAR_LEVERS)
    assert not steve.playing
    steve.do("trigger", entry="on")
    assert len(steve.drawn) == 3
    steve.do("trigger", entry="off")
    assert not steve.drawn


def test_a_filter_that_flaps_does_not_reopen_a_solved_puzzle():
    steve = Game(levers(criteria=when("key", "==", 0)), *SWITCH).join("Steve", NEAR_LEVERS)
    steve.click(*LEVERS)
    steve.do("trigger", entry="on")
    steve.do("trigger", entry="off")
    assert not steve.playing


def test_filters_that_list_each_other_admit_nobody():
    game = Game(levers(), gate("door", "other"), gate("gate", key="other"))
    assert not game.join("Steve", NEAR_LEVERS).playing


def test_a_foreign_filter_admits_only_by_the_servers_word_or_by_start():
    steve = Game(levers(), entry("quest", "quest_audience", children=["door"])).join(
        "Steve", NEAR_LEVERS
    )
    assert not steve.playing
    steve.do("admit", puzzle="door")
    assert steve.playing
    steve.do("admit", puzzle="door", admitted=False)
    assert not steve.playing
    steve.run("puzzle start door")
    assert steve.playing


def test_start_passes_neither_criteria_nor_the_radius():
    steve = Game(levers(criteria=when("key")), lock(), *SWITCH).join("Steve", NEAR_LEVERS)
    steve.run("puzzle start door")
    steve.run("puzzle start lock")
    assert not steve.playing


def test_a_global_fact_opens_a_puzzle_on_every_server():
    entries = fact("key", group="all"), entry("all", "global_group"), setter("on", "key")
    game = Game(lock(criteria=when("key")), *entries, servers=2)
    alex = game.join("Alex", NEAR_DIGITS, server=1)
    game.join("Steve", FAR).do("trigger", entry="on")
    assert alex.playing == {"lock"}


@pytest.mark.parametrize(
    "fading", [entry("key", "timed_fact", duration=5000), entry("key", "countdown_fact")]
)
def test_a_fact_that_runs_out_opens_the_puzzle_by_itself(fading):
    game = Game(levers(criteria=when("key", "==", 0)), fading, setter("on", "key", 5))
    steve = game.join("Steve", NEAR_LEVERS)
    steve.do("trigger", entry="on")
    game.restart_hub()
    game.wait(4.9)
    assert not steve.playing
    game.wait(0.1)
    assert steve.playing


def test_a_foreign_fact_reads_as_the_server_reports_it():
    game = Game(levers(criteria=when("coins", ">=", 10)), entry("coins", "balance_fact"))
    steve = game.join("Steve", NEAR_LEVERS)
    assert not steve.playing
    steve.do("values", variables={"coins": 10})
    assert steve.playing
