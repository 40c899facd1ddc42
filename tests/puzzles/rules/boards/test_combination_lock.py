import pytest

from tests.support.entries import DIGITS, NEAR_DIGITS, lock, say
from tests.support.game import Game


def press(client, *digits, **fields):
    client.click(*(DIGITS[digit] for digit in digits), **fields)
    return client.score("lock").solves


@pytest.mark.parametrize("button", ["left", "right"])
def test_the_code_counts_digits_from_zero(button):
    steve = Game(lock(code=[2, 0, 3])).join("Steve", NEAR_DIGITS)
    assert press(steve, 2, 0, 3, button=button) == 1
    assert steve.chat()[1] == "<yellow>Enter the correct code sequence! 2/3"


def test_a_digit_may_repeat():
    assert press(Game(lock(code=[1, 1, 1])).join("Steve", NEAR_DIGITS), 1, 1, 1) == 1


def test_a_wrong_digit_fails_at_once_and_does_not_begin_the_next_try():
    steve = Game(lock(onFail="grumble"), say("grumble")).join("Steve", NEAR_DIGITS)
    press(steve, 2, 2)
    assert steve.chat()[-1] == "grumble"
    assert press(steve, 0, 3) == 0
    assert press(steve, 2, 0, 3) == 1


def test_without_reset_on_wrong_the_digits_so_far_are_kept():
    assert press(Game(lock(resetOnWrong=False)).join("Steve", NEAR_DIGITS), 2, 1, 0, 3) == 1


@pytest.mark.parametrize("code", [[0, 4], [0, -1], []])
def test_a_code_outside_the_digits_ignores_every_press(code):
    steve = Game(lock(code=code)).join("Steve", NEAR_DIGITS)
    press(steve, 0, 1, 2, 3)
    assert (steve.score("lock").attempts, steve.chat()) == (0, [])


def test_the_log_names_a_digit_that_does_not_exist():
    game = Game(lock(code=[0, 7]))
    game.join("Steve", NEAR_DIGITS)
    assert game.memory_game.server_states[0].warnings == {
        "Puzzle lock ignores presses: it has no digit 7."
    }
