"""One scenario for each mod, as an admin would use it."""

from tests.support.areas import (
    ANY_TIME,
    DOOR,
    INSIDE,
    OUTSIDE,
    AreaGame,
    area,
    box,
    count,
    door,
    follows,
    part,
    plate,
)

SIGNAL = (18, 64, 1)


def redstone(condition, key="signal", block=SIGNAL):
    return part(key, "REDSTONE_BLOCK", block, condition)


def laser(row, color="RED"):
    """A beam that reaches its receiver once the west side of its mirror is clicked."""
    return [
        part(f"sender{row}", "LASER_SENDER", (1, 64, row), direction="EAST", color=color),
        part(f"mirror{row}", "MIRROR", (4, 64, row), direction="WEST"),
        part(f"receiver{row}", "LASER_RECEIVER", (8, 64, row), color=color),
    ]


def test_three_lit_receivers_power_a_piston_door():
    lasers = [*laser(2), *laser(4, "GREEN"), *laser(6, "BLUE")]
    game = AreaGame(area(*lasers, redstone(count("LASER_RECEIVERS", 3, 3)))).without_features()
    steve = game.join("Steve", INSIDE)
    steve.click((4, 64, 2), (4, 64, 4), face="WEST")
    assert game.block(SIGNAL) == "AIR"
    steve.click((4, 64, 6), face="WEST")
    assert game.block(SIGNAL) == "REDSTONE_BLOCK"
    steve.click((4, 64, 2), face="SOUTH")
    assert game.block(SIGNAL) == "AIR"


def test_a_block_fires_the_instant_that_the_room_empties_whatever_its_durations():
    game = AreaGame(area(redstone(count("PLAYERS", 0, 0, minDuration=5, minHold=5))))
    steve, alex = game.join("Steve", INSIDE), game.join("Alex", INSIDE)
    steve.walk_to(OUTSIDE)
    assert game.block(SIGNAL) == "AIR"
    for _ in range(2):
        alex.walk_to(OUTSIDE)
        assert game.block(SIGNAL) == "REDSTONE_BLOCK"
        alex.walk_to(INSIDE)
        assert game.block(SIGNAL) == "AIR"


def test_one_receiver_of_several_opens_the_door_through_a_wire_and_a_sensor():
    sensor = (12, 64, 2)
    parts = *laser(2), *laser(4), part("sensor", "REDSTONE_SENSOR", sensor)
    game = AreaGame(area(*parts, door(count("REDSTONE_SENSORS", 1, 1))))
    steve = game.join("Steve", INSIDE)
    steve.click((4, 64, 4), face="WEST")
    assert (game.block((8, 64, 2)), game.is_open) == ("RED_STAINED_GLASS", False)
    steve.click((4, 64, 2), face="WEST")
    assert game.block((8, 64, 2)) == "REDSTONE_BLOCK"
    game.power(sensor)
    assert game.is_open


def test_keys_from_five_puzzles_open_a_lock_that_plays_music_and_builds_stairs():
    opened, lock = count("LOCKS", 1), (2, 64, 2)
    chests = [(30 * number + 1, 64, 1) for number in range(5)]
    others = [
        area(
            part("chest", "KEY_CHEST", cell, lockArea="room"), key=f"at{cell[0]}", east=cell[0] - 1
        )
        for cell in chests[1:]
    ]
    last = area(
        part("chest", "KEY_CHEST", chests[0]),
        part("lock", "LOCK", lock),
        part("music", "MUSIC_BLOCK", (3, 64, 3), opened),
        part("stair", "APPEARING_BLOCK", DOOR, opened),
    )
    game = AreaGame(last, *others)
    steve = game.join("Steve", OUTSIDE)
    for cell in chests[1:]:
        steve.walk_to((cell[0], 64, 3))
        steve.click(cell)
    steve.walk_to(INSIDE)
    steve.click(lock)
    assert steve.action_bar()[-1] == "<red>Keys for this lock: <white>4/5"
    assert (game.block(DOOR), steve.take("sound")) == ("AIR", [])
    steve.click(chests[0], lock)
    assert game.block(DOOR) == "OBSIDIAN"
    assert [each["sound"] for each in steve.take("sound")] == ["minecraft:music_disc.otherside"]


def test_a_door_is_open_only_while_a_cube_rests_on_the_plate():
    button, under, spot = (1, 65, 1), (3, 64, 3), (5, 64, 15)
    game = AreaGame(
        area(
            plate(activableByPlayers=False),
            part("distributor", "CUBE_DISTRIBUTOR", (3, 70, 3)),
            part("button", "CUBE_BUTTON", button),
            door(count("PRESSURE_PLATES", 1)),
        )
    ).without_features()
    steve = game.join("Steve", spot)
    assert not game.is_open
    steve.click(button, under, spot)
    assert (game.is_open, game.block(under)) == (True, "AIR")
    steve.click(spot)
    assert (game.is_open, game.block(spot)) == (False, "LIGHT_GRAY_CARPET")


def test_a_bonus_door_is_there_for_the_first_sixty_seconds():
    game = AreaGame(area(part("way", "APPEARING_BLOCK", DOOR, count("TIME", 0, 60))))
    game.wait(100)
    steve = game.join("Steve", INSIDE)
    game.wait(30)
    alex = game.join("Alex", INSIDE)
    steve.walk_to(OUTSIDE)
    game.wait(30.9)
    assert game.block(DOOR) == "OBSIDIAN"
    game.wait(0.1)
    assert game.block(DOOR) == "AIR"
    alex.walk_to(OUTSIDE)
    alex.walk_to(INSIDE)
    assert game.block(DOOR) == "OBSIDIAN"


def test_five_different_bonuses_of_one_run_open_a_secret_door():
    cells = [(x, 64, 1) for x in range(5)]
    bonuses = [part(f"bonus{cell[0]}", "BONUS", cell) for cell in cells]
    game = AreaGame(area(*bonuses, door(count("BONUS", 5))))
    steve, alex = game.join("Steve", INSIDE), game.join("Alex", INSIDE)
    steve.click(*cells[:4])
    alex.click(*cells[:4])
    assert not game.is_open
    alex.click(cells[4])
    assert game.is_open
    for player, place in ((steve, OUTSIDE), (alex, OUTSIDE), (alex, INSIDE)):
        player.walk_to(place)
    assert not game.is_open


def test_a_final_room_needs_twenty_confirmed_bonuses_and_one_player_alone():
    cells, alone = [(30 + x, 64, 1) for x in range(20)], (18, 64, 3)
    bonuses = [part(f"bonus{cell[0]}", "BONUS", cell) for cell in cells]
    game = AreaGame(
        area(*bonuses, key="hunt", east=30, victory=ANY_TIME),
        area(redstone(count("SERVER_BONUS", 20)), redstone(count("PLAYERS", 1, 1), "one", alone)),
        servers=2,
    )

    def powered():
        return [game.block(cell) == "REDSTONE_BLOCK" for cell in (SIGNAL, alone)]

    steve = game.join("Steve", (35, 64, 5), server=1)
    steve.click(*cells)
    steve.walk_to(OUTSIDE)
    steve.quit()
    alex = game.join("Alex", INSIDE)
    assert powered() == [False, True]
    game.join("Steve", INSIDE)
    assert powered() == [True, False]
    alex.walk_to(OUTSIDE)
    assert powered() == [True, True]


def test_a_sender_fires_only_while_a_receiver_is_lit():
    relay = part("relay", "LASER_SENDER", (1, 64, 9), follows("receiver2"), direction="EAST")
    steve = AreaGame(area(relay, *laser(2))).join("Steve", INSIDE)

    def fires():
        return any(line["start"]["z"] == 9 for line in steve.lines["room"])

    assert not fires()
    steve.click((4, 64, 2), face="WEST")
    assert fires()
    steve.click((4, 64, 2), face="EAST")
    assert not fires()


def test_a_hub_counts_passages_and_is_never_won_or_tainted():
    game = AreaGame(area())
    steve, alex = game.join("Steve", INSIDE), game.join("Alex", INSIDE)
    game.wait(4)
    for place in ((10, 64, 20), OUTSIDE, INSIDE):
        steve.walk_to(place)
    first, second = game.runs(steve)
    assert (first.ending, first.time_ms, first.steps, first.tainted) == (
        "abandoned",
        4000,
        2,
        False,
    )
    assert (second.ending, steve.chat(), alex.chat()) == ("open", [], [])


def test_a_plain_sender_fires_up_to_the_edge_of_its_area():
    steve = AreaGame(area(part("sender", "LASER_SENDER", (1, 64, 9)))).join("Steve", INSIDE)
    assert [(line["end"]["z"], line["color"]) for line in steve.lines["room"]] == [(0, "#FF0000")]
    steve.walk_to(OUTSIDE)
    assert steve.lines["room"] == []


def test_a_sender_beside_a_lever_fires_while_it_is_pulled():
    game = AreaGame(area(part("sender", "LASER_SENDER", (1, 64, 9), {"mod": "REDSTONE"})))
    steve = game.join("Steve", INSIDE)
    assert not steve.lines
    game.power((1, 64, 9))
    assert steve.lines["room"]
    game.power((1, 64, 9), False)
    assert not steve.lines["room"]


def test_a_jump_is_won_only_through_a_zone_at_the_edge_or_by_teleport_from_one():
    zones = [box((0, 64, 0), (2, 66, 0)), box((10, 68, 10), (10, 69, 10))]
    game = AreaGame(area(victory={"mod": "VICTORY_AREA"}, victoryZones=zones))
    steve = game.join("Steve", OUTSIDE)
    for path in (
        [(1, 64, 0), INSIDE, OUTSIDE],
        [(1, 64, 0), (1, 64, -1)],
        [(10, 68, 10), (500, 64, 500)],
        [(11, 68, 10), (500, 64, 500)],
    ):
        for place in (INSIDE, *path):
            steve.walk_to(place)
    assert game.endings(steve) == ["abandoned", "solved", "solved", "abandoned"]
