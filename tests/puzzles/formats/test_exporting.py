import io
import json
import time
import zipfile

import pytest

from puzzles.content.actions.publishing import publish_draft
from puzzles.content.models import Entry, Page, Snippet
from puzzles.content.queries.snapshot import Snapshot
from puzzles.formats.exporting import export_typewriter, export_zip, page_file
from puzzles.formats.typewriter.artifact import GROUP_SOLVES
from puzzles.formats.typewriter.snippets import read_snippets
from puzzles.play.models import Fact, GroupSolve
from stats.core.errors import RefusedError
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
    write,
)
from tests.support.draft import ACTOR, publish
from tests.support.entries import entry, fact, say

SAMPLE = files_in(DOOR)


def test_import_then_export_loses_nothing(bring, take):
    foreign = {"z": "3", "type": "npc", "id": "n", "deep": [{"a": 1.0, "b": None}], "t": "🎉\0"}
    figures = {"attempts": 3, "solves": 1, "bestTimeMs": 900, "streak": 4}
    unplayed = {"attempts": 0, "solves": 0, "bestTimeMs": 0}
    given = {
        "pages/other.json": page(foreign, say("s", unknown=[1]), colour="red", type="cinematic"),
        ARTIFACT: {
            "schemaVersion": 2,
            "groupSolves": {"red": ["DoorLevers"]},
            "states": {FIRST: {"DoorLevers": {"progress": 2, "mood": "calm"}}},
            "stats": {
                FIRST: {"DoorLevers": figures, "rank": "gold", "meta": {"a": 1}},
                SECOND: {"Removed": unplayed},
                "console": {"DoorLevers": figures},
            },
        },
        "assets/artifacts/scene.json": b'{"frames": [1]}',
        "assets/skins/a b.png": b"\x89PNG\0",
    }
    bring(SAMPLE | given)
    out = take()
    assert out.keys() == (SAMPLE | given).keys()
    for name in ("snippets.yml", "assets/artifacts/scene.json", "assets/skins/a b.png"):
        assert out[name] == (SAMPLE | given)[name]
    for name in (name for name in SAMPLE if name.startswith("pages/")):
        assert json.dumps(json.loads(out[name])) == json.dumps(json.loads(SAMPLE[name]))
    assert json.loads(out["pages/other.json"]) == given["pages/other.json"]
    assert json.dumps(json.loads(out["pages/other.json"])["entries"][0]) == json.dumps(foreign)
    assert json.loads(out[ARTIFACT]) == given[ARTIFACT]
    assert json.loads(out["facts.json"])["DoorFact"] == {
        FIRST: {"value": 6, "lastUpdate": 1760000000},
        SECOND: {"value": 3, "lastUpdate": 1760000300},
    }


def test_importing_the_hubs_own_export_counts_nothing_twice(bring, take):
    bring(SAMPLE, server="one")
    before = list(reading.totals())
    assert "This hub wrote the artifact" in str(bring(take()))
    assert list(reading.totals()) == before


def test_the_release_is_exported_and_not_the_draft(bring, tmp_path):
    bring({"pages/a.json": page(say("x"))})
    assert "Nothing is published" in str(export_typewriter(tmp_path / "early"))
    publish_draft(actor=ACTOR)
    bring({"pages/a.json": page(say("x", message="unpublished")), "snippets.yml": "a: b"})
    assert "not published" in str(export_typewriter(tmp_path / "out"))
    assert b"unpublished" not in files_in(tmp_path / "out")["pages/a.json"]
    assert read_snippets("s", files_in(tmp_path / "out").get("snippets.yml", b"")) == {}


def test_an_edited_snippet_is_written_among_the_old_comments(bring, take):
    bring(SAMPLE)
    Snippet.objects.filter(key="content.puzzle.play.cooldown_wait").update(value="Wait")
    old = b"<red>The levers are stuck for {seconds}s"
    assert take()["snippets.yml"] == SAMPLE["snippets.yml"].replace(old, b"Wait")


def test_each_server_gets_its_own_back(bring, take):
    def own(number):
        return {
            "pages/a.json": page(say("x", message=str(number))),
            "facts.json": facts(number, number),
            "snippets.yml": {"chat": {"spacing": number}, f"only{number}": "x"},
            "assets/artifacts/puzzle-states.json": artifact(number),
            "assets/map.json": [number],
        }

    bring(own(1), server="one")
    bring(own(2), server="two")
    for server, number in (("one", 1), ("two", 2)):
        assert {name: json.loads(data) for name, data in take(server).items()} == own(number)
    network = take()
    assert json.loads(network["facts.json"]) == facts(2, 2)
    assert json.loads(network["assets/artifacts/puzzle-states.json"]) == artifact(3)
    assert sum(name.endswith("pages/a.json") for name in network) == 2


def test_an_unknown_server_is_refused(bring, tmp_path):
    bring(SAMPLE, server="one")
    with pytest.raises(RefusedError, match=r"no server named two\. The servers are one"):
        export_typewriter(tmp_path / "out", server="two")
    assert not (tmp_path / "out").exists()


def test_zeros_session_facts_and_expired_values_are_not_exported(bring, take):
    kinds = [
        fact("kept"),
        fact("reset"),
        entry("session", "session_fact"),
        entry("expired", "timed_fact", duration=1000),
        entry("running", "timed_fact", duration=10**10),
        entry("counted", "countdown_fact"),
    ]
    values = {}
    for key in (*(kind["id"] for kind in kinds), "unknown"):
        values |= facts(5, int(time.time()) - 100_000, key)
    bring({"pages/a.json": page(*kinds, type="static"), "facts.json": values}, server="one")
    Fact.objects.filter(entry="reset").update(value=0)
    for server in (None, "one"):
        assert json.loads(take(server)["facts.json"]).keys() == {"kept", "running", "unknown"}


def test_what_typewriter_cannot_run_is_left_out_and_named(bring):
    bring({"pages/a.json": page(say("on"), say("off"), entry("room", "puzzle_area"))})
    Entry.objects.filter(key="off").update(enabled=False)
    left_out = []
    assert page_file(Snapshot.of_draft().pages[0], left_out).entries == [say("on")]
    assert [(each.key, each.reason) for each in left_out] == [
        ("off", "It is switched off."),
        ("room", "Typewriter has no such entry type."),
    ]


def test_a_reference_to_what_only_the_hub_plays_is_kept_and_reported(db):
    publish(say("hello", triggers=["bye", "words"]), say("bye"), entry("words", "word_game"))
    report = export_zip(download := io.BytesIO())
    assert report.notes == [
        "hello (hello) still refers to words (words) in triggers.1. Only the hub plays that "
        "entry, so in Typewriter the reference leads nowhere."
    ]
    with zipfile.ZipFile(download) as archive:
        hello, _ = json.loads(archive.read("pages/sequence.json"))["entries"]
        assert hello["triggers"] == ["bye", "words"]
        assert archive.read("puzzlehub-export.txt").decode() == f"{report}\n"


def test_group_solves_travel_in_the_artifact_and_a_reset_one_stays_reset(bring, take):
    files = {ARTIFACT: artifact(1) | {GROUP_SOLVES: {"door": ["red"]}}}
    bring(files)
    assert json.loads(take()[ARTIFACT]) == files[ARTIFACT]
    GroupSolve.objects.get(puzzle="door", group="red").delete()
    bring(files)
    assert json.loads(take()[ARTIFACT]) == artifact(1)


def test_no_id_leads_out_of_the_folder(bring, tmp_path):
    store = entry("store", "puzzle_artifact", artifactId="../../../escaped")
    bring({"pages/a.json": page(store, type="static"), ARTIFACT: artifact(1)})
    Page.objects.update(key="../../escaped")
    publish_draft(actor=ACTOR)
    export_typewriter(tmp_path / "a/b/out")
    assert list(files_in(tmp_path / "a")) == [
        "b/out/assets/artifacts/%2E.%2F..%2F..%2Fescaped.json",
        "b/out/facts.json",
        "b/out/pages/%2E.%2F..%2Fescaped.json",
    ]


def test_a_link_that_leads_out_of_the_folder_is_refused(bring, take, tmp_path):
    bring(SAMPLE)
    take()
    for name in ("out", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "out/pages").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(RefusedError, match="leads out of"):
        export_typewriter(tmp_path / "out")
    assert files_in(tmp_path / "elsewhere") == files_in(tmp_path / "out") == {}


def test_files_already_there_are_backed_up_or_left_alone(bring, take, tmp_path):
    bring(SAMPLE)
    fresh = take()
    old = {"facts.json": b"old", "pages/mine.json": b"mine", "staging/mine.json": b"mine"}
    folder = write(tmp_path / "server", old)
    notes = " ".join(export_typewriter(folder).notes)
    assert all(part in notes for part in ("Replaced facts.json", "pages/mine.json"))
    export_typewriter(folder)
    [backup] = (folder / "backup").iterdir()
    assert files_in(folder) == old | fresh | {f"backup/{backup.name}/facts.json": b"old"}
    with pytest.raises(RefusedError, match="not a folder"):
        export_typewriter(folder / "facts.json")


def test_a_zip_holds_the_same_files(bring, take):
    bring(SAMPLE)
    files, download = take(), io.BytesIO()
    report = export_zip(download)
    with zipfile.ZipFile(download) as archive:
        assert {name: archive.read(name) for name in report.files} == files
