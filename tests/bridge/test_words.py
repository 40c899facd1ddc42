"""A bot plays the word game on a real Minecraft server, joined to a real hub."""

import pytest

from tests.support.entries import at
from tests.support.hub import eventually
from tests.support.words import built_in_words

pytestmark = pytest.mark.once

PREPARE = """
from uuid import UUID
from puzzles.play.models import HeldReward
from puzzles.play.actions.gifts import give_blocks
from tests.support.draft import publish
from tests.support.words import word_game

publish(word_game(drops={"chance": 1}))
for material in ("GOLDEN_AXE", "OAK_LOG"):
    gift = {"type": "give_item", "player": player, "item": {"material": material, "amount": 1}}
    HeldReward.objects.create(player=player, effect=gift)
give_blocks(UUID(player), "cyan", "cat", actor="test")
"""
CELLS = [at(x, 64, 34) for x in (1, 2, 3)]


def test_a_bot_spells_a_word_is_paid_and_appears_on_the_board(temple, visitor):
    built_in_words()
    bot = visitor("Speller")
    bot.walk(at(2.5, 64, 36.5))
    temple.python(f"player = {bot.uuid!r}{PREPARE}")
    eventually(lambda: bot.count("NOTE_BLOCK") == 3)

    def place(material, cell):
        bot.hold(material)
        bot.click(cell | {"y": 63})
        eventually(lambda: bot.material_at(cell) == material)

    for cell in CELLS:
        place("NOTE_BLOCK", cell)
    bot.hold("GOLDEN_AXE")
    bot.punch(CELLS[1])
    bot.await_text("Hit: 395.61")
    eventually(lambda: (bot.count("IRON_INGOT"), bot.count("GOLD_NUGGET")) == (3, 1))
    assert [bot.material_at(cell) for cell in CELLS] == ["AIR"] * 3
    row = temple.row("words", bot)
    assert (row["rank"], row["best_word"], row["best_score"]) == (1, "CAT", 395.61)

    place("OAK_LOG", CELLS[0])
    bot.hold("GOLDEN_AXE")
    bot.dig(CELLS[0])
    eventually(lambda: (bot.count("STRIPPED_OAK_LOG"), bot.count("NOTE_BLOCK")) == (1, 1))
    assert [each for each in bot.lying() if each["material"] == "OAK_LOG"] == []
    bot.say("/structurecode")
    bot.await_text("permission")
