"""The board view, the playtest and position capture. No JSON is typed."""

import re

from playwright.sync_api import expect

from puzzles.content.models import Entry
from puzzles.rules.space import Block
from puzzles.rules.terrain import Frame
from puzzles.servers.actions import add_server
from stats.models import Run
from tests.support import boards, entries, events
from tests.support.board_view import click_cell, drag_cells, open_view, report, stone, thing
from tests.support.draft import ACTOR, draft
from tests.support.editor import choose, field, publish_in, serious_faults, wait_until_saved
from tests.support.entries import at


def press(page, name):
    page.get_by_role("main").get_by_role("button", name=name, exact=True).click()


def keys(page, *names):
    page.get_by_role("application").focus()
    for name in names:
        page.keyboard.press(name)


def stored(page, **where):
    wait_until_saved(page)
    return Entry.objects.get(**where).data


def spots(items):
    positions = [item.get("position", item) for item in items]
    return [(each["x"], each["y"], each["z"]) for each in positions]


def status(page):
    return page.locator(".standing")


def open_entry(page, name):
    page.locator(".sidebar").get_by_text(name, exact=True).click()
    expect(page.get_by_label("Entry name")).to_have_value(name)


def test_a_door_and_a_laser_grid_are_built_playtested_published_and_rolled_back(hub, open_editor):
    wire = hub.wire(add_server("lobby", actor=ACTOR))
    page = open_editor()
    press(page, "Add a puzzle")
    choose(page, "Lever Order")
    page.get_by_label("Entry name").fill("door")
    open_view(page, "Board")
    assert serious_faults(page) == []
    page.get_by_role("textbox", name="Build near").fill("/tp @s 12 65 -10")
    press(page, "Go")
    for x, _, z in entries.LEVERS:
        click_cell(page, x, z)
    page.get_by_role("button", name="Set amount to 3").click()
    field(page, "onComplete").click()
    choose(page, "New Set Block")
    page.get_by_role("link", name="Open set_block").click()
    field(page, "location").fill("12 64 -12")
    page.go_back()

    open_view(page, "Playtest")
    click_cell(page, 12, -10)
    expect(page.get_by_role("status", name="Action bar")).to_contain_text("Wrong order")
    click_cell(page, 10, -10)
    expect(thing(page, "Lever 1, on")).to_be_visible()
    click_cell(page, 12, -10)
    click_cell(page, 14, -10)
    expect(page.get_by_role("log", name="Chat")).to_contain_text("Puzzle completed!")
    expect(page.get_by_role("log", name="Triggers")).to_contain_text("Set block: Air at 12 64 -12")

    press(page, "Add entry")
    choose(page, "Laser Grid")
    expect(page.get_by_text("cannot be played yet")).to_be_visible()
    open_view(page, "Board")
    page.get_by_role("textbox", name="Build near").fill("102, 64, 102")
    press(page, "Go")
    click_cell(page, 100, 100)
    click_cell(page, 100, 100)
    expect(thing(page, "Red emitter 1, facing east")).to_be_visible()
    press(page, "Mirror")
    click_cell(page, 103, 102)
    press(page, "Receiver")
    click_cell(page, 104, 104)
    expect(page.locator(".beam")).to_have_count(1)
    drag_cells(page, (103, 102), (104, 101), (104, 100))
    expect(page.locator(".beam")).to_have_count(2)
    expect(page.locator(".plan-notes")).to_contain_text("Solvable in 1 move")
    assert serious_faults(page) == []

    open_view(page, "Playtest")
    drag_cells(page, (104, 100), (104, 101))
    expect(status(page)).to_have_text("Solved")
    press(page, "Restart")
    expect(status(page)).to_have_text("Playing 0/1")
    press(page, "Show solution")
    expect(status(page)).to_have_text("Solved")
    expect(page.locator(".beam")).to_have_count(2)
    assert serious_faults(page) == []
    assert not Run.objects.exists()
    publish_in(page)

    open_view(page, "Board")
    drag_cells(page, (104, 104), (104, 98))
    expect(page.locator(".plan-notes")).to_contain_text("Receivers lit at the start: 1")
    publish_in(page)
    page.get_by_role("link", name="Releases").click()
    page.get_by_role("button", name="Restore release 1").click()
    page.get_by_role("button", name="Restore", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("It plays release 3")

    done = "<green>Puzzle completed!"
    assert done not in events.texts(wire.send(events.join("Steve", (102.5, 64, 102.5))))
    assert done in events.texts(wire.send(events.click("Steve", (104, 64, 100), face="NORTH")))
    walk = events.move("Steve", entries.NEAR_LEVERS)
    effects = wire.send(walk, *events.clicks("Steve", entries.LEVERS))
    assert [each["block"] for each in events.of_type(effects, "set_block")] == [at(12, 64, -12)]


def test_each_type_is_edited_by_hand_or_by_key_and_undone(open_editor):
    wall = [(1, 65, 1), (1, 66, 1), (3, 65, 1)]
    room = stone((6, 64, 3))
    room.set_frame(Block("world", *boards.FRAMES[0]), Frame())
    report("survival", room)
    draft(
        entries.levers(blocks=wall),
        entries.lock(blocks=[(1, 64, 1), (2, 64, 1), (3, 64, 1)], code=[0]),
        *(make() for make in (boards.laser, boards.push, boards.memory, boards.frames)),
        *(make() for make in (boards.plates, boards.pedestal, boards.pattern)),
    )
    page = open_editor("entries/door?view=board")
    press(page, "Set the order")
    for name in ("Lever 2, turn 2", "Lever 3, turn 3"):
        thing(page, name).click()
    assert [each["orderIndex"] for each in stored(page, key="door")["levers"]] == [2, 0, 1]
    for name in ("Lever 3, turn 2", "Lever 1, turn 3"):
        thing(page, name).click()
    expect(page.get_by_text("Order: lever 3, lever 1, lever 2")).to_be_visible()
    page.get_by_role("button", name="Move Levers 1 down").click()
    moved = stored(page, key="door")["levers"]
    assert spots(moved) == [wall[1], wall[0], wall[2]]
    assert [each["orderIndex"] for each in moved] == [0, 1, 2]

    open_entry(page, "lock")
    press(page, "Click the code in")
    click_cell(page, 2, 1)
    press(page, "Start over")
    for x in (3, 1, 3, 2):
        click_cell(page, x, 1)
    expect(page.get_by_text("Code: 2 0 2 1")).to_be_visible()
    keys(page, "Escape", "ArrowLeft", "Delete")
    assert stored(page, key="lock")["code"] == [1, 1, 0]

    open_entry(page, "push")
    expect(page.locator(".walls path")).to_have_attribute("d", "M6 3h1v1h-1z")
    expect(page.get_by_text("Walls from survival")).to_be_visible()
    # Each look at the clock finds it a minute later, as in a very slow drag.
    page.evaluate("() => { let n = 0; window.clock = Date.now; Date.now = () => n += 6e4 }")
    drag_cells(page, (2, 2), (2, 3), (3, 4))
    page.evaluate("() => { Date.now = window.clock }")
    assert spots(stored(page, key="push")["pushBlocks"]) == [(3, 64, 4)]
    page.keyboard.press("Control+z")
    expect(thing(page, "Block 1")).to_have_attribute("data-cell", "2 64 2")
    expect(page.locator(".verdict")).to_contain_text("Solvable")
    press(page, "Block")
    click_cell(page, 3, 3)
    expect(page.locator(".verdict")).to_contain_text("as many holes as blocks, not 1 for 2")

    open_entry(page, "plates")
    keys(page, "ArrowRight", "ArrowLeft", "Shift+ArrowDown", "2", "PageUp", "Enter")
    assert spots(stored(page, key="plates")["plates"])[::3] == [(1, 64, 4), (1, 65, 4)]

    open_entry(page, "memory")
    click_cell(page, 2, 5)
    press(page, "Material")
    choose(page, "red wool")
    assert stored(page, key="memory")["buttons"][1]["material"] == "RED_WOOL"

    open_entry(page, "frames")
    click_cell(page, 1, 7)
    press(page, "Turn")
    assert stored(page, key="frames")["frameTargets"][0]["correctRotation"] == 3

    open_entry(page, "pedestal")
    press(page, "Whole puzzle")
    for destination in ("0 0 0", "29000000 70 -500"):
        page.get_by_role("textbox", name="Pedestal to").fill(destination)
        press(page, "Move all")
    expect(page.get_by_text("No piece can be in block 0 0 0")).to_be_visible()
    page.get_by_role("button", name="Dismiss").click()
    expect(thing(page, "Pedestal")).to_be_in_viewport()
    assert spots([stored(page, key="pedestal")["targetPosition"]]) == [(29_000_000, 70, -500)]

    open_entry(page, "pattern")
    press(page, "Paint")
    press(page, "Blue wool")
    drag_cells(page, (1, 2), (1, 3))
    press(page, "Whole puzzle")
    press(page, "Rotate right")
    painted = stored(page, key="pattern")
    rows = ["BLUE_WOOL", "BLUE_WOOL", "AIR", "RED_WOOL", "RED_WOOL", "STONE"]
    assert [each["material"] for each in painted["pattern"]] == rows
    assert (painted["columns"], spots([painted["gridOrigin"]])) == (2, [(1, 64, 2)])
    keys(page, "2")
    press(page, "Erase")
    drag_cells(page, (1, 2), (2, 2))
    assert [each["material"] for each in stored(page, key="pattern")["pattern"]] == rows[2:]

    open_entry(page, "laser")
    press(page, "Whole puzzle")
    keys(page, "r")
    turned = stored(page, key="laser")
    pieces = turned["emitters"] + turned["mirrors"] + turned["receivers"]
    assert spots(pieces) == [(5, 64, 1), (5, 64, 5), (1, 64, 5)]
    assert (pieces[0]["direction"], pieces[1]["initialDirection"]) == ("SOUTH", "EAST")
    press(page, "Rotate left")
    drag_cells(page, (1, 1), (2, 1))
    assert spots(stored(page, key="laser")["receivers"]) == [(6, 64, 5)]

    press(page, "Add entry")
    choose(page, "Lever Order")
    press(page, "Start from an example")
    wait_until_saved(page)
    assert min(spots(Entry.objects.latest("pk").data["levers"]))[0] > 6

    open_entry(page, "frames")
    open_view(page, "Playtest")
    press(page, "Put any item in")
    choose(page, "dirt")
    expect(page.locator('.thing[data-name^="Frame 1, Dirt"]')).to_be_visible()


def test_a_viewer_tries_criteria_with_several_players_and_changes_nothing(open_editor):
    gated = boards.plates(criteria=entries.when("key"), holdDuration=500)
    draft(gated, entries.entry("everyone", "global_group"), entries.fact("key", group="everyone"))
    page = open_editor("entries/plates?view=board", role="viewer", color_scheme="dark")
    expect(thing(page, "Plate 1")).to_be_visible()
    drag_cells(page, (1, 3), (1, 4))
    keys(page, "Delete")
    expect(thing(page, "Plate 1")).to_have_attribute("data-cell", "1 64 3")

    open_view(page, "Playtest")
    expect(status(page)).to_contain_text("Kept out")
    page.get_by_role("spinbutton", name="key").fill("1")
    expect(status(page)).to_have_text("Playing 0/1")
    click_cell(page, 1, 3)
    press(page, "Alex")
    click_cell(page, 5, 4)
    expect(thing(page, "Alex")).to_have_attribute("data-cell", "5 64 4")
    keys(page, "w")
    expect(page.locator(".timer", has_text="Hold")).to_have_text(re.compile(r"Hold [78]:\d\d"))
    page.get_by_label("Command").fill("/tw puzzle list")
    page.keyboard.press("Enter")
    expect(page.get_by_role("log", name="Chat")).to_contain_text("Coop Pressure")
    assert serious_faults(page) == []


def test_a_position_is_captured_by_a_click_in_game(hub, open_editor):
    draft(entries.levers())
    page = open_editor("entries/door?view=board", role="editor")
    page.get_by_role("button", name="Capture in game").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("Nobody is online")
    wire = hub.wire(add_server("lobby", actor=ACTOR), features=["capture"])
    wire.send(events.join("Steve", entries.FAR))
    page.get_by_role("button", name="Steve on lobby").click()
    assert serious_faults(page) == []

    def click_in_game(*block):
        [asked] = events.of_type(wire.await_effect(type="capture"), "capture")
        wire.send(events.event("captured", "Steve", request=asked["request"], block=at(*block)))

    click_in_game(9, 65, -10)
    expect(field(page, "levers.0.position")).to_have_value("9 65 -10")
    press(page, "Lever")
    press(page, "Place by a click in game")
    click_in_game(16, 66, -10)
    expect(thing(page, "Lever 4, turn 4")).to_have_attribute("data-cell", "16 66 -10")
    assert spots(stored(page, key="door")["levers"])[::3] == [(9, 65, -10), (16, 66, -10)]
