import pytest

from tests.support.boards import BESIDE, cell, materials, push
from tests.support.entries import at, say
from tests.support.game import Game

BLOCK, HOLE = "STONE_BRICKS", "MOSSY_STONE_BRICKS"


def shove(client, x, z, facing, **fields):
    client.click(cell(x, z), facing=facing, **fields)


@pytest.mark.parametrize("button", ["left", "right"])
def test_a_click_pushes_one_cell_the_way_the_player_faces(button):
    steve = Game(push()).join("Steve", BESIDE)
    assert materials(steve) == {cell(2, 2): BLOCK, cell(4, 2): HOLE}
    shove(steve, 2, 2, "EAST", face="UP", button=button)
    assert materials(steve) == {cell(3, 2): BLOCK, cell(4, 2): HOLE}
    assert steve.guarded == {cell(3, 2), cell(4, 2)}
    assert steve.take("sound")[0]["sound"] == "minecraft:block.stone.step"
    shove(steve, 3, 2, "EAST", button=button)
    assert steve.chat() == ["<green>Puzzle completed!"]
    assert steve.score("push").attempts == 1


def test_without_a_level_facing_the_clicked_side_decides():
    steve = Game(push()).join("Steve", BESIDE)
    shove(steve, 2, 2, "DOWN", face="UP")
    assert materials(steve)[cell(2, 2)] == BLOCK
    shove(steve, 2, 2, None, face="WEST")
    assert materials(steve)[cell(3, 2)] == BLOCK


def test_a_filled_hole_is_progress_and_is_drawn_again_once_the_block_leaves():
    steve = Game(push([(2, 2), (2, 5)], [(3, 2), (6, 5)])).join("Steve", BESIDE)
    shove(steve, 2, 2, "EAST")
    assert materials(steve)[cell(3, 2)] == BLOCK
    assert steve.chat() == ["<yellow>Push blocks into the holes! 1/2"]
    shove(steve, 3, 2, "EAST")
    assert materials(steve)[cell(3, 2)] == HOLE


def test_a_wall_or_a_block_refuses_a_push_once_for_each_target_until_one_succeeds():
    game = Game(push([(2, 2), (2, 3)], [(7, 2), (7, 3)], onFail="grumble"), say("grumble"))
    game.survey(cell(3, 2), material="STONE")
    steve = game.join("Steve", BESIDE)
    for facing in ("EAST", "EAST", "SOUTH", "EAST", "SOUTH"):
        shove(steve, 2, 2, facing)
    assert (steve.score("push").attempts, materials(steve)[cell(2, 2)]) == (2, BLOCK)
    shove(steve, 2, 3, "SOUTH")
    shove(steve, 2, 2, "EAST")
    assert (steve.score("push").attempts, steve.chat()) == (3, [])


def test_holding_the_click_against_a_wall_does_not_burn_max_attempts():
    game = Game(push(maxAttempts=2))
    game.survey(cell(2, 1), material="STONE")
    steve = game.join("Steve", BESIDE)
    for _ in range(5):
        steve.take("show_block")
        shove(steve, 2, 2, "NORTH")
        assert [each["block"] for each in steve.take("show_block")] == [at(*cell(2, 2))]
    steve.click(cell(2, 2), cell(3, 2), facing="EAST")
    assert steve.score("push").solves == 1


def test_a_real_block_does_not_keep_a_block_out_of_its_start_or_a_hole():
    game = Game(push())
    for x in (2, 4):
        game.survey(cell(x, 2), material="STONE")
    game.survey(cell(3, 2), material="CAVE_AIR", solid=False)
    steve = game.join("Steve", BESIDE)
    shove(steve, 2, 2, "EAST")
    shove(steve, 3, 2, "WEST")
    assert materials(steve)[cell(2, 2)] == BLOCK
    steve.click(cell(2, 2), cell(3, 2), facing="EAST")
    assert steve.score("push").solves == 1


@pytest.mark.parametrize(("accepted", "solves"), [("AIR", 1), ("ICE", 1), ("SAND", 0)])
def test_a_hole_is_filled_only_by_a_material_that_it_accepts(accepted, solves):
    hole = {"position": at(*cell(3, 2)), "acceptedMaterial": accepted}
    steve = Game(push(targetHoles=[hole], blockMaterial="ICE")).join("Steve", BESIDE)
    shove(steve, 2, 2, "EAST")
    assert steve.score("push").solves == solves


def test_the_numbers_of_blocks_and_holes_must_be_equal():
    steve = Game(push([(2, 2), (2, 5)], [(3, 2)])).join("Steve", BESIDE)
    shove(steve, 2, 2, "EAST")
    assert steve.playing == {"push"}


def test_allow_pull_has_no_effect():
    steve = Game(push(allowPull=True)).join("Steve", BESIDE)
    shove(steve, 2, 2, "SOUTH", button="right")
    assert materials(steve)[cell(2, 3)] == BLOCK
