"""Stand-ins on foot, in rooms that are known and rooms that are not, and the runs they lose."""

from itertools import product

import pytest

from puzzles.examples import plan
from puzzles.rules.space import Block
from puzzles.rules.terrain import Real
from puzzles.servers.blocks.drawn import paint_blocks
from stats.core.errors import RefusedError
from tests.support import boards
from tests.support.areas import area, box, count, door, follows, part, plate
from tests.support.board_view import report, stone
from tests.support.entries import at
from tests.support.playtests import Tester, playing
from tests.support.saved_world import save_temple, save_world

pytestmark = pytest.mark.django_db

COURSE = {"victory": {"mod": "VICTORY_AREA"}, "victoryZones": [box((20, 64, 9), (20, 66, 11))]}
FLOOR = list(product(range(-2, 25), [63], range(-2, 23)))


def feet(tester):
    player = tester["players"][tester["watched"]]
    return player["x"], player["y"], player["z"]


def wall(heights=(64, 65)):
    """Across the area, with a doorway at z 10."""
    return [(15, y, z) for y in heights for z in range(21) if z != 10]


def gate(heights=(64, 65), **timing):
    return [door(follows("plate", **timing), f"door_{y}", (15, y, 10)) for y in heights]


@pytest.mark.parametrize(
    ("start", "goal"), [((10, 10), (26, 10)), ((19, 18), (23, 10)), ((14, 4), (26, 16))]
)
def test_a_click_through_or_behind_a_victory_zone_wins(start, goal):
    tester = playing(area(**COURSE))
    for x, z in (start, goal):
        tester.command("walk", (x, 64, z))
    assert (tester.statuses, feet(tester)) == (["solved"], (goal[0], 64, goal[1]))
    assert len(tester["trail"]) == abs(goal[0] - start[0]) + abs(goal[1] - start[1])


def test_a_lost_run_says_why_even_after_a_win():
    tester = playing(area(**COURSE))

    def verdict(*cells):
        for x, z in cells:
            tester.command("walk", (x, 64, z))
        return tester.statuses[0], tester["players"][0].get("reason")

    assert verdict((22, 10)) == ("solved", None)
    same = "Steve left from 20 64 10, by the same victory zone as they came in."
    assert verdict((15, 10), (22, 10)) == ("lost", same)
    beside = "Steve left from 0 64 10, which is not in a victory zone."
    assert verdict((15, 10), (-1, 10)) == ("lost", beside)
    assert verdict((10, 10), (22, 10)) == ("solved", None)
    verdict((15, 10))
    tester.command("die")
    assert tester.log[-1] == ("lost", "Steve died inside.")


@pytest.mark.parametrize(("victory", "status"), [(count("TIME", 60), "lost"), ({}, "outside")])
def test_leaving_early_loses_unless_the_area_is_a_hub(victory, status):
    tester = playing(area(victory=victory))
    tester.command("walk", (22, 64, 10))
    assert tester.statuses == [status]
    assert tester["players"][0].get("unmet", False) == (status == "lost")


@pytest.mark.parametrize(("floor", "heights"), [(FLOOR, (64, 65)), ([], (64,))])
def test_a_closed_door_stops_steps_walks_and_clicks(floor, heights):
    report("survival", stone(*floor, *wall(heights)))
    bonus = part("bonus", "BONUS", (17, 64, 10))
    tester = playing(area(plate(), bonus, *gate(heights), **COURSE))
    tester.command("walk", (14, 64, 10))
    for kind, fields in (
        ("step", {"way": "EAST"}),
        ("walk", {"block": (18, 64, 10)}),
        ("click", {"block": (17, 64, 10)}),
    ):
        with pytest.raises(RefusedError, match="door_64 is in the way: obsidian at 15 64 10"):
            tester.command(kind, **fields)
    assert (tester.statuses, feet(tester)) == (["playing"], (14, 64, 10))


@pytest.mark.parametrize(("hold", "passes"), [(1, False), (5, True)])
def test_a_walk_takes_the_time_in_which_a_door_may_shut(hold, passes):
    report("survival", stone(*FLOOR, *wall()))
    tester = playing(area(plate(), *gate(minHold=hold), **COURSE))
    tester.command("skip", seconds=10)
    tester.command("walk", (5, 64, 15))
    if passes:
        tester.command("walk", (22, 64, 10))
        assert tester.statuses == ["solved"]
    else:
        with pytest.raises(RefusedError, match=r"Steve was stopped\. door_64"):
            tester.command("walk", (22, 64, 10))
        assert feet(tester) == (14, 64, 10)


def test_quick_key_presses_outrun_no_door():
    report("survival", stone(*FLOOR, *wall()))
    tester = playing(area(plate(), *gate(minHold=1), **COURSE))
    tester.command("skip", seconds=10)
    tester.command("walk", (5, 64, 15))
    for way in ["NORTH"] * 5 + ["EAST"] * 9:
        tester.command("step", way=way)
    with pytest.raises(RefusedError, match="door_64 is in the way"):
        tester.command("step", way="EAST")


def test_a_piece_overhead_lifts_nobody():
    tester = playing(area(plate(), part("lamp", "REDSTONE_SENSOR", (12, 70, 10)), **COURSE))
    tester.command("walk", (12, 70, 10))
    assert (tester.statuses, feet(tester)) == (["playing"], (12, 64, 10))


def test_steps_add_up_and_jump_and_fall_as_the_floor_goes():
    report("survival", stone(*FLOOR, (11, 64, 10), (12, 65, 10), (14, 64, 10), (14, 65, 10)))
    tester, seen = playing(area()), []
    for _ in range(3):
        tester.command("step", way="EAST")
        seen.append(feet(tester))
    assert seen == [(11, 65, 10), (12, 66, 10), (13, 64, 10)]
    with pytest.raises(RefusedError, match="A wall is in the way: stone at 14 64 10"):
        tester.command("step", way="EAST")


@pytest.mark.parametrize(
    ("material", "heights", "passes"),
    [
        ("OAK_DOOR", (64, 65), True),
        ("IRON_DOOR", (64, 65), False),
        ("RED_CARPET", (64,), True),
        ("OAK_FENCE", (64,), False),
    ],
)
def test_what_stands_in_a_doorway(material, heights, passes):
    terrain = stone(*FLOOR, *wall())
    for block in (Block("world", 15, y, 10) for y in heights):
        terrain.columns[block.chunk].blocks[block] = Real(material)
    report("survival", terrain)
    tester = playing(area())
    if passes:
        tester.command("walk", (18, 64, 3))
    else:
        with pytest.raises(RefusedError, match="There is no way there"):
            tester.command("walk", (18, 64, 3))
        tester.command("teleport", (18, 64, 3))
    assert feet(tester) == (18, 64, 3)


def test_a_wall_in_a_servers_files_is_walked_around_until_its_doorway_is_painted_shut():
    save_world("survival", dict.fromkeys([*FLOOR, *wall()], "stone"))
    tester = playing(area())
    tester.command("walk", (14, 64, 3))
    tester.command("walk", (16, 64, 3))
    assert at(15, 64, 10) in tester["trail"]
    paint_blocks([Block("world", 15, 65, 10)], "BRICKS", actor="test")
    with pytest.raises(RefusedError, match="A wall is in the way: bricks at 15 65 10"):
        Tester("room").command("walk", (18, 64, 10))


def test_the_examples_treasury_is_won_on_foot_once_its_gate_is_open():
    save_temple()
    tester, beyond = Tester("temple_treasury"), plan.GATE[0].shifted(2, 0, 0)[1:]
    tester.click(plan.CUBE_BUTTON[1:], plan.CUBE[1:], plan.CUBE_PLATE[1:], plan.HOARD[1:])
    tester.command("walk", plan.GATE[0].beside("WEST")[1:])
    with pytest.raises(RefusedError, match="gate_foot is in the way"):
        tester.command("walk", beyond)
    tester.command("click", plan.TREASURY_MIRROR[1:], face="WEST", facing="EAST")
    assert tester["placements"] == []
    tester.command("walk", beyond)
    assert (tester.statuses, feet(tester)) == (["solved"], beyond)


def test_an_elevator_is_boarded_and_left_on_its_upper_storey():
    tester = playing(area(part("lift", "ELEVATOR", (12, 64, 10), count("TIME", 5))))
    tester.command("walk", (12, 64, 10))
    tester.command("skip", seconds=10)
    tester.command("step", way="EAST")
    assert feet(tester) == (13, 68, 10)


def test_a_plate_on_another_layer_of_an_unknown_room_is_reached():
    tester = playing(area(plate(), plate("upper", (12, 68, 10)), door(follows("upper"))))
    tester.command("walk", (12, 68, 10))
    assert "OBSIDIAN" not in tester.each("built", "material")
    tester.command("walk", (5, 64, 15))
    assert feet(tester) == (5, 64, 15)


@pytest.mark.parametrize("zone_x", [20, 21])
def test_from_a_plate_overhead_in_an_unknown_room_the_exit_below_still_wins(zone_x):
    zones = {"victoryZones": [box((zone_x, 64, 9), (zone_x, 66, 11))]}
    tester = playing(area(plate(), plate("upper", (12, 68, 10)), **COURSE | zones))
    tester.command("walk", (12, 68, 10))
    tester.command("walk", (24, 68, 10))
    assert (tester.statuses, feet(tester)) == (["solved"], (24, 64, 10))


def test_a_drawn_block_is_in_the_way_and_a_far_walk_is_refused():
    tester = playing(boards.push())
    with pytest.raises(RefusedError, match="A piece is in the way"):
        tester.command("walk", boards.cell(2, 2))
    with pytest.raises(RefusedError, match="more than 256 blocks away"):
        tester.command("walk", (10_000, 64, 0))
