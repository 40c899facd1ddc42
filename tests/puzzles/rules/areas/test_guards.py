"""Whoever can reach an area's blocks is kept from breaking them, inside it or not."""

import pytest

from puzzles.rules.engine import outages
from tests.support.areas import DOOR, INSIDE, OUTSIDE, AreaGame, area, door, follows, plate
from tests.support.entries import FAR

PLATE = (5, 64, 15)
ROOM = area(plate(), door(follows("plate")))


def solid(player):
    clicks = player.guards.get("room", {}).get("clicks", ())
    return {(block["x"], block["y"], block["z"]) for block in clicks}


@pytest.mark.parametrize("place", [(26.5, 64, 19.5), (19.5, 76, 19.5), (19.5, 58, 19.5)])
def test_one_who_is_outside_is_guarded_as_the_blocks_change_and_until_they_go(place):
    game = AreaGame(ROOM)
    early, late = game.join("Alex", place), game.join("Kai", FAR)
    steve = game.join("Steve", PLATE)
    assert (solid(early), early.guarded, late.guarded) == ({PLATE}, {PLATE, DOOR}, set())
    steve.walk_to(OUTSIDE)
    late.walk_to(place)
    assert solid(steve) == solid(early) == solid(late) == {PLATE, DOOR}
    late.take("guard")
    late.walk_to(OUTSIDE)
    assert not late.take("guard")
    late.walk_to(FAR)
    assert not late.guarded


def test_an_empty_areas_guards_outlast_a_restore_a_restart_a_login_and_a_publish():
    game = AreaGame(ROOM)
    steve = game.join("Steve", INSIDE)
    steve.walk_to(OUTSIDE)
    outages.unseat(game.memory_game.server_states[0])
    game.restart_hub()
    assert solid(steve) == {PLATE, DOOR}
    steve.quit()
    game.join("Steve", OUTSIDE)
    assert solid(steve) == {PLATE, DOOR}
    game.publish(area(plate()))
    assert steve.guarded == {PLATE}
    game.publish(area())
    assert not steve.guarded
