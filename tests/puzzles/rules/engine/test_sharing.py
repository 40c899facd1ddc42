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


@pytest.mark.parametrize("seen_in_blue", [True, False])
def test_a_reset_of_the_group_that_an_absent_hopper_left_does_not_pay_them(party, seen_in_blue):
    game, steve, alex = party()
    steve.click(*LEVERS)
    game.join("Kai", NEAR_LEVERS, groups=BLUE).click(*LEVERS)
    if seen_in_blue:
        game.join("Alex", NEAR_LEVERS, alex.server, groups=BLUE)
    alex.quit()
    reset(steve, "Steve")
    steve.click(*LEVERS)
    # A group that comes from a placeholder is reported only after the join.
    for groups in ({}, BLUE, RED):
        game.join("Alex", NEAR_LEVERS, alex.server, groups=groups)
    assert (paid(steve, alex), alex.playing) == ([2, 1], set())


def test_a_reset_reaches_an_absent_member_once_their_group_is_known(party):
    game, steve, alex = party()
    steve.click(*LEVERS)
    game.join("Alex", NEAR_LEVERS, alex.server, groups=BLUE)
    alex.quit()
    reset(game.join("Kai", FAR, groups=BLUE), "Kai")
    for groups in ({}, BLUE):
        game.join("Alex", NEAR_LEVERS, alex.server, groups=groups)
    alex.click(*LEVERS)
    assert paid(alex) == [2]


@pytest.mark.parametrize("lasting", [{"isShared": True}, {"solveOnce": True}])
def test_a_publish_that_makes_solves_last_covers_those_that_still_stand(party, lasting):
    game, steve, alex = party(isShared=False)
    steve.click(*LEVERS)
    game.publish(levers(**DOOR | {"isShared": False} | lasting), give(), *PARTY)
    alex.click(*LEVERS)
    steve.die_and_respawn(NEAR_LEVERS)
    steve.click(*LEVERS)
    assert paid(steve, alex) == [1, 1]


@pytest.mark.parametrize("finisher", ["Steve", "Kai"])
def test_coming_to_a_board_that_is_nearly_solved_takes_over_its_time(party, finisher):
    game, steve, alex = party()
    alex.quit()
    game.wait(30)
    steve.click(*LEVERS[:2])
    steve.quit()
    game.wait(600)
    last = game.join(finisher, NEAR_LEVERS, alex.server, groups=RED)
    game.wait(1)
    last.click(LEVERS[2])
    assert last.score("door").best_time_ms == 31_000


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


def test_one_who_arrives_as_a_hold_ends_shares_the_solve_but_is_timed_for_the_whole_hold():
    game = Game(boards.plates(holdDuration=3))
    for name, plate in zip(("Steve", "Alex"), boards.PLATES, strict=False):
        game.join(name, plate)
    game.wait(2.9)
    late = game.join("Kai", boards.BESIDE)
    game.wait(0.1)
    assert late.score("plates")[2:4] == (1, 3000)
