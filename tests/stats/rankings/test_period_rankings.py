from unittest import mock
from uuid import UUID

import pytest
from django.db import OperationalError

from stats import tasks
from stats.models import Bucket, RankedPeriod, RankKey, Standing
from stats.rankings import period_rankings
from stats.rankings.definitions import FASTEST, Scope
from stats.rankings.reading import ScopedRanking
from stats.web import charts
from tests.stats.plays import on, play, record, report

DAY = Scope("vault", "2026-03-09")
PLAYERS = [UUID(int=number << 120) for number in range(1, 8)]


@pytest.fixture(autouse=True)
def _played(vault):
    with on(2026, 3, 9, 12):
        record(*(report(player, 1000 * number) for number, player in enumerate(PLAYERS, 1)))


@pytest.fixture
def busy(monkeypatch):
    monkeypatch.setattr(period_rankings, "QUIET", 3)


def stored():
    return Standing.in_every_scope.count(), RankKey.objects.count(), Bucket.objects.count()


def pages():
    ranking = ScopedRanking.of(FASTEST, DAY)
    first = ranking.after(b"", 3)
    second = ranking.after(bytes.fromhex(first.after), 3)
    assert ranking.before(bytes.fromhex(second.before), 3) == first
    return first, second, ranking.around(PLAYERS[5], 3), charts.distribution(DAY)


def test_a_quiet_period_stores_nothing_and_reads_as_a_busy_one_does(request):
    before, quiet = stored(), pages()
    assert [row.rank for row in quiet[2].rows] == [5, 6, 7]
    assert stored() == before
    assert not Standing.in_every_scope.exclude(period="").exists()
    request.getfixturevalue("busy")
    assert pages() == quiet
    assert Standing.in_every_scope.filter(period=DAY.period, server="").count() == 7


def test_a_busy_period_follows_play_and_is_dropped_once_over_and_unread(busy):
    before = stored()
    with on(2026, 3, 9, 13):
        pages()
    with on(2026, 3, 9, 23):
        tasks.drop_unasked_periods()
        play(PLAYERS[6], 500)
        assert RankedPeriod.objects.count() == 1
    with on(2026, 3, 10, 1):
        last = pages()
        tasks.drop_unasked_periods()
        assert RankedPeriod.objects.count() == 1
    assert last[0].rows[0].uuid == PLAYERS[6]
    with on(2026, 3, 10, 3):
        tasks.drop_unasked_periods()
    assert (stored(), RankedPeriod.objects.count()) == (before, 0)
    assert pages() == last


def test_a_busy_period_is_read_on_a_full_disk_and_finished_later(busy):
    with mock.patch.object(period_rankings, "write_in_slices", side_effect=OperationalError):
        from_memory = pages()
    assert RankedPeriod.objects.get().state == "ranking"
    assert pages() == from_memory
    assert RankedPeriod.objects.get().state == "ready"
