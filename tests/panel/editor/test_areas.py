"""Building an area and trying it, with no JSON typed."""

from playwright.sync_api import expect

from puzzles.content.models import Entry
from tests.support.areas import area, box, part
from tests.support.board_view import click_cell, open_view, thing
from tests.support.draft import draft
from tests.support.editor import field, publish_in, serious_faults, wait_until_saved
from tests.support.entries import at, entry


def test_an_area_is_built_with_legal_conditions_and_playtested_by_two(open_editor):
    draft(entry("room", "puzzle_area"))
    page = open_editor("entries/room?view=board")
    tools = page.get_by_role("group", name="Tools")
    for tool, *cells in (
        ("Corner", (-3, -2), (3, 2)), ("Bonus", (-2, -1)), ("Disappearing", (2, -1)),
        ("Sender", (2, 1)), ("Disappearing", (2, -2)),
    ):  # fmt: skip
        tools.get_by_role("button", name=tool, exact=True).click()
        for cell in cells:
            click_cell(page, *cell)

    expect(thing(page, "bonus_1")).to_have_attribute("data-cell", "-2 64 -1")

    def offered(path):
        return field(page, path).locator("option").all_inner_texts()

    def sentence(path):
        return page.locator(f'[data-path="{path}"] .sentence')

    door, sender = "components.1.condition", "components.2.condition"
    assert ("Players" in offered("victory.mod"), "Always" in offered(f"{door}.mod")) == (
        False,
        False,
    )
    assert {"Always", "Redstone", "Players"} <= set(offered(f"{sender}.mod"))
    expect(sentence("components.0.condition")).to_have_count(0)
    field(page, "victory.mod").select_option(label="Bonus")
    expect(sentence("victory")).to_have_text(
        "A player wins by leaving while at least 1 bonus has been found."
    )
    for path in (door, sender):
        field(page, f"{path}.mod").select_option(label="Component state")
    field(page, f"{sender}.target").select_option(label="Disappearing 1")
    expect(sentence(door)).to_have_text("disappearing_1 disappears while bonus_1 is active.")
    assert offered(f"{door}.target") == ["Bonus 1", "Disappearing 2"]
    expect(page.locator('.dependency[data-name="disappearing_1 → sender_1"]')).to_be_attached()
    page.get_by_role("button", name="Give this condition to others").first.click()
    assert serious_faults(page) == []
    page.get_by_role("button", name="Give it to 1 component").click()
    field(page, "components.0.id").fill("sender_1")
    expect(page.get_by_role("alert")).to_contain_text("This one is still bonus_1.")
    field(page, "components.0.id").fill("gem")
    expect(sentence("components.3.condition")).to_have_text(
        "disappearing_2 disappears while gem is active."
    )
    page.set_viewport_size({"width": 390, "height": 800})
    assert tools.bounding_box()["height"] < 70
    page.set_viewport_size({"width": 1280, "height": 800})
    wait_until_saved(page)

    open_view(page, "Playtest")
    expect(thing(page, "disappearing_1: Obsidian")).to_be_visible()
    click_cell(page, 4, 0)
    expect(page.locator(".standing")).to_have_text("Run lost")
    expect(page.locator(".reason")).to_contain_text("while at least 1 bonus has been found")
    page.keyboard.type("aaaas")
    expect(thing(page, "Steve")).to_have_attribute("data-cell", "0 64 1")
    click_cell(page, -2, -1)
    expect(thing(page, "disappearing_1: Obsidian")).to_have_count(0)
    expect(page.locator(".beam")).to_have_count(1)
    page.get_by_role("button", name="Add a player").click()
    expect(page.locator(".standing")).to_contain_text("tainted")
    click_cell(page, 4, 0)
    expect(page.get_by_role("log", name="Chat")).to_contain_text("First victory!")
    assert page.get_by_role("log", name="Chat").bounding_box()["width"] > 280
    publish_in(page)

    chest = part("chest", "KEY_CHEST", (1, 1, 1), lock="lock", lockArea="vault")
    vault = area(part("lock", "LOCK", (44, 64, 4)), key="vault", east=40)
    draft(area(chest, key="cellar", **box((0, 0, 0), (4, 4, 4))), vault)
    page.locator(".sidebar").get_by_text("vault", exact=True).click()
    field(page, "components.0.id").fill("safe")
    page.locator(".sidebar").get_by_text("cellar", exact=True).click()
    expect(field(page, "components.0.lock")).to_have_value("safe")
    open_view(page, "Board")
    tools.get_by_role("button", name="Whole puzzle").click()
    page.get_by_role("button", name="Raise").click()
    wait_until_saved(page)
    assert Entry.objects.get(key="cellar").data["from"].items() >= at(0, 1, 0).items()
