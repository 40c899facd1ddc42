"""Building an area and trying it, with no JSON typed."""

from playwright.sync_api import expect

from tests.support.board_view import click_cell, open_view, thing
from tests.support.draft import draft
from tests.support.editor import field, publish_in, serious_faults, wait_until_saved
from tests.support.entries import entry


def test_an_area_is_built_with_legal_conditions_and_playtested_by_two(open_editor):
    draft(entry("room", "puzzle_area"))
    page = open_editor("entries/room?view=board")
    tools = page.get_by_role("group", name="Tools")
    for tool, *cells in (
        ("Corner", (-3, -2), (3, 2)), ("Bonus", (-2, -1)), ("Disappearing", (2, -1)),
        ("Sender", (2, 1)),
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
    assert offered(f"{door}.target") == ["Bonus 1"]
    expect(page.locator('.dependency[data-name="disappearing_1 → sender_1"]')).to_be_attached()
    assert serious_faults(page) == []
    page.set_viewport_size({"width": 390, "height": 800})
    assert tools.bounding_box()["height"] < 70
    page.set_viewport_size({"width": 1440, "height": 900})
    wait_until_saved(page)

    open_view(page, "Playtest")
    expect(thing(page, "disappearing_1: Obsidian")).to_be_visible()
    click_cell(page, -2, -1)
    expect(thing(page, "disappearing_1: Obsidian")).to_have_count(0)
    expect(page.locator(".beam")).to_have_count(1)
    page.get_by_role("button", name="Add a player").click()
    expect(page.locator(".standing")).to_contain_text("tainted")
    click_cell(page, 4, 0)
    expect(page.get_by_role("log", name="Chat")).to_contain_text("First victory!")
    publish_in(page)
