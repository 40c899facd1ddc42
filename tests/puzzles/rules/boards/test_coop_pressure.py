import pytest

from tests.support.boards import BESIDE, PLATES, plates
from tests.support.entries import FAR, at, fact, say
from tests.support.game import Game

FIRST, SECOND, THIRD = PLATES


def solves(*clients):
    return [client.score("plates").solves for client in clients]


def test_holding_enough_plates_completes_it_for_everyone_in_range():
    game = Game(plates(fact="opened"), fact())
    spots = {"Steve": FIRST, "Alex": SECOND, "Ari": BESIDE, "Kai": FAR}
    players = [game.join(name, spot) for name, spot in spots.items()]
    game.wait(2.95)
    assert solves(*players) == [0, 0, 0, 0]
    game.wait(0.05)
    assert solves(*players) == [game.fact("opened", each) for each in players] == [1, 1, 1, 0]


@pytest.mark.parametrize(("height", "counts"), [(0, 1), (1.9, 1), (2, 0), (-0.1, 0)])
def test_feet_count_in_the_plates_block_and_the_one_above(height, counts):
    game = Game(plates(requiredPlayers=1, holdDuration=0.5))
    steve = game.join("Steve", (FIRST[0] + 0.5, FIRST[1] + height, FIRST[2] + 0.5))
    game.wait(0.5)
    assert solves(steve) == [counts]


def test_a_second_player_or_a_dropped_item_on_a_plate_does_not_count():
    game = Game(plates())
    steve, alex = game.join("Steve", FIRST), game.join("Alex", FIRST)
    steve.do("drop", entity="1", item={"material": "STONE"}, position=at(*SECOND))
    game.wait(5)
    assert solves(steve, alex) == [0, 0]


def test_players_may_change_plates_while_enough_stay_held():
    game = Game(plates())
    steve, alex = game.join("Steve", FIRST), game.join("Alex", SECOND)
    game.wait(2)
    alex.walk_to(THIRD)
    game.wait(1)
    assert solves(steve, alex) == [1, 1]


@pytest.mark.parametrize("way", ["move", "death", "quit"])
def test_a_broken_hold_is_a_mistake_for_those_on_a_plate_or_not(way):
    game = Game(plates(onFail="grumble"), say("grumble"))
    steve, ari, alex = (
        game.join("Steve", FIRST),
        game.join("Ari", BESIDE),
        game.join("Alex", SECOND),
    )
    game.wait(2)
    alex.do(way, position=at(*BESIDE))
    game.wait(5)
    assert (steve.chat()[-1], ari.chat()[-1]) == ("grumble", "grumble")
    assert solves(steve, ari) == [0, 0]


def test_a_new_hold_starts_only_after_the_cooldown():
    game = Game(plates(cooldownOnFail=4))
    steve, alex = game.join("Steve", FIRST), game.join("Alex", SECOND)
    alex.walk_to(BESIDE)
    alex.walk_to(SECOND)
    game.wait(6.95)
    assert solves(steve) == [0]
    game.wait(0.05)
    assert solves(steve, alex) == [1, 1]


def test_a_player_outside_the_audience_holds_no_plate_until_they_join():
    game = Game(plates())
    steve, alex = game.join("Steve", FIRST), game.join("Alex", BESIDE)
    alex.run("puzzle stop plates")
    alex.walk_to(SECOND)
    game.wait(5)
    assert solves(steve) == [0]
    alex.run("puzzle join plates")
    game.wait(3)
    assert solves(steve, alex) == [1, 1]


@pytest.mark.parametrize("required", [0, 4])
def test_it_never_runs_with_no_players_required_or_more_than_plates(required):
    game = Game(plates(requiredPlayers=required))
    players = [game.join(f"Player{n}", plate) for n, plate in enumerate(PLATES)]
    game.wait(5)
    assert solves(*players) == [0, 0, 0]
