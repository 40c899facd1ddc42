import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzles.rules import catalog
from puzzles.rules.entries.items import ALL
from puzzles.rules.typewriter.checks import as_typewriter_reads, stored_problems
from puzzles.rules.typewriter.texts import code_problems, with_real_breaks, without_codes
from puzzles.rules.typewriter.values import values_in, with_value
from tests.puzzles.rules.texts.strategies import tricky
from tests.support import boards
from tests.support.entries import FAR, at, entry, item, levers, say, variable
from tests.support.game import Game

NAME = {"case": "item_name", "value": {"name": "Key"}}
EMERALD, THREE = item("EMERALD", 3)["value"]["components"]


def custom(*components):
    return {"case": "custom_item", "value": {"components": list(components)}}


def problems(data):
    return stored_problems(catalog.parse(data))


def found(data):
    return [(each.severity, each.code) for each in problems(data)]


def corrected(data):
    [problem] = problems(data)
    data = with_value(data, problem.correction.path, problem.correction.value)
    assert problems(data) == ()
    return data


@pytest.mark.parametrize("blueprint", catalog.ENTRY_TYPES)
def test_a_new_entry_lacks_at_most_its_item(blueprint):
    assert {each.code for each in problems(catalog.new_entry(blueprint, "a", "a"))} <= {
        "empty_item"
    }


@pytest.mark.parametrize(
    ("blueprint", "wrong", "right"),
    [
        ("set_block", {"material": "minecraft:stone"}, {"material": "STONE"}),
        ("set_block", {"material": ""}, {"material": "AIR"}),
        ("set_block", {"material": None}, {}),
        ("spawn_particles", {"particle": "end rod"}, {"particle": "END_ROD"}),
        ("spawn_particles", {"count": True}, {"count": 1}),
        ("spawn_particles", {"location": {"enabled": True}}, {"location": {"enabled": False}}),
        ("add_potion_effect", {"potionEffect": "night vision"}, {"potionEffect": "night_vision"}),
        ("add_potion_effect", {"icon": "yes"}, {"icon": True}),
        ("delayed_action", {"duration": "1500"}, {"duration": 1500}),
        ("play_sound", {"sound": {"track": "music"}}, {"sound": {"track": "MUSIC"}}),
        ("play_sound", {"sound": {"volume": None}}, {"sound": {}}),
        ("teleport", {"location": {"x": 1}}, {"location": {"x": 1, "world": ""}}),
        ("simple_action", {"triggers": None}, {}),
        ("simple_action", {"criteria": [{"value": None}]}, {"criteria": [{}]}),
        ("puzzle_menu", {"puzzleEntryIds": [None, "a"]}, {"puzzleEntryIds": ["a"]}),
        ("puzzle_laser_grid", {"emitters": [{"color": "red"}]}, {"emitters": [{"color": "RED"}]}),
        ("puzzle_pedestal", {"puzzleType": ""}, {"puzzleType": "PEDESTAL_OFFERING"}),
        (
            "puzzle_pedestal",
            {"requiredItem": item("gold ingot")},
            {"requiredItem": item("GOLD_INGOT")},
        ),
        (
            "give_item",
            {"item": custom(NAME, THREE, EMERALD)},
            {"item": custom(EMERALD, NAME, THREE)},
        ),
        (
            "give_item",
            {"item": custom(EMERALD, {"case": "flag", "value": {"flag": "hide_dye"}})},
            {"item": custom(EMERALD, {"case": "flag", "value": {"flag": "HIDE_DYE"}})},
        ),
        (
            "give_item",
            {"item": {"value": {"components": [EMERALD]}}},
            {"item": custom(EMERALD)},
        ),
    ],
)
def test_a_value_is_written_as_typewriter_reads_it(blueprint, wrong, right):
    wrong, right = entry("a", blueprint, **wrong), entry("a", blueprint, **right)
    assert corrected(wrong) == as_typewriter_reads(wrong) == right


@pytest.mark.parametrize(
    "data",
    [
        levers(onComplete=None, timeLimit="30", showHints="false", _genericBlueprint=None),
        levers(timeLimit=variable("limit") | {"data": None}, activationRadius=8),
        entry("a", "add_potion_effect", potionEffect="minecraft:slowness"),
        entry("a", "drop_item", item=item("STONE"), location={"enabled": False, "value": None}),
        entry("a", "remove_item", item=variable("price")),
        entry("a", "remove_item", item=custom(NAME, THREE, EMERALD)),
        entry("a", "teleport", location="world,1,2,3,0,0"),
        entry("a", "console_run_command", command="say §ahi"),
        say("a", message="§ 5 or §z, \\<br>"),
    ],
)
def test_what_typewriter_reads_is_left_alone(data):
    assert (found(data), as_typewriter_reads(data)) == ([], data)


def test_only_what_an_earlier_version_had_is_kept():
    cells = [{"material": "stone"}, {"material": "dirt"}]
    old = entry("a", "puzzle_pattern", pattern=cells)
    new = old | {"pattern": [{"material": "sand"}, *cells[::-1]]}
    assert as_typewriter_reads(new, [old])["pattern"] == [{"material": "SAND"}, *cells[::-1]]


def test_another_extensions_items_and_texts_warn_and_are_never_rewritten():
    data = entry(
        "shop", "trade", offer=[custom(NAME, EMERALD)], lines=["§cNo"], command="§c", x=None
    )
    assert found(data) == [("warning", "item_order"), ("warning", "legacy_code")]
    assert as_typewriter_reads(data) == data


@pytest.mark.parametrize(
    "fields",
    [{}, {"item": custom()}, {"item": custom(THREE)}, {"item": item("AIR")}, {"item": None}],
)
def test_removing_an_empty_item_is_an_error(fields):
    assert ("error", "empty_item") in found(entry("toll", "remove_item", **fields))


def test_a_removal_with_no_amount_is_corrected_to_one():
    toll = entry("toll", "remove_item", item=custom(EMERALD))
    assert as_typewriter_reads(toll) == toll
    assert corrected(toll)["item"] == item("EMERALD", 1)


def test_an_item_with_no_data_becomes_a_custom_one():
    copied = {"case": "serialized_item", "value": {"material": "EMERALD", "amount": 4}}
    assert corrected(entry("a", "give_item", item=copied))["item"] == item("EMERALD", 4)


@pytest.mark.parametrize(
    ("removed", "amount"),
    [
        (custom(EMERALD), ALL),
        (custom(EMERALD, THREE, THREE), 6),
        ({"case": "serialized_item", "value": {"material": "EMERALD", "bytes": "AA=="}}, 1),
    ],
)
def test_hosted_play_removes_as_many_as_typewriter(removed, amount):
    steve = Game(entry("toll", "remove_item", item=removed)).join("Steve", FAR)
    steve.do("trigger", entry="toll")
    assert steve.effects[-1]["item"]["amount"] == amount


@pytest.mark.parametrize("blueprint", catalog.ENTRY_TYPES)
def test_a_colour_code_is_an_error_in_every_text(blueprint):
    blank = catalog.new_entry(blueprint, "a", "a")
    for path in [each.path for each in values_in(blank) if each.widget == "text"]:
        [problem] = [p for p in problems(with_value(blank, path, "§aHi")) if p.path == path]
        assert (problem.severity, problem.correction.value) == ("error", "<green>Hi")


def test_an_items_name_and_lore_are_texts():
    lore = {"case": "lore", "value": {"lore": "§7Old<br>key"}}
    data = entry("a", "give_item", item=custom(EMERALD, lore))
    assert found(data) == [("error", "legacy_code"), ("warning", "break_tag")]


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("§6§lGold§r §Cred", "<gold><bold>Gold<reset> <red>red"),
        ("§l§oa§9b", "<bold><italic>a<!bold><!italic><blue>b"),
        ("§x§1§2§a§b§9§fa", "<#12ab9f>a"),
        ("a\\§eb", "a\\\\<yellow>b"),
    ],
)
def test_codes_become_tags_with_the_same_look(text, tags):
    assert without_codes(text) == tags


@given(tricky("§a", "§x", "§l", "§r"))
def test_no_code_is_left(text):
    assert list(code_problems(without_codes(text), ())) == []


def test_break_tags_become_line_breaks():
    text = "a<NEWLINE>b<hover:show_text:'c<br/>d'>\\<br>"
    assert with_real_breaks(text) == "a\nb<hover:show_text:'c\nd'>\\<br>"


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.sampled_from(["", "stone", "custom_item", "material"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["case", "value", "components", "enabled", "type"]), inner
        )
    ),
    max_leaves=6,
)
WHOLE = [
    boards.laser(),
    entry("a", "drop_item", item=item("STONE"), location={"enabled": True, "value": at(1, 2, 3)}),
    entry("a", "remove_item", item=item("STONE")),
    catalog.new_entry("puzzle_pedestal", "a", "a"),
]


@given(st.data(), JSON)
def test_a_value_of_any_shape_is_survived_and_mended_for_good(draw, value):
    whole = draw.draw(st.sampled_from(WHOLE))
    path = draw.draw(st.sampled_from([each.path for each in values_in(whole)]))
    data = with_value(whole, path, value)
    for problem in problems(data):
        if problem.correction:
            with_value(data, problem.correction.path, problem.correction.value)
    mended = as_typewriter_reads(data)
    assert as_typewriter_reads(mended) == mended
