import pytest

from tests.support.boards import BESIDE, Y, cell, hand_over, materials, pattern
from tests.support.entries import FAR, at, say
from tests.support.game import Game

WOOL, STONE = {"material": "RED_WOOL", "amount": 1}, {"material": "STONE", "amount": 1}


def place(client, x, z, material):
    client.do("place", block=at(*cell(x, z)), held={"material": material, "amount": 64})
    return hand_over(client)


def test_the_preview_floats_above_a_grid_of_columns_along_x_and_rows_along_z():
    steve = Game(pattern(previewOffsetY=3)).join("Steve", BESIDE)
    above = {(2, Y + 3, 2): "RED_WOOL", (3, Y + 3, 2): "STONE", (3, Y + 3, 3): "RED_WOOL"}
    assert materials(steve) == above
    assert steve.guarded == {*above, cell(2, 2), cell(3, 2), cell(2, 3), cell(3, 3)}


def test_placing_each_block_in_any_order_solves_it_with_real_blocks():
    game = Game(pattern())
    steve = game.join("Steve", BESIDE)
    taken = place(steve, 3, 3, "RED_WOOL") + place(steve, 3, 2, "STONE")
    assert taken + place(steve, 2, 2, "RED_WOOL") == [WOOL, STONE, WOOL]
    assert [(each["block"], each["material"]) for each in game.world] == [
        (at(*cell(3, 3)), "RED_WOOL"), (at(*cell(3, 2)), "STONE"), (at(*cell(2, 2)), "RED_WOOL"),
    ]  # fmt: skip
    assert steve.action_bar() == [f"<green>Pattern <white>{count}/3" for count in (1, 2, 3)]
    assert (steve.score("pattern").solves, steve.score("pattern").attempts) == (1, 4)


def test_ghost_blocks_are_glass_on_the_grid_and_leave_the_world_alone():
    game = Game(pattern(ghostBlocks=True))
    steve = game.join("Steve", BESIDE)
    assert place(steve, 2, 2, "RED_WOOL") == [WOOL]
    assert materials(steve) == {
        cell(2, 2): "RED_WOOL",
        cell(3, 2): "LIGHT_GRAY_STAINED_GLASS",
        cell(3, 3): "RED_STAINED_GLASS",
    }
    assert game.world == []


def test_a_ghost_is_filled_by_a_right_click_with_its_block_and_ignores_tools():
    steve = Game(pattern(ghostBlocks=True)).join("Steve", BESIDE)
    steve.click(cell(2, 2), held={"material": "IRON_SWORD"})
    steve.click(cell(2, 2), held=WOOL, button="left")
    steve.click(cell(2, 2), held=WOOL)
    assert (hand_over(steve), steve.score("pattern").attempts) == ([WOOL], 1)


def test_no_step_is_given_until_the_server_has_taken_the_item():
    game = Game(pattern())
    steve = game.join("Steve", BESIDE)
    steve.do("place", block=at(*cell(2, 2)), held=WOOL)
    assert (steve.score("pattern").attempts, game.world) == (0, [])


@pytest.mark.parametrize("meanwhile", ["filled", "left", "swapped"])
def test_an_item_that_gives_no_step_is_given_back(meanwhile):
    steve = Game(pattern()).join("Steve", BESIDE)
    for _ in range(2 if meanwhile == "filled" else 1):
        steve.do("place", block=at(*cell(2, 2)), held=WOOL)
    if meanwhile == "left":
        steve.walk_to(FAR)
    item = STONE if meanwhile == "swapped" else WOOL
    hand_over(steve, item=item)
    assert [each["item"] for each in steve.take("give_item")] == [item]
    assert steve.score("pattern").attempts == (meanwhile == "filled")


def test_wrong_blocks_are_never_taken_and_reset_the_progress_beyond_the_tolerance():
    game = Game(pattern(ghostBlocks=True, tolerance=1, onFail="grumble"), say("grumble"))
    steve = game.join("Steve", BESIDE)
    for _ in range(2):
        place(steve, 2, 2, "RED_WOOL")
        steve.take("show_block")
        assert place(steve, 3, 2, "DIRT") == []
        assert at(*cell(3, 2)) in [each["block"] for each in steve.take("show_block")]
        assert materials(steve)[cell(2, 2)] == "RED_WOOL"
        assert "grumble" not in steve.chat()
        place(steve, 3, 2, "DIRT")
        assert materials(steve)[cell(2, 2)] == "RED_STAINED_GLASS"
        assert steve.chat()[-1] == "grumble"


def test_an_air_cell_stays_empty():
    steve = Game(pattern(onFail="grumble"), say("grumble")).join("Steve", BESIDE)
    assert place(steve, 2, 3, "STONE") == []
    assert steve.chat()[-1] == "grumble"


def test_a_finished_cell_and_cells_off_the_grid_cost_nothing():
    steve = Game(pattern()).join("Steve", BESIDE)
    place(steve, 2, 2, "RED_WOOL")
    steve.do("place", block=at(3, Y + 1, 2), held=STONE)
    assert place(steve, 2, 2, "DIRT") + place(steve, 4, 2, "STONE") == []
    assert steve.score("pattern").attempts == 1


@pytest.mark.parametrize("columns", [3, 0])
def test_a_pattern_that_is_not_a_multiple_of_its_columns_ignores_blocks(columns):
    steve = Game(pattern(columns=columns)).join("Steve", BESIDE)
    assert (place(steve, 2, 2, "RED_WOOL"), steve.guarded) == ([], set())
