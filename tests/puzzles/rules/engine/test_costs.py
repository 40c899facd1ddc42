"""What one event costs grows no faster than the players or the pieces that it concerns."""

from tests.support.boards import BESIDE, PLATES, plates
from tests.support.game import Game
from tests.support.work import lines_run_by


def crowd(size, *entries):
    game = Game(*entries)
    return game, [game.join(f"Player{n}", BESIDE) for n in range(size)]


def is_linear(work):
    return 0 < work(80) <= 4 * work(20)


def test_a_step_onto_a_plate_is_linear_in_the_players_in_range():
    def work(size):
        _, players = crowd(size, plates())
        players[0].walk_to(PLATES[0])
        return lines_run_by(lambda: players[1].walk_to(PLATES[1]))

    assert is_linear(work)


def test_an_arrival_or_a_step_onto_a_held_plate_costs_the_same_in_any_crowd():
    def work(size):
        game, players = crowd(size, plates())
        players[0].walk_to(PLATES[0])
        return lines_run_by(lambda: game.join("Steve", BESIDE).walk_to(PLATES[0]))

    assert work(80) == work(20)


def test_plates_stay_held_through_a_restart_of_the_hub():
    game, (steve, alex, ari) = crowd(3, plates())
    steve.walk_to(PLATES[0])
    ari.walk_to(PLATES[0])
    game.restart_hub()
    ari.walk_to(BESIDE)
    alex.walk_to(PLATES[1])
    game.wait(3)
    assert steve.score("plates").solves == 1
