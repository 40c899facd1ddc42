import pytest
from django.core.management import call_command

from puzzles.content.models import Entry, Release
from stats.core import slices
from tests.puzzles.formats.folders import DOOR, files_in, page, write
from tests.support.entries import entry

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_folder_is_imported_published_and_exported(tmp_path, capsys, monkeypatch):
    call_command("import_typewriter", DOOR, "--dry-run", "--publish")
    assert Entry.objects.count() == Release.objects.count() == 0
    monkeypatch.setattr(slices.SliceSize, "within", lambda *_: 1)
    call_command("import_typewriter", DOOR, "--server", "lobby", "--publish")
    call_command("export_typewriter", tmp_path, "--server", "lobby")
    printed = capsys.readouterr()
    assert "Published release 1." in printed.out
    assert "Player totals: 1 of 2 (50%)" in printed.err
    assert files_in(tmp_path).keys() == files_in(DOOR).keys()


def test_a_refusal_exits_with_1_and_a_refused_publish_keeps_the_import(tmp_path, capsys):
    for content, cause, entries in (
        ("{", "pages/a.json, line 1", 0),
        (page(entry("door", "puzzle_lever_order")), "The draft was not published", 1),
    ):
        with pytest.raises(SystemExit, match="1"):
            call_command(
                "import_typewriter", write(tmp_path, {"pages/a.json": content}), "--publish"
            )
        assert cause in capsys.readouterr().err
        assert Entry.objects.count() == entries
