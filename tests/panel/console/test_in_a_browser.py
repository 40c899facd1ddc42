import re
import socket

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from panel.accounts.models import User
from puzzles.servers.actions import add_server
from tests.stats.plays import ALEX, NAMES, STEVE, listed, name, play
from tests.support.draft import ACTOR, publish
from tests.support.entries import LEVERS, NEAR_LEVERS, levers
from tests.support.events import click, clicks, join
from tests.support.hub import PATIENCE
from tests.support.staff import sign_in, words

pytestmark = pytest.mark.once
expect.set_options(timeout=PATIENCE * 1000)
DESKTOP, PHONE = {"width": 1440, "height": 900}, {"width": 360, "height": 740}


def fits(page):
    page.wait_for_load_state()  # Text can be there before its styles are.
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_void_and_its_undo_at_desktop_and_phone_width(hub, open_page):
    listed("vault")
    name(NAMES)
    for player, time_ms in ((STEVE, 9000), (STEVE, 2500), (ALEX, 4000), (ALEX, 5000)):
        play(player, time_ms)

    def leaders():
        rows = hub.get("/api/v1/leaderboards/vault/").json()["results"]
        return [(row["player"]["name"], row["best_time_ms"]) for row in rows]

    def public_page():
        return words(hub.get(reverse("leaderboard", args=["vault"])))

    # The phone has no JavaScript, which the console must not need.
    for account, options in {
        "desk": {"viewport": DESKTOP},
        "phone": {"viewport": PHONE, "java_script_enabled": False},
    }.items():
        page = open_page(**options)
        sign_in(page, hub, "moderator", account)
        page.goto(f"{hub.url}/console/players/")
        page.get_by_label("Name or UUID").fill("stev")
        page.get_by_role("button", name="Search").click()
        page.get_by_role("link", name="Steve").click()
        best = page.locator("#runs tr", has_text="2.500 s")
        best.get_by_role("button", name="Void").click()
        page.get_by_role("dialog").get_by_label("Reason").fill("A macro")
        page.get_by_role("dialog").get_by_role("button", name="Void").click()

        expect(page.get_by_text("The run is void")).to_be_visible()
        assert leaders() == [("Alex", 4000), ("Steve", 9000)]
        assert "2.500 s" not in public_page()
        assert fits(page)

        best.get_by_role("button", name="Restore").click()
        expect(page.get_by_text("The run counts again")).to_be_visible()
        assert leaders() == [("Steve", 2500), ("Alex", 4000)]
        assert "2.500 s" in public_page()


def test_the_live_view_follows_play_under_a_sub_path(idle_hub, page):
    publish(levers())
    token, hub = add_server("survival", actor=ACTOR), idle_hub
    with socket.create_server(("127.0.0.1", 0)) as free:
        hub.port = free.getsockname()[1]
    hub.env["PUZZLEHUB_URL"] = f"{hub.url}/hub"
    sign_in(page, hub.start(), "viewer")
    page.goto(f"{hub.url}/hub/console/")
    servers, sessions, events = (
        page.locator(f"[data-region={region}]") for region in ("servers", "sessions", "events")
    )
    expect(page.get_by_text("This page updates by itself")).to_be_visible()
    expect(servers).to_contain_text("It has never connected.")

    wire = hub.wire(token)
    wire.send(join("<b>Steve", NEAR_LEVERS))
    expect(servers).to_contain_text("It plays release 1.")
    expect(sessions).to_contain_text("Door")
    expect(sessions.get_by_role("link", name="<b>Steve")).to_have_attribute(
        "href", re.compile("^/hub/console/players/")
    )
    wire.send(click("<b>Steve", LEVERS[2]))
    expect(events).to_contain_text("a mistake")
    wire.skew = 60_000  # Past the mistake's cooldown.
    wire.send(*clicks("<b>Steve", LEVERS))
    expect(sessions).to_contain_text("Nobody is at a puzzle")
    expect(events.locator("li")).to_contain_text(["solved Door", "a mistake", "started", "joined"])

    hub.kill()
    expect(page.get_by_text("Not live")).to_be_visible()


def test_staff_work_behind_a_proxy_that_forbids_referrers(hub, open_page):
    def add_header(route):
        if route.request.method != "GET":
            return route.fallback()
        answer = route.fetch()
        headers = answer.headers | {"referrer-policy": "no-referrer"}
        return route.fulfill(response=answer, headers=headers)

    User.objects.create_user("Owner", password="lever lever door", role="owner")
    page = open_page()
    page.route("**/accounts/login/**", add_header)
    page.goto(f"{hub.url}/accounts/login/?next=/console/staff/")
    page.get_by_label("Username").fill("owner")
    page.get_by_label("Password").fill("lever lever door")
    page.keyboard.press("Enter")
    page.get_by_label("For whom").press("Enter")
    expect(page.get_by_text("Copy it now.")).to_be_visible()
    page.reload()
    expect(page.get_by_text("That form was sent before")).to_be_visible()

    page.goto(f"{hub.url}/console/words/dictionary/")
    box = page.get_by_label("Words", exact=True)
    box.fill("cat d0g")
    box.press("Enter")
    expect(page.get_by_label("Allow or block")).to_be_focused()
    page.get_by_label("Allow or block").select_option("Block")
    box.press("Enter")
    expect(page.get_by_text("blocks cannot spell: d0g")).to_be_visible()
    expect(box).to_have_value("cat d0g")
    box.fill("cat dog")
    box.press("Enter")
    expect(page.get_by_text("Blocked, at once on every server: cat, dog")).to_be_visible()
