import json
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzles.formats.typewriter.cleaning import clean_entry
from puzzles.formats.typewriter.disk import json_name, write_atomically
from puzzles.formats.typewriter.pages import PageFile, read_page, write_page
from puzzles.formats.typewriter.snippets import read_snippets, write_snippets
from puzzles.rules import catalog
from tests.puzzles.formats.folders import encoded, page

COMMENTED = b"""# Ours.
chat:
  # Wide enough.
  spacing: 3  # lines
  banner: |-
    one
    two
  prefix: '> '
content:
  puzzle:
    old: gone
"""


@pytest.mark.parametrize("blueprint", catalog.ENTRY_TYPES)
def test_cleaning_leaves_a_clean_entry_alone(blueprint):
    entry = catalog.new_entry(blueprint, "id", "name")
    assert json.dumps(clean_entry(entry)) == json.dumps(entry)


@pytest.mark.parametrize(
    "fields",
    [
        {"type": "add_potion_effect", "potionEffect": "slowness"},
        {"type": "play_sound", "sound": {"soundId": {"value": "ui.click"}, "volume": 1.0}},
        {"type": "set_block", "material": {"_kind": "backed", "ref": "v", "data": {"x": "1"}}},
        {"type": "set_block", "location": "world,1,2,3,0,0", "triggers": [None, ""], "own": "3"},
        {"type": "another_extension", "material": "minecraft:stone", "amount": "3"},
    ],
)
def test_cleaning_leaves_alone_what_typewriter_reads_or_the_hub_does_not_know(fields):
    entry = {"id": "a", **fields}
    assert json.dumps(clean_entry(entry)) == json.dumps(entry)


def test_the_file_name_is_the_id_and_blueprint_id_wins():
    entry = {"id": 7, "type": "old", "blueprintId": "new"}
    read = read_page("pages/real.json", encoded(page(entry, id="stale")))
    assert (read.key, read.entries) == ("real", [{"id": "7", "type": "new", "blueprintId": "new"}])


@pytest.mark.parametrize("key", ["../../x", "/etc/x", "..\\x", "C:x", "..", "nul", "a ", "é" * 200])
def test_any_page_id_gives_one_harmless_file_name_and_is_read_back(key):
    name = json_name(key)
    assert PurePosixPath(name).parts == PureWindowsPath(name).parts == (name,)
    assert not name.startswith(".")
    assert not PureWindowsPath(name).is_reserved()
    assert len(name.encode()) <= 255
    file = PageFile(key, "name", "static", [])
    assert read_page(name, write_page(file)) == file


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path):
    def chunks():
        yield b"half"
        raise OSError("full")

    write_atomically(tmp_path / "a.json", [b"old"])
    with pytest.raises(OSError, match="full"):
        write_atomically(tmp_path / "a.json", chunks())
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("a.json", b"old")]


def test_editing_snippets_keeps_comments_and_quotes_what_yaml_would_misread():
    values = read_snippets("s", COMMENTED) | {"content.puzzle.a": "no", "content.puzzle.b": "1:30"}
    del values["content.puzzle.old"]
    kept = COMMENTED.removesuffix(b"    old: gone\n")
    assert write_snippets(values, COMMENTED) == kept + b'    a: "no"\n    b: "1:30"\n'
    assert write_snippets({"a": "b"}, b"# Only this.\n") == b"# Only this.\na: b\n"


def test_editing_under_an_alias_changes_one_snippet():
    old = b"a: &same\n  text: one\nb: *same\n"
    values = {"a.text": "one", "b.text": "two"}
    assert read_snippets("s", write_snippets(values, old)) == values


KEYS = st.lists(st.sampled_from(["chat", "spacing", "1", "no"]), min_size=1, max_size=3).map(
    ".".join
)
VALUES = st.text(max_size=12) | st.integers() | st.booleans() | st.none() | st.lists(st.integers())


@settings(max_examples=50)
@given(st.dictionaries(KEYS, VALUES, max_size=6), st.sampled_from([b"", COMMENTED]))
def test_any_snippets_are_read_back_as_written(values, old):
    assert read_snippets("s", write_snippets(values, old)) == values
