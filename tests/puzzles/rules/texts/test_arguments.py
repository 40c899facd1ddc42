import json
import re
import shlex

import pytest
from hypothesis import given

from puzzles.rules.texts.placeholders import fill_commands
from tests.puzzles.rules.texts.strategies import tricky
from tests.puzzles.rules.texts.test_placeholders import shown

VALUES = tricky("@a", "*", "[", "]", ",", "=", "Bob's")


def fill(template, value):
    (line,) = fill_commands(template.replace("X", "%party_name%"), {"party_name": value}.get)
    return line


def unquoted(string):
    """As Brigadier and SNBT read one whole string."""
    quote = string[0]
    assert re.fullmatch(rf"{quote}([^{quote}\\]|\\[{quote}\\])*{quote}", string)
    return re.sub(r"\\(.)", r"\1", string[1:-1])


@pytest.mark.parametrize(
    ("template", "value", "line"),
    [
        ("party reward 'X' 5", "Bob's", r"party reward 'Bob\'s' 5"),
        ("give X emerald 5", "Steve Smith", 'give "Steve Smith" emerald 5'),
        ("give X emerald 5", "@a", 'give "@a" emerald 5'),
        ("eco give X 5", "*", 'eco give "*" 5'),
        ("give X emerald 5", "", 'give "" emerald 5'),
        ("give Steve X", "stone[a=1]", 'give Steve "stone[a=1]"'),
        ("team join party_X Steve", "a b", 'team join "party_a b" Steve'),
        ("kill @e[tag=X,limit=1]", "a,limit=9", 'kill @e[tag="a,limit=9",limit=1]'),
        ("kill @e[tag=X]", "!a", 'kill @e[tag="!a"]'),
        ("summon pig ~ ~ ~ {Age:X}", "1,NoAI:1", 'summon pig ~ ~ ~ {Age:"1,NoAI:1"}'),
        ("msg X Hello X", "@a b", 'msg "@a b" Hello \uff20a b'),
        ("mail Bob's friend X's prize", "a b", """mail Bob's friend "a b's" prize"""),
        (r'tag "\X"', '" b', r'tag "\\\" b"'),
        ('a {Command:"give X dirt"}', "@a", r'a {Command:"give \"@a\" dirt"}'),
        ('execute run tellraw @a "I run me X"', '"', r'execute run tellraw @a "I run me \""'),
    ],
)
def test_a_value_stays_one_literal_argument(template, value, line):
    assert fill(template, value) == line


@pytest.mark.parametrize(
    ("template", "value"),
    [
        *(("give X X", each) for each in (".Steve", "*Steve", "minecraft:dirt", "1,000", "Jörg")),
        ("tp @a[name=X,type=X] ~ ~X ~", "-1.5"),
        ("lp user Steve parent add rank_X", ""),
        ("say X won", "Bob's Red Team"),
        ("execute as @a[tag=b] run minecraft:say [X] won", 'The "Red" Team'),
        ("kick Steve X won", "Red Team"),
        ("""tellraw @a {"text":"[X] isn't 'X'"}""", "Bob's Red Team"),
        ('title @a title "X"', "@a"),
    ],
)
def test_a_value_that_is_harmless_where_it_stands_is_left_as_it_is(template, value):
    assert fill(template, value) == template.replace("X", value)


def test_a_line_that_is_only_an_empty_value_is_no_command():
    assert fill_commands("%party_name%", {"party_name": ""}.get) == []


@given(VALUES)
def test_any_value_arrives_whole_as_a_word(value):
    assert shlex.split(fill("give X dirt", value)) == ["give", shown(value), "dirt"]


@given(VALUES)
def test_any_value_arrives_whole_in_json_inside_snbt(value):
    for string in ("""'{"text":"X"}'""", r""""{\"text\":\"X\"}" """.strip()):
        line = fill(f"give @p paper[custom_name={string}]", value)
        inner = unquoted(line.removeprefix("give @p paper[custom_name=").removesuffix("]"))
        assert json.loads(inner) == {"text": shown(value)}


@given(VALUES)
def test_any_value_arrives_whole_in_a_command_inside_json(value):
    line = fill('tellraw @a {"value":"/party join X"}', value)
    command = json.loads(line.removeprefix("tellraw @a "))["value"]
    assert shlex.split(command) == ["/party", "join", shown(value)]


@given(tricky("X", "[", "]", "say ", "Command:"))
def test_any_template_has_each_of_its_values_filled_once(template):
    template = "a " + " ".join(template.replace("%", "").replace("\0", "").split()) + " z"
    assert fill(template, "b").replace("\\", "") == template.replace("X", "b").replace("\\", "")
