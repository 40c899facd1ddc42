"""Schedules that take their dates from a competition."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from panel.tasks import publish_on_schedule
from puzzles.content.models import Release, Schedule
from stats.competitions.actions import (
    cancel_competition,
    change_competition,
    create_competition,
    delete_competition,
)
from stats.competitions.life_cycle import advance_all
from stats.competitions.terms import Terms
from tests.stats.plays import on
from tests.support.draft import ACTOR
from tests.support.entries import levers, say
from tests.support.pages import change, live, page, said


def day(number):
    return datetime(2026, 3, number, tzinfo=UTC)


WEEKEND = Terms("race", "Race", ["door"], day(7), day(9), repeat="week")


@pytest.fixture
def follow(api):
    def start(terms=WEEKEND):
        with on(2026, 3, 1):
            puzzles = page("dungeon", levers(), say("hoho"))
            create_competition(terms, actor=ACTOR)
            assert api.get("draft/review")["competitions"] == [{"slug": "race", "title": "Race"}]
            return api.post("schedules", {"pages": [puzzles], "competition": "race"}, 201)

    return start


def is_live_on(number, tasks=(publish_on_schedule, advance_all)):
    with on(2026, 3, number, 12):
        for task in 2 * tasks:
            task()
    return bool(live())


@pytest.mark.parametrize("order", [1, -1])
def test_the_pages_are_live_in_each_round_with_the_fixes_of_the_last(api, follow, order):
    tasks = (publish_on_schedule, advance_all)[::order]
    follow()
    assert [is_live_on(number, tasks) for number in (6, 7)] == [False, True]
    change("hoho", message="Mended")
    api.post("releases")
    change("hoho", message="Half done")
    assert not is_live_on(9, tasks)
    assert not api.post("releases")["is_new"]
    assert [is_live_on(number, tasks) for number in (13, 14)] == [False, True]
    assert (said("hoho"), api.get("schedules")[0]["competition"]) == ("Mended", "race-2")
    assert not is_live_on(16, tasks)


@pytest.mark.parametrize("order", [1, -1])
def test_rounds_that_passed_while_the_hub_was_down_are_left_out(follow, order):
    follow()
    assert is_live_on(21, (publish_on_schedule, advance_all)[::order])
    assert (Release.objects.count(), Schedule.objects.get().ends_at) == (1, day(23))


def test_it_stays_live_between_rounds_that_touch(follow):
    follow(replace(WEEKEND, ends_at=day(14)))
    assert [is_live_on(number) for number in (7, 14, 21)] == [True] * 3
    assert Release.objects.count() == 1


def test_it_takes_new_dates_and_ends_with_the_last_round(follow):
    follow()
    with on(2026, 3, 2):
        once = replace(WEEKEND, slug="new-name", starts_at=day(10), ends_at=day(12), repeat="none")
        change_competition("race", once, actor=ACTOR)
    assert [is_live_on(number) for number in (7, 10, 12, 17)] == [False, True, False, False]
    assert Schedule.objects.get().state == "ended"


def test_a_start_that_failed_is_tried_again_at_its_new_date(follow):
    follow()
    Schedule.objects.update(problem="The release would have had errors.")
    with on(2026, 3, 2):
        change_competition("race", replace(WEEKEND, title="Renamed"), actor=ACTOR)
        assert Schedule.objects.in_trouble()
        change_competition("race", replace(WEEKEND, starts_at=day(8)), actor=ACTOR)
    assert [is_live_on(number) for number in (7, 8)] == [False, True]


@pytest.mark.parametrize("end", [cancel_competition, delete_competition])
def test_it_never_opens_for_a_competition_that_is_called_off(api, follow, end):
    follow()
    with on(2026, 3, 2):
        end("race", actor=ACTOR)
    assert not is_live_on(7)
    api.post("releases")
    assert (live(), api.get("schedules")[0]["state"]) == ({}, "cancelled")


def test_a_schedule_needs_either_a_start_or_a_competition_that_is_to_come(api, follow):
    pages = follow()["selection"]["pages"]
    for times in ({}, {"competition": "race", "starts_at": "2100-01-01T00:00"}):
        assert "either" in api.post("schedules", {"pages": pages} | times, 400)["detail"]
    cancel_competition("race", actor=ACTOR)
    api.post("schedules", {"pages": pages, "competition": "race"}, 400)


def test_an_editor_cannot_move_a_publish_by_changing_its_competition(api_as, follow):
    follow()
    editor = api_as("editor")
    with on(2026, 3, 2):
        refusal = editor.patch("competitions/race", {"starts_at": day(2).isoformat()}, 403)
        editor.post("competitions/race/cancel", None, 403)
        editor.send("delete", "competitions/race", None, 403)
    assert "scheduled publish" in refusal["detail"]
    assert [is_live_on(number) for number in (3, 7, 10)] == [False, True, False]
    with on(2026, 3, 10, 13):
        editor.patch("competitions/race-2", {"starts_at": day(11).isoformat()}, 403)
