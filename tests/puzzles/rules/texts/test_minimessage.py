import json
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings

from puzzles.rules.texts.minimessage import to_components, to_html, to_plain
from puzzles.rules.texts.tags import escape
from tests.puzzles.rules.texts.strategies import tricky
from tests.support.entries import FAR, entry, give, say
from tests.support.game import Game


def parts(text):
    return to_components(text)["extra"]


@pytest.mark.parametrize(
    ("text", "styles"),
    [
        ("<red>a</red>b", [{"color": "red"}, {}]),
        ("<GREY>a<c:#FF00aa>b</C>c", [{"color": c} for c in ("gray", "#ff00aa", "gray")]),
        ("<#00ff00>a", [{"color": "#00ff00"}]),
        ("<b>a<!bold>b</!bold>c</b>d", [{"bold": True}, {"bold": False}, {"bold": True}, {}]),
        ("<em><u>a", [{"italic": True, "underlined": True}]),
        ("<st><obf><i:false>a", [{"strikethrough": True, "obfuscated": True, "italic": False}]),
        ("<red><b>a</red>b", [{"color": "red", "bold": True}, {}]),
        ("<red><b>a<reset>b", [{"color": "red", "bold": True}, {}]),
        ("<red/>a", [{}]),
        ("<u:off>a</reset>b", [{"underlined": False}, {"underlined": False}]),
        ("<c:red>a<c:blue>b</c:red>c", [{"color": "red"}, {"color": "blue"}, {}]),
        ("<#f0>a", [{"color": "#0000f0"}]),
        ("<transition:black:white:#000000:0.25>a", [{"color": "#808080"}]),
    ],
)
def test_styles(text, styles):
    assert parts(text) == [{"text": c} | style for c, style in zip("abcd", styles, strict=False)]


@pytest.mark.parametrize(
    ("text", "colours"),
    [
        ("<gradient>abc", ["#ffffff", "#808080", "#000000"]),
        ("<gradient:red:#000000:blue>a<b>b</b>c</gradient>", ["#ff5555", "#000000", "#5555ff"]),
        ("<gradient:white:black>a<red>b</red>c", ["#ffffff", "red", "#000000"]),
        ("<gradient:white:black:1>ab", ["#000000", "#ffffff"]),
        ("<gradient:red:blue>a", ["#ff5555"]),
        ("<rainbow>abc", ["#ff0000", "#00ff00", "#0000ff"]),
        ("<rainbow:!>abc", ["#0000ff", "#00ff00", "#ff0000"]),
        ("<rainbow:5>a", ["#00ffff"]),
    ],
)
def test_blends(text, colours):
    assert [part["color"] for part in parts(text)] == colours


def test_click_and_hover():
    [part] = parts(r"<click:open_url:https://a.b/c><hover:show_text:'<red>it\'s >'>go")
    assert part["extra"] == [{"text": "go"}]
    assert part["clickEvent"] == {"action": "open_url", "value": "https://a.b/c"}
    assert part["hoverEvent"]["contents"]["extra"] == [{"text": "it's >", "color": "red"}]


@pytest.mark.parametrize(
    ("text", "hover", "rest"),
    [
        ("<hover:show_text:It's locked>Door", "It's locked", "Door"),
        ("<hover:show_text:It's locked>It's>Door", "It's locked>It's", "Door"),
        ("<hover:show_text:Hint: north>Door", "Hint", "Door"),
        ("<hover:show_text:see https://a.b>Door", "see https://a.b", "Door"),
    ],
)
def test_an_argument_without_quotes_ends_where_adventure_ends_it(text, hover, rest):
    [part] = parts(text)
    assert "".join(each["text"] for each in part["hoverEvent"]["contents"]["extra"]) == hover
    assert to_plain(text) == rest


def test_a_closing_tag_must_repeat_the_name_that_opened_it():
    assert parts("<b>a</bold>") == [{"text": "a", "bold": True}, {"text": "</bold>", "bold": True}]


def test_items_and_entities_can_be_hovered():
    pig = "00000000-0000-0000-0000-00000000000a"
    keys, named = parts(f"<hover:show_item:tripwire_hook:2>a<hover:show_entity:pig:{pig}:Rex>b")
    assert keys["hoverEvent"] == {
        "action": "show_item",
        "contents": {"id": "tripwire_hook", "count": 2},
    }
    assert named["hoverEvent"]["contents"] == {
        "type": "pig",
        "id": pig,
        "name": to_components("Rex"),
    }
    assert 'title="tripwire_hook"' in to_html("<hover:show_item:tripwire_hook>a")


@pytest.mark.parametrize(
    ("text", "component", "shown"),
    [
        ("<lang_or:door.name:Gate>", {"translate": "door.name", "fallback": "Gate"}, "Gate"),
        ("<sel:@a:' & '></sel>", {"selector": "@a", "separator": to_components(" & ")}, "@a"),
        ("<score:Steve:keys>", {"score": {"name": "Steve", "objective": "keys"}}, "keys"),
        ("<nbt:entity:@s:Health>", {"nbt": "Health", "entity": "@s"}, "Health"),
        (
            "<data:block:1 ~2 3:Lock:interpret/>",
            {"nbt": "Lock", "block": "1 ~2 3", "interpret": True},
            "Lock",
        ),
    ],
)
def test_what_the_game_fills_in(text, component, shown):
    assert (parts(text), to_plain(text)) == ([component], shown)


def test_typewriters_own_tags_reach_any_server_as_standard_ones():
    text = "<line> Press <confirmation_key>"
    assert to_plain(text) == "│ Press key.jump"
    steve = Game(say("hint", message=text)).join("Steve", FAR)
    steve.do("trigger", entry="hint")
    assert steve.effects[-1]["text"].endswith("│</bold></#ECFFF8><white> Press <key:key.jump>")


def test_keys_and_translations_are_left_to_the_client():
    assert parts("<key:key.jump><lang:block.minecraft.stone>") == [
        {"keybind": "key.jump"},
        {"translate": "block.minecraft.stone"},
    ]


@pytest.mark.parametrize(
    "text",
    [
        "<nope>a", "a < b > c", "<red", "<>", "</red>", "<#xy>", "<color:nope>", "<gradient:red>",
        "<gradient:red:blue:7>", "<rainbow:x>", "<click:open_file:'a'>", "<click:run_command>",
        "<!italic:true>", "<reset:now>", "<score:Steve>", "<lang_or:door>", "<font:Big Letters>",
        "<nbt:block:here:Items>", "<hover:show_item:stone:many>", "<hover:show_entity:pig:7>",
        "C:\\path\\", "",
    ],
)  # fmt: skip
def test_a_broken_tag_stays_text(text):
    assert to_plain(text) == text


def test_newlines_and_escapes():
    assert to_plain(r"a<newline>b<br>\<red>\\<red>c") == "a\nb\n<red>\\c"


def test_html():
    html = to_html("<hover:show_text:'\"x\"'><red><b>a<br>&")
    assert html.startswith('<span title="&quot;x&quot;"><font color="#ff5555"><b>a</b></font>')
    assert "<br>" in html
    assert "&amp;" in html


class Page(HTMLParser):
    text = ""

    def handle_starttag(self, tag, attrs):
        assert tag in {"b", "i", "u", "s", "br", "span", "font"}
        assert {name for name, _ in attrs} <= {"class", "color", "title"}
        self.text += "\n" * (tag == "br")

    def handle_data(self, data):
        self.text += data


@settings(max_examples=300)
@given(tricky())
def test_any_text_gives_harmless_html_that_reads_as_its_plain_text(text):
    page = Page()
    page.feed(to_html(text))
    page.close()
    assert page.text == to_plain(text)
    assert to_plain(escape(text)) == text


@pytest.mark.parametrize(
    "text",
    [
        "<" * 20_000,
        "<a:'" * 5000,
        "<a" + ":'<a:'" * 5000,
        "<b>" * 5000 + "</i>" * 5000,
        "<gradient>a" * 3000,
        "<\\'" * 5000 + "'",
        "<b>" * 5000 + "</b:x>" * 5000,
        f"<hover:show_text:'{'x' * 9000}'>" + "a<insert:b>c</insert>" * 1000,
    ],
    ids=range(8),
)
def test_the_result_grows_only_as_the_text_does(text):
    assert len(json.dumps(to_components(text))) < 40 * len(text)


def test_a_server_that_asks_for_components_gets_them_beside_each_text():
    key = give(triggers=["<red>hi", "title"])
    key["item"]["value"]["components"] += [
        {"case": "item_name", "value": {"name": "<gold>Key"}},
        {"case": "lore", "value": {"lore": "a\n<b>b"}},
    ]
    entries = key, say("<red>hi"), entry("title", "show_title", title="<b>A", subtitle="B")
    modern = Game(*entries, features=["components"]).join("Steve", FAR)
    plain = Game(*entries).join("Steve", FAR)
    for steve in (modern, plain):
        steve.do("trigger", entry="reward")
    given_item, message, title = modern.effects
    assert given_item["item"]["name_components"] == to_components("<gold>Key")
    assert given_item["item"]["lore_components"] == [to_components("a"), to_components("<b>b")]
    assert message["components"] == {"text": "", "extra": [{"text": "hi", "color": "red"}]}
    assert title["title_components"] == to_components("<b>A")
    assert title["subtitle_components"] == to_components("B")
    assert "components" not in json.dumps(plain.effects)
