"""Importing what extensions' jars say."""

import asyncio
import io
import json
import random

import pytest
from hypothesis import given, settings

from puzzles.content.queries.snapshot import Snapshot
from puzzles.content.validation.findings import validate
from puzzles.formats.importing import import_typewriter
from puzzles.formats.typewriter import limits
from puzzles.formats.typewriter.extensions import (
    description_in,
    fetch_description,
    read_description,
)
from puzzles.rules.texts.files import BadFileError
from puzzles.servers.extensions import installed
from puzzles.servers.models import ExtensionFile
from stats.core.errors import RefusedError
from tests.puzzles.formats.folders import page, tarred, under, write, zipped
from tests.puzzles.formats.mutations import in_bytes, in_values
from tests.support import extensions as made
from tests.support.draft import ACTOR
from tests.support.entries import entry
from tests.support.extensions import FOLK, STORY, jar

pytestmark = pytest.mark.django_db

LINE = entry("line", "spoken", text="§aHi", duration="soon", speaker=None, later=[1.0])
FILES = {
    "pages/talk.json": page(LINE),
    "extensions/Folk.jar": jar(FOLK),
    "extensions/Story.jar": jar(STORY),
}


def known():
    return list(ExtensionFile.objects.values_list("server__name", "name", "version"))


@pytest.mark.parametrize("pack", [write, zipped, tarred])
def test_a_folder_or_an_archive_brings_its_extensions_once(pack, tmp_path):
    files = under("plugins/Typewriter/", FILES) | {"plugins/Other/extensions/a.jar": b"?"}
    path = pack(tmp_path / "server", files)
    report = import_typewriter(path, actor=ACTOR, server="survival")
    assert (report.extensions.read, report.extensions.changed) == (2, 2)
    assert known() == [("survival", "Folk", "0.9.0"), ("survival", "Story", "0.9.0")]
    assert import_typewriter(path, actor=ACTOR, server="survival").extensions.changed == 0


def test_entries_are_exported_as_they_came_and_no_jar_is(bring, take):
    bring(FILES)
    assert {"bad_value"} <= {each.problem.code for each in validate(Snapshot.of_draft())}
    exported = take()
    assert json.loads(exported["pages/talk.json"])["entries"] == [LINE]
    assert not any("extension" in path for path in exported)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "It is not a jar, or it is damaged or was cut short."),
        (jar(FOLK)[:-30], "It is not a jar, or it is damaged or was cut short."),
        (jar(None), "It has no extension.json"),
        (jar(b'{"extension": {'), "line 1"),
        (jar({"entries": []}), "It does not give the extension's name."),
        (jar(b" " * (limits.EXTENSION_BYTES + 1)), "larger than the limit of 8 MB"),
    ],
    ids=["empty", "cut", "plain", "syntax", "nameless", "huge"],
)
def test_a_broken_jar_is_named_and_the_rest_count(data, cause, bring, tmp_path):
    [note] = [n for n in bring(FILES | {"extensions/Bad.jar": data}).notes if "Bad.jar" in n]
    assert cause in note
    assert [name for _, name, _ in known()] == ["Folk", "Story"]
    with pytest.raises(RefusedError, match=r"Bad\.jar"):
        import_typewriter(write(tmp_path / "one", {"Bad.jar": data}) / "Bad.jar", actor=ACTOR)


@pytest.mark.parametrize(
    ("files", "given"),
    [
        ({"Folk.jar": jar(FOLK)}, "Folk.jar"),
        ({"extension.json": FOLK}, "extension.json"),
        ({"extensions/Folk.jar": jar(FOLK)}, "extensions"),
        ({"extensions/Folk.JAR": jar(FOLK), "extensions/Story.jar.old": jar(STORY)}, ""),
    ],
)
def test_extensions_can_be_imported_alone(files, given, tmp_path):
    import_typewriter(write(tmp_path / "in", files) / given, actor=ACTOR)
    assert known() == [(None, "Folk", "0.9.0")]


def test_a_later_import_replaces_the_version_and_a_dry_run_nothing(bring):
    newer = {"extensions/Folk-1.jar": jar(made.described("Folk", version="1.0.0"))}
    bring(FILES)
    assert bring(newer, dry_run=True).extensions.changed == 1
    assert installed().type_for("glow_data", None)
    bring(FILES | newer)
    assert known()[0] == (None, "Folk", "1.0.0")
    assert not installed().type_for("glow_data", None)


def test_only_a_small_part_of_a_large_jar_is_fetched():
    data, asked = jar(FOLK, code=random.Random(1).randbytes(2_000_000)), []

    async def read(start, length):
        asked.append(length)
        return data[start : start + length]

    assert json.loads(asyncio.run(fetch_description("Folk.jar", len(data), read))) == FOLK
    assert sum(asked) < len(data) / 10


@settings(max_examples=150)
@given(in_bytes(jar(FOLK)) | in_values(STORY).map(jar))
def test_a_damaged_jar_is_refused_by_name_or_else_gives_forms(data):
    try:
        found = read_description("Odd.jar", description_in("Odd.jar", io.BytesIO(data)))
    except BadFileError as fault:
        refusal = str(fault)
    else:
        for kind in found.extension.types.values():
            assert kind.schema["type"] == "object"
            assert kind.new_entry()["type"] == kind.blueprint
        return
    assert "Odd.jar" in refusal
