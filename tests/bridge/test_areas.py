"""Bots play areas on a real Minecraft server."""

import pytest

from puzzles.examples import plan
from tests.bridge.extras import LEVER, SENSOR
from tests.support.entries import at
from tests.support.hub import eventually

pytestmark = pytest.mark.once


def stand(x, z):
    return at(x + 0.5, 64, z + 0.5)


def test_a_bot_wins_the_treasury_and_appears_on_its_board(temple, visitor):
    bot, gate = visitor("Raider"), plan.GATE[0].json()
    bot.walk(stand(9, 5))
    eventually(lambda: bot.material_at(plan.CUBE_BUTTON.json()) == "RED_TERRACOTTA")
    bot.dig(gate)
    for block in (plan.CUBE_BUTTON, plan.CUBE, plan.CUBE_PLATE, plan.HOARD):
        bot.click(block.json())
    bot.await_text("Bonus found", "action_bar")
    assert bot.material_at(gate) == "OBSIDIAN"
    bot.click(plan.TREASURY_MIRROR.json(), "WEST")
    eventually(lambda: bot.material_at(gate) == "AIR")
    for x in (16, 17):
        bot.walk(stand(x, 5))
        bot.settle()
    bot.await_text("First victory!")
    row = temple.row("temple_treasury", bot)
    assert (row["rank"], row["player"]["name"], row["victories"]) == (1, "Raider", 1)
    eventually(lambda: bot.material_at(gate) == "OBSIDIAN")

    bot.walk(stand(-10, 5))
    eventually(lambda: bot.material_at(plan.LAMP.json()) == "SEA_LANTERN")


def test_a_real_lever_powers_a_sensor_and_a_spectator_is_not_present(temple, visitor):
    bot = visitor("Listener")
    bot.walk(stand(SENSOR[0], SENSOR[2] + 2))
    eventually(lambda: bot.material_at(at(*SENSOR)) == "REDSTONE_LAMP")
    # flying-squid counts from a block's first state, in which a lever is on.
    temple.minecraft.console("setblock {} {} {} lever 1".format(*LEVER))
    eventually(lambda: bot.material_at(at(*LEVER)) == "LEVER")
    bot.settle()
    assert (bot.block(at(*LEVER))["powered"], bot.packets("sound_effect")) == (False, [])
    bot.click(at(*LEVER))
    eventually(lambda: bot.packets("sound_effect"))
    temple.minecraft.console("gamemode spectator Listener")
    eventually(lambda: bot.packets("stop_sound"))
    assert bot.packets("stop_sound")[0]["sound"] == "minecraft:music_disc.otherside"
