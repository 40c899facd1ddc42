import pytest

from puzzles.content.actions.publishing import InvalidDraftError
from puzzles.content.queries.snapshot import Snapshot
from puzzles.content.validation.findings import validate
from puzzles.servers.models import Stream
from tests.support import draft, entries
from tests.support.linking import edit_draft, publish


def linked_warnings():
    found = validate(Snapshot.of_draft())
    return {
        (each.entry.key, each.problem.code)
        for each in found
        if each.problem.message.startswith("On survival (linked): ")
    }


def test_pages_that_play_the_same_have_no_warning(server):
    assert linked_warnings() == set()


def test_what_the_extension_plays_differently_is_a_warning(server):
    cells = [{"material": "STONE"}, {"material": "AIR"}]
    draft.draft(
        entries.levers(solveOnce=True, onComplete="tour", onFail="words"),
        entries.lock(),
        entries.entry("grid", "puzzle_pattern", pattern=cells),
        entries.entry("gate", "criteria_audience", children=["lock"]),
        entries.entry("tour", "puzzle_chain", puzzleEntryIds=["door", "lock", "grid"]),
        entries.entry("gated", "puzzle_chain", puzzleEntryIds=["door", "lock"]),
        entries.entry("loop", "puzzle_chain", puzzleEntryIds=["lock", "lock"]),
        entries.entry("words", "word_game"),
    )
    draft.draft(entries.levers("hosted", solveOnce=True), servers=["lobby"])
    assert linked_warnings() == {
        ("door", "solve_once"),
        ("door", "chain_trigger"),
        ("door", "hub_only_link"),
        ("grid", "air_in_pattern"),
        ("tour", "chain_stalls"),
        ("loop", "chain_stalls"),
        ("words", "hub_only"),
    }
    Stream.objects.update(features=[])
    assert linked_warnings() == set()


def test_a_missing_artifact_is_a_warning(server):
    edit_draft("DoorArtifact", deleted=True)
    assert linked_warnings() == {("DoorLevers", "no_artifact")}


def test_a_broken_entry_only_warns_until_it_is_edited_at_the_hub(folder):
    server = folder("survival")
    server.edit("DoorLevers", onComplete="nothing")
    server.connect().sync()
    assert "warning: cellar_door (DoorLevers), onComplete" in str(publish())
    server.edit("DoorLevers", levers=[])
    server.sync()
    assert publish().is_new
    edit_draft("DoorLevers", amount=1)
    with pytest.raises(InvalidDraftError):
        publish()
