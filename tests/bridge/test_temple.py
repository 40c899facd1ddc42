"""Bots play on a real Minecraft server, joined to a real hub."""

import pytest

from puzzles.examples import building, plan
from puzzles.examples import temple as example
from tests.bridge.extras import CODE, DIGITS, PLOT, WELL
from tests.bridge.solutions import perform
from tests.support.entries import at
from tests.support.hub import eventually
from tests.support.solutions import answer_to

pytestmark = pytest.mark.once

PUZZLES = {each["id"]: each for each in example.pages()[0].entries}
NEAR_SAFE = at(-10.5, 64, 21.5)


def solution(key):
    return answer_to(PUZZLES[key], building.terrain())


def play(key, *bots):
    perform(bots, solution(key).steps)


def test_the_temple_has_all_nine_types():
    assert len({each["type"] for each in PUZZLES.values()}) == 9


@pytest.mark.parametrize("key", PUZZLES)
def test_bots_solve(key, temple, visitor):
    name = key.removeprefix("temple_")
    bots = [visitor(f"{name}{number}") for number in range(solution(key).players)]
    play(key, *bots)
    for bot in bots:
        row = temple.await_solve(key, bot)
        assert (row["solves"], row["player"]["name"]) == (1, bot.name)

    bot = bots[0]
    eventually(lambda: {"type": "happy_villager"} in bot.particles())
    match name:
        case "light":
            assert {"type": "dust", "data": {"color": 0x0000FF, "scale": 1}} in bot.particles()
        case "mosaic":
            assert (bot.count("BLUE_WOOL"), bot.count("YELLOW_WOOL")) == (60, 63)
        case "arrows":
            frames = [bot.frame(block.json()) for block in plan.FRAMES]
            assert frames == [{"item": "ARROW", "rotation": turn} for turn in plan.FRAMES.values()]
            assert bot.count("ARROW") == 62
        case "altar":
            assert (bot.count(plan.OFFERING), bot.count("EMERALD")) == (63, 3)


def test_a_second_player_does_not_see_the_first_ones_board(visitor):
    steve, alex = visitor("Steve"), visitor("Alex")
    walk, first, *_ = solution("temple_levers").steps
    perform([alex], [walk])
    perform([steve], [walk, first])
    alex.settle()
    assert steve.block(first["block"])["powered"] is True
    assert alex.block(first["block"])["powered"] is False
    assert (steve.others(), alex.others()) == (["Alex"], ["Steve"])

    # The real lever never moved, and keeps the way that it hangs.
    assert steve.block(first["block"]) | {"powered": False} == alex.block(first["block"])
    steve.go(plan.SPAWN.json())
    eventually(lambda: steve.block(first["block"])["powered"] is False)


def test_a_killed_hub_costs_no_progress_no_item_and_no_second_reward(temple, visitor):
    kai, ari = visitor("Kai"), visitor("Ari")
    kai.walk(NEAR_SAFE)
    kai.hold()
    ari.walk(at(0.5, 64, 22.5))
    ari.hold("BLUE_WOOL")
    for digit in CODE[:2]:
        kai.click(at(*DIGITS[digit]))
    kai.settle()
    ari.settle()

    temple.hub.kill()
    kai.await_text("Puzzles are paused")
    kai.click(at(*DIGITS[CODE[2]]))
    kai.await_text("Puzzles are paused", "action_bar")
    ari.click(PLOT | {"y": 63})
    assert (ari.count("BLUE_WOOL"), ari.material_at(PLOT)) == (64, "AIR")

    temple.hub.start()
    eventually(lambda: kai.count("DIAMOND"))
    eventually(lambda: kai.material_at(PLOT) == "BLUE_WOOL")
    # Again, before the hub can be sure that the reward arrived.
    temple.hub.kill()
    temple.hub.start()
    kai.settle()
    assert (kai.count("DIAMOND"), ari.count("BLUE_WOOL")) == (2, 63)
    assert (temple.row("safe", kai)["solves"], temple.row("plot", ari)["solves"]) == (1, 1)


def test_an_offering_can_be_thrown(temple, visitor):
    bot = visitor("Noor")
    bot.walk(at(12.5, 64, 23.0))
    bot.settle()
    bot.hold("ARROW")
    bot.look("NORTH")
    bot.drop()
    temple.await_solve("well", bot)
    bot.settle()
    assert (bot.count("ARROW"), bot.lying()) == (63, [])
    assert bot.material_at(WELL) == "GRASS_BLOCK"


def test_a_party_shares_its_mosaic(temple, visitor):
    efe, zuri = visitor("Efe"), visitor("Zuri")
    for bot in (efe, zuri):
        temple.minecraft.console(f"setgroup {bot.name} {example.PARTY} owls")
    eventually(lambda: "Zuri is now in owls" in temple.minecraft.output)
    give, walk, first, *_ = solution("temple_mosaic").steps
    perform([zuri], [walk])
    eventually(lambda: "GLASS" in str(zuri.material_at(first["block"])))
    perform([efe], [give, walk])
    # A real client cannot see the floor under the glass, and clicks the glass itself.
    efe.click(first["block"])
    eventually(lambda: zuri.material_at(first["block"]) == give["item"]["material"])


def test_a_position_is_captured_for_the_editor(temple, visitor):
    bot, block = visitor("Sunny"), at(2, 63, 5)
    bot.settle()
    ask = "from puzzles.play.actions.capture import ask_capture; from uuid import UUID"
    request = temple.python(f"{ask}; print(ask_capture(UUID('{bot.uuid}'), actor='test').pk)")
    bot.await_text("Click a block")
    bot.hold("BLUE_WOOL")
    bot.click(block)
    bot.settle()
    read = "import json; from puzzles.play.models import Capture"
    answer = f"{read}; print(json.dumps(Capture.objects.get(pk={request}).block))"
    assert temple.python(answer) == block
    assert (bot.material_at(block | {"y": 64}), bot.count("BLUE_WOOL")) == ("AIR", 64)

    bot.click(block)
    eventually(lambda: bot.material_at(block | {"y": 64}) == "BLUE_WOOL")
