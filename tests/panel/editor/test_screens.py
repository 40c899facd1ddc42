"""The screens beside the graph, and what holds for all of them."""

import shutil
import socket
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from puzzles.content.actions.drafts import store_entries
from puzzles.content.models import Entry, Release, Snippet
from puzzles.rules import catalog
from puzzles.servers.actions import register_server
from stats.models import ImportedTotal
from tests.puzzles.formats.folders import DOOR, files_in, tarred, under
from tests.support import entries
from tests.support.draft import draft, publish
from tests.support.editor import build_editor, field, serious_faults, wait_until_saved
from tests.support.hub import ROOT
from tests.support.staff import sign_in


def test_a_hosts_archive_is_imported_as_pages_alone_and_reviewed(open_editor, hub, tmp_path):
    staged = {"staging/DoorData.json": files_in(DOOR)["pages/DoorData.json"]}
    archive = tarred(tmp_path / "plugins.tar.gz", under("Typewriter/", files_in(DOOR) | staged))
    page = open_editor("files")
    page.get_by_label("Drop a zip").set_input_files(archive)
    expect(page.get_by_role("row", name="Player totals")).to_be_visible()
    expect(page.get_by_label("Take the copy in Typewriter's panel")).to_be_visible()
    page.get_by_label("Import the pages only").check()
    expect(page.get_by_role("row", name="Entries")).to_be_visible()
    expect(page.get_by_role("row", name="Player totals")).to_be_hidden()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Imported plugins.tar.gz")).to_be_visible()
    assert (Entry.objects.exists(), ImportedTotal.objects.exists()) == (True, False)

    page.goto(f"{hub.url}/console/")
    page.get_by_role("link", name="Review the draft").click()
    expect(page.get_by_role("dialog")).to_contain_text("cellar_puzzles")
    page.get_by_role("button", name="Publish now").click()
    expect(page.get_by_role("heading", name="is live")).to_be_visible()


def test_a_zip_is_previewed_imported_tried_on_one_server_and_exported(open_editor, tmp_path):
    for name in ("lobby", "test"):
        register_server(name, actor="test")
    archive = shutil.make_archive(tmp_path / "door", "zip", ROOT / "tests" / "samples" / "door")
    page = open_editor("files")
    page.get_by_label("Drop a zip").set_input_files(archive)
    expect(page.get_by_role("row", name="Entries")).to_be_visible()
    assert not Entry.objects.exists()
    assert serious_faults(page) == []
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Imported door.zip")).to_be_visible()

    page.get_by_role("link", name="Texts").click()
    page.get_by_label("Search texts").fill("available puzzles")
    header = page.get_by_label("command.list.header")
    header.fill("<aqua>Riddles")
    expect(page.locator(".message")).to_have_text("Riddles")
    wait_until_saved(page)
    reworded = Snippet.objects.filter(key="content.puzzle.command.list.header")
    assert reworded.get().value == "<aqua>Riddles"
    # Someone else's wording arrives first, so this one is refused and stays in the field.
    page.route("**/snippets/", lambda route: route.abort())
    header.fill("Mine")
    reworded.update(value="Theirs")
    page.unroute("**/snippets/")
    expect(page.get_by_text("Theirs reads: Theirs")).to_be_visible()
    page.get_by_role("button", name="Keep mine").click()
    wait_until_saved(page)
    assert reworded.get().value == "Mine"
    page.get_by_role("button", name="Reset to default").click()
    expect(header).to_have_value("<gold>=== Available Puzzles ===")
    wait_until_saved(page)
    assert not reworded.exists()

    page.get_by_role("button", name="Publish").click()
    page.get_by_label("Who gets it").select_option("test")
    page.get_by_role("button", name="Try on test").click()
    expect(page.get_by_role("dialog")).to_contain_text("Only test plays")
    assert Release.objects.get().trial_server == "test"
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Import and export").click()
    page.get_by_label("Pages of").select_option("test")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert any(name.startswith("pages/") for name in ZipFile(download.value.path()).namelist())


def test_every_type_has_a_form_that_bears_any_value_and_changes_nothing(open_editor):
    blanks = [catalog.new_entry(kind, kind, kind) for kind in catalog.ENTRY_TYPES]
    door = catalog.new_entry("puzzle_lever_order", "", "")
    odd = [
        dict.fromkeys(door, value) | entries.entry(f"odd/{index} é", "puzzle_lever_order")
        for index, value in enumerate([None, "text", 7, [None, [1]], {"x": {}}])
    ]
    draft(*blanks, *odd)
    page = open_editor("entries/odd%2F0%20%C3%A9")
    expect(page.get_by_label("Entry name")).to_have_value(odd[0]["name"])
    for summary in page.locator("details.section:not([open]) > summary").element_handles():
        summary.click()
    for data in blanks + odd:
        page.evaluate(
            "key => { history.pushState(null, '', '/editor/entries/' + encodeURIComponent(key));"
            " dispatchEvent(new PopStateEvent('popstate')) }",
            data["id"],
        )
        expect(page.get_by_label("Entry name")).to_have_value(data["name"])
        if data["type"] == "word_game":
            tester = page.get_by_role("link", name="Try words")
            expect(tester).to_have_attribute("href", "/console/words/?game=word_game")
    wait_until_saved(page)
    assert set(Entry.objects.values_list("version", flat=True)) == {1}


@pytest.mark.parametrize(("scheme", "role"), [("dark", "owner"), ("light", "viewer")])
def test_axe_finds_nothing_serious(open_editor, scheme, role):
    publish(entries.levers(onComplete="reward", fact="opened"), entries.give(), entries.fact())
    _, deleted = draft(entries.levers(amount=1, onFail="missing"), entries.say("old"))
    deleted.deleted = True
    store_entries([deleted], actor="test")
    page = open_editor("entries/door", role, color_scheme=scheme)
    page.get_by_role("button", name="problems").click()
    page.locator("summary", has_text="Messages").click()
    expect(page.get_by_role("region", name="Problems")).to_contain_text("no entry missing")
    expect(field(page, "amount")).to_be_enabled(enabled=role == "owner")
    assert serious_faults(page) == []
    page.keyboard.press("Control+k")
    assert serious_faults(page) == []
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Publish" if role == "owner" else "Review").click()
    expect(page.get_by_role("dialog")).to_contain_text("Mend 1 error")
    assert serious_faults(page) == []
    page.keyboard.press("Escape")
    for screen in ("Texts", "Releases", "Deleted"):
        page.get_by_role("link", name=screen).click()
        page.locator(".rows > li").first.wait_for()
        assert serious_faults(page) == []


def test_it_works_by_keyboard_under_a_sub_path(idle_hub, page):
    build_editor()
    draft(entries.levers(amount=1), entries.say("greeting"))
    with socket.create_server(("127.0.0.1", 0)) as free:
        idle_hub.port = free.getsockname()[1]
    idle_hub.env["PUZZLEHUB_URL"] = f"{idle_hub.url}/games/puzzles"
    hub = idle_hub.start()
    sign_in(page, hub)
    page.goto(f"{hub.url}/games/puzzles/editor/entries/nothing")
    expect(page.get_by_role("heading", name="There is no entry nothing")).to_be_visible()

    def tab_to(target):
        target.wait_for()
        for _ in range(80):
            if target.evaluate("element => element === document.activeElement"):
                return
            page.keyboard.press("Tab")
        pytest.fail("Tab never reached it.")

    page.keyboard.press("Control+k")
    page.keyboard.type("door")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{hub.url}/games/puzzles/editor/entries/door")
    tab_to(field(page, "onFail"))
    page.keyboard.press("Enter")
    page.keyboard.type("greet")
    page.keyboard.press("Enter")
    expect(field(page, "onFail")).to_be_focused()
    wait_until_saved(page)
    assert Entry.objects.get(key="door").data["onFail"] == "greeting"
    # Only the socket can bring this.
    draft(entries.say("greeting", name="renamed"))
    expect(field(page, "onFail")).to_have_text("renamed")
    tab_to(page.get_by_role("button", name="Publish"))
    page.keyboard.press("Enter")
    page.get_by_role("region", name="Added").wait_for()
    tab_to(page.get_by_role("button", name="Publish now"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Release 1 is live")).to_be_visible()
