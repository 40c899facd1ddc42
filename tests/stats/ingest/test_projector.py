from datetime import timedelta
from threading import Thread, current_thread
from unittest import mock
from uuid import UUID, uuid4

import pytest
from django.db import OperationalError, connections
from django.utils import timezone
from msgspec.structs import replace

from stats.actions import moderation, strikes
from stats.core.slices import SliceSize
from stats.core.transactions import writing
from stats.ingest import outcomes, overlay, projector, projector_lock, runs
from stats.ingest.outcomes import Join, append, append_word
from stats.ingest.projector import drain
from stats.models import Outcome, Player, Run, Solve, Standing
from stats.rankings import feed, standings
from stats.rankings.results import AreaResult, PuzzleResult, RunReport, WordResult
from tests.stats.plays import ALEX, DUCK, STAFF, STEVE, board, listed, on, play, report
from tests.support.hub import eventually


def names_in_json(client):
    rows = client.get("/api/v1/leaderboards/vault/").json()["results"]
    return [row["player"]["name"] for row in rows]


def test_play_appends_one_row_and_a_reader_still_sees_it_all(vault, client):
    append([Join(str(kai := uuid4()), "Kai", "survival")], [report(kai, 900), report(STEVE)])
    assert (Outcome.objects.count(), Player.objects.count(), Run.objects.count()) == (1, 3, 0)
    assert names_in_json(client) == ["Kai", "Steve"]
    assert not Outcome.objects.exists()


def test_a_runs_reports_count_once_however_they_are_batched(vault):
    begun = report(STEVE, ending="open", attempts=1)
    append([], [begun])
    drain()
    append([], [replace(begun, result=PuzzleResult("open", 0, 2))])
    for _ in range(2):
        with on(2026, 3, 9):
            append([], [replace(begun, result=PuzzleResult("solved", 5000, 4))])
        append([], [begun])
        drain()
    assert Standing.objects.values_list("solves", "attempts").get() == (1, 4)
    assert Run.objects.get().ended_at == Solve.objects.get().at
    assert Run.objects.get().ended_at.year == 2026


def test_a_word_is_taken_once_whether_pending_or_counted(vault):
    word = RunReport(str(uuid4()), "words", str(STEVE), "survival", 1, 0, WordResult("CAT", 100))
    assert (append_word(word), append_word(word)) == (True, False)
    drain()
    assert not append_word(word)
    assert Standing.objects.get().words == 1


def test_a_run_that_ended_before_a_strike_but_committed_after_it_does_not_count(vault):
    with on(2026, 3, 9):
        play(STEVE)
    with on(2026, 3, 11):
        strikes.strike_score(STEVE, "vault", actor=STAFF)
    with on(2026, 3, 10):
        append([], [report(STEVE, 1000), report(ALEX, 7000)])
    with on(2026, 3, 12):
        play(STEVE, 6000)
    assert board() == [("Steve", 1, 6000), ("Alex", 1, 7000)]
    assert [(each.time_ms, each.is_record) for each in feed.after(0)] == [
        (7000, True), (6000, True),
    ]  # fmt: skip


def test_an_erasure_takes_what_is_pending_too(vault):
    append([Join(str(kai := uuid4()), "Kai", "survival")], [report(kai)])
    moderation.erase_player(kai, actor=STAFF)
    assert not Outcome.objects.exists()
    append([Join(str(kai), "Kai", "survival")], [report(kai)])
    assert overlay.player_named("Kai", outcomes.pending().values()) is None
    drain()
    assert (Player.objects.count(), Run.objects.count()) == (3, 0)


def test_what_cannot_be_read_or_stored_stops_nothing_else(vault, caplog):
    append([], [report(STEVE)])
    Outcome.objects.update(contents='[[], [["half a report"]]]')
    append([], [report(ALEX), report(STEVE, release=-1), report(DUCK, 6000)])
    drain()
    assert [name for name, *_ in board()] == ["Alex", ".Rock_Duck_84"]
    assert not Outcome.objects.exists()
    assert "cannot be read" in caplog.text
    assert "cannot be stored" in caplog.text


def test_a_run_that_cannot_be_ranked_is_kept_for_a_rebuild(vault, caplog):
    append([], [report(STEVE)])
    with mock.patch.object(runs, "count_gains", side_effect=ValueError):
        drain()
    assert (Run.objects.count(), board()) == (1, [])
    assert "rebuild_standings" in caplog.text
    with writing():
        standings.restate([STEVE])
    assert [name for name, *_ in board()] == ["Steve"]


def test_a_fault_in_counting_leaves_leaderboards_up_and_loses_nothing(vault, client):
    append([], [report(STEVE)])
    with mock.patch.object(runs, "count_gains", side_effect=KeyError):
        assert names_in_json(client) == []
    assert names_in_json(client) == ["Steve"]


def test_what_is_played_during_a_drain_is_not_left_to_a_staff_write(vault, monkeypatch):
    monkeypatch.setattr(projector, "_size", SliceSize(first=1))
    crowd, found = [[report(uuid4()) for _ in range(9)]], []

    def drain_beside_play():
        found.append(Outcome.objects.count())
        drain()
        append([], crowd.pop() if crowd else [])

    monkeypatch.setattr(projector, "drain", drain_beside_play)
    with projector.writing_counted():
        # The last of them is the one under the lock.
        assert (found, Run.objects.count()) == ([0, 1, 0], 9)


def test_a_full_disk_leaves_leaderboards_up_and_loses_nothing(vault, client):
    play(STEVE)
    append([], [report(ALEX, 900)])
    with mock.patch.object(projector, "delete", side_effect=OperationalError("disk is full")):
        assert names_in_json(client) == ["Steve"]
        assert client.get("/puzzles/vault/").status_code == 200
    assert names_in_json(client) == ["Alex", "Steve"]


def test_play_sees_pending_records_and_ranks_but_no_hidden_players(vault):
    def win(player, time_ms, steps):
        return replace(report(player), result=AreaResult("solved", time_ms, steps, 1, 0, False))

    append([], [win(STEVE, 5000, 9), win(DUCK, 100, 1)])
    moderation.hide_player(DUCK, actor=STAFF)
    append([], [win(ALEX, 4000, 20), win(ALEX, 6000, 30), win(DUCK, 90, 1)])

    def seen():
        each = overlay.Overlay("vault", str(STEVE), list(outcomes.pending().values()))
        return each.area_records(), each.own_row(), each.top(10)

    pending = seen()
    assert pending[0] == ([5000, 1, 9, 0], [4000, 1, 9, None])
    assert (pending[1].rank, [row.name for row in pending[2]]) == (2, ["Alex", "Steve"])
    drain()
    assert seen() == pending


def test_several_projectors_count_each_outcome_once(transactional_db):
    def project():
        for _ in range(10):
            projector.project()
        connections.close_all()

    listed("vault")
    with projector.running():
        threads = [Thread(target=project) for _ in range(2)]
        for thread in threads:
            thread.start()
        for _ in range(60):
            with writing():
                append([], [report(UUID(int=1))])
        for thread in threads:
            thread.join()
        eventually(lambda: not Outcome.objects.exists())
    assert Standing.objects.get().solves == Solve.objects.count() == 60


def test_a_reader_leaves_the_counting_to_a_running_projector(transactional_db, client, monkeypatch):
    def project(count=projector.project):
        counters.add(current_thread().name)
        return count()

    counters = set()
    listed("vault")
    monkeypatch.setattr(projector, "project", project)
    monkeypatch.setattr(projector, "STALLED", 60)
    with projector.running():
        eventually(projector_lock.is_held)
        with writing():
            append([Join(str(STEVE), "Steve", "survival")], [report(STEVE)])
        assert names_in_json(client) == ["Steve"]
    assert (counters, projector_lock.is_held()) == ({"projector"}, False)


def test_behind_a_stalled_projector_live_pages_go_on_and_json_is_whole(
    transactional_db, client, monkeypatch
):
    listed("vault")
    append([Join(str(STEVE), "Steve", "survival")], [report(STEVE)])
    monkeypatch.setattr(projector, "STALLED", 0)
    with projector_lock.new():
        for page in ("/", "/puzzles/vault/"):
            assert client.get(page).status_code == 200
        assert Outcome.objects.exists()
        assert names_in_json(client) == ["Steve"]


def test_it_rests_less_the_further_it_is_behind(vault, monkeypatch):
    def rest_when_behind(seconds):
        append([], [report(STEVE)])
        Outcome.objects.update(at=timezone.now() - timedelta(seconds=seconds))
        # It gets the lock at once, and works for 30 ms.
        monkeypatch.setattr(projector, "monotonic", iter([0, 0, 0.03]).__next__)
        return projector.project()

    monkeypatch.setattr(projector, "_size", SliceSize(first=50))
    with mock.patch.object(timezone, "now", return_value=timezone.now()):
        assert list(map(rest_when_behind, (0, 1, 60))) == pytest.approx([0.27, 0.12, 0.02])


def test_a_waiting_reader_ends_the_projectors_rest(transactional_db, monkeypatch):
    def project(count=projector.project):
        counters.add(current_thread().name)
        return count() + 3600

    counters = set()
    listed("vault")
    monkeypatch.setattr(projector, "project", project)
    with projector.running():
        with writing():
            append([], [report(STEVE)])
        eventually(lambda: not Outcome.objects.exists())
        with writing():
            append([], [report(STEVE)])
        monkeypatch.setattr(projector, "STALLED", 60)
        drain()
        assert (Standing.objects.get().solves, counters) == (2, {"projector"})
