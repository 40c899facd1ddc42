import json
from datetime import UTC, datetime
from uuid import UUID

import pytest
from django.apps import apps

from panel.console.personal_data import erase_everything
from puzzles.content.models import Entry, Page, Release, Snippet
from puzzles.play.models import Fact
from puzzles.servers.models import GameServer
from stats.core import slices
from stats.core.errors import RefusedError
from stats.models import AuditRecord
from stats.rankings import reading
from tests.puzzles.formats.folders import (
    ARTIFACT,
    DOOR,
    FIRST,
    SECOND,
    artifact,
    facts,
    files_in,
    page,
)
from tests.support.draft import ACTOR
from tests.support.entries import entry, say

SAMPLE = files_in(DOOR)


def everything():
    models = apps.get_models(include_auto_created=True)
    return {model: sorted(map(repr, model._base_manager.values_list())) for model in models}


def draft():
    """Each page's key, servers and entries' messages."""
    return [
        (
            row.key,
            None if row.everywhere else [server.name for server in row.servers.all()],
            [each.data["message"] for each in row.entries.live()],
        )
        for row in Page.objects.live().order_by("pk")
    ]


def totals():
    return {str(total.player): total[2:] for total in reading.totals()}


def test_pages_go_into_the_draft_and_facts_and_totals_go_live(bring):
    report = bring(SAMPLE)
    assert (Page.objects.count(), Entry.objects.count(), Release.objects.count()) == (3, 6, 0)
    assert Snippet.objects.get(key="greeter.pause").value == 40
    assert dict(Fact.objects.values_list("group", "value")) == {FIRST: 6, SECOND: 3}
    assert totals() == {FIRST: (7, 2, 9400), SECOND: (3, 1, 6100)}
    assert "Entries: 6 read, 6 new or changed" in str(report)
    assert AuditRecord.objects.get().action == "import_typewriter"


@pytest.mark.parametrize("server", [None, "lobby"])
def test_importing_twice_changes_nothing(bring, server):
    bring(SAMPLE, server=server)
    before = everything()
    assert str(bring(SAMPLE, server=server)).endswith("Nothing changed.")
    assert everything() == before


def test_a_dry_run_reports_the_same_and_changes_nothing(bring):
    before = everything()
    preview = bring(SAMPLE, server="lobby", dry_run=True)
    assert everything() == before
    real = bring(SAMPLE, server="lobby")
    assert (preview.pages, preview.tallies) == (real.pages, real.tallies)


def test_one_broken_file_changes_nothing(bring):
    before = everything()
    with pytest.raises(RefusedError, match=r"json, line 1: Not valid JSON.*\nNothing was imported"):
        bring(SAMPLE | {ARTIFACT: SAMPLE[ARTIFACT][:1]}, server="lobby")
    assert everything() == before


def test_an_entry_that_would_not_validate_is_imported_as_it_is(bring):
    broken = entry("door", "puzzle_lever_order", amount="lots")
    bring({"pages/a.json": page(broken)})
    assert Entry.objects.get().data == broken


def test_nothing_unmentioned_is_deleted(bring):
    bring({"pages/a.json": page(say("x"), say("y")), "pages/b.json": page(say("z"))})
    bring({"snippets.yml": "one: 1", "facts.json": facts(1, 10)})
    files = {"pages/a.json": page(say("new"), say("y", message="Y")), "snippets.yml": "two: 2"}
    report = bring(files | {"facts.json": {}})
    assert draft() == [("a", None, ["new", "Y", "x"]), ("b", None, ["z"])]
    assert (Snippet.objects.count(), Fact.objects.count()) == (2, 1)
    assert [each.change for each in report.pages[0].entries] == ["added", "updated"]
    assert "x (x)" in report.notes[0]
    assert not bring(files).changed


def test_an_entry_that_moved_to_another_page_keeps_its_history(bring):
    bring({"pages/a.json": page(), "pages/b.json": page(say("x"))})
    bring({"pages/a.json": page(say("x")), "pages/b.json": page()})
    assert draft() == [("a", None, ["x"]), ("b", None, [])]
    assert Entry.objects.get().revisions.count() == 2


def test_entries_with_one_id_are_all_kept(bring):
    files = {"pages/a.json": page(say("x"), say("x", message="2")), "pages/b.json": page(say("x"))}
    assert bring(files).notes == ["3 entries have the id x. All are kept."]
    assert not bring(files).changed
    assert draft() == [("a", None, ["x", "2"]), ("b", None, ["x"])]


def test_a_deleted_entry_comes_back_and_one_switched_off_stays_off(bring):
    files = {"pages/a.json": page(say("x"), say("y"))}
    bring(files)
    Entry.objects.filter(key="x").update(deleted=True)
    Entry.objects.filter(key="y").update(enabled=False)
    bring(files)
    assert list(Entry.objects.values_list("deleted", "enabled")) == [(False, True), (False, False)]


def test_staging_is_reported_and_read_on_request(bring):
    files = {"pages/a.json": page(say("x")), "staging/a.json": page(say("x", message="newer"))}
    assert "staging/" in str(bring(files))
    assert draft() == [("a", None, ["x"])]
    bring(files, staging=True)
    assert draft() == [("a", None, ["newer"])]
    with pytest.raises(RefusedError, match="staging/: There is no such folder"):
        bring(SAMPLE, staging=True)


def saying(message):
    return {"pages/a.json": page(say("x", message=message))}


def test_servers_share_an_identical_page_and_keep_a_differing_one_apart(bring):
    steps = [("one", "same"), ("two", "same"), ("three", "other"), ("three", "edited")]
    changes = [bring(saying(text), server=name).pages[0].change for name, text in steps]
    assert changes == ["added", "shared", "kept_apart", "updated"]
    assert draft() == [("a", ["one", "two"], ["same"]), ("a", ["three"], ["edited"])]


def test_one_servers_change_to_a_shared_page_does_not_reach_the_others(bring):
    bring(saying("same"))
    assert bring(saying("same"), server="one").pages[0].change == "unchanged"
    assert "a new server gets neither" in bring(saying("own"), server="two").notes[0]
    assert draft() == [("a", ["one"], ["same"]), ("a", ["two"], ["own"])]


def test_with_no_server_a_page_is_updated_unless_that_is_ambiguous(bring):
    bring(saying("first"), server="one")
    bring(saying("second"))
    assert draft() == [("a", ["one"], ["second"])]
    bring(saying("third"), server="two")
    assert not bring(saying("third")).changed
    with pytest.raises(RefusedError, match="Say which server"):
        bring({"pages/0.json": page()} | saying("fourth"))
    assert (Page.objects.count(), GameServer.objects.count()) == (2, 2)


def test_totals_add_up_across_sources_and_a_reread_adds_only_what_grew(bring):
    bring({ARTIFACT: artifact(2, 7000)}, server="one")
    bring({ARTIFACT: artifact(1, 6000)}, server="two")
    bring({ARTIFACT: artifact(3, 7000)}, server="one")
    bring({ARTIFACT: artifact(1, 7000)}, server="one")
    assert totals() == {FIRST: (12, 4, 6000)}
    assert "from one too" in bring({ARTIFACT: artifact(3, 7000)}, dry_run=True).notes[0]


def test_an_imported_fact_never_replaces_a_newer_one(bring):
    bring({"facts.json": facts(5, 200)}, server="one")
    bring({"facts.json": facts(9, 100)}, server="two")
    assert Fact.objects.values_list("value", "origin").get() == (5, "one")
    bring({"facts.json": facts(7, 300)}, server="two")
    assert Fact.objects.values_list("value", "origin").get() == (7, "two")


def test_a_file_from_a_clock_that_runs_ahead_does_not_undo_later_play(bring):
    ahead = {"facts.json": facts(5, 4_000_000_000)}
    bring(ahead)
    Fact.objects.update(value=0, updated_at=datetime.now(UTC))
    bring(ahead)
    assert Fact.objects.get().value == 0


def test_a_facts_time_is_the_wall_clock_of_the_sites_zone(bring, take, settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    bring({"facts.json": facts(5, 12 * 3600)})
    assert Fact.objects.get().updated_at == datetime(1970, 1, 1, 3, tzinfo=UTC)
    assert json.loads(take()["facts.json"]) == facts(5, 12 * 3600)


def test_an_interrupted_import_is_finished_by_running_it_again(bring, monkeypatch):
    def interrupt(what, done, total):
        if what == "Player totals":
            raise KeyboardInterrupt

    monkeypatch.setattr(slices.SliceSize, "within", lambda *_: 1)
    with pytest.raises(KeyboardInterrupt):
        bring(SAMPLE, progress=interrupt)
    assert len(totals()) == 1
    steps = []
    bring(SAMPLE, progress=lambda *step: steps.append(step))
    assert steps[-2:] == [("Player totals", 1, 2), ("Player totals", 2, 2)]
    assert totals() == {FIRST: (7, 2, 9400), SECOND: (3, 1, 6100)}


def test_an_erased_player_is_forgotten_and_not_brought_back(bring, take):
    states = {"states": {FIRST: {"door": {"progress": 1}}}}
    files = {ARTIFACT: artifact(1) | states, "facts.json": facts(1, 10)}
    bring(files, server="one")
    erase_everything(UUID(FIRST), actor=ACTOR)
    assert FIRST not in str(take("one"))
    assert not bring(files, server="one").changed
    assert FIRST not in str(take("one"))


def test_the_report_names_a_file_that_was_not_unicode(bring):
    report = bring({"snippets.yml": "greeting: Café\n".encode("cp1252"), "facts.json": b"{}"})
    (note,) = report.notes
    assert note.startswith("snippets.yml is not Unicode")
    assert Snippet.objects.get().value == "Café"
