"""What one event costs grows no faster than the players or the pieces that it concerns."""

from tests.support.areas import INSIDE, AreaGame, area, box, follows, part
from tests.support.boards import BESIDE, PLATES, plates
from tests.support.entries import FAR, entry, fact, levers, setter, when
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


def test_a_fact_that_counts_a_group_is_read_by_all_its_members_at_a_linear_cost():
    def work(size):
        playing = entry("playing", "puzzle_active_fact", puzzleId="plates", group="all")
        board = plates(criteria=when("playing", "<", 1000))
        game, _ = crowd(size, board, playing, entry("all", "global_group"))
        return lines_run_by(lambda: game.join("Steve", BESIDE))

    assert is_linear(work)


def test_a_count_keeps_up_with_the_sessions_that_one_event_begins():
    playing = entry("playing", "puzzle_active_fact", puzzleId="plates", group="all")
    _, players = crowd(
        5, plates(criteria=when("open")), playing, entry("all", "global_group"),
        fact("open", group="all"), setter("opener", "open", criteria=when("playing", "==", 0)),
        levers(criteria=when("playing", "==", 5), activationRadius=0),
    )  # fmt: skip
    players[0].do("trigger", entry="opener")
    assert [each.playing for each in players] == [{"plates", "door"}] * 5


def test_entering_an_area_costs_little_more_for_beams_that_are_ten_times_as_long():
    def work(length):
        lasers = (part(f"l{n}", "LASER_SENDER", (n, 65, 0), direction="SOUTH") for n in range(20))
        game = Game(area(*lasers, **box((0, 64, 0), (20, 70, length))))
        steve = game.join("Steve", FAR)
        return lines_run_by(lambda: steve.walk_to(INSIDE))

    assert work(250) < 1.5 * work(25)


def test_a_long_relay_of_lasers_is_bounded_in_each_step_and_still_reaches_its_end():
    def work(size):
        pieces = []
        for n in range(size):
            lit = follows(f"r{n - 1}") if n else None
            pieces.append(part(f"s{n}", "LASER_SENDER", (n, 65, 0), lit, direction="SOUTH"))
            pieces.append(part(f"r{n}", "LASER_RECEIVER", (n, 65, 5)))
        game = AreaGame(area(*pieces, **box((0, 64, 0), (size, 70, 20))))
        steve = game.join("Steve", FAR)
        lines = lines_run_by(lambda: steve.walk_to(INSIDE))
        game.wait(5)
        assert game.block((size - 1, 65, 5)) == "REDSTONE_BLOCK"
        return lines

    assert work(100) < 1.5 * work(60)
