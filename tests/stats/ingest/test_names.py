from datetime import UTC, datetime

import pytest

from stats.models import Player
from tests.stats.plays import STEVE, cached_names, name, on

pytestmark = pytest.mark.django_db


def cached(called, *date):
    dates = {str(STEVE): datetime(*date, tzinfo=UTC)} if date else None
    cached_names({STEVE: called}, dates=dates)
    return Player.objects.get().name


def test_the_newest_name_wins_in_whatever_order_they_come():
    assert cached("Undated") == "Undated"
    assert cached("March", 2025, 3, 1) == "March"
    assert (cached("January", 2025, 1, 1), cached("Undated")) == ("March", "March")
    with on(2025, 5, 1):
        name({STEVE: "May"})
    assert (cached("April", 2025, 4, 1), cached("June", 2025, 6, 1)) == ("May", "June")
    assert Player.objects.get().seen_at == datetime(2025, 5, 1, tzinfo=UTC)


def test_a_date_in_the_future_does_not_outrank_later_files():
    with on(2025, 1, 1):
        cached("Ahead", 2099, 1, 1)
    assert cached("Later", 2025, 2, 1) == "Later"
