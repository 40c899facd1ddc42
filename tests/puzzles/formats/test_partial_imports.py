"""Names, pages alone, staging/, and the server that the files are from."""

import json

import pytest

from puzzles.content.actions.publishing import publish_draft
from puzzles.content.models import Entry, Snippet
from puzzles.formats.exporting import export_typewriter
from puzzles.formats.importing import import_typewriter
from puzzles.formats.models import KeptFile
from puzzles.play.models import Fact
from puzzles.servers.actions import rename_server
from puzzles.servers.models import GameServer
from stats.core.errors import RefusedError
from stats.models import ImportedTotal, Player
from tests.puzzles.formats.folders import ARTIFACT, DOOR, FIRST, files_in, page, usercache, write
from tests.support.draft import ACTOR
from tests.support.entries import say

SAMPLE = files_in(DOOR)


def named(name, expires):
    return {"usercache.json": usercache((FIRST, name, expires))}


def test_the_newest_of_several_servers_names_is_kept(bring, tmp_path):
    assert bring(SAMPLE | named("Spring", "2025-04-01"), server="a").names.changed == 1
    assert bring(SAMPLE | named("Winter", "2025-01-01"), server="b").names.changed == 0
    assert Player.objects.get(pk=FIRST).name == "Spring"
    alone = write(tmp_path, named("Summer", "2025-07-01")) / "usercache.json"
    assert import_typewriter(alone, actor=ACTOR).changed
    assert not import_typewriter(alone, actor=ACTOR).changed
    assert Player.objects.get(pk=FIRST).name == "Summer"


def test_a_broken_usercache_is_reported_and_stops_nothing(bring):
    report = bring(SAMPLE | {"usercache.json": "[{"})
    assert report.notes == [
        "usercache.json, line 1: Not valid JSON at column 3: the file ends too early. "
        "No names were read from it."
    ]
    assert report.totals.changed == 2


def test_pages_alone_bring_no_live_data_and_need_none_to_be_readable(bring):
    bring(SAMPLE | named("Steve", "2025-04-01") | {ARTIFACT: "{"}, pages_only=True)
    assert (Entry.objects.exists(), Snippet.objects.exists()) == (True, True)
    assert [model.objects.count() for model in (Fact, ImportedTotal, Player)] == [0, 0, 0]
    assert set(KeptFile.objects.values_list("kind", flat=True)) == {"snippets"}


def test_a_staging_folder_as_every_stop_writes_it_gets_no_word(bring):
    saved = {
        path.replace("pages/", "staging/"): json.dumps(json.loads(data), sort_keys=True)
        for path, data in SAMPLE.items()
        if path.startswith("pages/")
    }
    report = bring(SAMPLE | saved)
    assert (report.has_staging, report.staged, report.notes) == (True, 0, [])


def test_entries_that_differ_in_staging_are_named_as_perhaps_only_old(bring):
    same = say("same")
    played = page(same, say("edited"), say("dropped"))
    staged = page(say("edited", message="other"), same, say("added"))
    note = bring({"pages/a.json": played, "staging/a.json": staged}).notes[0]
    assert "in 3 entries (edited, dropped, added)" in note
    assert "or just an old copy. Only pages/ was read." in note


def test_an_export_speaks_of_staging_only_where_it_differs(bring, tmp_path):
    bring({"pages/a.json": page(say("x"))})
    publish_draft(actor=ACTOR)
    for message, notes in (("x", 0), ("older", 1)):
        staged = page(say("x") if message == "x" else say("x", message=message))
        report = export_typewriter(write(tmp_path / message, {"staging/a.json": staged}))
        assert len(report.notes) == notes
    assert "differs from pages/ in 1 entry (x)" in report.notes[0]


def test_a_servers_name_may_be_typed_in_any_case(bring, take):
    bring(SAMPLE, server="Lobby")
    assert not bring(SAMPLE, server="lobby").changed
    assert take("LOBBY").keys() == SAMPLE.keys()


def test_a_rename_during_an_import_leaves_nothing_under_the_old_name(bring):
    def rename(*_):
        rename_server(GameServer.objects.get(), "hall", actor=ACTOR)

    with pytest.raises(RefusedError, match="renamed or removed during the import"):
        bring(SAMPLE, server="lobby", progress=rename)
    bring(SAMPLE, server="hall")
    assert set(ImportedTotal.objects.values_list("source", flat=True)) == {"hall"}
