from uuid import UUID

from stats import tasks
from stats.actions import strikes
from stats.core import slices
from stats.ingest import sources
from stats.rankings import recounts
from tests.stats.plays import STAFF, board, listed, read
from tests.support.staff import signed_in, words

NOTICE = "working standings out afresh"


def test_a_large_recount_is_finished_by_the_worker_and_play_meanwhile_counts(db, monkeypatch):
    listed("vault")
    monkeypatch.setattr(recounts, "_FIRST", 2)
    monkeypatch.setattr(slices, "SECONDS", 0)
    players, staff = [UUID(int=number << 120) for number in range(1, 6)], signed_in()
    read("survival", *((player, 3, 1, 5000) for player in players))

    strikes.clear_board("vault", actor=STAFF)

    assert len(board()) == 3
    assert NOTICE in words(staff.get("/console/puzzles/"))
    read("survival", (players[4], 6, 2, 4000), reread=True)
    tasks.carry_on_recounts()
    assert board() == [("05000000", 1, 4000)]
    assert NOTICE not in words(staff.get("/console/puzzles/"))


def test_a_change_that_is_undone_during_its_recount_leaves_no_trace(vault, monkeypatch):
    monkeypatch.setattr(recounts, "_FIRST", 2)
    monkeypatch.setattr(slices, "SECONDS", 0)
    read("survival", *((UUID(int=number << 120), 3, number, 5000) for number in range(1, 6)))
    before = board()
    sources.remove_source("survival", actor=STAFF)
    sources.restore_source("survival", actor=STAFF)
    tasks.carry_on_recounts()
    assert (board(), recounts.is_under_way()) == (before, False)
