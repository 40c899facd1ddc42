"""Building on a linked server's real blocks. No coordinate is typed."""

from playwright.sync_api import expect

from puzzles.content.models import Entry
from puzzles.link.connections import add_linked_server
from tests.support.board_view import click_cell, drag_cells, open_view, thing
from tests.support.draft import draft
from tests.support.editor import choose, field, serious_faults, wait_until_saved
from tests.support.entries import at, entry, levers
from tests.support.hub import eventually
from tests.support.linking import connection_to, status_of
from tests.support.paper import PaperServer
from tests.support.saved_world import save_world
from tests.support.worlds import Ints, to_nbt

LEVERS = [(503, 71, 801), (505, 71, 801), (507, 72, 801)]
DOOR = (505, 70, 808)
DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""


def with_a_room(paper):
    """In a world named xmas, with a fourth lever just outside the room's open doorway."""
    (paper.root / "server.properties").write_text("level-name=xmas\n")
    world = paper.world("xmas", level="xmas").spawn_at((505, 70, 805))
    world.fill((496, 69, 796), (515, 69, 815), "grass_block")
    world.fill((500, 69, 800), (510, 74, 808), "stone_bricks")
    world.fill((501, 70, 801), (509, 73, 807), "air").fill(DOOR, (505, 71, 808), "air")
    for lever in (*LEVERS, (507, 71, 809)):
        world.put(lever, "lever[face=wall,facing=south]")
    return world.save()


def test_a_door_is_built_on_real_levers_and_a_new_wall_spoils_a_block_push(
    open_editor, host, tmp_path
):
    paper = PaperServer(tmp_path / "survival", sample=None)
    world = with_a_room(paper)
    add_linked_server("survival", connection_to(paper, host, "rcon"), actor="test")
    eventually(lambda: status_of("survival").state != "offline")
    page = open_editor()
    main, scripts = page.get_by_role("main"), []
    page.on("request", lambda request: scripts.append(request.url))

    def press(name):
        main.get_by_role("button", name=name, exact=True).click()

    def stored(blueprint):
        wait_until_saved(page)
        return next(each.data for each in Entry.objects.all() if each.blueprint == blueprint)

    def blocks(positions):
        return [{key: each[key] for key in ("world", "x", "y", "z")} for each in positions]

    press("Add a puzzle")
    choose(page, "Lever Order")
    open_view(page, "Board")
    expect(thing(page, "Real lever")).to_have_count(4)
    expect(main.get_by_text("Walls from survival · saved")).to_be_visible()
    assert serious_faults(page) == []
    press("Use the 3 levers in this room")
    placed = [each["position"] for each in stored("puzzle_lever_order")["levers"]]
    assert blocks(placed) == [at(*each) | {"world": "xmas"} for each in LEVERS]
    page.keyboard.press("Control+z")
    press("Lever")
    for x, _, z in reversed(LEVERS):
        click_cell(page, x, z)
    placed = [each["position"] for each in stored("puzzle_lever_order")["levers"]]
    assert blocks(placed) == [at(*each) | {"world": "xmas"} for each in reversed(LEVERS)]

    field(page, "onComplete").click()
    choose(page, "New Set Block")
    page.get_by_role("link", name="Open set_block").click()
    page.get_by_role("button", name="Pick from the world").click()
    expect(thing(page, "lever_order: Lever 1, turn 1")).to_be_visible()
    for _ in range(2):
        page.get_by_role("button", name="Layer below").click()
    click_cell(page, DOOR[0], DOOR[2])
    assert blocks([stored("set_block")["location"]]) == [at(*DOOR) | {"world": "xmas"}]
    page.go_back()

    press("Add entry")
    choose(page, "Block Push")
    open_view(page, "Board")
    site = main.get_by_role("textbox", name="Build near")
    expect(site).to_have_attribute("placeholder", "507 70 803")
    press("Start from an example")
    verdict = main.locator(".verdict")
    expect(verdict).to_have_class("verdict note")
    page.keyboard.press("Control+z")
    press("Hole")
    press("Go to a place")
    press("Spawn of xmas 505 70 805")
    click_cell(page, 506, 805)
    expect(verdict).to_contain_text("Push blocks: Add at least 1")
    press("Block")
    click_cell(page, 503, 805)
    expect(verdict).to_have_text("Solvable in 3 moves")
    world.fill((505, 70, 801), (505, 70, 807), "cobblestone")
    press("Refresh")
    expect(main.locator('.walls [data-material="COBBLESTONE"]')).to_be_visible()
    expect(verdict).to_contain_class("error")
    expect(verdict).to_contain_text("This block cannot be pushed to any hole.")
    assert any(each.startswith("save-all") for each in paper.commands)

    assert not any("/Scene-" in url for url in scripts)
    press("3D")
    expect(main.get_by_role("button", name="Real lever at 507 71 809")).to_be_visible()
    assert any("/Scene-" in url for url in scripts)


def test_a_chosen_server_is_not_shown_on_a_page_that_it_does_not_run(open_editor):
    for server in ("lobby", "survival"):
        save_world(server, {})
    draft(levers("shared"))
    draft(levers("own"), servers=["lobby"])
    page = open_editor("entries/shared?view=board")
    page.get_by_label("Whose walls").select_option("survival")
    expect(page.get_by_text("Walls from survival")).to_be_visible()
    page.keyboard.press("Control+k")
    choose(page, "own")
    open_view(page, "Board")
    expect(page.get_by_text("Walls from lobby")).to_be_visible()


def test_with_no_server_and_no_webgl_walls_are_dropped_and_painted(open_editor):
    door = levers(onComplete="gate")
    for lever in door["levers"]:
        lever["position"]["world"] = "xmas"
    draft(door, entry("gate", "set_block"))
    page = open_editor("entries/gate?view=world")
    main = page.get_by_role("main")
    field(page, "location").fill("/setblock 12 65 -12 minecraft:iron_block")
    wait_until_saved(page)
    assert Entry.objects.get(key="gate").data["location"]["world"] == "xmas"
    expect(main.get_by_text("No walls known.")).to_be_visible()
    main.get_by_role("application", name="World").press("ArrowDown")
    expect(main.locator(".whereabouts")).to_contain_text("Unknown. No server has shown this place.")

    size = {"Width": 2, "Height": 1, "Length": 1, "Offset": Ints([9, 65, -11])}
    wall = size | {"Version": 2, "Palette": {"minecraft:bricks": 0}, "BlockData": bytes(2)}
    page.evaluate(DROP, ["wall.schem", list(to_nbt(wall))])
    page.get_by_role("button", name="Place", exact=True).click()
    expect(main.locator('.walls [data-material="BRICKS"]')).to_have_attribute("d", "M9 -11h2v1h-2z")
    main.get_by_role("button", name="Paint walls").click()
    drag_cells(page, (8, -8), (11, -8))
    expect(main.locator('.walls [data-material="STONE"]')).to_have_attribute("d", "M8 -8h4v1h-4z")
    expect(main.get_by_text("Walls from a schematic and paint")).to_be_visible()

    page.evaluate("() => { HTMLCanvasElement.prototype.getContext = () => null }")
    main.get_by_role("button", name="3D", exact=True).click()
    main.get_by_role("button", name="Show the plan").click()
    expect(main.get_by_role("application", name="World")).to_be_visible()
