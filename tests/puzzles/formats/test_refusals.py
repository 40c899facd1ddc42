"""An import refuses what the editor's API does."""

import json

import pytest

from puzzles.content.models import Entry, Snippet
from puzzles.formats.charmedchars.config import read_config
from puzzles.rules.texts.files import BadFileError
from stats.core.errors import RefusedError
from tests.puzzles.formats.folders import page
from tests.support.entries import entry, say

HALF = "half of a character"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (say("hi", message="Hi \ud83d"), HALF),
        (entry("hi", "npc", lines=[{"\udc00": 1}]), HALF),
        (entry("hi", "npc", seed=10**400), "too large"),
        ({"id": "hi", "name": "hi"}, "no type"),
        (say("hi", id="hi\n"), "printable"),
    ],
)
def test_an_entry_is_refused_with_its_file_and_name(bring, data, cause):
    with pytest.raises(RefusedError, match=rf"pages/a.json, line \d+: The entry 'hi \(hi.*{cause}"):
        bring({"pages/a.json": json.dumps(page(say("fine"), data), indent=1)})
    assert not Entry.objects.exists()


def test_a_pages_own_key_is_refused(bring):
    with pytest.raises(RefusedError, match=f"pages/a.json: .*{HALF}"):
        bring({"pages/a.json": page(colour="\ud83d")})


@pytest.mark.parametrize(
    ("value", "cause"),
    [(r'"\ud83d"', HALF), (r'[{"\ude00": 1}]', HALF), ("0x" + "f" * 5000, "too large")],
    ids=["text", "key", "number"],
)
def test_a_snippet_or_a_setting_is_refused_with_its_file_and_key(bring, value, cause):
    text = f"some:\n  text: {value}\n"
    with pytest.raises(RefusedError, match=f"snippets.yml: The value of 'some.text' .*{cause}"):
        bring({"pages/a.json": page(), "snippets.yml": text})
    with pytest.raises(BadFileError, match=f"config.yml: The value of 'some.text' .*{cause}"):
        read_config("config.yml", text.encode())


def test_a_whole_emoji_may_be_escaped(bring):
    bring({"pages/a.json": page(say("hi", message="🎉")), "snippets.yml": r'a: "\ud83c\udf89"'})
    assert Entry.objects.get().data["message"] == Snippet.objects.get().value == "🎉"
