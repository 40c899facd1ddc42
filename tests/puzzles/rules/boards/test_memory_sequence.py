import pytest

from tests.support.boards import BESIDE, BUTTONS, materials, memory
from tests.support.entries import FAR, at, entry, fact, say
from tests.support.game import Game

MEMORIZE, YOUR_TURN = "<gold>Memorize the sequence…", "<green>Your turn! <white>0/4"


def watch(client, seconds=7.05):
    """Wait, and return the buttons that lit up."""
    client.game.wait(seconds)
    lit = client.take("show_block", material="GLOWSTONE")
    return [(each["block"]["x"], each["block"]["y"], each["block"]["z"]) for each in lit]


def other_than(button):
    return next(each for each in BUTTONS if each != button)


@pytest.mark.parametrize("button", ["left", "right"])
def test_repeating_what_lit_up_solves_it(button):
    steve = Game(memory(amount=9)).join("Steve", BESIDE)
    steve.click(*watch(steve), button=button)
    done = [f"<green>Well done! <white>{count}/4" for count in (1, 2, 3)]
    assert steve.action_bar() == [MEMORIZE, YOUR_TURN, *done]
    assert steve.chat()[2:] == ["<yellow>Repeat the sequence! 3/9", "<green>Puzzle completed!"]
    assert steve.score("memory").attempts == 4


def test_the_playback_keeps_to_its_ticks():
    game = Game(memory())
    steve = game.join("Steve", BESIDE)
    lit, opened = [], []
    for tick in range(1, 150):
        game.wait(0.05)
        lit += [tick] * ("GLOWSTONE" in materials(steve).values())
        opened += [tick] * (YOUR_TURN in steve.action_bar())
    assert lit == [1 + element * 30 + tick for element in range(4) for tick in range(20)]
    assert opened == [141]


def test_the_zeros_that_the_panel_stores_still_play():
    zeros = dict.fromkeys(("sequenceLength", "highlightDuration", "stepGap", "inputDelay"), 0)
    steve = Game(memory(**zeros)).join("Steve", BESIDE)
    (button,) = watch(steve, 0.1)
    steve.click(button)
    assert steve.score("memory").solves == 1


def test_a_click_during_the_playback_costs_nothing_and_is_redrawn():
    steve = Game(memory()).join("Steve", BESIDE)
    steve.take("show_block")
    steve.click(*BUTTONS)
    assert [each["block"] for each in steve.take("show_block")] == [at(*b) for b in BUTTONS]
    assert steve.score("memory").attempts == 0


def test_each_session_has_a_new_sequence_in_which_buttons_may_repeat():
    steve = Game(memory()).join("Steve", FAR)
    sequences = set()
    for _ in range(5):
        steve.walk_to(BESIDE)
        sequences.add(tuple(watch(steve)))
        steve.walk_to(FAR)
    assert len(sequences) > 1
    assert {len(sequence) for sequence in sequences} == {4}


def test_after_a_mistake_the_same_sequence_replays_ten_ticks_after_the_cooldown():
    game = Game(memory(cooldownOnFail=2, onFail="grumble"), say("grumble"))
    steve = game.join("Steve", BESIDE)
    sequence = watch(steve)
    steve.click(sequence[0], other_than(sequence[1]), sequence[0])
    assert steve.chat()[-2:] == ["<yellow>Repeat the sequence! 0/4", "grumble"]
    assert steve.action_bar()[-1] == "<red>Puzzle on cooldown — <white>2s"
    assert (watch(steve, 2.45), steve.action_bar()) == ([], [])
    assert watch(steve, 7.1) == sequence
    assert steve.action_bar() == [MEMORIZE, YOUR_TURN]
    steve.click(*sequence)
    assert steve.score("memory").solves == 1


def test_without_reset_on_wrong_the_player_carries_on():
    steve = Game(memory(resetOnWrong=False)).join("Steve", BESIDE)
    sequence = watch(steve)
    steve.click(sequence[0], other_than(sequence[1]), *sequence[1:])
    assert steve.score("memory").solves == 1


def test_there_is_no_replay_once_the_attempts_are_used_up():
    steve = Game(memory(maxAttempts=1)).join("Steve", BESIDE)
    steve.click(other_than(watch(steve)[0]))
    assert watch(steve, 20) == []


def test_a_timeout_replays_the_sequence():
    steve = Game(memory(timeLimit=10)).join("Steve", BESIDE)
    sequence = watch(steve, 10)
    assert watch(steve, 7.55) == sequence


def test_it_never_starts_with_one_button():
    steve = Game(memory(buttons=[{"position": at(*BUTTONS[0])}], timeLimit=3)).join("Steve", BESIDE)
    assert (watch(steve, 20), steve.action_bar()) == ([], [])
    steve.click(BUTTONS[0])
    assert steve.score("memory").attempts == 0


def test_a_group_shares_one_sequence_its_steps_and_its_replays():
    shared = memory(isShared=True, fact="opened"), fact(group="all"), entry("all", "global_group")
    game = Game(*shared, servers=2)
    steve, alex = game.join("Steve", BESIDE), game.join("Alex", BESIDE, server=1)
    sequence = watch(steve)
    watch(alex, 0)
    steve.click(other_than(sequence[0]))
    assert watch(alex, 7.55) == sequence
    steve.click(*sequence[:2])
    alex.click(*sequence[2:])
    assert game.fact("opened", "global") == 4
