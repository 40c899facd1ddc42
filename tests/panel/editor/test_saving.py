"""Nothing typed is lost: to a colleague, a second tab, an outage or an expired login."""

from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from panel.accounts.models import User
from puzzles.content.models import Entry
from tests.support import entries
from tests.support.draft import draft, publish
from tests.support.editor import field, wait_until_saved

SAVES = "**/api/v1/entries/"


def stored():
    return Entry.objects.get().data


def status(page):
    return page.get_by_role("banner").get_by_role("status")


def test_two_browsers_edit_one_entry_at_once(open_editor):
    publish(entries.levers())
    steve, alex = (open_editor("entries/door", "editor", name) for name in ("steve", "alex"))
    expect(steve.get_by_role("complementary").get_by_label("alex is here")).to_be_visible()
    field(alex, "levers.0.orderIndex").fill("5")
    expect(field(steve, "levers.0.orderIndex")).to_have_value("5")

    # Steve's save is held on its way, so Alex's lands first and his is stale.
    held = []
    steve.route(SAVES, lambda route, _request: held.append(route), times=1)
    with steve.expect_request(SAVES):
        field(steve, "levers.1.orderIndex").fill("6")
    expect(status(steve)).to_have_text("Saving…")
    field(alex, "levers.2.orderIndex").fill("7")
    wait_until_saved(alex)
    expect(status(steve)).to_have_text("Saving…")
    with steve.expect_response(lambda response: response.status == 409):
        held.pop().continue_()
    wait_until_saved(steve)
    assert [lever["orderIndex"] for lever in stored()["levers"]] == [5, 6, 7]
    expect(field(alex, "levers.1.orderIndex")).to_have_value("6")

    # His undo takes back his own change alone.
    steve.keyboard.press("Control+z")
    expect(field(alex, "levers.1.orderIndex")).to_have_value("1")
    assert [lever["orderIndex"] for lever in stored()["levers"]] == [5, 1, 7]

    for mine, theirs, button, kept in [("8", "9", "Keep mine", 8), ("10", "11", "Take theirs", 11)]:
        steve.route(SAVES, lambda route: route.abort())
        field(steve, "amount").fill(mine)
        field(alex, "amount").fill(theirs)
        expect(steve.get_by_text(f"Theirs: {theirs}")).to_be_visible()
        steve.unroute(SAVES)
        expect(field(steve, "amount")).to_have_value(mine)
        expect(status(steve)).to_have_text("Not saved")
        assert stored()["amount"] == int(theirs)
        steve.get_by_role("button", name=button).click()
        wait_until_saved(steve)
        expect(field(alex, "amount")).to_have_value(str(kept))
        assert stored()["amount"] == kept

    # His typing stays in its lever while she moves that down the list.
    field(steve, "levers.0.position").fill("")
    steve.keyboard.type("100 64")
    alex.get_by_role("button", name="Move Levers 1 down").click()
    expect(field(steve, "levers.1.position")).to_be_focused()
    steve.keyboard.type(" -2")
    expect(field(alex, "levers.1.position")).to_have_value("100 64 -2")
    expect(field(alex, "levers.0.position")).to_have_value("12 65 -10")

    # A slip takes back what was saved on the way to it, and Ctrl+Z then takes only the text.
    steve.keyboard.type("o5")
    expect(steve.get_by_text("Until then it stays 10 65 -10.")).to_be_visible()
    expect(field(alex, "levers.1.position")).to_have_value("10 65 -10")
    steve.keyboard.press("Control+z")
    expect(field(steve, "levers.1.position")).to_have_value("10 65 -10")
    expect(field(steve, "amount")).to_have_value("11")

    steve.get_by_role("button", name="History").click()
    expect(steve.get_by_role("region", name="History")).to_contain_text("alex changed it")
    steve.get_by_role("button", name="Restore version 1", exact=True).click()
    wait_until_saved(steve)
    assert stored() == entries.levers()

    # The steps before a Discard lead to a draft that is gone.
    expect(field(alex, "levers.0.position")).to_have_value("10 65 -10")
    field(alex, "amount").fill("12")
    alex.get_by_role("link", name="Releases").click()
    alex.get_by_role("button", name="Discard draft changes").click()
    alex.get_by_role("button", name="Discard", exact=True).click()
    expect(alex.get_by_text("The draft is as release 1 had it.")).to_be_visible()
    expect(alex.get_by_role("button", name="Undo")).to_be_disabled()
    assert stored() == entries.levers()
    alex.close()
    expect(steve.get_by_label("alex is here")).to_have_count(0)


def test_an_edit_outlives_an_outage_a_lost_answer_a_reload_and_a_sign_out(hub, open_editor):
    draft(entries.say("greeting"))
    page = open_editor("entries/greeting")
    message = field(page, "message")

    hub.kill()
    message.fill("typed in the dark")
    expect(page.get_by_text("The hub cannot be reached")).to_be_visible()
    expect(status(page)).to_have_text("Not saved")
    hub.start()
    wait_until_saved(page)
    assert stored()["message"] == "typed in the dark"

    def lose_the_answer(route):
        route.fetch()
        message.fill("committed, and typed on")
        route.abort()

    page.route(SAVES, lose_the_answer, times=1)
    message.fill("committed")
    expect(message).to_have_value("committed, and typed on")
    wait_until_saved(page)
    assert stored()["message"] == "committed, and typed on"

    page.route(SAVES, lambda route: route.abort())
    message.fill("before the reload")
    page.on("dialog", lambda warning: warning.accept())
    page.reload()
    expect(message).to_have_value("before the reload")
    page.unroute(SAVES)
    wait_until_saved(page)
    assert stored()["message"] == "before the reload"

    user = User.objects.get()
    user.set_password("three levers and a door")
    user.save()
    Session.objects.all().delete()
    message.fill("after the login expired")
    expect(status(page)).to_have_text("Not saved")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in again").click()
    opened.value.get_by_label("Username").fill("owner")
    opened.value.get_by_label("Password").fill("three levers and a door")
    opened.value.keyboard.press("Enter")
    wait_until_saved(page)
    assert stored()["message"] == "after the login expired"
