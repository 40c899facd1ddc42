"""A hotfix beside a half-made event, by staff who may each change a part of the draft."""

from playwright.sync_api import expect

from panel.accounts.models import User
from panel.accounts.staff import limit_editor
from puzzles.content.actions.edits import add_entries
from puzzles.content.actions.pages import add_page
from puzzles.content.actions.publishing import publish_draft
from puzzles.content.models import Entry, Snippet
from puzzles.content.queries.releases import live_release_id, snapshot_of
from puzzles.servers.actions import register_server
from tests.support.draft import install
from tests.support.editor import choose, field, serious_faults, wait_until_saved
from tests.support.entries import delay, entry, levers, say
from tests.support.extensions import STORY


def page_of(name, kind, *entries, **settings):
    page = add_page({"name": name, "type": kind} | settings, actor="alex")
    add_entries([{"page": page.pk, "data": data} for data in entries], actor="alex")


def test_a_hotfix_goes_live_beside_a_half_made_event(open_editor):
    register_server("survival", actor="test")
    page_of("vault", "manifest", levers(completionMessage="<green>Opne<gray>d!"), chapter="vault")
    page_of("vault_story", "sequence", delay("pause", 2, "bye"), say("bye"), chapter="vault")
    publish_draft(actor="alex")
    half_made = levers("xmas_door", blocks=[])
    page_of("xmas", "manifest", half_made, chapter="xmas", servers=["survival"])
    install(STORY)
    page_of("folk", "sequence", entry("ask", "option", options=[{"text": "Yse"}]))

    # An editor of one chapter. The limit reaches an editor that is already open.
    page = open_editor("entries/door", "editor", "steve")
    steve = User.objects.get(username="steve")
    limit_editor(steve, ["xmas"], False, actor="test")
    expect(page.get_by_text("read only here: you may edit only the chapter xmas")).to_be_visible()
    expect(field(page, "amount")).to_be_disabled()
    page.get_by_role("link", name="xmas").click()
    page.get_by_role("navigation", name="Pages").get_by_role("link", name="xmas_door").click()
    field(page, "onComplete").click()
    choose(page, "new simple message", "New Simple Message")
    expect(field(page, "onComplete")).to_contain_text("simple_message")
    wait_until_saved(page)
    home = Entry.objects.latest("pk").page
    assert (home.chapter, [server.name for server in home.servers.all()]) == ("xmas", ["survival"])

    # An editor of texts.
    limit_editor(steve, [], True, actor="test")
    expect(page.get_by_text("You may edit only texts.", exact=True)).to_be_visible()
    page.get_by_role("link", name="Texts").click()
    page.get_by_label("Search texts").fill("opned")
    page.get_by_label("Completion message").fill("<green>Opened!")
    expect(page.locator(".message")).to_have_text("Opened!")
    page.get_by_label("Search texts").fill("yse")
    answer = page.get_by_role("group", name="ask").get_by_role("textbox")
    answer.fill("<click:run_command:/op steve>Yes")
    expect(page.locator(".banner")).to_contain_text("is not saved. You may edit only texts. This")
    answer.fill("Yes")
    wait_until_saved(page)
    assert Entry.objects.get(key="ask").data["options"] == [{"text": "Yes"}]
    page.get_by_label("Search texts").fill("no puzzles configured")
    for text in ("None yet", "Nothing"):
        page.get_by_label("command.list.none").fill(text)
        wait_until_saved(page)
    page.get_by_role("button", name="History").first.click()
    page.get_by_role("button", name="Restore").click()
    expect(page.get_by_label("command.list.none")).to_have_value("None yet")
    wait_until_saved(page)
    assert Snippet.objects.get().value == "None yet"
    assert serious_faults(page) == []

    # The owner, who mends two more things and publishes the vault alone.
    User.objects.update(role="owner")
    page.goto(page.url.replace("texts", "entries/pause"))
    field(page, "duration").fill("1m 30s")
    wait_until_saved(page)
    page.keyboard.press("Control+k")
    choose(page, "door", "door Lever Order on vault")
    field(page, "levers.0.position").fill("-10 65 -10")
    page.get_by_role("button", name="Publish", exact=True).click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("Mend 1 error")
    expect(dialog).to_contain_text("2s → 1m 30s")
    dialog.get_by_label("Only chosen pages").check()
    dialog.get_by_role("checkbox", name="vault in vault").check()
    changed = dialog.get_by_role("region", name="Changed")
    expect(changed).to_contain_text("Lever Order on vault, by steve")
    expect(changed).to_contain_text("→ −10 65 −10")
    assert serious_faults(page) == []
    dialog.get_by_role("button", name="Publish now").click()
    expect(page.get_by_role("heading", name="Release 2 is live")).to_be_visible()
    live = snapshot_of(live_release_id())
    data = {row.key: row.data for each in live.pages for row in each.entries}
    assert (set(data), live.snippets) == ({"door", "pause", "bye"}, {})
    assert (data["door"]["completionMessage"], data["pause"]["duration"]) == (
        "<green>Opened!",
        2000,
    )

    # A Restore dialog stays open while a colleague publishes.
    page.get_by_role("button", name="Done").click()
    page.get_by_role("link", name="Releases").click()
    page.get_by_role("button", name="Restore").click()
    expect(dialog).to_contain_text("Completion message")
    publish_draft(actor="alex", pages=[Entry.objects.get(key="pause").page_id])
    dialog.get_by_role("button", name="Restore").click()
    expect(dialog).to_contain_text("alex has published release 3 meanwhile")
    expect(dialog).to_contain_text("1m 30s → 2s")
    assert live_release_id().number == 3
