import socket

from playwright.sync_api import expect

from puzzles.servers.actions import add_server
from stats.actions import moderation
from tests.stats.plays import ALEX, STAFF, name, play
from tests.support.draft import ACTOR, publish
from tests.support.entries import LEVERS, NEAR_LEVERS, levers
from tests.support.events import clicks, join
from tests.support.hub import PATIENCE, Hub

expect.set_options(timeout=PATIENCE * 1000)


def test_a_solve_appears_on_open_pages_at_desktop_and_phone_width(
    transactional_db, tmp_path, open_page
):
    publish(levers(publicTitle="The vault"))
    name({ALEX: "Alex"})
    play(ALEX, 60_000, "door")
    with Hub.on_test_database(tmp_path, PUZZLEHUB_URL="http://127.0.0.1/hub") as hub:
        hub.port = free_port()
        hub.start()
        desktop, phone = open_page(), open_page(viewport={"width": 360, "height": 740})
        home, plain = open_page(), open_page(java_script_enabled=False)
        own = "puzzles/door/?around=alex"
        for page, path in [(desktop, own), (phone, "puzzles/door/"), (home, "")]:
            page.goto(f"{hub.url}/hub/{path}")
            expect(page.locator(".live")).to_be_visible()

        wire = hub.wire(add_server("survival", actor=ACTOR))
        wire.send(join("Steve", NEAR_LEVERS))
        wire.skew = 2000
        wire.send(*clicks("Steve", LEVERS))

        for page in (desktop, phone, home):
            expect(page.locator(".ranks bdi")).to_have_count(2)
            expect(page.locator(".solves li").first).to_contain_text("Steve Record")
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        expect(phone.locator(".ranks bdi")).to_have_text(["Steve", "Alex"])
        expect(desktop.locator("#me .rank")).to_have_text("2")
        desktop.get_by_role("link", name="Week").click()
        expect(desktop.locator("#me .rank")).to_have_text("2")
        expect(desktop.get_by_role("heading", name="All-time record")).to_be_visible()
        plain.goto(f"{hub.url}/hub/puzzles/door/")
        plain.get_by_label("Your name or UUID").fill("alex")
        plain.get_by_role("button", name="Around me").click()
        expect(plain.locator("#me .rank")).to_have_text("2")

        notice = phone.get_by_role("status")
        expect(notice).to_be_empty()
        hub.stop()
        expect(phone.locator(".live")).to_be_hidden()
        expect(notice).to_have_text("This page is not updating. Reconnecting…")
        expect(notice).to_be_in_viewport(ratio=1)
        hub.start()
        expect(phone.locator(".live")).to_be_visible()
        expect(notice).to_be_empty()
        moderation.hide_player(ALEX, actor=STAFF)
        expect(phone.locator(".ranks bdi")).to_have_text(["Steve"])
        phone.locator(".ranks a").click()
        expect(phone.get_by_role("heading", level=1)).to_have_text("Steve")
        publish(levers(unlisted=True))
        expect(desktop.locator(".ranks")).to_have_count(0)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
