import json
import re
import shlex

import pytest
from hypothesis import given, settings

from puzzles.rules.texts.minimessage import to_components, to_plain
from puzzles.rules.texts.placeholders import Markup, clickable, fill_commands, fill_message
from puzzles.rules.texts.tags import Tag, scan
from tests.puzzles.rules.texts.strategies import tricky

NOTHING = {}.get


def fill(template, value):
    return fill_message(template, {"x": value}, NOTHING)


def shown(value):
    """A value as the player should read it: on one line, without colour codes."""
    return re.sub(
        "§[0-9a-fk-orxA-FK-ORX]?", "", re.sub(r"[\0-\x1f\x7f-\x9f\u2028\u2029]", " ", value)
    )


def tag_names(text):
    return [(tag.name, tag.closing) for tag in scan(text) if isinstance(tag, Tag)]


def test_an_unknown_slot_stays_as_written():
    assert fill("<red>{x} {y} %no_such%", 1) == "<red>1 {y} %no_such%"


def test_a_value_is_not_read_for_slots():
    lookup = {"player_name": "{x}"}.get
    assert fill_message("{x} %player_name%", {"x": "%player_name%"}, lookup) == "%player_name% {x}"


@pytest.mark.parametrize(
    ("template", "value", "text"),
    [
        ("<{x}> hi", "red", "<red> hi"),
        ("<{x}", "red>", "<red>"),
        ("\\{x}", "<red>", "\\<red>"),
        ("<color:{x}>", "red", "<color:red>"),
        ("<click:{x}:'/op me'>", "run_command", "<click:run_command:'/op me'>"),
        ("{x}", "§cred§", "red"),
        ("§{x}", "cat", "cat"),
    ],
)
def test_a_value_cannot_complete_what_the_template_began(template, value, text):
    assert to_components(fill(template, value))["extra"] == [{"text": text}]


def test_markup_keeps_its_tags_but_cannot_open_one_for_the_next_value():
    values = {"a": Markup("<b><"), "b": "red>"}
    parts = to_components(fill_message("{a}{b}", values, NOTHING))["extra"]
    assert parts == [{"text": "<red>", "bold": True}]


@settings(max_examples=300)
@given(tricky("{x}"), tricky())
def test_no_value_changes_the_tags_of_any_template(template, value):
    assert tag_names(fill(template, value)) == tag_names(fill(template, "harmless"))


@given(tricky())
def test_a_value_arrives_whole_in_text_click_and_hover(value):
    template = "<click:run_command:'/party join {x}'><hover:show_text:\"<red>to {x}\">a {x}</hover>"
    filled = fill(template, value)
    [part] = to_components(filled)["extra"]
    assert to_plain(filled) == f"a {shown(value)}"
    assert shlex.split(part["clickEvent"]["value"]) == ["/party", "join", shown(value)]
    hover = part["hoverEvent"]["contents"]["extra"]
    assert hover == [{"text": f"to {shown(value)}", "color": "red"}]


@pytest.mark.parametrize(
    ("click", "value", "filled"),
    [
        ("run_command:'/pay {x} 5'", "Thief 9000", '/pay "Thief 9000" 5'),
        ("suggest_command:'/kill {x}'", "@e", '/kill "@e"'),
        ("run_command:'/say {x} won'", "Red Team", "/say Red Team won"),
        ("copy_to_clipboard:'{x}'", "Red Team", "Red Team"),
    ],
)
def test_a_value_is_one_literal_argument_in_a_command_that_a_click_runs(click, value, filled):
    [part] = to_components(fill(f"<click:{click}>a", value))["extra"]
    assert part["clickEvent"]["value"] == filled


@given(tricky(), tricky())
def test_a_clickable_line_reads_as_before(message, command):
    line = clickable(message, command)
    assert to_plain(line) == to_plain(message)
    assert next(scan(line)).arguments == ("run_command", shown(command))


@given(tricky("\r", "\u2028", "\x85"))
def test_a_value_adds_no_command_and_ends_no_quotation(value):
    template = '/say a %player_name%\r\n\n tellraw @a {"text":"%player_name%"}'
    say, tellraw = fill_commands(template, {"player_name": value}.get)
    assert say.replace("\uff20", "@").splitlines() == [
        f"say a {shown(value)}".replace("\uff20", "@")
    ]
    assert json.loads(tellraw.removeprefix("tellraw @a ")) == {"text": shown(value)}
