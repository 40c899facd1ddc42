"""Publishes that the hub makes and undoes by itself."""

from datetime import timedelta

import pytest
from django.utils import timezone

from panel.accounts.models import User
from panel.tasks import publish_on_schedule
from puzzles.content.actions import publishing, schedules
from puzzles.content.actions.drafts import StaleError
from puzzles.content.actions.publishing import publish_draft
from puzzles.content.models import Entry, Release, Schedule
from puzzles.content.queries.releases import live_release_id, snapshot_of
from puzzles.content.queries.snapshot import Snapshot
from puzzles.servers.actions import register_server, rename_server
from tests.support.draft import ACTOR
from tests.support.entries import chain, entry, fact, gate, levers, say, when
from tests.support.pages import change, change_page, live, page, said
from tests.support.schedules import pass_days
from tests.support.staff import audited, signed_in, words

SNIPPET = "content.puzzle.command.list.none"
LOBBY = {"lobby": ["hello"]}
OPEN = LOBBY | {"xmas": ["hoho"]}


def in_days(days):
    return (timezone.now() + timedelta(days)).isoformat()


def schedule(api, *pages, start=1, end=3, status=201, **more):
    """As the editor does it."""
    choice = ({"pages": pages} if pages else {}) | more
    times = {"starts_at": in_days(start), "ends_at": end and in_days(end)}
    digest = api.post("draft/review", choice)["digest"]
    return api.post("schedules", choice | times | {"digest": digest}, status)


def live_data(key):
    pages = snapshot_of(live_release_id()).pages
    return next(row.data for each in pages for row in each.entries if row.key == key)


@pytest.fixture
def lobby(api):
    pk = page("lobby", say("hello"))
    api.post("releases")
    return pk


@pytest.fixture
def xmas(lobby):
    return page("xmas", say("hoho", message="Reviewed"))


def test_pages_go_live_as_reviewed_and_come_off_while_other_publishes_stay(api, xmas):
    schedule(api, xmas, note="Christmas")
    change("hoho", message="Half done")
    page("xmas", levers("unfinished", blocks=[]))
    change("hello", message="Before")
    api.post("releases")
    pass_days(0.9)
    assert live() == LOBBY
    pass_days(0.2)
    assert (live(), said("hoho"), said("hello")) == (OPEN, "Reviewed", "Before")
    api.post("releases", {"pages": [page("shop", say("buy"))]})
    draft = Snapshot.of_draft()
    pass_days(2)
    pass_days(2)
    assert (live(), Snapshot.of_draft()) == (LOBBY | {"shop": ["buy"]}, draft)
    end, _, start = [(each["author"], each["note"]) for each in api.get("releases")[:3]]
    assert (start, end[1]) == (("owner", "Scheduled: Christmas"), "End of the schedule: Christmas")
    steps = [row for row in audited() if row[0] == "schedule"]
    assert steps == [("schedule", "start_schedule", "xmas"), ("schedule", "end_schedule", "xmas")]


def test_with_no_end_the_whole_draft_goes_live_and_stays(api, xmas):
    page("xmas", say("second"), say("third"))
    api.patch("snippets", {"key": SNIPPET, "was": "<red>No puzzles configured.", "value": "Ho"})
    assert schedule(api, end=None)["selection"] == {"pages": [xmas], "snippets": [SNIPPET]}
    assert not api.post("releases")["is_new"]
    pass_days(100)
    assert api.get("draft/problems")["is_live"]
    assert [each["state"] for each in api.get("schedules")] == ["published"]


def test_an_ordinary_publish_neither_opens_it_early_nor_reopens_it(api, xmas):
    schedule(api, xmas)
    review = api.get("draft/review")
    assert (review["differences"], review["held"][0]["pages"]) == ([], [xmas])
    assert (
        "has a schedule. It goes live on" in api.post("releases", {"pages": [xmas]}, 400)["detail"]
    )
    assert "Left out for its schedule: xmas." in str(publish_draft(actor=ACTOR))
    pass_days(2)
    pass_days(2)
    change("hello", message="After")
    api.post("releases")
    assert (live(), said("hello")) == (LOBBY, "After")
    assert "It came off on" in api.get("draft/review")["held"][0]["status"]
    api.post("releases", {"pages": [xmas]})
    assert (live(), api.get("draft/review")["held"]) == (OPEN, [])


def test_a_link_from_another_page_does_not_bring_it_along_early(api, lobby, xmas):
    schedule(api, xmas)
    change("hello", triggers=["hoho"])
    for choice in ({"pages": [lobby]}, {}):
        api.post("releases", choice)
        assert live() == LOBBY


def test_what_comes_along_follows_the_schedule_unless_others_need_it(api, lobby):
    puzzles = page("puzzles", levers("old"), gate("old"), type="manifest")
    api.post("releases")
    page("facts", fact("shared"), fact("own"), type="static")
    new = levers("new", criteria=when("shared", value=0) + when("own", value=0))
    xmas = page("xmas", new, type="manifest")
    change("gate", children=["old", "new"])
    schedule(api, xmas)
    change("hello", criteria=when("shared"))
    api.post("releases")
    before = live()
    assert (before["facts"], live_data("gate")["children"]) == (["shared"], ["old"])
    pass_days(2)
    assert (live()["facts"], live_data("gate")["children"]) == (["shared", "own"], ["old", "new"])
    page("puzzles", levers("later"))
    change("gate", children=["old", "new", "later"])
    api.post("releases", {"pages": [puzzles]})
    pass_days(2)
    assert live() == before | {"puzzles": ["old", "gate", "later"]}
    assert live_data("gate")["children"] == ["old", "later"]
    assert not api.post("releases")["is_new"]


def test_the_end_undoes_only_its_own_changes_to_a_page_that_was_live(api, lobby, xmas):
    page("lobby", say("summer"))
    api.post("releases", {"pages": [lobby]})
    change("hello", name="Festive", triggers=["hoho"])
    change("summer", {"deleted": True})
    schedule(api, lobby, xmas)
    pass_days(2)
    assert live() == OPEN
    change("hello", message="Mended")
    page("lobby", say("news"))
    page("xmas", say("extra"))
    api.post("releases")
    pass_days(2)
    assert live() == {"lobby": ["hello", "summer", "news"]}
    assert live_data("hello") == say("hello", message="Mended")


def test_the_end_leaves_the_artifact_and_what_a_waiting_schedule_needs(api, lobby):
    page("facts", fact(), entry("figures", "puzzle_artifact", artifactId="a"), type="static")
    first = page("first", levers("one", criteria=when("opened", value=0)), type="manifest")
    schedule(api, first)
    pass_days(2)
    schedule(api, page("second", say("two", criteria=when("opened"))), start=2, end=None)
    pass_days(1.5)
    pass_days(1)
    assert live() == LOBBY | {"facts": ["opened", "figures"], "second": ["two"]}


def test_puzzles_that_came_along_with_a_chain_wait_and_go_with_it(api, lobby):
    page("puzzles", levers(), type="manifest")
    schedule(api, page("xmas", chain("door")))
    assert not api.post("releases")["is_new"]
    pass_days(2)
    assert live() == LOBBY | {"puzzles": ["door"], "xmas": ["tour"]}
    pass_days(2)
    assert live() == LOBBY


def test_a_hub_that_was_down_across_both_moments_publishes_nothing_and_says_so(api, xmas):
    made = schedule(api, xmas)
    pass_days(4)
    assert not api.post("releases")["is_new"]
    assert Release.objects.count() == 1
    assert "xmas has failed" in words(api.client.get("/console/"))
    assert "The hub was not running" in words(api.client.get("/console/schedules/"))
    version = {"version": Schedule.objects.get().version}
    api.client.post(f"/console/schedules/{made['id']}/dismiss/", version)
    assert "has failed" not in words(api.client.get("/console/"))
    assert not api.post("releases")["is_new"]


@pytest.mark.parametrize("loss", [{"role": "editor"}, {"is_active": False}])
def test_it_waits_for_staff_if_its_author_may_no_longer_publish(api, api_as, xmas, loss):
    made = schedule(api_as("publisher"), xmas)
    User.objects.filter(username="publisher").update(**loss)
    pass_days(2)
    assert live() == LOBBY
    assert "publisher scheduled it, and may no longer" in api.get("schedules")[0]["problem"]
    assert api.post(f"schedules/{made['id']}/advance")["problem"] == ""
    assert live() == OPEN
    pass_days(2)
    assert live() == LOBBY


def test_a_step_that_would_break_the_release_is_told_and_can_be_tried_again(api, lobby, xmas):
    made = schedule(api, xmas)
    pass_days(2)
    page("puzzles", levers(onComplete="hoho"), type="manifest")
    api.post("releases")
    pass_days(2)
    assert "xmas" in live()
    shown = words(api.client.get("/console/schedules/"))
    assert "is still live. The release would have had errors:" in shown
    assert "There is no entry hoho." in shown
    change("door", onComplete="")
    api.post("releases")
    assert api.post(f"schedules/{made['id']}/advance")["state"] == "ended"
    assert "xmas" not in live()


def test_two_workers_make_a_step_once(api, xmas, monkeypatch):
    schedule(api, xmas)
    prepare = schedules.PreparedRelease

    def overtaken(*args):
        monkeypatch.undo()
        schedules.run_due_schedules(lambda author: True)
        return prepare(*args)

    monkeypatch.setattr(schedules, "PreparedRelease", overtaken)
    pass_days(2)
    assert (Release.objects.count(), live(), Schedule.objects.get().state) == (2, OPEN, "live")


def test_a_slow_step_takes_one_of_a_workers_threads(api, xmas, monkeypatch):
    schedule(api, xmas)
    prepare, begun = schedules.PreparedRelease, []

    def outlasting_a_beat(*args):
        begun.append(args)
        if len(begun) == 1:
            publish_on_schedule()
        return prepare(*args)

    monkeypatch.setattr(schedules, "PreparedRelease", outlasting_a_beat)
    pass_days(2)
    assert (len(begun), live()) == (1, OPEN)


def test_a_schedule_that_cannot_be_read_is_told_and_stops_no_other(api, xmas):
    broken = schedule(api, xmas)["id"]
    pass_days(2)
    schedule(api, page("shop", say("buy")), start=1.5, end=None)
    Schedule.objects.filter(pk=broken).update(before={})
    pass_days(2)
    assert "shop" in live()
    assert "The hub's log has the cause." in words(api.client.get("/console/schedules/"))


def test_a_new_page_comes_off_whole_although_a_restore_brought_it_in_early(api, xmas):
    last_year = api.post("releases")["number"]
    api.post("releases/1/restore")
    page("xmas", say("more"))
    schedule(api, xmas)
    api.post(f"releases/{last_year}/restore")
    pass_days(2)
    assert live()["xmas"] == ["hoho", "more"]
    pass_days(2)
    assert live() == LOBBY


def test_a_publish_that_was_under_way_at_the_end_does_not_reopen_it(api, xmas, monkeypatch):
    schedule(api, xmas)
    pass_days(2)
    prepare = publishing.PreparedRelease
    monkeypatch.setattr(publishing, "PreparedRelease", lambda *a: pass_days(2) or prepare(*a))
    with pytest.raises(StaleError):
        publish_draft(actor=ACTOR)
    assert live() == LOBBY


def test_scheduling_the_same_pages_again_replaces_the_schedule(api, xmas):
    other = page("other", say("more"))
    schedule(api, xmas, other)
    change("hoho", message="Better")
    assert "scheduled together" in schedule(api, xmas, status=400)["detail"]
    schedule(api, xmas, other, start=2)
    assert [each["state"] for each in api.get("schedules")] == ["cancelled", "waiting"]
    pass_days(2.5)
    assert said("hoho") == "Better"
    change("hoho", message="Best")
    assert "has a schedule already" in schedule(api, xmas, status=400)["detail"]
    pass_days(1)
    schedule(api, xmas)
    pass_days(2)
    assert (live(), said("hoho")) == (OPEN, "Best")


def test_it_follows_a_renamed_server_and_lets_a_trial_carry_on(api, lobby):
    survival = register_server("survival", actor=ACTOR)
    register_server("build", actor=ACTOR)
    schedule(api, page("xmas", say("hoho"), servers=["survival", "build"]))
    change("hello", message="Tried")
    api.post("releases", {"trial_server": "build"})
    assert live("build") == LOBBY
    rename_server(survival, "smp", actor=ACTOR)
    pass_days(2)
    assert (live("smp"), live("build"), said("hello", "build")) == (OPEN, OPEN, "Tried")
    pass_days(2)
    assert (live("smp"), live("build"), said("hello", "build")) == (LOBBY, LOBBY, "Tried")


def test_it_opens_although_its_page_was_deleted_from_the_draft(api, xmas):
    schedule(api, xmas)
    change_page(xmas, deleted=True)
    pass_days(2)
    assert (live(), Entry.objects.live().count()) == (OPEN, 1)


def test_the_console_calls_it_off_and_refuses_a_button_that_is_out_of_date(api, xmas):
    url = f"/console/schedules/{schedule(api, xmas)['id']}"
    assert "Publish now" not in words(signed_in("editor").get("/console/schedules/"))
    pass_days(2)
    late = api.client.post(f"{url}/advance/", {"version": 1}, follow=True)
    assert ("has just changed" in words(late), live()) == (True, OPEN)
    api.client.post(f"{url}/cancel/", {"version": 2})
    pass_days(2)
    assert (live(), Schedule.objects.get().state) == (OPEN, "cancelled")


def test_a_cancelled_schedule_is_ordinary_draft_work(api, xmas):
    api.post(f"schedules/{schedule(api, xmas)['id']}/cancel")
    pass_days(2)
    assert live() == LOBBY
    api.post("releases")
    assert live() == OPEN


@pytest.mark.parametrize("moment", ["2099-03-29T01:30", "2099-10-25T01:30"])
def test_a_time_that_the_clocks_skip_or_repeat_is_refused(api, xmas, settings, moment):
    settings.TIME_ZONE = "Europe/London"
    answer = api.post("schedules", {"pages": [xmas], "starts_at": moment}, 400)
    assert "may be ambiguous or it may not exist" in str(answer)


def test_what_cannot_be_scheduled_is_refused_with_its_cause(api, api_as, lobby, xmas):
    def refusal(*pages, **more):
        return schedule(api, *pages, status=400, **more)["detail"]

    register_server("build", actor=ACTOR)
    assert "start has passed" in refusal(xmas, start=-1, end=None)
    assert "must be after the start" in refusal(xmas, start=2, end=1)
    assert "Check the year" in refusal(xmas, end=40_000)
    assert "live already" in refusal(lobby)
    assert "trial cannot be scheduled" in refusal(xmas, trial_server="build")
    assert "error: " in refusal(page("broken", levers(blocks=[])))
    api.post("schedules", {"pages": [xmas], "starts_at": in_days(1), "digest": "other"}, 409)
    schedule(api_as("editor"), xmas, status=403)
    assert api.get("schedules") == []
