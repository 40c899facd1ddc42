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
SOLVED = "<yellow>Every puzzle is already solved: <white>tour"
ENDED = "<red>The chain <white>tour<red> has ended. Start it again to go on."
GOES_ON = "<red>That try at the chain <white>tour<red> failed. You keep your place in it."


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
    assert steve.run("puzzle chain tour") == [SOLVED]


@pytest.mark.parametrize("door", [{"timeLimit": 5}, {"lifespan": 5}])
def test_a_timeout_or_an_expiry_fails_it(door):
    game, steve = tour(door)
    steve.run("puzzle chain tour")
    game.wait(5)
    assert (steve.chat(), game.store.chains(steve.uuid)) == ([ENDED, "failed"], {})


@pytest.mark.parametrize(
    ("reset", "then"), [(True, set()), (False, {"lock"}), (variable("off"), {"lock"})]
)
def test_a_mistake_fails_it_and_reset_on_fail_drops_it(reset, then):
    _, steve = tour(resetOnFail=reset)
    steve.do("values", variables={"off": False})
    steve.run("puzzle chain tour")
    steve.click(LEVERS[1], *LEVERS)
    assert (steve.chat(), steve.playing) == ([GOES_ON if then else ENDED, "failed"], then)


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


def test_a_death_says_that_it_ended_the_chain():
    _, steve = tour()
    steve.run("puzzle chain tour")
    steve.die_and_respawn(NEAR_LEVERS)
    assert steve.chat() == [ENDED]


def lasting_tour(*, lock_lasts=True):
    game = Game(
        levers(solveOnce=True, **QUIET), lock(solveOnce=lock_lasts, **QUIET), say("done"),
        chain("door", "lock", onChainComplete="done"), servers=2,
    )  # fmt: skip
    steve = game.join("Steve", NEAR_LEVERS)
    steve.run("puzzle chain tour")
    return game, steve


def test_one_that_failed_and_whose_puzzles_are_solved_for_good_completes_once_when_started():
    game, steve = lasting_tour()
    steve.click(*LEVERS, DIGITS[1], *CODE)
    assert steve.chat() == [ENDED]
    assert steve.run("puzzle chain tour")[-1] == "done"
    steve.quit()
    game.join("Steve", NEAR_LEVERS, server=1).do("trigger", entry="tour")
    assert (steve.chat(), steve.run("puzzle chain tour")) == ([], [SOLVED])
    # It was not played through, so it has no time.
    assert steve.score("tour")[2:4] == (1, 0)


def test_one_that_was_played_through_does_not_complete_again_when_started():
    _, steve = lasting_tour()
    steve.click(*LEVERS, *CODE)
    assert (steve.chat(), steve.run("puzzle chain tour")) == (["done"], [SOLVED])


def test_one_with_a_solve_that_does_not_last_must_be_played_through():
    _, steve = lasting_tour(lock_lasts=False)
    steve.click(*LEVERS, DIGITS[1], *CODE)
    assert steve.run("puzzle chain tour") == [SOLVED]


@pytest.mark.parametrize("before", [LEVERS, LEVERS[:2], CODE[:2]])
def test_a_chain_that_was_partly_played_before_its_start_is_paid_but_has_no_time(before):
    game, steve = tour(gated=False)
    steve.click(*before)
    steve.run("puzzle chain tour")
    game.wait(1)
    steve.click(*(block for block in (*LEVERS, *CODE) if block not in before))
    assert (steve.chat(), steve.score("tour")[2:4]) == (["done"], (1, 0))
    steve.die_and_respawn(NEAR_LEVERS)
    steve.run("puzzle chain tour")
    game.wait(9)
    steve.click(*LEVERS, *CODE)
    assert steve.score("tour")[2:4] == (2, 9000)
