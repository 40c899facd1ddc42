from tests.support.entries import FAR, LEVERS, NEAR_LEVERS, at, fact, levers, say
from tests.support.game import Game

FIRST, SECOND, THIRD = LEVERS
HINT = "<yellow>Flip the levers in the correct order! {}/3"


def powered(client):
    return [client.drawn[block]["state"]["powered"] for block in LEVERS]


def test_flipping_the_levers_in_order_solves_it():
    game = Game(levers(fact="opened", onComplete="open"), fact(), say("open"))
    steve = game.join("Steve", NEAR_LEVERS)
    steve.click(FIRST, SECOND, THIRD)
    assert steve.chat() == [HINT.format(1), HINT.format(2), "<green>Puzzle completed!", "open"]
    assert game.fact("opened", steve) == 3
    assert (steve.score("door").solves, steve.score("door").attempts) == (1, 3)


def test_order_index_decides_with_gaps_and_ties_in_list_order():
    turns = [
        {"position": at(*block), "orderIndex": n}
        for block, n in zip(LEVERS, (7, 2, 2), strict=True)
    ]
    steve = Game(levers(levers=turns)).join("Steve", NEAR_LEVERS)
    steve.click(SECOND, THIRD, FIRST)
    assert steve.score("door").solves == 1


def test_a_wrong_lever_resets_them_all_and_fires_on_fail():
    steve = Game(levers(onFail="grumble"), say("grumble")).join("Steve", NEAR_LEVERS)
    steve.click(FIRST)
    assert powered(steve) == [True, False, False]
    steve.click(THIRD)
    assert powered(steve) == [False, False, False]
    assert steve.chat() == [HINT.format(1), HINT.format(0), "grumble"]
    assert steve.action_bar() == ["<red>Wrong order — the levers have been reset."]


def test_without_reset_on_wrong_the_progress_stays_but_on_fail_still_fires():
    game = Game(levers(resetOnWrong=False, onFail="grumble"), say("grumble"))
    steve = game.join("Steve", NEAR_LEVERS)
    steve.click(FIRST, THIRD)
    assert powered(steve) == [True, False, False]
    assert steve.chat()[-1] == "grumble"
    assert steve.action_bar() == []


def test_a_left_click_or_an_accepted_lever_only_redraws():
    steve = Game(levers()).join("Steve", NEAR_LEVERS)
    steve.click(FIRST)
    steve.take("show_block")
    steve.click(THIRD, button="left")
    steve.click(FIRST)
    assert [each["block"] for each in steve.take("show_block")] == [at(*THIRD), at(*FIRST)]
    assert steve.score("door").attempts == 1


def test_a_lever_flips_from_its_state_in_the_world_and_returns_to_it():
    game = Game(levers())
    game.survey(FIRST, material="LEVER", solid=False, powered=True)
    steve = game.join("Steve", NEAR_LEVERS)
    assert powered(steve) == [True, False, False]
    steve.click(FIRST)
    assert powered(steve) == [False, False, False]
    steve.click(THIRD)
    assert powered(steve) == [True, False, False]


def test_each_player_has_their_own_levers_until_they_leave():
    game = Game(levers())
    steve, alex = game.join("Steve", NEAR_LEVERS), game.join("Alex", NEAR_LEVERS)
    steve.click(FIRST)
    assert powered(alex) == [False, False, False]
    steve.walk_to(FAR)
    assert (steve.drawn, steve.guarded, alex.guarded) == ({}, set(), set(LEVERS))
