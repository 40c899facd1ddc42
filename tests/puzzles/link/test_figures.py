import shutil
from uuid import UUID

import pytest

from puzzles.client.link import frames
from puzzles.formats.exporting import export_typewriter
from puzzles.formats.importing import import_typewriter
from puzzles.play.models import Fact
from puzzles.servers.actions import remove_server, server_named
from stats.actions import strikes
from stats.actions.moderation import erase_player
from stats.ingest import sources
from stats.models import Growth, Player, Solve
from stats.rankings import reading
from tests.support.linking import publish
from tests.support.paper import ALEX, ARTIFACT, NEWCOMER, STEVE


def totals(server=None):
    return {str(t.player): (t.solves, t.attempts, t.best_time_ms) for t in reading.totals(server)}


SAMPLE = {STEVE: (2, 7, 9400), ALEX: (1, 3, 6100)}


def test_only_what_changed_is_sent_and_it_is_dated(server):
    assert (totals(), Growth.objects.count()) == (SAMPLE, 0)
    assert server.sync() == []
    server.play(STEVE, 3, 10, 5000)
    server.play(NEWCOMER, 1, 3, 7000)
    before = server.files()
    assert [len(frame.rows) for frame in server.sync() if frame.type == "totals"] == [2]
    assert totals() == SAMPLE | {STEVE: (3, 10, 5000), NEWCOMER: (1, 3, 7000)}
    assert sorted(Solve.objects.values_list("is_record", flat=True)) == [False, True]
    assert server.files() == before


def test_the_first_save_of_a_new_server_counts_as_new(folder):
    server = folder("survival")
    (server.path / ARTIFACT).unlink()
    server.connect().sync()
    server.play(STEVE, 1, 3, 5000)
    server.sync()
    assert Growth.objects.get().solves == 1


def test_a_clone_adds_only_what_was_played_on_it_and_keeps_its_own(server, folder):
    clone = folder("clone")
    clone.connect().sync()
    assert totals() == totals("clone") == SAMPLE
    clone.play(STEVE, 3, 10, 9400)
    server.play(STEVE, 3, 10, 9400)
    for each in (clone, server):
        each.sync()
    assert totals() == SAMPLE | {STEVE: (4, 13, 9400)}


@pytest.mark.parametrize("order", [1, -1])
def test_a_copy_of_a_folder_that_has_moved_on_counts_once(folder, order):
    original, copy = folder("survival"), folder("clone")
    original.play(STEVE, 5, 20, 8000)
    for each in (original, copy)[::order]:
        each.connect().sync()
    assert totals() == totals("survival") == SAMPLE | {STEVE: (5, 20, 8000)}
    assert totals("clone") == SAMPLE


def test_a_linked_servers_files_imported_with_the_defaults_add_nothing(server, client):
    for solves in (3, 4):
        server.play(STEVE, solves, 20, 8000)
        report = import_typewriter(server.path, actor="test")
        assert "has from survival too, and they count once" in str(report)
        assert totals() == SAMPLE | {STEVE: (solves, 20, 8000)}
        server.sync()
        assert totals() == SAMPLE | {STEVE: (solves, 20, 8000)}
    for address in ("/", "/puzzles/DoorLevers/?period=day", f"/players/{STEVE}/"):
        assert "5b1f0c1e" not in client.get(address).text


def test_another_servers_artifact_uploaded_to_a_linked_one_counts_once(server, folder):
    clone = folder("clone")
    (clone.path / ARTIFACT).unlink()
    clone.connect().sync()
    clone.save(ARTIFACT, server.read(ARTIFACT))
    clone.sync()
    assert totals() == totals("clone") == SAMPLE
    assert "from survival too" in sources.notes_on("clone")[0]

    server.play(STEVE, 9, 30, 5000)
    server.sync()
    clone.save(ARTIFACT, server.read(ARTIFACT))
    clone.sync()
    assert totals() == totals("clone") == SAMPLE | {STEVE: (9, 30, 5000)}


def test_a_linked_servers_files_imported_again_under_another_name_add_nothing(server):
    for solves in (3, 7):
        server.play(STEVE, solves, 3 * solves, 9400)
        server.sync()
        import_typewriter(server.path, actor="test", server="backup")
        assert totals() == totals("backup") == SAMPLE | {STEVE: (solves, 3 * solves, 9400)}


def test_play_counts_from_the_first_solve_when_a_cleared_boards_server_is_wiped(server):
    strikes.clear_board("DoorLevers", actor="test")
    server.save(ARTIFACT, {"schemaVersion": 2, "stats": {}})
    server.sync()
    server.play(STEVE, 1, 3, 12000)
    server.sync()
    assert totals() == {STEVE: (1, 3, 12000)}
    strikes.undo_strike(strikes.in_force().get().pk, actor="test")
    assert totals() == SAMPLE | {STEVE: (3, 10, 9400)}


def test_a_removed_source_stays_out_when_it_is_read_again_and_an_import_says_so(server):
    sources.remove_source("survival", actor="test")
    server.play(STEVE, 3, 10, 5000)
    server.connect().sync()
    report = import_typewriter(server.path, actor="test", server="survival")
    assert "Staff removed the totals of survival" in str(report)
    assert (totals(), Solve.objects.count()) == ({}, 0)
    sources.restore_source("survival", actor="test")
    assert totals() == SAMPLE | {STEVE: (3, 10, 5000)}


def test_a_cleared_board_stays_clear_when_the_link_starts_afresh_and_says_that_it_is_read(
    server, client
):
    publish()
    strikes.clear_board("DoorLevers", actor="test")
    server.agent.figures.meet({})
    server.sync()
    server.connect().sync()
    assert totals() == {}
    server.play(ALEX, 2, 6, 5000)
    server.sync()
    assert totals() == {ALEX: (1, 3, 5000)}
    freshness = client.get("/api/v1/leaderboards/DoorLevers/").json()["freshness"]
    assert (freshness["live"], freshness["linked"][0]["name"]) == (True, "survival")


def test_an_earlier_import_and_restarts_count_nothing_twice(folder):
    server = folder("survival")
    import_typewriter(server.path, actor="test", server="survival")
    server.connect().sync()
    assert server.connect().sync() == []
    assert totals() == SAMPLE


def test_a_hub_restored_from_a_backup_is_sent_everything(server):
    server.agent.figures.meet({})
    assert [len(frame.rows) for frame in server.sync() if frame.type == "totals"] == [2]
    assert totals() == SAMPLE


@pytest.mark.parametrize("damage", ["half", "blank", "emptied", "gone", "older"])
def test_a_damaged_file_loses_nothing(server, damage):
    old = {path: (server.path / path).read_text() for path in (ARTIFACT, "facts.json")}
    server.play(STEVE, 3, 10, 5000)
    server.save("facts.json", {"DoorFact": {STEVE: {"value": 9, "lastUpdate": 1760009000}}})
    server.sync()
    new = {path: (server.path / path).read_text() for path in old}
    for path, older in old.items():
        texts = {"half": new[path][:40], "blank": "", "emptied": "{}", "older": older}
        server.save(path, texts[damage]) if damage in texts else (server.path / path).unlink()
    for _ in range(2):
        server.sync()
    assert len(server.troubles.all) == (2 if damage == "half" else 0)
    expected = SAMPLE | {STEVE: (3, 10, 5000)}, {STEVE: 9, ALEX: 3}
    assert (totals(), dict(Fact.objects.values_list("group", "value"))) == expected
    for path, text in new.items():
        server.save(path, text)
    server.sync()
    assert (totals(), dict(Fact.objects.values_list("group", "value"))) == expected
    assert server.troubles.all == []


def test_an_export_gives_back_the_artifacts_other_keys(server, tmp_path):
    extra = {"groupSolves": {"DoorLevers": ["red"]}}
    server.save(ARTIFACT, server.read(ARTIFACT) | extra)
    server.sync()
    server.save(ARTIFACT, "{}")
    server.sync()
    export_typewriter(server.path, server="survival")
    assert server.read(ARTIFACT).items() >= extra.items()


def test_the_networks_totals_exported_to_a_server_do_not_come_back(server, folder):
    other = folder("other", None)
    export_typewriter(other.path)
    other.connect().sync()
    assert totals() == SAMPLE
    other.play(STEVE, 3, 10, 9400)
    other.connect().sync()
    assert totals() == SAMPLE | {STEVE: (3, 10, 9400)}
    assert totals("other") == {STEVE: (1, 3, 0)}


def test_an_export_counts_once_when_it_is_repeated_or_its_server_is_added_again(server, folder):
    other = folder("other", None)
    for solves in (3, 5):
        server.play(STEVE, solves, 3 * solves, 9400)
        server.sync()
        export_typewriter(other.path)
        other.connect().sync()
    other.play(STEVE, 6, 18, 9400)
    other.sync()
    assert totals() == SAMPLE | {STEVE: (6, 18, 9400)}
    remove_server(server_named("other"), actor="test")
    other.connect().sync()
    assert totals() == SAMPLE | {STEVE: (6, 18, 9400)}


def test_names_come_from_the_usercache_but_not_an_erased_players(server):
    erase_player(UUID(ALEX), actor="test")
    server.name(Steve=STEVE, Alex=ALEX, Nobody="not a uuid")
    server.play(ALEX, 2, 6, 6100)
    server.sync()
    assert list(Player.objects.values_list("name", flat=True)) == ["Steve"]
    assert list(totals()) == [STEVE]


def test_a_large_artifact_goes_in_slices(folder):
    server = folder("survival")
    shutil.rmtree(server.path / "assets")
    row = {"DoorLevers": {"attempts": 3, "solves": 1, "bestTimeMs": 900}}
    server.save(ARTIFACT, {"stats": {str(UUID(int=n)): row for n in range(frames.SLICE + 1)}})
    sent = server.connect().sync()
    publish()
    assert [len(frame.rows) for frame in sent if frame.type == "totals"] == [frames.SLICE, 1]
    assert (len(totals()), Growth.objects.count()) == (frames.SLICE + 1, 0)
