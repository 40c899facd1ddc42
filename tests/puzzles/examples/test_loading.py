import pytest

from puzzles.content.models import Entry, Page
from puzzles.content.snapshot import Snapshot
from puzzles.content.validation import validate
from puzzles.examples import temple
from puzzles.examples.loading import load_example
from stats.models import AuditRecord
from tests.support.draft import ACTOR, draft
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
