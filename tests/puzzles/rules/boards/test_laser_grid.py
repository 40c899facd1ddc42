import pytest

from puzzles.rules.boards.beams import Beam, mix
from puzzles.rules.space import Block
from tests.support.boards import BESIDE, Y, cell, emitter, laser, materials, mirror, receiver
from tests.support.entries import at, chain, gate, give
from tests.support.game import Game

MIRROR = cell(5, 1)


def corners(client):
    lines = client.lines["laser"]
    return [(end["x"], end["z"]) for end in (lines[0]["start"], *(line["end"] for line in lines))]


def solves_at_once(**fields):
    return bool(Game(laser(**fields)).join("Steve", BESIDE).score("laser").solves)


def test_a_beam_is_drawn_from_its_emitter_and_turns_on_a_mirror():
    steve = Game(laser(beamDensity=3)).join("Steve", BESIDE)
    assert corners(steve) == [(1, 1), (5, 1), (5, -59)]
    assert {(line["color"], line["density"]) for line in steve.lines["laser"]} == {("#FF0000", 3)}
    assert materials(steve) == {MIRROR: "WHITE_STAINED_GLASS"}


def test_a_right_click_faces_a_mirror_away_from_the_clicked_side():
    steve = Game(laser()).join("Steve", BESIDE)
    steve.click(MIRROR, face="WEST")
    assert corners(steve)[-1] == (65, 1)
    steve.click(MIRROR, face="NORTH")
    assert (steve.chat(), steve.score("laser").attempts) == (["<green>Puzzle completed!"], 1)


@pytest.mark.parametrize("face", ["UP", "DOWN"])
def test_a_click_on_top_or_below_turns_it_clockwise(face):
    steve = Game(laser(receivers=[receiver(9, 9)])).join("Steve", BESIDE)
    ends = []
    for _ in range(4):
        steve.click(MIRROR, face=face)
        ends.append(corners(steve)[-1])
    assert ends == [(65, 1), (5, 61), (-55, 1), (5, -59)]


@pytest.mark.parametrize(("rotatable", "button"), [(True, "left"), (False, "right")])
def test_a_left_click_or_a_fixed_mirror_only_redraws(rotatable, button):
    steve = Game(laser(mirrors=[mirror(5, 1, rotatable=rotatable)])).join("Steve", BESIDE)
    steve.take("show_block")
    steve.click(MIRROR, face="NORTH", button=button)
    assert [each["block"] for each in steve.take("show_block")] == [at(*MIRROR)]
    assert corners(steve)[-1] == (5, -59)


def test_a_mirror_does_not_vanish_when_it_is_turned():
    steve = Game(laser()).join("Steve", BESIDE)
    steve.take("show_block")
    steve.click(MIRROR, face="UP")
    assert [each["material"] for each in steve.take("show_block")] == ["WHITE_STAINED_GLASS"]


def test_a_solid_block_stops_the_beam_until_it_is_gone():
    game = Game(laser())
    game.survey(cell(5, 2), material="SHORT_GRASS", solid=False)
    game.survey(cell(5, 4), material="STONE")
    game.survey(cell(5, 5), material="TARGET")
    steve = game.join("Steve", BESIDE)
    steve.click(MIRROR, face="NORTH")
    assert corners(steve)[-1] == (5, 3)
    game.survey(cell(5, 4))
    assert steve.score("laser").solves == 1


def test_a_beam_stops_at_the_edge_of_the_loaded_world():
    game = Game(laser())
    box = {"low": at(5, Y, -16), "high": at(5, Y, -1)}
    game.send({"type": "survey", **box, "loaded": False})
    assert corners(game.join("Steve", BESIDE))[-1] == (5, 0)


@pytest.mark.parametrize(
    ("limit", "distance", "lit"),
    [(4, 4, True), (3, 4, False), (0, 64, True), (0, 65, False), (-1, 65, False), (80, 80, True)],
)
def test_max_beam_length(limit, distance, lit):
    board = {"mirrors": [], "receivers": [receiver(1 + distance, 1)], "maxBeamLength": limit}
    assert solves_at_once(**board) == lit


def test_the_largest_limits_do_not_hang_a_beam_between_two_mirrors():
    facing = [mirror(3, 1, "EAST"), mirror(5, 1, "WEST")]
    board = laser(mirrors=facing, maxBeamLength=2**31 - 1, maxReflections=2**31 - 1)
    assert corners(Game(board).join("Steve", BESIDE)) == [(1, 1), (3, 1), (5, 1), (3, 1)]


def test_a_beam_with_no_reflections_left_passes_through_mirrors():
    board = {"mirrors": [mirror(3, 1, "EAST"), mirror(5, 1)], "receivers": [receiver(7, 1)]}
    assert solves_at_once(**board, maxReflections=1)
    assert not solves_at_once(**board, maxReflections=2)


def test_a_receiver_stops_a_beam_of_another_colour_and_beams_cross_unmixed():
    crossing = [emitter(1, 3, "EAST"), emitter(3, 1, "SOUTH", "GREEN")]
    ends = [receiver(5, 3), receiver(3, 5, "GREEN")]
    assert solves_at_once(emitters=crossing, mirrors=[], receivers=ends)
    in_line = [receiver(3, 3, "GREEN"), receiver(5, 3)]
    assert not solves_at_once(emitters=crossing, mirrors=[], receivers=in_line)
    assert not solves_at_once(emitters=crossing, mirrors=[], receivers=[receiver(3, 3, "YELLOW")])


def test_all_receivers_must_be_lit_at_once_and_each_is_progress():
    board = laser(receivers=[receiver(5, 5), receiver(9, 1)], amount=2)
    steve = Game(board).join("Steve", BESIDE)
    steve.click(MIRROR, face="NORTH")
    steve.click(MIRROR, face="WEST")
    assert steve.chat() == ["<yellow>Redirect the beams to the receivers!"]
    assert steve.playing == {"laser"}


@pytest.mark.parametrize(
    ("direction", "target", "lit"),
    [
        ("UP", (1, 320, 1), True),
        ("UP", (1, 321, 1), False),
        ("DOWN", (1, -64, 1), True),
        ("DOWN", (1, -65, 1), False),
        ("SOUTH_EAST", (4, Y, 4), True),
        ("WEST_NORTH_WEST", (-3, Y, -1), True),
        ("SELF", (1, Y, 1), False),
    ],
)
def test_an_emitter_may_point_any_way_within_the_worlds_height(direction, target, lit):
    board = {"emitters": [emitter(1, 1, direction)], "receivers": [{"position": at(*target)}]}
    assert solves_at_once(**board, maxBeamLength=300) == lit


def test_a_mirror_that_faces_no_compass_direction_starts_north():
    assert solves_at_once(mirrors=[mirror(5, 1, "UP")], receivers=[receiver(5, -3)])


@pytest.mark.parametrize("chained", [False, True])
def test_a_board_that_solves_itself_pays_at_the_first_login_only_and_sets_no_time(chained):
    aligned = laser(receivers=[receiver(5, -3)], onComplete="reward")
    tour = chain("laser", onChainComplete="reward")
    game = Game(aligned, give(), tour, gate("laser", inverted=chained))
    for _ in range(3):
        steve = game.join("Steve", BESIDE)
        steve.run("puzzle chain tour")
        assert not steve.playing
        steve.quit()
    assert (len(steve.take("give_item")), steve.score("laser")[2:4]) == (1 + chained, (1, 0))


def test_clearing_a_beams_way_is_paid_each_time_but_finding_it_clear_is_not():
    game = Game(laser(receivers=[receiver(5, -3)], onComplete="reward"), give())
    paid = []
    for blocked in (True, False, True):
        if blocked:
            game.survey(cell(3, 1), material="STONE")
        steve = game.join("Steve", BESIDE)
        game.wait(10)
        game.survey(cell(3, 1))
        paid.append(len(steve.take("give_item")))
        steve.quit()
    assert paid == [1, 0, 1]


def test_it_needs_a_receiver():
    assert not solves_at_once(receivers=[])


def test_colours_mix_as_the_union_of_their_primaries():
    mixes = [["RED", "GREEN"], ["RED", "CYAN"], ["RED", "PURPLE"], []]
    assert list(map(mix, mixes)) == ["YELLOW", "WHITE", "PURPLE", None]


def test_a_beam_lists_the_cells_that_it_enters():
    beam = Beam(tuple(Block("world", *cell(*at)) for at in [(0, 0), (2, 0), (2, -1)]), None)
    assert [(each.x, each.z) for each in beam.cells()] == [(1, 0), (2, 0), (2, -1)]
