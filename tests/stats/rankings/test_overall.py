from itertools import count
from uuid import UUID

import pytest

from stats.actions import moderation, strikes
from stats.core import query_cache
from stats.rankings import overall, period_scores
from stats.rankings.overall import OverallRanking
from tests.stats.plays import ALEX, DUCK, STAFF, STEVE, chained, listed, on, play, read
from tests.support.hub import Hub

pytestmark = pytest.mark.usefixtures("vault")
BOTH = pytest.mark.parametrize("period", ["", "2026-W11"])


def table(period=""):
    return [(row.name, *row.figures) for row in OverallRanking(period).after(b"", 50).rows]


@BOTH
def test_puzzles_count_before_solves_and_then_who_got_there_first(period):
    with on(2026, 3, 9):
        for player, entry in [(STEVE, "vault")] * 3 + [(ALEX, "vault"), (STEVE, "secret")]:
            play(player, entry=entry)
        play(ALEX, entry="maze")
        play(STEVE, entry="maze", ending="abandoned")
    with on(2026, 3, 10):
        play(DUCK)
        play(DUCK, entry="maze")
    assert table(period) == [("Alex", 2, 2), (".Rock_Duck_84", 2, 2), ("Steve", 1, 3)]


def test_a_period_has_only_its_own_runs_and_growth_and_the_chains_that_they_finish():
    chained("vault", "maze")
    with on(2026, 3, 2):
        play(STEVE)
        read("lobby", (ALEX, 9, 3, 900))
    with on(2026, 3, 9):
        play(STEVE, entry="maze")
        read("lobby", (ALEX, 12, 4, 900))
        read("lobby", (ALEX, 3, 1, 900), entry="maze", reread=True)
    assert table("2026-W11") == [("Alex", 3, 3), ("Steve", 1, 1)]
    assert table("2026-W10") == [("Steve", 1, 1)]
    assert table() == [("Alex", 3, 6), ("Steve", 2, 2)]


@BOTH
def test_moderation_reaches_kept_standings_at_once(period, monkeypatch, cache_clock):
    monkeypatch.setattr(query_cache, "CHEAP", -1)
    monkeypatch.setattr(query_cache, "_REST", 10**9)
    with on(2026, 3, 9):
        run = play(STEVE)
        play(DUCK, entry="maze")
        play(ALEX)
    assert len(table(period)) == 3
    moderation.merge_players(DUCK, STEVE, actor=STAFF)
    assert table(period) == [("Steve", 2, 2), ("Alex", 1, 1)]
    assert OverallRanking(period).row_of(DUCK).uuid == STEVE
    moderation.void_run(run, actor=STAFF)
    moderation.hide_player(ALEX, actor=STAFF)
    assert table(period) == [("Steve", 1, 1)]
    strikes.strike_score(STEVE, "maze", actor=STAFF)
    assert table(period) == []


def test_the_top_of_kept_standings_follows_play_and_nobody_is_listed_twice(
    monkeypatch, cache_clock
):
    monkeypatch.setattr(query_cache, "CHEAP", -1)
    monkeypatch.setattr(query_cache, "_REST", 10**9)
    monkeypatch.setattr(overall, "FRESH", 2)
    read("lobby", (STEVE, 9, 3, 900), (ALEX, 9, 2, 900), (DUCK, 9, 1, 900))
    assert table()[0] == ("Steve", 1, 3)
    play(ALEX, entry="maze")
    assert table() == [("Alex", 2, 3), ("Steve", 1, 3), (".Rock_Duck_84", 1, 1)]
    assert [OverallRanking().row_of(each).rank for each in (ALEX, STEVE, DUCK)] == [1, 2, 3]


def test_a_uuid_that_other_bytes_spell_by_chance_is_not_found():
    read("lobby", (STEVE, 9, 3, 900))
    across = UUID(bytes=bytes(8) + STEVE.bytes[:8])
    assert OverallRanking().row_of(across) is None


def test_totals_too_large_to_add_up_are_capped():
    for entry in ("vault", "maze"):
        read("lobby", (STEVE, 1, 2**63 - 1, 900), entry=entry)
    assert table() == [("Steve", 2, 2**63 - 1)]


@pytest.mark.django_db(transaction=True)
def test_a_large_period_is_worked_out_by_another_process(monkeypatch, tmp_path):
    url = Hub.on_test_database(tmp_path).env["PUZZLEHUB_DATABASE_URL"]
    monkeypatch.setenv("PUZZLEHUB_DATABASE_URL", url)
    listed("vault")
    with on(2026, 3, 9):
        play(STEVE)
    monkeypatch.setattr(period_scores, "QUIET", 0)
    monkeypatch.setattr(period_scores, "LARGE", 0)
    monkeypatch.setattr(period_scores, "tally_of", None)
    assert table("2026-03") == [("Steve", 1, 1)]


def test_a_visitor_who_pages_through_busy_periods_leaves_the_hub_rests(monkeypatch):
    rests = []
    monkeypatch.setattr(period_scores, "QUIET", 0)
    monkeypatch.setattr(period_scores, "_keeper", period_scores._Keeper())
    monkeypatch.setattr(period_scores, "thread_time", count(step=100).__next__)
    monkeypatch.setattr(period_scores, "sleep", rests.append)
    with on(2026, 3, 9):
        play(STEVE)
    assert table("2026-W11") == table("2026-03") == [("Steve", 1, 1)]
    assert table("2026-02") == []
    assert [rest > 100 for rest in rests] == [False, True]
