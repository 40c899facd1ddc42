from playwright.sync_api import expect

from puzzles.content.releases import live_edition, snapshot_of
from tests.support import entries
from tests.support.draft import draft
from tests.support.editor import field, publish_in, wait_until_saved


def test_a_changed_field_is_checked_and_published(open_editor):
    draft(entries.levers(onComplete="reward", fact="opened"), entries.give(), entries.fact())
    page = open_editor("entries/door", color_scheme="dark")
    field(page, "amount").fill("2")
    wait_until_saved(page)
    page.get_by_role("button", name="Set amount to 3").wait_for()
    page.get_by_role("button", name="Set amount to 3").click()
    expect(field(page, "amount")).to_have_value("3")
    field(page, "levers.0.orderIndex").fill("7")
    publish_in(page)
    assert snapshot_of(live_edition()).pages[0].entries[0].data["levers"][0]["orderIndex"] == 7
