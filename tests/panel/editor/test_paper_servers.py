"""The editor, for an owner whose servers run Paper."""

from playwright.sync_api import expect

from puzzles.content.models import Entry, Page, Snippet
from tests.support.draft import draft
from tests.support.editor import choose, field, serious_faults, wait_until_saved
from tests.support.entries import entry, fact, give, item, levers, setter
from tests.support.linking import edit_draft, publish
from tests.support.paper_rows import linked

ALL = 2**31 - 1


def stored(key):
    return Entry.objects.get(key=key).data


def components(data):
    return [(each["case"], *each["value"].values()) for each in data["item"]["value"]["components"]]


def test_the_form_shows_what_a_server_will_remove_and_give(open_editor):
    old = item("EMERALD")
    del old["value"]["components"][1]
    draft(entry("toll", "remove_item", item=old), entry("gift", "give_item"))
    linked()
    page = open_editor("entries/toll")
    inspector = page.get_by_role("complementary", name="Inspector")
    every_one = page.get_by_label("Remove every one", exact=True)
    expect(every_one).to_be_checked()
    expect(inspector.get_by_label("Amount")).to_have_count(0)
    inspector.get_by_role("button", name="Yes, remove every one").click()
    expect(inspector.get_by_text("No amount is set")).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    inspector.get_by_role("button", name="Remove only 1").click()
    expect(inspector.get_by_label("Amount")).to_have_value("1")
    wait_until_saved(page)
    assert components(stored("toll")) == [("material", "EMERALD"), ("amount", 1)]
    every_one.check()
    expect(inspector.get_by_label("Amount")).to_have_count(0)
    wait_until_saved(page)
    assert components(stored("toll"))[1] == ("amount", ALL)

    page.keyboard.press("Control+k")
    choose(page, "New Remove Item")
    expect(inspector.get_by_text("Choose what to remove.")).to_be_visible()
    inspector.get_by_label("Name", exact=True).fill("Key")
    inspector.get_by_label("Material").click()
    choose(page, "tripwire hook")
    expect(inspector.get_by_text("Choose what to remove.")).to_have_count(0)
    wait_until_saved(page)
    assert components(Entry.objects.latest("pk").data) == [
        ("material", "TRIPWIRE_HOOK"), ("amount", 1), ("item_name", "Key"),
    ]  # fmt: skip


def test_one_click_mends_an_entry_or_a_snippet_and_can_be_undone(open_editor):
    draft(entry("wall", "set_block", material="minecraft:stone", triggers=None))
    Snippet.objects.create(key="content.puzzle.play.max_attempts", value="§cNo more")
    page = open_editor("entries/wall")
    page.get_by_role("button", name='Write "STONE"').click()
    page.get_by_role("button", name="Use the default").click()
    expect(page.get_by_role("button", name="Use the default")).to_have_count(0)
    wait_until_saved(page)
    assert stored("wall") == entry("wall", "set_block", material="STONE")
    page.keyboard.press("Control+z")
    expect(page.get_by_role("button", name="Use the default")).to_be_visible()
    wait_until_saved(page)

    page.get_by_role("link", name="Texts").click()
    first = page.get_by_role("main").get_by_role("listitem").first
    first.get_by_role("button", name="Change the codes to tags").click()
    expect(first.get_by_role("button", name="Change the codes to tags")).to_have_count(0)
    assert Snippet.objects.get().value == "<red>No more"


def test_paying_once_on_a_linked_server_and_what_it_lacks(open_editor):
    door = levers(fact="opened", onComplete="reward", solveOnce=True, timeLimit=30)
    draft(door, give(), servers=["survival"])
    draft(fact(), setter("spend", "opened", 0))
    linked()
    page = open_editor("entries/door?view=playtest")
    solve_once = page.locator('[data-path="solveOnce"]')
    expect(solve_once).to_contain_text("Not on Paper servers")
    page.get_by_text("On survival (linked), this plays differently in 3 ways").click()
    expect(page.get_by_text("Solve once is ignored")).to_be_visible()
    expect(page.get_by_text("When the time limit runs out the board stays")).to_be_visible()
    assert serious_faults(page) == []

    solve_once.get_by_role("button", name="Pay only once").click()
    expect(field(page, "onComplete")).to_have_text("door_pay")
    expect(page.get_by_text("Criteria are checked when a player joins")).to_be_attached()
    expect(page.get_by_text("Solve once is ignored")).to_have_count(0)
    wait_until_saved(page)
    paid = Entry.objects.get(key=stored("door")["criteria"][0]["fact"])
    assert paid.page == Page.objects.get(name="survival_facts", servers__name="survival")
    assert stored(stored("door")["onComplete"])["triggers"] == ["reward"]

    page.keyboard.press("Control+k")
    page.get_by_role("dialog").get_by_role("combobox").fill("new word game")
    expect(page.get_by_role("option", name="New Word Game")).to_contain_text("Not on Paper servers")


def test_the_review_and_a_restore_say_what_happens_on_linked_servers(open_editor, folder):
    servers = folder("lobby"), folder("survival")
    servers[1].edit("DoorLevers", cooldownOnFail=9)
    for each in servers:
        each.connect().sync()
    page = open_editor("releases")
    page.get_by_role("button", name="Publish", exact=True).click()
    forecast = page.get_by_role("region", name="Linked servers")
    expect(forecast).to_contain_text("No file will change on lobby, survival.")
    publish()
    edit_draft("DoorLevers", "lobby", timeLimit=22)
    page.reload()
    page.get_by_role("button", name="Publish", exact=True).click()
    expect(forecast).to_contain_text("lobby will be written to: 1 page")
    publish()
    page.reload()
    page.get_by_role("button", name="Restore release 1").click()
    expect(page.get_by_text("also undoes what was published in Typewriter's panel")).to_be_visible()
