import pytest

from tests.support import boards
from tests.support.entries import (
    BLUE,
    FAR,
    LEVERS,
    NEAR_LEVERS,
    PARTY,
    RED,
    at,
    chain,
    fact,
    give,
    levers,
    say,
    variable,
)
from tests.support.game import Game

DOOR = {"isShared": True, "fact": "opened", "onComplete": "reward", "showHints": False}


@pytest.fixture(params=[0, 1], ids=["one server", "two servers"])
def party(request):
    """Makes a game with Steve and Alex, both of the red party, at a shared door."""

    def make(*entries, **fields):
        game = Game(levers(**DOOR | fields), give(), *PARTY, *entries, servers=2)
        steve = game.join("Steve", NEAR_LEVERS, groups=RED)
        return game, steve, game.join("Alex", NEAR_LEVERS, request.param, groups=RED)

    return make


def flipped(player):
    return sum(effect["state"]["powered"] for effect in player.drawn.values())


def paid(*players):
    return [len(player.take("give_item")) for player in players]


def reset(admin, name):
    return admin.run(f"puzzle admin reset {name} door", "puzzle.admin")


def test_any_member_carries_on_from_the_last_step_and_other_groups_see_nothing(party):
    game, steve, alex = party()
    rival = game.join("Kai", NEAR_LEVERS, groups=BLUE)
    steve.click(LEVERS[0])
    alex.click(LEVERS[1])
    late = game.join("Noor", NEAR_LEVERS, groups=RED)
    assert [flipped(each) for each in (steve, alex, late, rival)] == [2, 2, 2, 0]


def test_mistakes_and_cooldowns_are_copied_but_on_fail_is_the_culprits(party):
    game, steve, alex = party(say("fail"), cooldownOnFail=5, maxAttempts=2, onFail="fail")
    steve.click(LEVERS[0], LEVERS[2])
    alex.click(LEVERS[0])
    assert alex.action_bar() == ["<red>Puzzle on cooldown — <white>5s"]
    assert (flipped(alex), alex.chat(), steve.chat()) == (0, [], ["fail"])
    game.wait(5)
    alex.click(LEVERS[2])
    assert "Too many mistakes" in steve.chat()[0]


def test_the_fact_rises_once_each_member_completes_and_statistics_stay_personal(party):
    game, steve, alex = party(chain("door", onChainComplete="done"), say("done"))
    alex.run("puzzle chain tour")
    alex.click(LEVERS[0])
    alex.walk_to(FAR)
    steve.click(*LEVERS[1:])
    assert (game.fact("opened", "red"), paid(steve, alex)) == (3, [1, 1])
    assert alex.chat() == ["<green>Puzzle completed!", "done"]
    scores = steve.score("door"), alex.score("door")
    assert [(score.solves, score.attempts) for score in scores] == [(1, 2), (0, 1)]


def test_an_absent_member_completes_on_return_and_nobody_does_twice(party):
    game, steve, alex = party()
    alex.quit()
    steve.click(*LEVERS)
    steve.die_and_respawn(NEAR_LEVERS)
    steve.run("puzzle admin reload", "puzzle.admin")
    for server in (1, 0):
        game.join("Alex", NEAR_LEVERS, server, groups=RED)
        assert not alex.playing
        alex.quit()
    assert (paid(steve, alex), steve.playing, game.fact("opened", "red")) == ([1, 1], set(), 3)


def test_a_group_hopper_is_not_paid_again(party):
    game, steve, alex = party()
    steve.click(*LEVERS)
    game.join("Alex", NEAR_LEVERS, alex.server, groups=BLUE)
    kai = game.join("Kai", NEAR_LEVERS, groups=BLUE)
    kai.click(*LEVERS)
    assert (paid(alex, kai), game.fact("opened", "blue")) == ([1, 1], 3)


def test_changing_group_changes_the_board(party):
    game, steve, alex = party()
    steve.click(LEVERS[0])
    game.join("Alex", NEAR_LEVERS, alex.server, groups=BLUE)
    assert (flipped(steve), flipped(alex), len(alex.drawn)) == (1, 0, 3)


def test_an_admin_reset_reopens_it_for_the_whole_group(party):
    game, steve, alex = party()
    away = game.join("Noor", FAR, groups=RED)
    steve.click(*LEVERS)
    away.quit()
    assert "and its group" in reset(steve, "Alex")[0]
    alex.click(*LEVERS)
    game.join("Noor", FAR, groups=RED)
    assert (paid(steve, alex, away), game.fact("opened", "red")) == ([2, 2, 2], 6)


def test_a_reset_clears_a_groups_half_solved_board(party):
    _, steve, alex = party()
    steve.click(LEVERS[0])
    reset(steve, "Alex")
    assert [(flipped(each), len(each.drawn)) for each in (steve, alex)] == [(0, 3), (0, 3)]


def test_a_reset_of_the_group_that_a_hopper_left_does_not_pay_them_again(party):
    game, steve, alex = party()
    steve.click(*LEVERS)
    game.join("Kai", NEAR_LEVERS, groups=BLUE).click(*LEVERS)
    game.join("Alex", NEAR_LEVERS, alex.server, groups=BLUE)
    reset(steve, "Steve")
    alex.quit()
    game.join("Alex", NEAR_LEVERS, groups=BLUE)
    assert paid(alex) == [1]


def test_a_reset_of_the_group_that_a_hopper_joined_concerns_them(party):
    game, steve, alex = party()
    steve.click(*LEVERS)
    kai = game.join("Kai", NEAR_LEVERS, groups=BLUE)
    game.join("Alex", NEAR_LEVERS, alex.server, groups=BLUE)
    reset(kai, "Kai")
    kai.click(*LEVERS)
    assert paid(steve, alex, kai) == [1, 2, 1]


def test_one_in_no_group_plays_alone_and_is_paid_once_whatever_group_they_join(party):
    game, steve, alex = party()
    kai, noor = game.join("Kai", NEAR_LEVERS), game.join("Noor", NEAR_LEVERS)
    kai.click(*LEVERS)
    assert (flipped(noor), noor.playing) == (0, {"door"})
    steve.click(*LEVERS)
    for groups in ({}, RED, {}):
        kai.quit()
        game.join("Kai", NEAR_LEVERS, alex.server, groups=groups).click(*LEVERS)
    assert paid(kai, noor) == [1, 0]
    reset(steve, "Kai")
    kai.click(*LEVERS)
    assert paid(kai) == [1]


def test_nothing_is_shared_without_a_fact_group():
    game = Game(levers(**DOOR), give(), fact())
    steve, alex = (game.join(name, NEAR_LEVERS, groups=RED) for name in ("Steve", "Alex"))
    steve.click(*LEVERS)
    steve.die_and_respawn(NEAR_LEVERS)
    assert (paid(steve, alex), flipped(alex), steve.playing) == ([1, 0], 0, {"door"})


def test_coop_pressure_ignores_is_shared():
    game = Game(boards.plates(**DOOR), give(), *PARTY)
    places = {"Steve": boards.PLATES[0], "Alex": boards.PLATES[1], "Noor": FAR}
    players = [game.join(name, place, groups=RED) for name, place in places.items()]
    game.wait(3)
    assert paid(*players) == [1, 1, 0]


def test_boards_that_a_variable_makes_unlike_do_not_take_each_others_state(party):
    door = levers()["levers"]
    door[0]["position"] = variable("first")
    _, steve, alex = party(levers=door)
    steve.do("values", variables={"first": at(*LEVERS[0])})
    steve.click(LEVERS[0])
    assert (flipped(steve), flipped(alex)) == (1, 0)
