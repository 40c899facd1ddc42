"""Each component at its job, and how changes settle."""

import pytest

from tests.support.areas import (
    DOOR,
    INSIDE,
    OUTSIDE,
    AreaGame,
    area,
    count,
    door,
    follows,
    part,
    plate,
)

PLATE, SENSOR = (5, 64, 15), (12, 64, 2)
BUTTON, CUBE = (1, 65, 1), (3, 64, 3)
CUBES = part("giver", "CUBE_DISTRIBUTOR", (3, 70, 3)), part("button", "CUBE_BUTTON", BUTTON)


def sender(key="sender", block=(1, 64, 5), condition=None, direction="EAST", **fields):
    return part(key, "LASER_SENDER", block, condition, direction=direction, **fields)


def enter(*parts, **fields):
    game = AreaGame(area(*parts, **fields))
    return game, game.join("Steve", INSIDE)


@pytest.mark.parametrize(
    ("wanted", "lit"),
    [({"color": "YELLOW"}, True), ({"color": "RED"}, False), ({"anyColor": True}, True)],
)
def test_a_receiver_sees_the_mix_of_its_beams(wanted, lit):
    green = sender("green", (9, 64, 5), direction="WEST", color="GREEN")
    receiver = part("eye", "LASER_RECEIVER", (5, 64, 5), **wanted)
    game, _ = enter(sender(), green, receiver, door(follows("eye")))
    assert game.is_open == lit


def test_a_beam_burns_its_own_colour_and_goes_on_and_the_reset_brings_it_back():
    red, blue = (3, 64, 5), (6, 64, 5)
    game, steve = enter(
        sender(condition=follows("plate")),
        plate(),
        part("red", "BURNABLE_BLOCK", red),
        part("blue", "BURNABLE_BLOCK", blue, color="BLUE"),
        door(follows("red", inverted=True)),
    )
    steve.walk_to(PLATE)
    assert steve.lines["room"][0]["end"]["x"] == 6
    steve.walk_to(INSIDE)
    assert (game.block(red), game.block(blue), game.is_open) == ("AIR", "BLUE_WOOL", True)
    steve.walk_to(OUTSIDE)
    assert (game.block(red), game.is_open) == ("RED_WOOL", False)


def test_a_solidifier_turns_a_beam_into_glass_up_to_a_real_wall():
    game, steve = enter(sender(), plate(), part("s", "LASER_SOLIDIFIER", DOOR, follows("plate")))
    game.survey((4, 64, 5), material="STONE")
    steve.walk_to(PLATE)
    game.survey((2, 64, 5), material="RED_STAINED_GLASS")
    assert [game.block((x, 64, 5)) for x in (2, 3, 4)] == ["RED_STAINED_GLASS"] * 2 + [None]
    steve.walk_to(INSIDE)
    assert (game.block((2, 64, 5)), steve.lines["room"][0]["end"]["x"]) == ("AIR", 3)


def test_where_walls_are_unknown_the_glass_is_only_drawn():
    game = AreaGame(area(sender(), part("s", "LASER_SOLIDIFIER", DOOR))).without_features()
    steve = game.join("Steve", INSIDE)
    assert (len(steve.drawn), game.block((2, 64, 5))) == (19, None)
    steve.walk_to(OUTSIDE)
    assert not steve.drawn


def test_an_elevator_carries_its_rider_and_returns():
    game, steve = enter(plate(), part("lift", "ELEVATOR", (2, 64, 2), follows("plate"), rise=2))
    alex = game.join("Alex", (2.5, 65, 2.5))
    steve.walk_to(PLATE)
    game.wait(5)
    assert [game.block((2, y, 2)) for y in (64, 65, 66)] == ["AIR", "AIR", "IRON_BLOCK"]
    steve.walk_to(INSIDE)
    game.wait(5)
    assert [each["position"]["y"] for each in alex.take("teleport")] == [66, 67, 66, 65]


def test_music_repeats_greets_a_newcomer_and_stops():
    game, steve = enter(plate(), part("tune", "MUSIC_BLOCK", DOOR, follows("plate"), repeatAfter=9))
    steve.walk_to(PLATE)
    game.wait(10)
    assert len(steve.take("sound")) == 2
    alex = game.join("Alex", INSIDE)
    alex.walk_to(OUTSIDE)
    assert (len(alex.take("sound")), len(alex.take("stop_sound"))) == (1, 1)
    steve.effects.clear()
    steve.walk_to(INSIDE)
    game.wait(20)
    assert [each["type"] for each in steve.effects] == ["stop_sound"]


def test_a_reset_turns_off_a_sensor_that_is_still_powered():
    game, steve = enter(part("s", "REDSTONE_SENSOR", SENSOR), door(count("REDSTONE_SENSORS", 1)))
    game.power(SENSOR)
    assert game.is_open
    steve.walk_to(OUTSIDE)
    steve.walk_to(INSIDE)
    game.power(SENSOR)
    assert not game.is_open
    game.power(SENSOR, False)
    game.power(SENSOR)
    assert game.is_open


def test_a_plate_gives_redstone_that_reaches_a_sensor_with_no_report():
    wired = plate(output={"world": "world", "x": 12, "y": 65, "z": 2})
    game, steve = enter(wired, part("s", "REDSTONE_SENSOR", SENSOR), door(follows("s")))
    steve.walk_to(PLATE)
    assert (game.block((12, 65, 2)), game.is_open) == ("REDSTONE_BLOCK", True)


def test_a_distributor_has_one_cube_which_replaces_no_real_block_and_goes_at_the_reset():
    game, steve = enter(*CUBES)
    game.survey((8, 64, 8), material="TORCH", solid=False)
    steve.click(BUTTON, CUBE)
    steve.click((8, 63, 8), (30, 63, 8), face="UP")
    assert steve.action_bar()[1:] == ["<red>There is no room for the cube."] * 2
    steve.click((9, 63, 9), face="UP")
    assert game.block((9, 64, 9)) == "LIGHT_GRAY_GLAZED_TERRACOTTA"
    steve.click(BUTTON)
    assert (game.block((9, 64, 9)), game.block(CUBE)) == ("AIR", "LIGHT_GRAY_GLAZED_TERRACOTTA")
    steve.walk_to(OUTSIDE)
    assert (game.block(CUBE), game.runs(steve)[0].actions) == ("AIR", 4)


def test_a_cube_falls_onto_a_plate_where_the_world_is_known():
    game, steve = enter(*CUBES, plate(), door(follows("plate")))
    for x, z in ((0, 0), (0, 20), (20, 0), (20, 20)):
        game.survey((x, 70, z))
    steve.click(BUTTON, CUBE)
    steve.click((5, 68, 14), face="SOUTH")
    assert game.is_open


def test_a_distributor_that_is_off_gives_nothing():
    game, steve = enter(CUBES[0] | {"condition": count("PLAYERS", 2)}, CUBES[1])
    steve.click(BUTTON)
    assert (game.block(CUBE), steve.action_bar()) == (None, ["<red>The distributor is off."])


@pytest.mark.parametrize("uses_up", [False, True])
def test_a_lock_closes_at_the_reset_and_may_use_up_a_key(uses_up):
    lock, chest = (2, 64, 2), (31, 64, 1)
    game = AreaGame(
        area(part("lock", "LOCK", lock, usesUpKeys=uses_up), door(follows("lock"))),
        area(part("chest", "KEY_CHEST", chest, lockArea="room"), key="cellar", east=30),
    )
    steve = game.join("Steve", (32, 64, 2))
    steve.click(chest)
    for opens in (True, not uses_up):
        steve.walk_to(INSIDE)
        assert not game.is_open
        steve.click(lock)
        assert game.is_open == opens
        steve.walk_to(OUTSIDE)


def test_a_condition_must_last_in_both_directions():
    game, steve = enter(plate(), door(follows("plate", minDuration=2)))
    for place, other, opens in ((PLATE, INSIDE, True), (INSIDE, PLATE, False)):
        for step in (place, other, place):
            steve.walk_to(step)
            game.wait(1.9)
            assert game.is_open != opens
        game.wait(0.1)
        assert game.is_open == opens


def test_a_state_is_held_in_both_directions_and_through_a_restart():
    game, steve = enter(plate(), door(follows("plate", minHold=3)))
    steve.walk_to(PLATE)
    for place, opens in ((INSIDE, False), (PLATE, True)):
        steve.walk_to(place)
        game.restart_hub()
        game.wait(2.9)
        assert game.is_open != opens
        game.wait(0.1)
        assert game.is_open == opens


def test_a_long_line_of_followers_settles_in_one_step_whatever_their_order():
    line = [door(follows(f"d{n + 1}"), f"d{n}", (n % 20, 70, n // 20)) for n in range(300)]
    game, steve = enter(*line, plate("d300"))
    game.world.clear()
    steve.walk_to(PLATE)
    assert [each["material"] for each in game.world] == ["AIR"] * 300


@pytest.mark.parametrize("link", ["laser", "redstone"])
def test_a_feedback_loop_is_cut_short_and_then_keeps_still(link):
    parts = (
        sender(condition=follows("eye", inverted=True)),
        part("eye", "LASER_RECEIVER", (5, 64, 5)),
    )
    if link == "redstone":
        source = part("source", "REDSTONE_BLOCK", (11, 64, 2), follows("s", inverted=True))
        parts = source, part("s", "REDSTONE_SENSOR", SENSOR)
    game, _ = enter(*parts)
    assert game.memory_game.server_states[0].warnings == {"A feedback loop in room was cut short."}
    game.world.clear()
    game.wait(3600)
    assert not game.world


def test_a_restart_of_the_hub_keeps_the_state_and_draws_it_again():
    game, steve = enter(sender(), part("mirror", "MIRROR", (4, 64, 5)), *CUBES)
    steve.click((4, 64, 5), BUTTON, CUBE, face="NORTH")
    before = steve.lines, steve.guarded
    game.world.clear()
    game.restart_hub()
    assert (steve.lines, steve.guarded) == before
    assert [each["type"] for each in game.world] == ["watch"]
    steve.click((9, 63, 9), face="UP")
    assert game.block((9, 64, 9)) == "LIGHT_GRAY_GLAZED_TERRACOTTA"


def test_a_publish_keeps_an_unchanged_area_and_clears_what_it_drops():
    first = area(plate(), door(count("PLAYERS", 2)))
    game = AreaGame(first)
    steve = game.join("Steve", INSIDE)
    game.publish(first)
    assert game.endings(steve) == ["open"]
    game.publish(area(plate()))
    assert (game.endings(steve), game.block(DOOR)) == (["abandoned", "open"], "AIR")
    game.publish()
    assert (game.block(PLATE), steve.guarded) == ("AIR", set())
