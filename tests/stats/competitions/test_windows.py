"""A competition's edges on a linked server, through the real agent."""

from uuid import UUID

import pytest

from panel.console.competitions.status import needing_staff
from puzzles.formats.importing import import_typewriter
from puzzles.link import claims
from puzzles.servers.actions import rename_server, server_named
from stats.actions import strikes, suspect_times
from stats.competitions import actions, closing
from stats.competitions.models import Prize
from stats.competitions.windows import SAVE
from stats.core.database import to_milliseconds
from stats.ingest import sources
from tests.stats.competitions.steps import (
    DAY,
    END,
    HOUR,
    MINUTE,
    SECOND,
    START,
    change,
    cup,
    hold,
    table,
)
from tests.stats.plays import ALEX as ALEX_ID
from tests.stats.plays import STAFF, chained, name, play, read
from tests.stats.plays import STEVE as STEVE_ID
from tests.support.linking import publish
from tests.support.paper import ALEX, ARTIFACT, NEWCOMER, STEVE, Files

DOOR = "DoorLevers"


@pytest.fixture
def server(folder):
    """Steve has solved its door twice, and Alex once. A competition is scheduled."""
    linked = folder("survival")
    linked.name(Steve=STEVE, Alex=ALEX, Kim=NEWCOMER)
    linked.connect().sync()
    publish()
    linked.sync()
    hold(entries=[DOOR], ranking="most_solves")
    return linked


@pytest.fixture
def running(server, clock):
    clock.go(START)
    server.sync()
    clock.go(START + HOUR)
    return server


def solve(server, player, solves, at=None, time_ms=5000):
    """Save totals, with the date that an artifact has for a player who is still online."""
    server.play(player, solves, 10 * solves, time_ms)
    if at:
        content = server.read(ARTIFACT)
        content.setdefault("states", {})[player] = {DOOR: {"lastSolveTime": to_milliseconds(at)}}
        server.save(ARTIFACT, content)


def test_only_what_totals_gain_after_the_start_counts(running):
    solve(running, STEVE, 3, time_ms=9400)
    solve(running, NEWCOMER, 2)
    running.sync()
    assert table("solves", "total_time_ms") == [("Kim", 2, 5000), ("Steve", 1, None)]


def test_earlier_play_that_is_first_read_after_the_start_does_not_count(server, clock):
    solve(server, STEVE, 9)
    solve(server, ALEX, 5, at=START + MINUTE)
    clock.go(START + HOUR)
    server.sync()
    solve(server, STEVE, 11)
    server.sync()
    assert table("solves") == [("Steve", 2), ("Alex", 1)]
    assert "until 1\xa0hour after the start" in closing.up_for_review(cup()).notes[0]


def test_the_artifacts_own_dates_divide_the_first_save_after_the_start(server, clock):
    clock.go(START)
    server.sync()
    clock.go(START + 20 * SECOND)
    solve(server, STEVE, 3, at=START - 5 * SECOND)
    solve(server, ALEX, 2, at=START + 15 * SECOND)
    solve(server, NEWCOMER, 1, at=START + 5 * SECOND)
    server.sync()
    assert table() == ["Kim", "Alex"]


@pytest.mark.parametrize("error", [-DAY, DAY])
def test_the_dates_of_a_server_whose_clock_is_wrong_are_ignored(server, clock, error):
    clock.go(START)
    server.sync()
    solve(server, STEVE, 3, at=START + error)
    server.sync()
    assert table() == ["Steve"]


def test_the_close_waits_for_the_first_save_after_the_end(running, clock):
    clock.go(END + SECOND)
    running.sync()
    clock.go(END + 25 * SECOND)
    assert [each.server for each in closing.waiting_for(cup())] == ["survival"]
    solve(running, STEVE, 3)
    solve(running, ALEX, 4, at=END + 10 * SECOND)
    solve(running, NEWCOMER, 1, at=END + 10 * SECOND)
    running.sync()
    clock.go(END + SAVE)
    assert cup().state == "closing"
    running.sync()
    solve(running, NEWCOMER, 50)
    running.sync()
    assert table("solves") == [("Alex", 2), ("Steve", 1)]
    clock.go(END + HOUR)
    assert (cup().state, table("solves")) == ("final", [("Alex", 2), ("Steve", 1)])


def test_an_artifact_that_cannot_be_read_is_waited_for(running, clock):
    solve(running, STEVE, 3)
    whole = running.read(ARTIFACT)
    running.save(ARTIFACT, "{broken")
    running.sync()
    clock.go(END + HOUR)
    running.sync()
    clock.go(END + 2 * HOUR)
    claims.beat([running.hub.claim])
    assert "cannot read the totals" in closing.waiting_for(cup())[0].reason
    running.save(ARTIFACT, whole)
    running.sync(), running.sync()
    assert "until 2\xa0hours after the end" in closing.up_for_review(cup()).notes[0]
    clock.go(END + 3 * HOUR)
    assert (cup().state, table()) == ("final", ["Steve"])


def test_a_broken_file_of_facts_holds_up_neither_the_start_nor_the_close(server, clock):
    server.save("facts.json", "{broken")
    server.sync()
    for solves, moment in enumerate((START, START + HOUR, END + MINUTE), 3):
        clock.go(moment)
        solve(server, STEVE, solves)
        server.sync()
    assert server.link.trouble("figures")
    clock.go(END + 2 * MINUTE)
    assert (cup().state, table("solves")) == ("final", [("Steve", 2)])


def test_a_renamed_server_keeps_its_window(server, clock):
    solve(server, STEVE, 9)
    clock.go(START + HOUR)
    server.sync()
    rename_server(server_named("survival"), "smp", actor=STAFF)
    server.server_name = "smp"
    solve(server, STEVE, 10)
    server.connect().sync()
    assert table("solves") == [("Steve", 1)]
    clock.go(END)
    assert [each.server for each in closing.waiting_for(cup())] == ["smp"]


def test_what_is_read_after_staff_stopped_waiting_does_not_count(running, clock):
    solve(running, ALEX, 2, time_ms=10)
    running.sync()
    solve(running, STEVE, 9)
    clock.go(END + HOUR)
    actions.stop_waiting("cup", "survival", actor=STAFF)
    running.sync()
    assert (cup().state, table()) == ("review", ["Alex"])


@pytest.mark.parametrize(
    ("settle", "winners"),
    [
        (lambda: strikes.strike_score(UUID(ALEX), DOOR, actor=STAFF), []),
        (lambda: suspect_times.mark_fair(UUID(ALEX), DOOR, 10, actor=STAFF), ["Alex"]),
        (lambda: sources.remove_source("survival", actor=STAFF), []),
    ],
)
def test_an_impossible_time_in_totals_comes_up_for_review(running, clock, settle, winners):
    solve(running, ALEX, 2, time_ms=10)
    running.sync()
    clock.at = END + MINUTE
    running.sync()
    clock.go(END + 2 * MINUTE)
    [suspect] = closing.up_for_review(cup()).times
    assert (cup().state, suspect.player.name, suspect.time_ms) == ("review", "Alex", 10)
    settle()
    clock.go(END + 3 * MINUTE)
    assert (cup().state, table()) == ("final", winners)


def test_a_server_that_is_linked_midway_brings_only_its_new_play(running, folder):
    clone = folder("clone")
    solve(clone, STEVE, 40)
    clone.connect().sync()
    solve(clone, STEVE, 41)
    clone.sync()
    play(UUID(STEVE), entry=DOOR, server="hosted")
    assert table("solves") == [("Steve", 2)]


def test_rounds_that_meet_share_no_solve_that_the_artifact_dates(server, clock):
    end = START + 7 * DAY
    hold(slug="weekly", entries=[DOOR], ends_at=end, repeat="week")
    for moment in (START, end):
        clock.go(moment)
        server.sync()
    clock.go(end + 20 * SECOND)
    solve(server, STEVE, 3, at=end - 5 * SECOND)
    solve(server, ALEX, 2, at=end + 5 * SECOND)
    server.sync()
    assert (table(slug="weekly"), table(slug="weekly-2")) == (["Steve"], ["Alex"])


def test_the_first_import_after_the_start_is_what_later_ones_are_measured_from(clock, tmp_path):
    files = Files(tmp_path / "files")
    files.name(Steve=STEVE)
    import_typewriter(files.root, actor=STAFF)
    hold(entries=[DOOR])
    for solves in (5, 7):
        clock.go(START + solves * HOUR)
        solve(files, STEVE, solves)
        import_typewriter(files.root, actor=STAFF)
    assert table("solves") == [("Steve", 2)]


def test_a_chain_follows_from_the_puzzles_solved_in_time_on_one_server(clock):
    chained("vault", "maze")
    name({STEVE_ID: "Steve", ALEX_ID: "Alex"})
    clock.at = START - SECOND
    read("survival", (STEVE_ID, 9, 3, 9000))
    clock.at = START
    hold(entries=["temple"])
    read("survival", (ALEX_ID, 6, 2, 4000), reread=True)
    read("survival", (STEVE_ID, 3, 1, 5000), (ALEX_ID, 3, 1, 5000), entry="maze", reread=True)
    read("skyblock", (STEVE_ID, 3, 1, 2000), reread=True)
    assert table("solves", "total_time_ms") == [("Alex", 1, 9000)]
    strikes.strike_score(ALEX_ID, "temple", actor=STAFF)
    assert table() == []


@pytest.mark.parametrize(
    ("readings", "solved_at", "state"),
    [
        ((START, END + DAY), None, "review"),
        ((START, END + DAY), END + HOUR, "review"),
        ((START, END + DAY), END - HOUR, "final"),
        ((END - HOUR, END + MINUTE), None, "review"),
    ],
)
def test_prizes_wait_for_staff_if_a_late_reading_leaves_the_result_in_doubt(
    server, clock, readings, solved_at, state
):
    change(prizes=[Prize(1, 1, "give %player_name% cake")])
    for solves, moment in enumerate(readings, 1):
        clock.go(moment)
        solve(server, STEVE, 5 * solves, at=solved_at if moment > END else None)
        server.sync()
    clock.go(END + 2 * DAY)
    assert cup().state == state
    if state == "review":
        assert "did not read survival until" in closing.up_for_review(cup()).notes[0]
        assert [each.need for each in needing_staff()] == ["has a result to confirm"]
        assert actions.confirm_result("cup", actor=STAFF).is_final


def test_an_artifact_that_is_broken_when_the_link_returns_is_waited_for(running, clock):
    solve(running, STEVE, 3, at=END - MINUTE)
    whole = running.read(ARTIFACT)
    running.save(ARTIFACT, "{half")
    clock.go(END + HOUR)
    running.connect().sync()
    clock.go(END + HOUR + SECOND)
    assert cup().state == "closing"
    running.save(ARTIFACT, whole)
    running.sync(), running.sync()
    clock.go(END + HOUR + MINUTE)
    assert (cup().state, table()) == ("final", ["Steve"])
