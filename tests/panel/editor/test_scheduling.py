"""A dungeon that opens and closes by itself, from the editor's review to Celery."""

from datetime import UTC, datetime, timedelta

from django.utils import timezone
from playwright.sync_api import expect

from puzzles.content.actions.publishing import publish_draft
from puzzles.content.models import Release, Schedule
from tests.stats.competitions.steps import hold
from tests.support import pages
from tests.support.editor import serious_faults
from tests.support.entries import levers, say
from tests.support.hub import eventually
from tests.support.staff import sign_in


def test_a_dungeon_opens_by_itself_and_closes_though_the_hub_was_down(idle_hub, request):
    idle_hub.env["PUZZLEHUB_TIME_ZONE"] = "Asia/Tokyo"
    pages.page("lobby", say("hello"))
    publish_draft(actor="test")
    pages.page("dungeon", levers(), type="manifest")
    pages.change("hello", message="Half done")

    page = request.getfixturevalue("open_editor")()
    page.get_by_role("button", name="Publish", exact=True).click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Only chosen pages").check()
    dialog.get_by_role("checkbox", name="dungeon").check()
    dialog.get_by_label("When").select_option("At a set time")
    expect(dialog).to_contain_text("Times are in Asia/Tokyo")
    dialog.get_by_label("Goes live").fill("2100-12-24T18:00")
    dialog.get_by_label("Comes off").fill("2100-12-31T18:00")
    assert serious_faults(page) == []
    dialog.get_by_role("button", name="Schedule").click()
    expect(dialog).to_contain_text("It goes live on 24 Dec 2100 at 18:00")
    assert Schedule.objects.get().starts_at == datetime(2100, 12, 24, 9, tzinfo=UTC)

    dialog.get_by_role("button", name="Done").click()
    page.get_by_role("button", name="Publish", exact=True).click()
    expect(dialog).to_contain_text("This publish leaves it out.")
    dialog.get_by_label("Only chosen pages").check()
    dialog.get_by_role("checkbox", name="dungeon").check()
    expect(dialog).to_contain_text("Lever Order on dungeon")
    expect(dialog.get_by_role("button", name="Publish now")).to_be_disabled()

    Schedule.objects.update(starts_at=timezone.now())
    eventually(lambda: "dungeon" in pages.live())
    idle_hub.kill()
    Schedule.objects.update(ends_at=timezone.now())
    idle_hub.start()
    eventually(lambda: "dungeon" not in pages.live())
    assert (Release.objects.count(), pages.said("hello")) == (3, "hello")


def test_a_competitions_page_opens_the_review_with_its_pages_ticked(hub, page):
    dungeon = pages.page("dungeon", levers(), type="manifest")
    pages.page("unfinished", say("hello"))
    start = timezone.now() - timedelta(hours=1)
    cup = hold(entries=["door"], starts_at=start, ends_at=start + timedelta(days=1))
    sign_in(page, hub)
    page.goto(f"{hub.url}/editor/#review")
    page.get_by_label("When").select_option("During The Cup")
    expect(page.get_by_role("dialog")).to_contain_text("This schedules the whole draft")

    page.goto(f"{hub.url}/console/competitions/cup/")
    page.get_by_role("link", name="Schedule the publish").click()
    page.get_by_role("dialog").get_by_role("button", name="Schedule").click()
    expect(page.get_by_role("dialog")).to_contain_text("Its start has passed")
    made = Schedule.objects.get()
    assert (made.competition, made.selection["pages"]) == (cup, [dungeon])
