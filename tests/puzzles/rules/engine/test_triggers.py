import pytest

from puzzles.rules.events import BadEventError
from puzzles.rules.named_commands import as_sent
from tests.support.entries import (
    BLUE,
    FAR,
    PARTY,
    RED,
    at,
    delay,
    entry,
    fact,
    give,
    item,
    say,
    setter,
    variable,
    when,
)
from tests.support.game import Game

SPOT = at(1.5, 70, -9.2)
POINT = SPOT | {"yaw": 0, "pitch": 0}
THERE = {"enabled": True, "value": SPOT}
GOLD = {"material": "GOLD_INGOT", "amount": 3}
BELL = {"soundId": {"value": "block.bell.use"}, "volume": 2}
RINGING = {"sound": "minecraft:block.bell.use", "track": "MASTER", "volume": 2, "pitch": 1}


def run(*entries, name="Steve", **options):
    """Trigger the first of these entries."""
    game = Game(*entries, **options)
    steve = game.join(name, FAR, groups=RED)
    steve.do("trigger", entry=entries[0]["id"])
    return game, steve


@pytest.mark.parametrize(
    ("blueprint", "fields", "kind", "effect"),
    [
        ("simple_message", {"message": "%player_name%"}, "message",
         {"slot": "chat", "text": "Steve"}),
        ("action_bar_simple_message", {"message": "a"}, "message",
         {"slot": "action_bar", "text": "a"}),
        ("send_message", {"message": "a"}, "message", {"slot": "chat", "text": "a"}),
        ("send_message", {"message": "a", "speaker": "guide"}, "message",
         {"slot": "chat", "text": "<gray>[<reset><gold>Guide<reset><gray>] <white>a"}),
        ("player_run_command", {"command": "/spawn", "sudo": True}, "command",
         {"as": "player", "line": "spawn", "sudo": True}),
        ("give_item", {"item": item("gold_ingot", 3)}, "give_item", {"item": GOLD}),
        ("remove_item", {"item": item("GOLD_INGOT", 3)}, "remove_item", {"item": GOLD}),
        ("drop_item", {"item": item("GOLD_INGOT", 3)}, "drop_item", {"item": GOLD}),
        ("drop_item", {"item": item("GOLD_INGOT", 3), "location": THERE}, "drop_item",
         {"item": GOLD, "position": POINT}),
        ("play_sound", {"sound": BELL}, "sound", RINGING),
        ("play_sound", {"sound": BELL | {"soundSource": {"type": "location", "location": SPOT}}},
         "sound", RINGING | {"position": POINT}),
        ("play_sound", {"sound": BELL | {"soundId": {"type": "entry", "value": "gong"}}}, "sound",
         RINGING | {"sound": "pack:gong"}),
        ("teleport", {"location": SPOT}, "teleport", {"position": POINT}),
        ("show_title", {"title": "a", "durations": {"enabled": True, "value": {"stay": 5}}},
         "title", {"title": "a", "subtitle": "", "fade_in": 1000, "stay": 5, "fade_out": 1000}),
        ("spawn_particles", {"location": THERE, "offset": {"y": 1}}, "particles",
         {"particle": "FLAME", "count": 1, "offset": [0, 1, 0], "speed": 0, "position": POINT}),
        ("add_potion_effect", {"potionEffect": "slowness"}, "potion",
         {"potion": "slowness", "duration": 10_000, "amplifier": 1, "ambient": False,
          "particles": True, "icon": True}),
        ("firework", {}, "run_entry", {"entry": entry("it", "firework")}),
    ],
)  # fmt: skip
def test_each_action_has_its_effect(blueprint, fields, kind, effect):
    guide = entry("guide", "simple_speaker", displayName="<gold>Guide")
    gong = entry("gong", "custom_sound", soundId="pack:gong")
    _, steve = run(entry("it", blueprint, **fields), guide, gong)
    assert steve.effects == [{"type": kind, "player": steve.uuid, **effect}]


def test_set_block_and_console_commands_in_which_a_name_adds_nothing():
    game, steve = run(
        entry("open", "set_block", location=SPOT, triggers=["tell"]),
        entry("tell", "console_run_command", command="say %player_name%\n\n/time set day"),
        name="A\nop B",
    )
    assert game.world == [
        {"type": "set_block", "block": at(1, 70, -10), "material": "AIR"},
        {"type": "command", "as": "console", "line": "time set day"},
    ]
    assert list(map(as_sent, steve.effects)) == [
        {"type": "command", "as": "console", "line": "say A op B", "player": steve.uuid}
    ]


def test_an_items_name_and_lore_take_placeholders_and_its_amount_a_variable():
    key = give(amount=variable("n"))
    key["item"]["value"]["components"] += [
        {"case": "item_name", "value": {"name": "%player_name%'s key"}},
        {"case": "lore", "value": {"lore": "From\n%player_world%"}},
    ]
    _, steve = run(key)
    steve.do("values", variables={"n": 9})
    steve.do("trigger", entry="reward")
    named = {"material": "EMERALD", "name": "Steve's key", "lore": ["From", "world"]}
    assert [each["item"] for each in steve.effects] == [named | {"amount": n} for n in (1, 9)]


def test_criteria_come_first_then_the_action_its_modifiers_and_its_triggers():
    first = say("a", criteria=when("opened", "==", 0), modifiers=when("opened", "="))
    _, steve = run(
        first | {"triggers": [None, "gone", "b"]}, say("b", criteria=when("opened")), fact()
    )
    steve.do("trigger", entry="a")
    assert steve.chat() == ["a", "b"]


def test_an_unknown_entry_is_a_bad_event():
    with pytest.raises(BadEventError, match="No entry gone"):
        Game().join("Steve", FAR).do("trigger", entry="gone")


@pytest.mark.parametrize(("amount", "picked"), [(-1, 0), (2, 2), (9, 3)])
def test_a_random_trigger_picks_so_many_different_ones(amount, picked):
    pick = entry("pick", "random_trigger", amount=amount, triggers=list("abc"))
    said = run(pick, *map(say, "abc"))[1].chat()
    assert len(said) == len(set(said)) == picked


def test_reset_facts():
    game, steve = run(
        setter("set", "a", triggers=["also"]), setter("also", "b", triggers=["reset"]),
        entry("reset", "bulk_facts_reset_action", facts=["a", None]), fact("a"), fact("b"),
    )  # fmt: skip
    assert (game.fact("a", steve), game.fact("b", steve)) == (0, 1)


@pytest.mark.parametrize(("forced", "heard"), [(False, [2, 2, 0]), (True, [0, 0, 2])])
def test_a_group_trigger_reaches_each_member_on_every_server_each_time(forced, heard):
    force = {"enabled": forced, "value": "blue"}
    call = entry("call", "group_trigger_action", group="party", forceGroup=force, triggers=["hi"])
    twice = entry("twice", "simple_action", triggers=["call", "call"])
    game = Game(twice, call, say("hi"), *PARTY, servers=2)
    steve, alex = game.join("Steve", FAR, groups=RED), game.join("Alex", FAR, 1, groups=RED)
    kai = game.join("Kai", FAR, 1, groups=BLUE)
    steve.do("trigger", entry="twice")
    assert [len(each.chat()) for each in (steve, alex, kai)] == heard


def test_a_delay_holds_back_its_modifiers_and_triggers_across_a_restart_and_a_death():
    game, steve = run(delay("wait", 5, "a", modifiers=when("opened", "+")), say("a"), fact())
    game.wait(4.9)
    game.restart_hub()
    steve.do("death")
    assert (steve.chat(), game.fact("opened", steve)) == ([], 0)
    game.wait(0.1)
    assert (steve.chat(), game.fact("opened", steve)) == (["a"], 1)


def test_a_delay_goes_on_after_its_player_left_and_holds_their_rewards():
    game, steve = run(
        delay("wait", 5, "shut", "reward", "pay", "a"), give(), say("a"),
        entry("shut", "console_run_command", command="time set night"),
        entry("pay", "console_run_command", command="eco give %player_name% 5"),
        servers=2,
    )  # fmt: skip
    steve.quit()
    game.wait(5)
    assert ([each["line"] for each in game.world], steve.effects) == (["time set night"], [])
    for server in (1, 0):
        game.join("Steve", FAR, server).quit()
    reward, pay = steve.effects
    assert (reward["type"], pay["as"], pay["line"]) == ("give_item", "console", "eco give Steve 5")


def test_a_delay_pays_a_player_who_is_now_on_another_server():
    game, steve = run(delay("wait", 5, "reward"), give(), servers=2)
    steve.quit()
    game.join("Steve", FAR, server=1)
    game.wait(5)
    assert len(steve.take("give_item")) == 1


def test_a_delay_finishes_under_the_release_that_it_began_in():
    guarded = give(criteria=when("opened", "==", 0), modifiers=when("opened", "=", 1))
    game, steve = run(delay("wait", 5, "more"), delay("more", 5, "reward"), guarded, fact())
    game.publish()
    game.wait(7)
    game.publish(give(material="DIRT"))
    game.restart_hub()
    game.wait(3)
    assert [each["item"]["material"] for each in steve.take("give_item")] == ["EMERALD"]
    assert game.fact("opened", steve) == 1


@pytest.mark.parametrize(("kept", "then"), [(True, ["old", "new", "new"]), (False, ["old"])])
def test_a_loop_ends_its_round_under_its_own_release_and_goes_on_under_the_live_one(kept, then):
    loop = delay("wait", 5, "a")
    game, steve = run(loop, say("a", message="old", triggers=["wait"]))
    game.publish(*[loop] * kept, say("a", message="new", triggers=["wait"]))
    game.wait(15)
    assert steve.chat() == then


def test_a_delays_group_trigger_reaches_other_servers_under_its_release():
    everyone = entry("all", "global_group"), fact(group="all")
    spread = entry("spread", "group_trigger_action", group="all", triggers=["reward"])
    game, steve = run(delay("wait", 5, "spread"), spread, give(), *everyone, servers=2)
    alex = game.join("Alex", FAR, server=1)
    game.publish(*everyone)
    game.wait(5)
    assert len(steve.take("give_item")) == len(alex.take("give_item")) == 1
