"""Files as people save them read like clean ones, and broken ones are named."""

import json
import subprocess
import sys

import pytest

from puzzles.formats.typewriter import limits
from puzzles.formats.typewriter.folder import BadFolderError, read_folder
from puzzles.rules.texts.files import MB
from tests.puzzles.formats.folders import (
    ARTIFACT,
    DOOR,
    FIRST,
    SECOND,
    artifact,
    facts,
    files_in,
    page,
    tarred,
    under,
    write,
    zipped,
)
from tests.support.hub import ROOT

CLEAN = files_in(DOOR)
LITTER = {
    "__MACOSX/Typewriter/pages/._DoorData.json": b"\0\5\26\7",
    "Typewriter/pages/._DoorData.json": b"\0\5\26\7",
    "Typewriter/assets/.DS_Store": b"\0",
}
SERVER = {"ops.json": [], "server.properties": "", "plugins/Books/pages/one.json": "{"}


def content(path, **options):
    folder = read_folder(path, **options)
    artifacts = [(found.id, found.content) for found in folder.artifacts]
    # As text, so that the order of keys and the types of numbers count.
    return repr((folder.pages, folder.snippets, folder.facts, artifacts, folder.assets))


def refusal(path, **options):
    with pytest.raises(BadFolderError) as caught:
        read_folder(path, **options)
    return str(caught.value)


def test_the_readers_need_no_django():
    check = "import sys, puzzles.formats.typewriter.folder; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT, check=False).returncode == 0


def test_a_fact_whose_key_repeats_keeps_every_player():
    assert read_folder(DOOR).facts == [
        ("DoorFact", FIRST, 6, 1760000000),
        ("DoorFact", SECOND, 3, 1760000300),
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "cp1252"])
def test_encodings_and_line_ends_make_no_difference(tmp_path, encoding, newline):
    saved = {
        name: data.decode().replace("\n", newline).encode(encoding) for name, data in CLEAN.items()
    }
    assert content(write(tmp_path, saved)) == content(DOOR)


@pytest.mark.parametrize(
    ("clean", "sloppy"),
    [
        (b'"EMERALD"', b'"minecraft:emerald"'),
        (b'"AIR"', b'"air"'),
        (b'"amount": 3', b'"amount": "3"'),
        (b'"amount": 3', b'"amount": 3.0'),
        (b'"amount": 2', b'"amount": " 2 "'),
        (b'"x": 12', b'"x": "12"'),
        (b"12.5", b'"12.5"'),
        (b"true", b'"true"'),
        (b'"priority": 0', b'"priority": "0"'),
        (b'"manifest"', b'"Manifest"'),
        (b'"value":6', b'"value":"6"'),
        (b"1760000000", b"1.76e9"),
        (b'"solves": 2', b'"solves": "2"'),
        (b'"schemaVersion": 2', b'"schemaVersion": "2"'),
        (FIRST.encode(), FIRST.upper().encode()),
    ],
)
def test_sloppy_values_are_read_as_clean_ones(tmp_path, clean, sloppy):
    saved = {name: data.replace(clean, sloppy) for name, data in CLEAN.items()}
    assert saved != CLEAN
    assert content(write(tmp_path, saved)) == content(DOOR)


@pytest.mark.parametrize("pack", [write, zipped, tarred])
@pytest.mark.parametrize(
    "files",
    [
        CLEAN | {"backup/2025-01-01_00-00-00/old.json": "{", "config.yml": "port: 1"},
        under("Typewriter/", CLEAN) | LITTER,
        under("plugins/Typewriter/", CLEAN) | SERVER,
        under("my server/", under("plugins/TypeWriter/", CLEAN) | SERVER),
    ],
)
def test_the_folder_is_found_however_it_is_wrapped(tmp_path, pack, files):
    assert content(pack(tmp_path / "given", files)) == content(DOOR)


def test_a_zip_made_on_windows_may_use_backslashes(tmp_path):
    files = {name.replace("/", "\\"): data for name, data in under("a/", CLEAN).items()}
    assert content(zipped(tmp_path / "a.zip", files)) == content(DOOR)


def test_one_file_is_known_by_its_content(tmp_path):
    whole = read_folder(DOOR)
    write(tmp_path, {"facts (1).json": CLEAN["facts.json"], "abc (2).json": CLEAN[ARTIFACT]})
    assert read_folder(DOOR / "pages").pages == whole.pages
    assert read_folder(DOOR / "pages/DoorActions.json").pages == whole.pages[:1]
    assert read_folder(DOOR / "snippets.yml").snippets == whole.snippets
    assert read_folder(tmp_path / "facts (1).json").facts == whole.facts
    [found] = read_folder(tmp_path / "abc (2).json").artifacts
    assert (found.id, found.content) == ("abc", whole.artifacts[0].content)


def test_a_legacy_artifact_counts_only_where_there_is_no_other(tmp_path):
    legacy = {"assets/artifacts/puzzle-states.json": artifact(1)}
    assert len(read_folder(write(tmp_path / "a", legacy)).artifacts) == 1
    both = read_folder(write(tmp_path / "b", CLEAN | legacy))
    assert [f"assets/artifacts/{found.id}.json" for found in both.artifacts] == [ARTIFACT]
    assert both.assets.keys() == legacy.keys()


def test_blank_data_files_are_empty_and_negative_totals_are_zero(tmp_path):
    blank = read_folder(write(tmp_path, CLEAN | {ARTIFACT: " ", "facts.json": ""}))
    assert (blank.facts, blank.artifacts[0].content.stats) == ([], [])
    negative = read_folder(write(tmp_path, {ARTIFACT: artifact(-1, -5)}))
    assert negative.artifacts[0].content.stats == [("door", FIRST, 0, 0, 0)]


def indented(value):
    return json.dumps(value, indent=1)


BOMB = "a: &a [x, x, x, x, x, x, x, x]\n" + "".join(
    f"{new}: &{new} [{', '.join([f'*{old}'] * 8)}]\n"
    for old, new in zip("abcdef", "bcdefg", strict=True)
)
BROKEN = [
    ("pages/a.json", '{\n"name": "a",\n}', "line 3: Not valid JSON at column 1"),
    ("pages/a.json", '{"name": "a",\n"entries": [', "line 2: Not valid JSON at column 13: the"),
    ("pages/a.json", "// mine\n{}", "line 1: Not valid JSON at column 1: JSON has no comments"),
    ("pages/a.json", "", "line 1: It is empty"),
    ("pages/a.json", [], "line 1: It should hold one JSON object"),
    ("pages/a.json", {"type": "static", "entries": []}, 'line 1: The page has no "name"'),
    ("pages/a.json", indented(page(type="quest")), "line 3: The page's type should be one of"),
    ("pages/a.json", indented(page({"name": "lost"})), 'line 6: Entry 1 has no "id"'),
    ("pages/a.json", page(7), "Entry 1 should be an object"),
    ("pages/a.json", page({"id": "x" * 201}), "limit of 200 characters"),
    ("pages/a.json", page(name="a\0"), "name should be plain text"),
    ("pages/a.json", '{\n"x": NaN}', "line 2: NaN is not a number"),
    ("pages/a.json", '{"x": 1e999}', "1e999 is not a number"),
    ("pages/a.json", '{"x":' + "[" * 70 + "]" * 70 + "}", "limit of 64 levels"),
    ("pages/a.json", "[" * 100_000, "limit of 64 levels"),
    ("pages/a.json", '{"a": "é é",\n"b": "'.encode() + b'\x81"}', "line 2: A character is damaged"),
    ("facts.json", indented(facts("many", 1)), f"line 4: opened / {FIRST} / value should be"),
    ("facts.json", facts(2**31, 1), "whole number from -2147483648 to 2147483647"),
    ("facts.json", facts(1, 1760000000000), "lastUpdate should be"),
    ("facts.json", {"opened": {FIRST: 3}}, 'should be an object with a "value"'),
    ("facts.json", facts(None, 1), 'should be an object with a "value"'),
    (ARTIFACT, {"schemaVersion": 3}, "schemaVersion should be a whole number from 1 to 2"),
    (ARTIFACT, artifact(1.5), "should be a whole number"),
    (ARTIFACT, {"stats": [1]}, '"stats" should be an object'),
    ("snippets.yml", "a:\n\tb: 1", "line 2: Not valid YAML: a tab"),
    ("snippets.yml", "```yaml\na: 1\n```", "line 1: Not valid YAML: a code fence"),
    ("snippets.yml", "a: 1\na: 2", "line 2: Not valid YAML: found duplicate key"),
    ("snippets.yml", f"a: {'1' * 300}\nb: \0\0x\n", "line 2: Not valid YAML"),
    ("snippets.yml", "a: 1\nb: \0\0x\n", "bytes that are not text"),
    ("snippets.yml", "a:\n  b:\xa0x\n  c: 1", "no-break space"),
    ("snippets.yml", "- a", "It should hold keys and values"),
    ("snippets.yml", "a: 2025-13-45", "Put it in quotes"),
    ("snippets.yml", "a: 0o_", "Put it in quotes"),
    ("snippets.yml", "a: !!set b", "Put it in quotes"),
    ("snippets.yml", r'a: "\UFFFFFFFF"', "A value cannot be read"),
    ("snippets.yml", "a: &a [*a]", "line 1: The alias *a is inside itself"),
    ("snippets.yml", BOMB, "line 6: It is past the limit of 50 aliases or 50,000"),
    ("snippets.yml", "a: " + "[" * 1000, "limit of 64 levels"),
    ("snippets.yml", "#" * (limits.SNIPPETS_BYTES + 1), "limit of 1 MB"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "data", "cause"), BROKEN, ids=[each[2] for each in BROKEN])
def test_a_broken_file_is_named_with_its_cause(tmp_path, name, data, cause):
    message = refusal(write(tmp_path, CLEAN | {name: data}))
    assert message.startswith(name)
    assert cause in message


def test_every_broken_file_is_named_at_once(tmp_path):
    message = refusal(
        write(tmp_path, {"pages/a.json": "{", "pages/b.json": "x", "facts.json": "["})
    )
    named = [line.split(",")[0] for line in message.splitlines()]
    assert named == ["pages/a.json", "pages/b.json", "facts.json"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"pages/a.json": b" " * 3 * MB}, "200 times its zipped size"),
        ({"pages/a.json": page(), "../pages/b.json": page()}, "leads out of the zip"),
        (
            under("a/", CLEAN) | under("b/", CLEAN),
            "several Typewriter folders; import one of a/, b/",
        ),
        ({"readme.txt": "hello"}, "It has no pages/"),
        ({"ops.json": [], "server.properties": ""}, "It has no pages/"),
        ({f"pages/{number}.json": "" for number in range(2001)}, "limit of 2,000"),
    ],
)
def test_a_bad_zip_is_refused(tmp_path, files, cause):
    assert cause in refusal(zipped(tmp_path / "a.zip", files))


def test_a_damaged_or_missing_zip_is_refused(tmp_path):
    whole = zipped(tmp_path / "a.zip", {"facts.json": CLEAN["facts.json"]}).read_bytes()
    write(tmp_path, {"cut.zip": whole[:-30], "hurt.zip": whole[:50] + bytes(20) + whole[70:]})
    assert "cut short" in refusal(tmp_path / "cut.zip")
    assert refusal(tmp_path / "hurt.zip").startswith("facts.json: The zip is damaged")
    assert "no such file" in refusal(tmp_path / "none.zip")


def test_an_asset_past_the_limit_is_left_out_with_a_note(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ASSET_BYTES", 4)
    folder = read_folder(write(tmp_path, CLEAN | {"assets/a.png": b"12345", "assets/b": b"1"}))
    assert folder.assets == {"assets/b": b"1"}
    assert "assets/a.png" in folder.notes[0]
