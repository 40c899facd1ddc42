from collections import Counter
from decimal import Decimal
from functools import cache
from math import sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzles.rules import catalog
from puzzles.rules.entries.word_game import WordGame
from puzzles.rules.events import BadEventError
from puzzles.rules.validation import Placed, check
from puzzles.rules.words import catalogue, scoring
from puzzles.rules.words.dictionary import Dictionary, as_lines
from puzzles.rules.words.word_store import Search, Site
from tests.support.entries import at
from tests.support.game import Game
from tests.support.words import GOLD, arrive, built_in_words, dropped, row, strike, taken, word_game

ADMIN, BLOCKS = "charmedchars.admin", "charmedchars.blocks"
MIXED = ("cyan", "yellow")
ZONE = {"from": at(5, 0, 5), "to": at(-5, 0, -5)}
english = cache(lambda: Dictionary(built_in_words()))


def start(**fields):
    game = Game(word_game(**fields), features=["words"])
    game.store.words.dictionary = english()
    return game, game.join("Steve", (0, 64, 3))


def hit(player, blocks, index=0, tool=GOLD):
    """Strike, with a server that finds the blocks in place. Returns what falls."""
    player.game.send(strike(player.name, blocks, index, tool))
    for request in player.take("take_blocks"):
        player.game.send(taken(request))
    return dropped(player.take("drop_item"))


def mine(player, times, material="OAK_LOG", tool=GOLD, block=(0, 64, 0), **fields):
    for _ in range(times):
        player.do("mine", block=at(*block), material=material, tool=tool, **fields)
    return Counter(name for name, _ in dropped(player.take("drop_item")))


def near(count, tries, chance):
    return abs(count - tries * chance) <= 4 * sqrt(tries * chance * (1 - chance)) + 1


def test_example_1_cat_in_one_colour():
    _, steve = start()
    assert hit(steve, row("cat"), 1) == [("IRON_INGOT", 3), ("GOLD_NUGGET", 1)]
    assert "Hit: 395.61" in steve.chat()[-1]


def test_example_2_quartz_in_magenta():
    _, steve = start()
    assert hit(steve, row("quartz", ["magenta"])) == [("IRON_INGOT", 5), ("GOLD_NUGGET", 3)]
    assert "Hit: 594.84" in steve.chat()[-1]
    tiers = WordGame(id="").word_rewards
    assert [each.amount for each in scoring.pay(tiers, Decimal(750), "ROUND_DOWN")] == [7, 5]


def test_example_3_cracking_a_bastion():
    game, steve = start()
    game.send(arrive("Steve", "nether", "bastion", (99, 0, 99)))
    assert steve.chat() == ["<gold>New Structure Discovered: BASTION"]
    game.store.words.discover(Site("world", "bastion", -2, 2), 375, "")
    game.send(arrive("Steve", "nether", "bastion"))
    assert hit(steve, row("500")) == []
    assert "Too high!" in steve.chat()[0]
    assert game.world == [{"type": "explode", "block": at(1, 64, 0), "power": 5, "fire": True}]
    assert hit(steve, row("250")) == [("cyan_2", 1), ("cyan_5", 1), ("cyan_0", 1)]
    assert "Too low!" in steve.chat()[0]
    assert hit(steve, row("3759", MIXED, step=(0, 0, -1))) == [("ENDER_PEARL", 16)]
    assert steve.chat() == ["<green>CORRECT! <gray>(375)", "<green>+16 Ender Pearls"]
    assert hit(steve, row("375")) == [("cyan_3", 1), ("cyan_7", 1), ("cyan_5", 1)]


def test_example_4_coloured_glass():
    game, steve = start()
    steve.run("glassingbeds enable", ADMIN)
    game.send(arrive("Steve", "nether"))
    assert hit(steve, row("+-*/"), 2) == []
    assert steve.chat() == ["<gold>✦ Glassing Beds ACTIVATED! ✦"]
    game.restart_hub()
    for bed, y in (("RED", 25), ("BLUE", 25), ("WHITE", 25), ("LIME", 34)):
        steve.do("bed_exploded", block=at(0, y, 0), material=f"{bed}_BED")
    glass = [each for each in game.world if each["type"] == "replace_blocks"]
    assert [e["material"] for e in glass] == ["RED_STAINED_GLASS", "BLUE_STAINED_GLASS", "GLASS"]
    assert (glass[0]["low"], glass[0]["high"]) == (at(-5, 20, -5), at(5, 28, 5))


@pytest.mark.parametrize(
    ("journey", "works"),
    [(["end"], True), (["overworld"], False), (["overworld", "nether"], False), (["death"], False)],
)
def test_activation_lasts_for_one_visit(journey, works):
    game, steve = start(glassing={"enabled": True})
    game.send(arrive("Steve", "nether"))
    hit(steve, row("/*+-"))
    for step in journey:
        steve.do("death") if step == "death" else game.send(arrive("Steve", step))
    steve.do("bed_exploded", block=at(0, 20, 0), material="RED_BED")
    assert bool(game.world) == works


@pytest.mark.parametrize(
    ("blocks", "told"),
    [
        (row("+-*"), "exactly four"),
        (row("+-*+"), "once"),
        (row("+-*/", MIXED), "one colour"),
        (row("+-*/"), "disabled"),
    ],
)
def test_operators_that_do_nothing_stay(blocks, told):
    game, steve = start()
    game.send(arrive("Steve", "nether"))
    game.send(strike("Steve", blocks))
    assert told in steve.chat()[0]
    assert steve.effects == []


@pytest.mark.parametrize("step", [(1, 0, 0), (-1, 0, 0), (0, -1, 0), (0, 1, 0), (0, 0, 1)])
def test_the_best_word_through_the_struck_block_counts(step):
    game, steve = start()
    across = (0, 0, 1) if step[0] else (1, 0, 0)
    best = row("create", step=step)
    game.send(strike("Steve", row("cat", step=across) + best[1:]))
    assert steve.take("take_blocks")[0]["blocks"] == best


@pytest.mark.parametrize(
    ("blocks", "tool", "fields"),
    [
        (row("cat", MIXED), GOLD, {}),
        (row("catq"), GOLD, {}),
        (row("cat"), {"material": "STICK", "name": "gold"}, {}),
        (row("cat"), {"material": "GOLD_INGOT"}, {}),
        ([*row("ca"), row("cat")[2] | {"protected": True}], GOLD, {}),
        (row("cat"), GOLD, {"exclude": [ZONE]}),
        (row("cat", start=(4, 64, 0)), GOLD, {"include": [ZONE]}),
    ],
)
def test_a_miss_takes_nothing(blocks, tool, fields):
    game, steve = start(**fields)
    game.send(strike("Steve", blocks, tool=tool))
    assert steve.take("take_blocks") == []


def test_only_the_confirmed_strike_is_paid_and_only_once():
    game, steve = start()
    alex = game.join("Alex", (0, 64, 4))
    pyrite = {"material": "IRON_AXE", "id": "pyrite_axe"}
    game.send(strike("Steve", row("cats", MIXED), tool=pyrite))
    game.send(strike("Alex", row("cats", MIXED)))
    (request,) = steve.take("take_blocks")
    steve.quit()
    game.send(taken(request))
    game.send(taken(request))
    game.join("Steve", (0, 64, 3))
    assert (dropped(steve.effects), dropped(alex.effects)) == ([("IRON_INGOT", 1)], [])
    with pytest.raises(BadEventError, match="ticket"):
        game.send(taken(request) | {"blocks": row("123")})


def test_blocks_come_back_when_the_game_is_withdrawn():
    game, steve = start()
    game.send(strike("Steve", row("cat")))
    game.publish()
    assert game.world[-1] == {"type": "word_game"}
    game.send(taken(steve.take("take_blocks")[0]))
    assert dropped(steve.take("drop_item")) == [("cyan_c", 1), ("cyan_a", 1), ("cyan_t", 1)]
    assert mine(steve, 1) == {"OAK_LOG": 1}
    game.publish(word_game())
    assert len(game.world[-1]["game"]["items"]) == len(catalogue.TILES) + 5 == 128


@pytest.mark.parametrize(
    ("enchantments", "chance"),
    [
        ({}, 0.06),
        ({"looting": 1}, 0.1002),
        ({"minecraft:fortune": 2}, 0.1602),
        ({"fortune": 3}, 0.1998),
    ],
)
def test_drop_rates(enchantments, chance):
    found = mine(start()[1], 5000, tool=GOLD | {"enchantments": enchantments})
    assert near(found["STRIPPED_OAK_LOG"], 5000, chance)
    assert found.total() == 5000 + found["STRIPPED_OAK_LOG"]


def test_letters_follow_their_frequency_and_stems_add_a_block():
    found = mine(start(drops={"chance": 1})[1], 6000, "WARPED_STEM")
    assert found.pop("STRIPPED_WARPED_STEM") * 2 == found.total()
    by_part = Counter(part for name in found.elements() for part in name.split("_"))
    assert all(near(by_part[each], 6000, n / 1e6) for each, n in scoring.FREQUENCIES.items())
    assert all(near(by_part[each], 6000, 1 / 14) for each in [*"0123456789", "plus", "division"])
    assert all(near(by_part[color], 12000, 1 / 3) for color in catalogue.COLORS)


def test_what_does_not_count_drops_itself():
    _, steve = start(drops={"chance": 1}, exclude=[{"from": at(9, 0, 9), "to": at(9, 0, 9)}])
    for case in (
        {"protected": True},
        {"block": (9, 70, 9)},
        {"tool": {"material": "IRON_AXE"}},
        {"tool": GOLD | {"enchantments": {"silk_touch": 1}}},
    ):
        assert mine(steve, 1, **case) == {"OAK_LOG": 1}


def test_the_dragons_block_becomes_a_shulker_box_in_the_end():
    game, steve = start(logoLoot=[{"material": "DIAMOND", "amount": 70}])
    game.send({"type": "dragon_died", "ground": at(5, 60, 0)})
    fell = game.world.pop()
    assert (fell["block"], fell["item"]["id"][-5:]) == (at(5, 62, 0), "_logo")
    hit(steve, row("@", ["yellow"]))
    game.send(arrive("Steve", "end"))
    hit(steve, row("@", ["yellow"]), tool=GOLD | {"enchantments": {"silk_touch": 1}})
    assert game.world == []
    hit(steve, row("@", ["yellow"]))
    assert game.world[0]["material"] == "YELLOW_SHULKER_BOX"
    assert [item["amount"] for item in game.world[0]["items"]] == [64, 6]


def test_commands():
    game, steve = start()
    assert "permission" in steve.run("structurecode")[0]
    assert "permission" in steve.run("glassingbeds enable", BLOCKS)[0]
    assert "Usage" in steve.run("charblock Steve red cat", BLOCKS)[0]
    steve.run("charblock steve CYAN Aa 1+!", BLOCKS)
    given = [(each["item"]["id"][13:], each["item"]["amount"]) for each in steve.take("give_item")]
    assert given == [("cyan_a", 2), ("cyan_1", 1), ("cyan_plus", 1)]
    game.send(arrive("Steve", "nether", "bastion"))
    game.send(arrive("Steve", "nether", "fortress"))
    code = game.store.words.secrets(Search(kind="fortress"))[0].code
    line = f"<white>FORTRESS <gray>in world at -32, 32: <gold>{code}"
    assert steve.run("structurecode", ADMIN) == [line]
    assert len(steve.run("structuredb list world", BLOCKS)) == 2
    steve.run("structuredb purge bastion", BLOCKS)
    assert steve.run("structuredb player Steve", BLOCKS) == [line]
    steve.run(f"structuredb remove {code}", BLOCKS)
    assert steve.run("structuredb list", BLOCKS) == ["<gray>No structures found."]


@pytest.mark.parametrize(
    ("score", "down", "plugin"),
    [
        ("99.99", [], [1]),
        ("150", [1], [2]),
        ("395.61", [3, 1], [4, 2]),
        ("9999", [20, 50], [20, 50]),
    ],
)
def test_the_two_arithmetics(score, down, plugin):
    tiers = WordGame(id="").word_rewards
    for arithmetic, amounts in (("ROUND_DOWN", down), ("CHARMEDCHARS", plugin)):
        assert [each.amount for each in scoring.pay(tiers, Decimal(score), arithmetic)] == amounts


@given(st.sets(st.text("abc", min_size=1, max_size=4)), st.text("abc\n", max_size=4))
def test_a_dictionary_agrees_with_a_set(words, word):
    assert (word in Dictionary(as_lines(words))) == (word in words)


def test_validation():
    broken = word_game(id="other", include=[{}], wordRewards=[{"material": "AIR"}])
    placed = [
        Placed(catalog.new_entry("word_game", "a", "a"), "manifest"),
        Placed(broken, "manifest"),
    ]
    found = {(index, problem.code) for index, problem in check(placed)}
    assert found == {(1, "second_word_game"), (1, "no_world"), (1, "no_material")}
