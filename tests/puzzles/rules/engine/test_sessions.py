import pytest

from tests.support import boards
from tests.support.entries import (
    DIGITS,
    FAR,
    LEVERS,
    NEAR_DIGITS,
    NEAR_LEVERS,
    at,
    fact,
    give,
    levers,
    lock,
    say,
    variable,
)
from tests.support.game import Game

WRONG = LEVERS[2]
LOCKED = "<red>Too many mistakes — restart the puzzle to try again."
TRIGGERS = {
    "onStart": "start", "onComplete": "complete", "onFail": "fail", "onTimeout": "timeout",
    "onLifespanExpire": "expire",
}  # fmt: skip


def arrive(**fields):
    """Steve at a door whose triggers each say their name. He has read that it started."""
    door = levers(**TRIGGERS | {"fact": "opened", "showHints": False} | fields)
    game = Game(door, fact(), *map(say, TRIGGERS.values()))
    steve = game.join("Steve", NEAR_LEVERS)
    assert steve.chat() == ["start"]
    return game, steve


def flipped(player):
    return sum(effect["state"]["powered"] for effect in player.drawn.values())


@pytest.mark.parametrize(
    ("radius", "position", "playing"),
    [
        (16, (30, 65, -10), True),
        (16, (30.01, 65, -10), False),
        (16, (14, 82, -10), False),
        (16, (14, 65, -10, "nether"), False),
        (0, FAR, True),
        (0, (14, 65, -10, "nether"), False),
        (1000, FAR, True),
    ],
)
def test_a_puzzle_runs_in_its_world_within_the_radius_of_any_position(radius, position, playing):
    assert bool(Game(levers(activationRadius=radius)).join("Steve", position).playing) == playing


def test_a_position_left_at_the_origin_is_no_anchor():
    assert not Game(levers(blocks=[(0, 0, 0), *LEVERS])).join("Steve", (0, 0, 12)).playing


def test_walking_away_clears_the_board_and_coming_back_starts_afresh():
    _, steve = arrive(cooldownOnFail=60, resetOnWrong=False)
    steve.click(LEVERS[0], WRONG)
    steve.walk_to(FAR)
    assert (steve.drawn, steve.guarded, steve.chat()) == ({}, set(), ["fail"])
    steve.walk_to(NEAR_LEVERS)
    assert (steve.chat(), flipped(steve)) == (["start"], 0)
    steve.click(LEVERS[0])
    assert flipped(steve) == 1


def test_two_players_do_not_see_each_others_progress():
    game, steve = arrive()
    alex = game.join("Alex", NEAR_LEVERS)
    steve.click(LEVERS[0])
    assert (flipped(steve), flipped(alex)) == (1, 0)


def test_completion_comes_once_and_leaves_the_puzzle_inert():
    game, steve = arrive()
    steve.click(*LEVERS, *LEVERS)
    steve.walk_to(FAR)
    steve.walk_to(NEAR_LEVERS)
    assert steve.chat() == ["<green>Puzzle completed!", "complete"]
    assert steve.take("sound")[-1]["sound"] == "minecraft:ui.toast.challenge_complete"
    assert (game.fact("opened", steve), steve.drawn, steve.guarded) == (3, {}, set())


def test_the_fact_is_raised_before_on_complete_runs():
    criteria = [{"fact": "opened", "value": 3}]
    game = Game(levers(fact="opened", onComplete="reward"), fact(), give(criteria=criteria))
    steve = game.join("Steve", NEAR_LEVERS)
    steve.click(*LEVERS)
    assert len(steve.take("give_item")) == 1


@pytest.mark.parametrize(("once", "paid"), [(False, 9), (True, 3)])
def test_a_solve_lasts_until_a_death_or_a_disconnect_unless_solved_once(once, paid):
    game = Game(levers(fact="opened", solveOnce=once), fact(), servers=2)
    steve = game.join("Steve", NEAR_LEVERS)
    steve.click(*LEVERS)
    steve.die_and_respawn(NEAR_LEVERS)
    steve.click(*LEVERS)
    steve.quit()
    game.join("Steve", NEAR_LEVERS, server=1).click(*LEVERS)
    assert game.fact("opened", steve) == paid


def test_the_dead_have_no_board():
    _, steve = arrive()
    steve.do("death")
    steve.click(*LEVERS)
    assert (steve.drawn, steve.chat()) == ({}, [])


@pytest.mark.parametrize(("amount", "hints", "paid"), [(3, "1/3 2/3", 3), (0, "1/1 1/1", 1)])
def test_amount_caps_the_hint_and_is_the_reward_but_the_board_decides(amount, hints, paid):
    game, steve = arrive(amount=amount, showHints=True, hintMessage="{progress}/{total}")
    steve.click(*LEVERS[:2])
    assert (steve.chat(), game.fact("opened", steve)) == (hints.split(), 0)
    steve.click(LEVERS[2])
    assert game.fact("opened", steve) == paid


def test_blank_texts_send_nothing():
    _, steve = arrive(showHints=True, hintMessage=" ", completionMessage="")
    steve.click(*LEVERS)
    assert steve.chat() == ["complete"]


def test_clicks_in_the_cooldown_only_show_the_seconds_left_rounded_up():
    game, steve = arrive(cooldownOnFail=5, wrongOrderMessage="")
    steve.click(WRONG)
    game.wait(3.9)
    steve.click(LEVERS[0])
    assert steve.action_bar() == ["<red>Puzzle on cooldown — <white>2s"]
    assert (flipped(steve), steve.score("door").attempts) == (0, 1)
    game.wait(1.1)
    steve.click(LEVERS[0])
    assert flipped(steve) == 1


def test_the_last_mistake_locks_the_session_until_the_player_comes_back():
    _, steve = arrive(maxAttempts=2)
    steve.click(WRONG, WRONG)
    assert steve.chat() == ["fail", LOCKED, "fail"]
    steve.click(LEVERS[0])
    assert (steve.chat(), flipped(steve)) == ([LOCKED], 0)
    steve.walk_to(FAR)
    steve.walk_to(NEAR_LEVERS)
    steve.click(*LEVERS)
    assert "complete" in steve.chat()


def test_a_timeout_fires_once_resets_the_board_and_the_next_click_starts_a_new_try():
    game, steve = arrive(timeLimit=10, cooldownOnFail=2)
    steve.click(LEVERS[0])
    game.wait(10)
    steve.click(LEVERS[0])
    assert (steve.chat(), flipped(steve), len(steve.action_bar())) == (["timeout"], 0, 1)
    game.wait(100)
    steve.click(LEVERS[0])
    game.wait(9.9)
    assert (steve.chat(), flipped(steve)) == ([], 1)
    game.wait(0.1)
    assert (steve.chat(), steve.score("door").attempts) == (["timeout"], 2)


def test_nothing_restarts_a_lifespan_and_it_closes_the_board_until_the_player_returns():
    game, steve = arrive(lifespan=10, timeLimit=6)
    game.wait(7)
    steve.click(WRONG)
    game.wait(3)
    assert (steve.chat(), steve.drawn) == (["timeout", "fail", "expire"], {})
    game.wait(100)
    steve.run("puzzle start door")
    assert not steve.playing
    steve.walk_to(FAR)
    steve.walk_to(NEAR_LEVERS)
    assert steve.chat() == ["start"]


def test_a_click_past_the_lifespan_does_not_beat_the_sweep():
    game, steve = arrive(lifespan=10)
    steve.click(*LEVERS[:2])
    game.memory_game.server_states[0].now += 10_000
    steve.click(LEVERS[2])
    assert steve.chat() == ["expire"]


def test_a_lifespan_that_is_noticed_on_the_way_out_does_not_close_the_next_visit():
    game, steve = arrive(lifespan=10)
    game.memory_game.server_states[0].now += 10_000
    steve.walk_to(FAR)
    steve.walk_to(NEAR_LEVERS)
    assert steve.chat() == ["expire", "start"]


def test_statistics_count_each_step_and_keep_the_best_time_from_arrival():
    game, steve = arrive()
    for seconds in (12.5, 3, 8):
        steve.click(WRONG)
        game.wait(seconds)
        steve.click(*LEVERS)
        steve.die_and_respawn(NEAR_LEVERS)
    assert steve.score("door") == (1, "Steve", 3, 3000, 12)


def test_a_cancelled_click_redraws_what_it_erased_even_of_another_board():
    game = Game(levers(), lock(blocks=[(10, 65, -11)], code=[0, 0]))
    steve = game.join("Steve", NEAR_LEVERS)
    steve.take("show_block")
    steve.click((10, 65, -11), face="SOUTH")
    assert [effect["block"] for effect in steve.take("show_block")] == [at(*LEVERS[0])]


def test_a_publish_restarts_only_the_puzzles_that_changed():
    game = Game(levers(activationRadius=0), lock(activationRadius=0))
    steve = game.join("Steve", NEAR_DIGITS)
    steve.click(LEVERS[0], DIGITS[2], DIGITS[0])
    game.publish(levers(activationRadius=99), lock(activationRadius=0) | {"name": "renamed"})
    steve.click(DIGITS[3])
    assert (flipped(steve), steve.score("lock").solves) == (0, 1)
    game.publish()
    assert (steve.drawn, steve.guarded) == ({}, set())


def test_neither_a_publish_nor_a_reload_counts_as_a_broken_hold():
    game = Game(boards.plates(onFail="fail"), say("fail"))
    steve, alex = game.join("Steve", boards.PLATES[0]), game.join("Alex", boards.PLATES[1])
    game.publish(boards.plates(onFail="fail", holdDuration=9), say("fail"))
    steve.run("puzzle admin reload", "puzzle.admin")
    assert alex.chat() == []


def test_a_variable_has_its_default_until_the_server_reports_a_value_that_fits():
    game, steve = arrive(amount=variable("n"), completionMessage=variable("text"))
    alex = game.join("Alex", NEAR_LEVERS)
    steve.click(LEVERS[0])
    steve.do("values", variables={"n": 7, "text": "<gold>Mine"})
    alex.do("values", variables={"n": "seven"})
    steve.click(*LEVERS[1:])
    alex.click(*LEVERS)
    assert (game.fact("opened", steve), steve.chat()[0]) == (7, "<gold>Mine")
    assert (game.fact("opened", alex), alex.chat()[1]) == (1, "<green>Puzzle completed!")


def test_a_variable_position_moves_the_board_for_that_player():
    door = levers()
    door["levers"][0]["position"] = variable("spot")
    game = Game(door)
    steve, alex = game.join("Steve", FAR), game.join("Alex", FAR)
    steve.do("values", variables={"spot": at(*FAR)})
    assert (steve.playing, alex.playing) == ({"door"}, set())
