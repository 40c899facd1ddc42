"""A damaged file is refused with its name and nothing stored, or else is imported cleanly.

For a long search, set EXAMPLES to their number for each test.
"""

import gzip
import json
import os
import sqlite3
from contextlib import closing, contextmanager, suppress
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from puzzles.content.actions.publishing import publish_draft
from puzzles.content.models import Entry
from puzzles.formats.charmedchars.importing import import_charmedchars
from puzzles.formats.exporting import export_zip
from puzzles.formats.importing import import_typewriter
from puzzles.words import vocabulary
from stats.core.errors import RefusedError
from stats.models import AuditRecord
from tests.puzzles.formats.folders import ARTIFACT, DOOR, FIRST, files_in, tarred, write
from tests.puzzles.formats.mutations import in_bytes, in_values
from tests.puzzles.formats.test_charmedchars import DESCRIBED, PLUGINS
from tests.support.draft import ACTOR

EXAMPLES = int(os.environ.get("EXAMPLES", "0"))
pytestmark = [pytest.mark.django_db, pytest.mark.timeout(180 + EXAMPLES)]

FILES = files_in(DOOR)
PAGES = [name for name in FILES if name.startswith("pages/")]
STRUCTURE = {
    "world_name": "hell", "structure_type": "FORTRESS", "chunk_x": 3, "chunk_z": -4,
    "assigned_number": 375, "rewards_dispensed": 1, "discovered_by": FIRST, "discovered_at": 1,
}  # fmt: skip


def examples(usual):
    return settings(max_examples=EXAMPLES or usual)


def damaged(data, parse):
    return in_bytes(data) | in_values(parse(data))


def damaged_file(name):
    parse = json.loads if name.endswith(".json") else YAML(typ="safe").load
    return st.tuples(st.just(name), damaged(FILES[name], parse))


def door_zip():
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name in ("facts.json", PAGES[1]):
            archive.writestr(ZipInfo(name), FILES[name], ZIP_DEFLATED)
    return buffer.getvalue()


def door_tar():
    with TemporaryDirectory() as folder:
        files = {name: FILES[name] for name in ("facts.json", PAGES[1])}
        # Without its padding, so that the damage falls where it matters.
        return tarred(Path(folder, "a"), files, "w").read_bytes().rstrip(b"\0") + bytes(1536)


@contextmanager
def scratch(files):
    """A folder of these files, and a database that forgets the example."""
    with TemporaryDirectory() as folder, transaction.atomic():
        yield write(Path(folder), files)
        transaction.set_rollback(True)


def check_refusal(refusal, *names):
    assert any(name in str(refusal) for name in names), refusal
    assert str(refusal).encode()
    assert not Entry.objects.exists()
    assert not AuditRecord.objects.exists()


def check_typewriter(path, *names):
    try:
        report = import_typewriter(path, actor=ACTOR)
    except RefusedError as refusal:
        check_refusal(refusal, *names)
        return
    assert str(report)
    assert not import_typewriter(path, actor=ACTOR).changed
    with suppress(RefusedError):
        publish_draft(actor=ACTOR)
        export_zip(BytesIO())


@examples(6)
@given(st.one_of(map(damaged_file, PAGES)))
def test_a_folder_with_a_damaged_page(file):
    with scratch(FILES | dict([file])) as folder:
        check_typewriter(folder, file[0])


@pytest.mark.parametrize("name", [PAGES[-1], "facts.json", ARTIFACT, "snippets.yml"])
@examples(10)
@given(data=st.data())
def test_a_damaged_file_on_its_own(name, data):
    own = Path(name).name
    with scratch({own: data.draw(damaged_file(name))[1]}) as folder:
        check_typewriter(folder / own, own)


@examples(20)
@given(in_bytes(door_zip()))
def test_a_damaged_zip(data):
    with scratch({"door.zip": data}) as folder:
        check_typewriter(folder / "door.zip", "door.zip", "facts", "pages")


@examples(20)
@given(in_bytes(door_tar()))
def test_a_damaged_tar(data):
    with scratch({"door.tar.gz": gzip.compress(data)}) as folder:
        check_typewriter(folder / "door.tar.gz", "door.tar.gz", "facts", "pages")


def check_charmedchars(folder, name):
    try:
        import_charmedchars(folder, actor=ACTOR)
    except RefusedError as refusal:
        check_refusal(refusal, name)
    else:
        assert str(import_charmedchars(folder, actor=ACTOR)).endswith("Nothing changed.")


@examples(20)
@given(st.one_of(damaged(each.encode(), YAML(typ="safe").load) for each in (PLUGINS, DESCRIBED)))
def test_a_damaged_charmedchars_config(data):
    with scratch({"config.yml": data}) as folder:
        check_charmedchars(folder, "config.yml")


@examples(10)
@given(
    st.sampled_from(list(STRUCTURE)),
    st.none() | st.integers(-(2**63), 2**63 - 1) | st.floats() | st.text() | st.binary(),
)
def test_a_damaged_charmedchars_structure(column, value):
    with scratch({"config.yml": PLUGINS}) as folder:
        with closing(sqlite3.connect(folder / "structures.db")) as database:
            columns = ", ".join(f":{name} {name}" for name in STRUCTURE)
            create = f"CREATE TABLE nether_structures AS SELECT {columns}"
            database.execute(create, STRUCTURE | {column: value})
        check_charmedchars(folder, "structures.db")


@examples(20)
@given(in_bytes('# Words\ncat\nCafé/S\n"dog",12\nbird 7\nice cream\n'.encode()))
def test_a_damaged_word_list(data):
    with scratch({}):
        try:
            upload = vocabulary.upload_list("words.txt", data, actor=ACTOR)
        except RefusedError as refusal:
            check_refusal(refusal, "words.txt")
        else:
            assert len(vocabulary.current()) == upload.words > 0
