import pickle
from unittest import mock
from uuid import UUID

import pytest
from django.db import OperationalError

from stats import tasks
from stats.actions import moderation
from stats.core.audit import audit
from stats.models import Bucket, RankedPeriod, RankKey, Standing
from stats.rankings import period_rankings, period_scores
from stats.rankings.definitions import FASTEST, Scope
from stats.rankings.reading import ScopedRanking
from stats.web import charts, panels
from tests.stats.plays import STAFF, on, play, record, report

DAY = Scope("vault", "2026-03-09")
PLAYERS = [UUID(int=number << 120) for number in range(1, 8)]


@pytest.fixture(autouse=True)
def _played(vault):
    with on(2026, 3, 9, 12):
        record(*(report(player, 1000 * number) for number, player in enumerate(PLAYERS, 1)))


@pytest.fixture
def busy(monkeypatch):
    monkeypatch.setattr(period_scores, "QUIET", 3)
    monkeypatch.setattr(period_scores, "_keeper", period_scores._Keeper())
    monkeypatch.setattr(period_scores, "_REST_PER_WORK", 0)


def stored():
    return Standing.in_every_scope.count(), RankKey.objects.count(), Bucket.objects.count()


def pages():
    ranking = ScopedRanking.of(FASTEST, DAY)
    first = ranking.after(b"", 3)
    second = ranking.after(bytes.fromhex(first.after), 3)
    assert ranking.before(bytes.fromhex(second.before), 3) == first
    return first, second, ranking.around(PLAYERS[5], 3), charts.distribution(DAY)


def test_a_period_that_is_over_stores_nothing_and_reads_the_same_if_busy(request):
    before, quiet = stored(), pages()
    assert [row.rank for row in quiet[2].rows] == [5, 6, 7]
    request.getfixturevalue("busy")
    assert pages() == quiet
    assert (stored(), RankedPeriod.objects.count()) == (before, 0)


def test_a_busy_period_is_worked_out_again_only_when_it_may_have_changed(busy):
    with mock.patch.object(period_scores, "work_out", wraps=period_scores.work_out) as work:
        pages()
        audit(STAFF, "edit_entry", "a door")
        assert not ScopedRanking.of(FASTEST, DAY._replace(server="nowhere")).after(b"", 3).rows
        assert work.call_count == 1
    moderation.hide_player(PLAYERS[0], actor=STAFF)
    assert pages()[0].rows[0].uuid == PLAYERS[1]
    with on(2026, 3, 9, 23):
        play(PLAYERS[6], 500)
    assert pages()[0].rows[0].uuid == PLAYERS[6]


def test_only_so_many_standings_are_kept_in_memory(busy, monkeypatch):
    monkeypatch.setattr(period_scores, "MOST_KEPT", 14)
    for period in ("2026-03-09", "2026-W11", "2026-03"):
        ScopedRanking.of(FASTEST, Scope("vault", period))
    assert [period for _, period, _ in period_scores._keeper._kept] == ["2026-W11", "2026-03"]


def test_a_large_period_is_left_to_a_child_process(request, monkeypatch):
    def call(function, *arguments, **_):
        return pickle.loads(pickle.dumps(function(*arguments)))

    quiet = pages()
    request.getfixturevalue("busy")
    monkeypatch.setattr(period_scores, "LARGE", 5)
    with mock.patch.object(period_scores.processes, "call", side_effect=call) as child:
        assert (pages(), child.call_count) == (quiet, 1)


def test_a_busy_period_is_stored_behind_its_reader_until_it_is_over(busy):
    before = stored()
    with on(2026, 3, 9, 13):
        first = pages()
        assert stored() == before
        tasks.rank_asked_periods()
        assert Standing.in_every_scope.filter(period=DAY.period, server="").count() == 7
        assert (pages(), period_rankings.keys_of(FASTEST, DAY)) == (first, period_rankings.STORED)
    with on(2026, 3, 9, 23):
        tasks.drop_unasked_periods()
        play(PLAYERS[6], 500)
        last = pages()
    assert (last[0].rows[0].uuid, RankedPeriod.objects.count()) == (PLAYERS[6], 1)
    with on(2026, 3, 10, 1):
        tasks.drop_unasked_periods()
        assert pages() == last
    assert (stored(), RankedPeriod.objects.count()) == (before, 0)


def test_live_updates_do_not_wait_for_a_large_period_that_is_being_stored(busy, monkeypatch):
    monkeypatch.setattr(period_scores, "LARGE", 5)
    topic = f"entry=vault&period={DAY.period}"
    with on(2026, 3, 9, 13):
        period_rankings.ask(DAY.entry, DAY.period)
        assert panels.render_live(topic).keys() == {"badge", "freshness", "latest"}
        tasks.rank_asked_periods()
        assert {"rows", "charts"} < panels.render_live(topic).keys()


def test_a_month_that_nobody_reads_is_dropped(busy):
    before = stored()
    with on(2026, 3, 9, 13):
        ScopedRanking.of(FASTEST, Scope("vault", "2026-03"))
        tasks.rank_asked_periods()
    assert stored() != before
    with on(2026, 3, 11):
        tasks.drop_unasked_periods()
    assert (stored(), RankedPeriod.objects.count()) == (before, 0)


def test_a_busy_period_is_read_on_a_full_disk(busy):
    with on(2026, 3, 9, 13):
        with mock.patch.object(period_rankings, "writing", side_effect=OperationalError):
            from_memory = pages()
        assert not RankedPeriod.objects.exists()
        assert pages() == from_memory
