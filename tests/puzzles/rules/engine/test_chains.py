import pytest

from tests.support.entries import (
    DIGITS,
    FAR,
    LEVERS,
    NEAR_LEVERS,
    chain,
    gate,
    levers,
    lock,
    say,
    variable,
)
from tests.support.game import Game

CODE = DIGITS[2], DIGITS[0], DIGITS[3]
QUIET = {"activationRadius": 50, "showHints": False, "completionMessage": ""}


def tour(door=None, gated=True, **fields):
    """Steve, within reach of two puzzles that only a chain lets him into."""
    game = Game(
        levers(**QUIET | (door or {})), lock(**QUIET), gate("door", "lock", inverted=gated),
        chain("door", "lock", onChainComplete="done", onChainFail="failed", **fields),
        say("done"), say("failed"), servers=2,
    )  # fmt: skip
    return game, game.join("Steve", NEAR_LEVERS)


def test_a_chain_leads_through_its_puzzles_and_completes_once():
    game, steve = tour()
    assert steve.run("puzzle chain tour") == ["<green>Starting puzzle chain: <white>tour"]
    assert steve.playing == {"door"}
    steve.click(*LEVERS)
    assert (steve.playing, steve.chat()) == ({"lock"}, [])
    game.wait(4)
    steve.click(*CODE, *CODE)
    assert (steve.chat(), steve.score("tour")) == (["done"], (1, "Steve", 1, 4000, 1))


def test_a_chain_starts_by_trigger_and_by_its_name_in_any_case():
    game, steve = tour(name="Grand Tour")
    steve.run("puzzle chain gRAND tour")
    alex = game.join("Alex", NEAR_LEVERS)
    alex.do("trigger", entry="tour")
    assert steve.playing == alex.playing == {"door"}


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("nope", "<red>Chain not found: <white>nope"),
        ("empty", "<red>Chain has no resolvable puzzle entries."),
        ("broken", "<red>Chain is invalid or contains unresolved puzzles: <white>broken"),
    ],
)
def test_a_chain_that_cannot_run_is_refused(name, reply):
    game = Game(levers(), chain(key="empty"), chain("door", "gone", key="broken"))
    steve = game.join("Steve", FAR)
    steve.do("trigger", entry="broken")
    assert steve.run(f"puzzle chain {name}") == [reply]
    assert not game.store.chains(steve.uuid)


def test_a_puzzle_solved_out_of_turn_does_not_advance_it_but_is_skipped_later():
    _, steve = tour(gated=False)
    steve.run("puzzle chain tour")
    steve.click(*CODE)
    assert steve.chat() == []
    steve.click(*LEVERS)
    assert steve.chat() == ["done"]


def test_a_chain_starts_at_its_first_unsolved_puzzle_and_pays_nothing_with_none_left():
    _, steve = tour(gated=False)
    steve.click(*LEVERS)
    steve.run("puzzle chain tour")
    steve.click(*CODE)
    assert steve.chat() == ["done"]
    assert steve.run("puzzle chain tour") == ["<yellow>Every puzzle is already solved: <white>tour"]


@pytest.mark.parametrize("door", [{"timeLimit": 5}, {"lifespan": 5}])
def test_a_timeout_or_an_expiry_fails_it(door):
    game, steve = tour(door)
    steve.run("puzzle chain tour")
    game.wait(5)
    assert (steve.chat(), game.store.chains(steve.uuid)) == (["failed"], {})


@pytest.mark.parametrize(
    ("reset", "then"), [(True, set()), (False, {"lock"}), (variable("off"), {"lock"})]
)
def test_a_mistake_fails_it_and_reset_on_fail_drops_it(reset, then):
    _, steve = tour(resetOnFail=reset)
    steve.do("values", variables={"off": False})
    steve.run("puzzle chain tour")
    steve.click(LEVERS[1], *LEVERS)
    assert (steve.chat(), steve.playing) == (["failed"], then)


def test_a_mistake_on_another_puzzle_does_not_fail_it():
    _, steve = tour(gated=False)
    steve.run("puzzle chain tour")
    steve.click(DIGITS[1])
    assert steve.chat() == []


def test_it_goes_on_after_a_restart_and_on_another_server_and_starting_again_keeps_the_place():
    game, steve = tour()
    steve.run("puzzle chain tour")
    steve.click(*LEVERS)
    game.wait(7)
    game.restart_hub()
    steve.quit()
    game.join("Steve", NEAR_LEVERS, server=1)
    assert steve.playing == {"lock"}
    steve.run("puzzle chain tour")
    steve.click(*CODE)
    assert (steve.chat(), steve.score("tour").best_time_ms) == (["done"], 7000)


@pytest.mark.parametrize("line", ["puzzle stop", "puzzle stop door", "puzzle admin reload", None])
def test_stop_reload_and_death_drop_it(line):
    game, steve = tour()
    steve.run("puzzle chain tour")
    if line:
        steve.run(line, "puzzle.admin")
    else:
        steve.die_and_respawn(NEAR_LEVERS)
    assert (game.store.chains(steve.uuid), steve.playing) == ({}, set())
