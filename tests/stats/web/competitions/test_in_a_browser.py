import re
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from stats.competitions.actions import confirm_result
from stats.competitions.models import Competition, Prize
from tests.stats.competitions.steps import DAY, HOUR, hold
from tests.stats.plays import ALEX, NAMES, STAFF, STEVE, name, play
from tests.support import pages
from tests.support.draft import publish
from tests.support.entries import levers
from tests.support.hub import PATIENCE
from tests.support.staff import sign_in

expect.set_options(timeout=PATIENCE * 1000)
LONGEST_NAME = "W" * 16


@pytest.fixture
def clock():
    """A real hub goes by the real one."""


def test_open_pages_follow_a_competition_from_the_form_to_its_podium(hub, open_page):
    rooms = [levers(f"room{n}", [(40 * n, 65, 0), (40 * n + 2, 65, 0)]) for n in range(13)]
    pages.page("Temple", *rooms[:11], type="manifest")
    publish()
    pages.page("Dungeon", *rooms[11:], type="manifest")
    name(NAMES | {STEVE: LONGEST_NAME})
    staff, phone = open_page(), open_page(viewport={"width": 360, "height": 740})
    sign_in(staff, hub)
    staff.goto(f"{hub.url}/console/competitions/new/")
    staff.get_by_label("Title").fill("Cup")
    staff.get_by_label("Start").fill(f"{timezone.localtime():%Y-%m-%dT%H:%M}")
    staff.get_by_label("Filter the puzzles").fill("dungeon")
    staff.get_by_role("button", name="All or none").click()
    expect(staff.locator("#advice")).to_contain_text("not published yet")
    staff.get_by_role("button", name="Add a prize").click()
    staff.get_by_label("From rank").last.fill("1")
    staff.get_by_label("Console command").last.fill("say hello")
    staff.get_by_label("When staff confirm it").check()
    staff.get_by_role("button", name="Create competition").click()
    staff.get_by_role("link", name="Schedule the publish").click()
    staff.get_by_role("dialog").get_by_label("Dungeon").check()
    staff.get_by_role("button", name="Schedule", exact=True).click()
    cup = Competition.objects.get()
    assert [entry.id for entry in cup.entries] == ["room11", "room12"]
    assert cup.prizes == [Prize(1, 1, "say hello")]

    phone.goto(f"{hub.url}/competitions/cup/?around=alex")
    expect(phone.locator(".entries a")).to_have_count(2)
    countdown = phone.get_by_role("timer")
    expect(countdown).not_to_have_text(countdown.inner_text())
    staff.goto(f"{hub.url}/console/competitions/cup/")
    listing = open_page()
    listing.goto(f"{hub.url}/competitions/")
    play(STEVE, entry="room11"), play(ALEX, entry="room11"), play(ALEX, entry="room12")
    expect(phone.locator(".entrants bdi")).to_have_text(["Alex", LONGEST_NAME])
    expect(phone.locator("#me .done")).to_have_count(2)
    expect(listing.locator(".contest bdi")).to_have_text(["Alex", LONGEST_NAME])

    Competition.objects.update(ends_at=timezone.now() + timedelta(seconds=1))
    expect(staff.get_by_role("button", name="Confirm the result")).to_be_visible()
    confirm_result("cup", actor=STAFF)
    expect(phone.locator(".podium bdi")).to_have_text(["Alex", LONGEST_NAME])
    expect(phone.locator(".live")).to_have_count(0)
    expect(listing.locator(".past-results bdi")).to_have_text(["Alex", LONGEST_NAME])
    expect(listing.locator(".contest")).to_have_count(0)
    assert phone.locator(".podium bdi").last.evaluate("at => at.scrollWidth <= at.clientWidth")
    assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_countdown_goes_by_the_hubs_clock_on_a_device_whose_own_is_wrong(hub, open_page):
    publish(levers())
    hold(entries=["door"], starts_at=timezone.now(), ends_at=timezone.now() + DAY + HOUR / 2)
    for error in (3 * DAY, -HOUR):
        page = open_page()
        page.clock.set_system_time(timezone.now() + error)
        page.goto(f"{hub.url}/competitions/cup/")
        expect(page.get_by_role("timer")).to_have_text(re.compile(r"1 day 00:[23]\d:\d\d"))
