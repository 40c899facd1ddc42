from unittest import mock
from uuid import UUID

import pytest
from django.utils import timezone

from stats import tasks
from stats.core import processes, time_zone
from stats.models import RankedPeriod, SiteSettings, Standing
from stats.rankings import period_rankings, period_scores
from stats.rankings.definitions import FASTEST, Scope
from stats.rankings.reading import ScopedRanking
from stats.web.site import change_site
from tests.stats.plays import STAFF, listed, on, play
from tests.support.hub import Hub, eventually
from tests.support.staff import cookie_of, signed_in, words

DAY = Scope("vault", "2026-03-09")
#: In Auckland, the first plays on the 9th, the second on the 9th as in UTC, the third on the 10th.
EARLY, NOON, LATE, NEW = (UUID(int=number << 120) for number in range(1, 5))


@pytest.fixture(autouse=True)
def _as_it_was(settings, monkeypatch):
    settings.TIME_ZONE = "UTC"
    monkeypatch.setitem(time_zone._adopted, "choice", "")


@pytest.fixture
def ranked(transactional_db, monkeypatch):
    """The day is stored, and also kept in memory."""
    monkeypatch.setattr(period_scores, "QUIET", 1)
    monkeypatch.setattr(period_scores, "_keeper", period_scores._Keeper())
    listed("vault")
    for player, moment in {EARLY: (8, 23), NOON: (9, 1), LATE: (9, 12)}.items():
        with on(2026, 3, *moment):
            play(player)
    with on(2026, 3, 9, 2):
        assert today() == {NOON, LATE}
        tasks.rank_asked_periods()
        yield


def today():
    return {row.uuid for row in ScopedRanking.of(FASTEST, DAY).after(b"", 10).rows}


def is_stored():
    return period_rankings.keys_of(FASTEST, DAY) is period_rankings.STORED


@pytest.mark.parametrize("changed", ["setting", "variable"])
def test_a_stored_day_is_right_at_once_and_is_ranked_again(ranked, settings, changed):
    assert is_stored()
    if changed == "setting":
        change_site(time_zone="Pacific/Auckland", actor=STAFF)
    else:
        settings.TIME_ZONE = "Pacific/Auckland"
    assert (today(), is_stored()) == ({EARLY, NOON}, False)
    play(NEW)
    tasks.rank_asked_periods()
    assert (today(), is_stored()) == ({EARLY, NOON, NEW}, True)


def test_play_under_another_zone_is_not_lost_on_the_way_back(ranked):
    change_site(time_zone="Pacific/Auckland", actor=STAFF)
    play(NEW)
    change_site(time_zone="", actor=STAFF)
    assert today() == {NOON, LATE, NEW}
    tasks.rank_asked_periods()
    assert (today(), is_stored()) == ({NOON, LATE, NEW}, True)


def test_what_nobody_asks_for_again_is_dropped(ranked):
    change_site(time_zone="Pacific/Auckland", actor=STAFF)
    tasks.drop_unasked_periods()
    assert not RankedPeriod.objects.exists()
    assert not Standing.in_every_scope.exclude(period="").exists()


def test_the_owner_chooses_it_and_can_go_back_to_the_variable(transactional_db, settings):
    settings.ENVIRONMENT_TIME_ZONE = "Europe/Paris"
    owner = signed_in()
    shown = owner.get("/console/site/")
    assert "As the hub was set up (Europe/Paris)" in words(shown)
    form = shown.context["form"].initial
    refused = owner.post("/console/site/", form | {"time_zone": "Nether"})
    assert list(refused.context["form"].errors) == ["time_zone"]
    for choice, said in (("Asia/Tokyo", "Asia/Tokyo it is now 21:00"), ("", "Paris it is now 13")):
        with on(2026, 3, 9, 12):
            answer = owner.post("/console/site/", form | {"time_zone": choice}, follow=True)
        assert said in words(answer)


def test_a_zone_that_this_machine_lacks_leaves_the_variable(db, caplog):
    SiteSettings.objects.create(pk=1, time_zone="Mars/Olympus")
    time_zone.refresh()
    assert (timezone.get_default_timezone_name(), "Mars" in caplog.text) == ("UTC", True)


def test_a_running_hub_and_a_child_process_take_up_a_change(transactional_db, tmp_path):
    def zone():
        return hub.get("/api/v1/draft/review/", headers=cookie).json()["time_zone"]

    cookie = cookie_of(signed_in())
    with Hub.on_test_database(tmp_path, PUZZLEHUB_TIME_ZONE="Europe/Paris") as hub:
        hub.start()
        assert zone() == "Europe/Paris"
        change_site(time_zone="Asia/Tokyo", actor=STAFF)
        eventually(lambda: zone() == "Asia/Tokyo")
        with mock.patch.dict("os.environ", hub.env):
            asked = processes.call(timezone.get_default_timezone_name, with_django=True)
        assert asked == "Asia/Tokyo"
        change_site(time_zone="", actor=STAFF)
        eventually(lambda: zone() == "Europe/Paris")
