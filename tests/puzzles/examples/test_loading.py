import pytest

from puzzles.content.models import Entry, Page
from puzzles.content.queries.snapshot import Snapshot
from puzzles.content.validation.findings import validate
from puzzles.examples import temple
from puzzles.examples.loading import example_server, load_example, remove_example
from puzzles.formats.exporting import export_typewriter
from puzzles.servers.actions import add_server, rotate_token
from puzzles.servers.models import GameServer
from stats.core.errors import RefusedError
from stats.models import AuditRecord
from stats.rankings import visible
from tests.support.draft import ACTOR, draft, publish
from tests.support.entries import entry, levers

pytestmark = pytest.mark.django_db


def test_the_temple_has_no_error_and_no_warning():
    load_example(actor=ACTOR)
    findings = validate(Snapshot.of_draft())
    assert [each.problem.code for each in findings] == ["solvable"] * 9


def test_loading_again_restores_what_is_missing_and_overwrites_nothing():
    draft(levers())
    load_example(actor=ACTOR)
    Entry.objects.filter(key="temple_lock").update(enabled=False)
    before = Snapshot.of_draft()
    load_example(actor=ACTOR)
    assert Snapshot.of_draft() == before
    assert AuditRecord.objects.filter(action="load_example").count() == 1
    Page.objects.filter(key="temple_story").update(deleted=True)
    load_example(actor=ACTOR)
    assert Entry.objects.live().count() == 1 + len(temple.entries())


def test_it_adds_no_second_artifact():
    draft(entry("ours", "puzzle_artifact"))
    load_example(actor=ACTOR)
    assert not Entry.objects.filter(key=temple.ARTIFACT).exists()


def test_a_published_temple_reaches_no_linked_server_and_no_export(folder, tmp_path):
    load_example(actor=ACTOR)
    publish()
    server = folder("survival").connect()
    server.sync()
    before = server.files()
    publish()
    server.sync()
    assert server.files() == before
    exported = export_typewriter(tmp_path / "out").files
    assert set(exported) == before.keys()


def test_a_real_server_cannot_be_added_under_the_examples_name():
    load_example(actor=ACTOR)
    with pytest.raises(RefusedError, match="example temple's own server"):
        add_server("Demo", actor=ACTOR)


def test_removing_it_leaves_the_rest_and_it_can_be_loaded_again():
    draft(levers())
    before = Snapshot.of_draft()
    load_example(actor=ACTOR)
    remove_example(actor=ACTOR)
    assert (Snapshot.of_draft(), GameServer.objects.count()) == (before, 0)
    load_example(actor=ACTOR)
    assert len(Snapshot.of_draft().pages_on("demo")) == 5


def test_beside_real_servers_it_has_public_boards_only_if_it_can_be_played():
    def public():
        return {board.pk for board in visible.leaderboards()}

    draft(levers())
    load_example(actor=ACTOR)
    publish()
    everything = public()
    assert "temple_lock" in everything
    add_server("survival", actor=ACTOR)
    assert public() == {"door"}
    publish(levers("gate"))
    assert public() == {"door", "gate"}
    rotate_token(example_server(actor=ACTOR), actor=ACTOR)
    assert public() == everything | {"gate"}
