"""Each effect and event of the protocol, as a real client sees and causes it."""

import pytest

from puzzles.rules.texts.minimessage import to_components
from tests.support.entries import at
from tests.support.events import of_type
from tests.support.hub import eventually

pytestmark = pytest.mark.once

KEY = {"material": "TRIPWIRE_HOOK", "name": "<gold>Key", "lore": ["Old"], "id": "vault:key"}
DRESSED_KEY = KEY | {
    "name_components": to_components(KEY["name"]),
    "lore_components": [{"text": "Old"}],
}


def stack(material, amount=1):
    return {"material": material, "amount": amount}


def test_texts_sounds_and_potions_reach_their_player_only(scripted, guest):
    steve, alex = guest("Steve"), guest("Alex")
    text = to_components("<hover:show_text:'<red>Tip'><b>Well</b> done, <#00ff00>Ünï 🧩")
    scripted.send("message", steve, slot="chat", components=text)
    scripted.send("message", steve, slot="action_bar", components=to_components("2/3"))
    titles = {"title_components": text, "subtitle_components": to_components("")}
    scripted.send("title", steve, fade_in=500, stay=2000, fade_out=0, **titles)
    sound = {"sound": "minecraft:block.bell.use", "track": "UI", "volume": 1, "pitch": 0.5}
    scripted.send("sound", steve, position=at(1.5, 64, -2), **sound)
    scripted.send("particles", steve, particle="FLAME", count=3, offset=[1, 1, 1], speed=0)
    look = {"ambient": False, "particles": True, "icon": True}
    scripted.send("potion", steve, potion="night_vision", duration=3000, amplifier=1, **look)
    scripted.send("close_inventory", steve)
    eventually(lambda: steve.packets("close_window"))

    assert "Well done, Ünï 🧩" in steve.texts()
    assert steve.texts("action_bar") == ["2/3"]
    assert {"fadeIn": 10, "stay": 40}.items() <= steve.packets("set_title_time")[0].items()
    assert "Well" in str(steve.packets("set_title_text"))
    assert {"x": 12, "z": -16, "pitch": 0.5}.items() <= steve.packets("sound_effect")[0].items()
    assert steve.particles() == [{"type": "flame"}]
    potion = {"effectId": 15, "duration": 60, "amplifier": 1, "flags": 6}
    assert potion.items() <= steve.packets("entity_effect")[0].items()
    assert {each["packet"] for each in alex.heard()} == {"chat"}
    assert not any("done" in text or "&" in text for text in alex.texts())


def test_an_effect_that_cannot_work_is_logged_and_harms_nobody(scripted, guest):
    bot = guest("Noor")
    scripted.send("show_block", bot, block=at(0, 63, 0), material="CHEESE")
    scripted.send("give_item", bot, item=stack("CHEESE"))
    scripted.send("particles", bot, particle="BLOCK", count=1, offset=[0, 0, 0], speed=0)
    scripted.send("set_block", block=at(0, 63, 0, "moon"), material="STONE")
    scripted.send("run_entry", bot, entry={"type": "cinematic"})
    scripted.send("command", line="fly", **{"as": "console"})
    scripted.send("give_item", bot, item=stack("APPLE"))
    eventually(lambda: bot.count("APPLE"))
    for cause in (
        "no block named CHEESE", "no item named CHEESE", "particle cannot be shown",
        "no world named moon", "entries of type cinematic", "Command not found",
    ):  # fmt: skip
        assert cause in scripted.minecraft.output


def test_moves_commands_deaths_and_quits_are_reported(scripted, guest):
    boss, kai = guest("Boss"), guest("Kai")
    assert scripted.await_event("join", player=kai.uuid)["position"] == at(0.5, 64, 0.5)
    for x in (0.7, 1.2, 1.4):
        kai.go(at(x, 64, 0.5))
    kai.say("/tw puzzle list")
    assert scripted.await_event("move")["position"] == at(1.2, 64, 0.5)
    assert scripted.await_event("command", line="puzzle list")["permissions"] == []
    boss.say("/typewriter puzzle admin reload")
    assert scripted.await_event("command", player=boss.uuid)["permissions"] == ["puzzle.admin"]

    scripted.send("teleport", kai, position=at(100.5, 64, 0.5))
    eventually(lambda: kai.material_at(at(100, 63, 0)) == "GRASS_BLOCK")
    assert kai.position() == {"x": 100.5, "y": 64, "z": 0.5}
    scripted.send("command", kai, line="give Kai apple 2", sudo=False, **{"as": "player"})
    kai.await_text("do not have permission")
    scripted.send("command", kai, line="say Farewell", sudo=True, **{"as": "player"})
    boss.await_text("[Kai] Farewell")

    boss.say("/kill Kai")
    scripted.await_event("death", player=kai.uuid)
    kai.respawn()
    assert scripted.await_event("respawn")["position"] == at(0.5, 64, 0.5)
    eventually(lambda: kai.health() == 20)
    kai.quit()
    scripted.await_event("quit", player=kai.uuid)


def test_what_a_player_does_keeps_its_order_when_it_arrives_all_at_once(scripted, guest):
    bot = guest("Laggy")
    scripted.send("give_item", bot, item=stack("APPLE"))
    bot.lag()
    for x in (-39.5, -40.5, -40.7):
        bot.go(at(x, 64, 0.5))
    bot.say("/tw puzzle list")
    bot.drop()
    bot.recover()
    events = scripted.events("move", "command", "drop")[:4]
    assert [(each["type"], each.get("position", {}).get("x")) for each in events] == [
        ("move", -39.5), ("move", -40.5), ("command", None), ("drop", -40.7),
    ]  # fmt: skip
    scripted.send("take_item", bot, item=stack("APPLE"), ticket="1/0", entity=events[3]["entity"])


def test_a_step_taken_before_a_teleport_does_not_bring_the_player_back(scripted, guest):
    bot, there = guest("Drifter"), at(30.5, 64, 0.5)
    bot.lag()
    bot.go(at(1.5, 64, 0.5))
    events = scripted.send("teleport", bot, position=there)
    eventually(lambda: bot.position()["x"] == there["x"])
    bot.recover()
    bot.go(at(31.5, 64, 0.5))
    moves = of_type(events, "move") + scripted.events("move")
    assert [each["position"]["x"] for each in moves] == [30.5, 31.5]


def test_a_beam_is_drawn_without_waiting_for_the_next_round_of_particles(scripted, guest):
    bot = guest("Lumen")
    line = {"start": at(0, 64, 0), "end": at(2, 64, 0), "color": "#0000ff", "density": 1}
    beam = {"type": "show_lines", "player": bot.uuid, "key": "hall"}
    scripted.call.send(beam | {"lines": [line]}, beam | {"lines": []})
    scripted.send("nothing")
    assert bot.particles() == [{"type": "dust", "data": {"color": 0x0000FF, "scale": 1}}]


def test_one_account_cannot_be_online_twice(scripted, guest):
    bot = guest("Twin")
    with pytest.raises(AssertionError, match="not let in"):
        guest("Twin")
    assert scripted.events("quit").count({"type": "quit", "player": bot.uuid}) == 0
    scripted.send("give_item", bot, item=stack("APPLE"))
    eventually(lambda: bot.count("APPLE"))


def test_a_drawn_block_outlasts_real_changes_and_reloads_but_not_a_welcome(scripted, guest):
    bot, block, other = guest("Ari"), at(3, 64, 3), at(4, 64, 3)
    scripted.send("show_block", bot, block=block, material="OBSERVER", state={"facing": "up"})
    scripted.send("set_block", block=block, material="STONE")
    scripted.send("set_block", block=other, material="STONE")
    eventually(lambda: bot.material_at(other) == "STONE")
    assert bot.block(block) == {"material": "OBSERVER", "facing": "up", "powered": False}
    bot.walk(at(200, 64, 0))
    eventually(lambda: bot.block(block) is None)
    bot.walk(at(0, 64, 0))
    eventually(lambda: bot.material_at(block) == "OBSERVER")

    scripted.send("nothing")
    scripted.call.socket.close(1012)
    scripted.call = scripted.hub.answer()
    eventually(lambda: bot.material_at(block) == "STONE")


def test_guards_keep_clicks_digs_and_placements_from_the_world(scripted, guest):
    bot, lever, cell = guest("Efe"), at(-3, 64, 0), at(-3, 64, 2)
    scripted.send("set_block", block=lever, material="LEVER")
    scripted.send("give_item", bot, item=stack("STONE", 2))
    scripted.send("guard", bot, key="door", clicks=[lever], placements=[cell])
    bot.look("WEST")
    bot.click(lever, "EAST")
    bot.dig(lever)
    bot.click(cell | {"y": 63})
    right, left, _, place = scripted.events("click", "place")
    aim = {"block": lever, "button": "right", "face": "EAST", "facing": "WEST"}
    assert right == {"type": "click", "player": bot.uuid, "held": stack("STONE", 2), **aim}
    assert (left["button"], place["block"], place["held"]) == ("left", cell, stack("STONE", 2))
    assert (bot.block(lever)["powered"], bot.material_at(cell), bot.count("STONE")) == (
        False,
        "AIR",
        2,
    )

    scripted.send("guard", bot, key="door", clicks=[], placements=[])
    bot.click(lever)
    bot.click(cell | {"y": 63})
    eventually(lambda: bot.material_at(cell) == "STONE")
    assert (bot.block(lever)["powered"], bot.count("STONE")) == (True, 1)


def test_watched_boxes_and_values_are_reported_and_kept_fresh(scripted, guest):
    bot, lever, frame = guest("Zuri"), at(2, 64, -3), at(1, 64, -3)
    boxes = [
        {"low": at(1, 63, -3), "high": at(2, 64, -3)},
        {"low": at(800, -64, 800), "high": at(815, 70, 815)},
        {"low": at(0, 0, 0, "moon"), "high": at(0, 0, 0, "moon")},
    ]
    watch = {"boxes": boxes, "placeholders": ["player_x", "vault_balance"], "variables": []}
    scripted.call.send({"type": "watch", **watch})
    assert scripted.await_event("values", player=bot.uuid)["placeholders"] == {"player_x": "0"}
    surveys = [scripted.await_event("survey")]
    while surveys[-1].get("loaded", True):
        surveys.append(scripted.await_event("survey"))
    assert [each["material"] for each in surveys[0]["blocks"]] == ["GRASS_BLOCK"] * 2
    assert sum(len(each["blocks"]) for each in surveys[1:-1]) == 4 * 16 * 16
    bot.go(at(1.5, 64, 0.5))
    assert scripted.await_event("values")["placeholders"] == {"player_x": "1"}

    scripted.send("give_item", bot, item=stack("ITEM_FRAME"))
    scripted.send("give_item", bot, item=stack("MAP"))
    scripted.send("set_block", block=lever, material="LEVER")
    bot.click(lever)
    powered = {"block": lever, "material": "LEVER", "solid": False, "powered": True}
    scripted.await_event("survey", low=lever, high=lever, blocks=[powered])
    bot.click(frame | {"y": 63})
    scripted.await_event("survey", frames=[{"block": frame, "rotation": 0}])
    eventually(lambda: bot.frame(frame))
    bot.hold("MAP")
    bot.click(frame)
    bot.click(frame)
    scripted.await_event("survey", frames=[{"block": frame, "item": "MAP", "rotation": 1}])
    assert not of_type(scripted.send("set_frame", block=frame, rotation=5), "survey")
    eventually(lambda: bot.frame(frame) == {"item": "MAP", "rotation": 5})
    scripted.send("watch", boxes=[], placeholders=[], variables=[])


def test_an_item_keeps_its_name_through_the_inventory_and_the_ground(scripted, guest):
    bot = guest("Makena")
    bot.walk(at(-20.5, 64, 0.5))
    scripted.send("give_item", bot, item=DRESSED_KEY | {"amount": 4})
    scripted.send("give_item", bot, item=stack("TRIPWIRE_HOOK"))
    bot.click_slot(36, 1)
    bot.click_slot(38)
    names = [(item["amount"], "Key" in str(item["name"])) for item in bot.items()]
    assert names == [(2, True), (1, False), (2, True)]

    bot.drop(True)
    dropped = scripted.await_event("drop")
    assert dropped["item"] == KEY | {"amount": 2}
    while dropped["position"]["y"] > 64:
        dropped = scripted.await_event("drop")
    assert [(each["amount"], "Key" in str(each["name"])) for each in bot.lying()] == [(2, True)]
    bot.go(dropped["position"])
    assert scripted.await_event("pickup")["item"] == KEY | {"amount": 2}
    take = {"item": dropped["item"], "ticket": "late", "entity": dropped["entity"]}
    assert not of_type(scripted.send("take_item", bot, **take), "taken")

    for amount, confirmed in ((5, []), (3, [KEY | {"amount": 3}])):
        take = {"item": KEY | {"amount": amount}, "ticket": "pickup", "inventory": True}
        taken = of_type(scripted.send("take_item", bot, **take), "taken")
        assert [each["item"] for each in taken] == confirmed
    eventually(lambda: bot.count("TRIPWIRE_HOOK") == 2)

    scripted.send("remove_item", bot, item=DRESSED_KEY | {"amount": 9})
    eventually(lambda: [(item["amount"], item["name"]) for item in bot.items()] == [(1, None)])


def test_only_what_is_still_held_is_taken_and_creative_mode_keeps_it(scripted, guest):
    bot = guest("Sunny")
    scripted.send("give_item", bot, item=stack("APPLE", 3))

    def take(material):
        events = scripted.send("take_item", bot, item=stack(material), ticket="7/1")
        return [(each["ticket"], each["item"], each["free"]) for each in of_type(events, "taken")]

    assert take("BREAD") == []
    assert take("APPLE") == [("7/1", stack("APPLE"), False)]
    scripted.send("command", line="gamemode creative Sunny", **{"as": "console"})
    assert take("APPLE") == [("7/1", stack("APPLE"), True)]
    eventually(lambda: bot.count("APPLE") == 2)


def test_what_does_not_fit_waits_at_the_players_feet(scripted, guest):
    bot = guest("Hoarder")
    bot.walk(at(20.5, 64, 20.5))
    scripted.await_event("move", player=bot.uuid)
    scripted.send("give_item", bot, item=stack("EGG", 36 * 16 + 5))
    eventually(lambda: [each["amount"] for each in bot.lying()] == [5])
    scripted.send("remove_item", bot, item=stack("EGG", 2))
    eventually(lambda: [each["amount"] for each in bot.lying()] == [3])
    assert bot.count("EGG") == 36 * 16
