import pytest

from tests.support.boards import BESIDE, FRAMES, frames, hand_over
from tests.support.entries import at, say
from tests.support.game import Game

FIRST, SECOND = FRAMES
ARROWS, ARROW = {"material": "ARROW", "amount": 9}, {"material": "ARROW", "amount": 1}


def hung(board, *others, first=None, second=None):
    game = Game(board, *others)
    game.survey(FIRST, frame=first or {})
    game.survey(SECOND, frame=second or {"item": "MAP"})
    return game.join("Steve", BESIDE)


def test_filling_and_turning_the_frames_solves_it():
    steve = hung(frames())
    steve.click(FIRST, held=ARROWS)
    assert steve.game.world == []
    assert hand_over(steve) == [ARROW]
    steve.click(FIRST, FIRST, SECOND)
    assert steve.game.world == [
        {"type": "set_frame", "block": at(*FIRST), "rotation": 0, "item": ARROW},
        {"type": "set_frame", "block": at(*FIRST), "rotation": 1},
        {"type": "set_frame", "block": at(*FIRST), "rotation": 2},
        {"type": "set_frame", "block": at(*SECOND), "rotation": 1},
    ]
    assert steve.action_bar() == [
        "<gray>Inserting the item…",
        "<green>Item placed — rotate the frame.",
        *(f"<gray>Rotation {current}/8" for current in (2, 3, 2)),
    ]
    hint = "<yellow>Rotate the item frames to the correct angles! 1/2"
    assert (steve.chat(), steve.score("frames").attempts) == ([hint, "<green>Puzzle completed!"], 1)


def test_it_never_spawns_a_missing_frame():
    game = Game(frames())
    steve = game.join("Steve", BESIDE)
    steve.click(FIRST, held=ARROWS)
    assert (steve.action_bar(), game.world) == (["<red>No item frame at <white>1 64 7"], [])
    (logged,) = game.memory_game.server_states[0].warnings
    assert "no item frame at 1 64 7" in logged


@pytest.mark.parametrize("held", [None, {"material": "STICK"}])
def test_an_empty_frame_accepts_only_its_item_and_another_costs_nothing(held):
    steve = hung(frames())
    steve.click(FIRST, held=held)
    assert steve.action_bar() == ["<yellow>First place the requested item in the frame."]
    assert (hand_over(steve), steve.score("frames").attempts) == ([], 0)


@pytest.mark.parametrize(("reset", "left"), [(False, 1), (True, 0)])
def test_a_frame_that_holds_the_wrong_item_is_a_mistake(reset, left):
    board = frames(onFail="grumble", resetOnWrong=reset, hintMessage="{progress}")
    steve = hung(board, say("grumble"), first={"item": "STICK"})
    steve.click(SECOND, FIRST)
    assert steve.action_bar()[-1] == "<red>That is not the right item in the frame."
    assert steve.chat() == ["1", str(left), "grumble"]


def test_without_check_item_every_click_turns():
    steve = hung(frames(checkItem=False))
    steve.click(FIRST, FIRST, SECOND)
    assert steve.score("frames").solves == 1


def test_a_frame_that_starts_right_needs_a_whole_turn():
    steve = hung(frames([(99, "AIR")]), first={"item": "MAP", "rotation": 7})
    steve.click(*[FIRST] * 7)
    steve.click(FIRST, button="left")
    assert steve.playing == {"frames"}
    steve.click(FIRST)
    assert steve.score("frames").solves == 1


def test_turning_past_the_angle_unmarks_a_frame():
    steve = hung(frames(), first={"item": "ARROW"})
    steve.click(SECOND, SECOND, FIRST, FIRST)
    assert steve.playing == {"frames"}


def test_players_turn_the_same_real_frame_and_only_one_fills_it():
    steve = hung(frames())
    alex = steve.game.join("Alex", BESIDE)
    for player in (steve, alex):
        player.click(FIRST, held=ARROWS)
    assert hand_over(steve) + hand_over(alex) == [ARROW, ARROW]
    assert (steve.take("give_item"), alex.take("give_item")[0]["item"]) == ([], ARROW)
    steve.click(FIRST)
    alex.click(FIRST)
    assert alex.action_bar()[-1] == "<gray>Rotation 3/8"
