"""Building with the forms, the graph and the pickers. No JSON is typed."""

from playwright.sync_api import expect

from puzzles.content.models import Entry, Page
from puzzles.servers.actions import add_server
from tests.support import entries, events
from tests.support.draft import draft
from tests.support.editor import choose, field, publish_in, wait_until_saved
from tests.support.hub import eventually

PASTED = ["10 65 -10", "/tp @s 12 65 -10", "/setblock 14 65 -10 minecraft:lever[face=wall]"]


def stored(**where):
    return Entry.objects.get(**where).data


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def box(page, name):
    return page.locator(".react-flow__node").filter(has=page.get_by_text(name, exact=True))


def flip(wire, blocks):
    """What a player who flips these levers does to the world."""
    effects = wire.send(*events.clicks("Steve", blocks))
    return [
        (each["block"]["x"], each["material"]) for each in effects if each["type"] == "set_block"
    ]


def test_the_three_lever_door_is_built_published_played_and_rolled_back(hub, open_editor):
    wire = hub.wire(add_server("lobby", actor="test"))
    page = open_editor()
    press(page, "Add a puzzle")
    choose(page, "Lever Order")
    page.get_by_label("Entry name").fill("door")
    expect(page.locator('[data-path="levers"]')).to_contain_text("Add at least 1")
    for index, text in enumerate(PASTED):
        press(page, "Add to Levers")
        expect(field(page, f"levers.{index}.position")).to_be_focused()
        page.keyboard.insert_text(text)
    press(page, "Set amount to 3")
    press(page, "Add a Puzzle Artifact")
    expect(page.get_by_text("Added puzzle_artifact")).to_be_visible()
    field(page, "fact").click()
    choose(page, "New Permanent Fact")
    expect(field(page, "fact")).to_have_text("permanent_fact")
    field(page, "onComplete").click()
    choose(page, "New Set Block")
    expect(field(page, "onComplete")).to_have_text("set_block")
    press(page, "Pay only once")
    page.get_by_role("link", name="Open set_block").click()
    field(page, "location").fill("12, 64, -12")
    expect(page.get_by_role("button", name="No problems")).to_be_visible()
    publish_in(page)
    expect(page.get_by_role("button", name="Live")).to_be_visible()

    field(page, "material").click()
    choose(page, "gold block")
    press(page, "Publish")
    expect(page.get_by_role("region", name="Changed")).to_contain_text("Air → Gold block")
    press(page, "Publish now")
    expect(page.get_by_role("dialog")).to_contain_text("It plays release 2")
    press(page, "Done")

    page.get_by_role("link", name="Releases").click()
    press(page, "Restore release 1")
    expect(page.get_by_role("dialog")).to_contain_text("Gold block → Air")
    press(page, "Restore")
    expect(page.get_by_role("dialog")).to_contain_text("It plays release 3")
    press(page, "Done")
    expect(page.get_by_role("button", name="Live")).to_be_visible()
    wire.send(events.join("Steve", entries.NEAR_LEVERS))
    assert flip(wire, entries.LEVERS) == [(12, "AIR")]


def test_each_control_stores_what_typewriter_reads(open_editor):
    variable = {"_kind": "backed", "ref": "var", "data": {}}
    draft(
        entries.levers(timeLimit=variable, fromTheFuture={"kept": [1]}),
        entries.entry("wait", "delayed_action"),
        entries.entry("gift", "give_item"),
        entries.entry("npc", "npc_instance", scale=1.0, spawn=entries.at(1, 2, 3), triggers=[]),
        entries.fact(),
    )
    page = open_editor("entries/door")
    position = field(page, "levers.0.position")
    f3_c = "/execute in minecraft:the_nether run tp @s 1.50 64.00 -2.25 90.5 10.0"
    for text, shown in [
        ("1,2,3", "1 2 3"),
        ("/tp Steve 4 5 6", "4 5 6"),
        (f3_c, "1.5 64 -2.25 90.5 10"),
    ]:
        position.fill(text)
        position.blur()
        expect(position).to_have_value(shown)
    position.fill("/tp ~ ~1 ~")
    expect(page.get_by_text("Type x y z")).to_be_visible()
    press(page, "Move Levers 1 down")
    for section in ("Rules", "Messages", "Sounds"):
        page.locator("summary", has_text=section).click()
    expect(page.locator('[data-path="timeLimit"]')).to_contain_text("From the variable var")
    expect(page.locator('[data-path="cooldownOnFail"]')).to_contain_text("seconds")
    press(page, "Add to Criteria")
    field(page, "criteria.0.fact").click()
    choose(page, "opened")
    field(page, "criteria.0.operator").select_option(label=">=")
    field(page, "hintMessage").fill("<red><img src=x> ")
    press(page, "{progress}")
    preview = page.locator('[data-path="hintMessage"] .message span')
    expect(preview).to_have_text("<img src=x> 1")
    expect(preview).to_have_css("color", "rgb(255, 85, 85)")
    field(page, "wrongSound.soundId.value").click()
    choose(page, "block.anvil.land")

    def find(name):
        page.keyboard.press("Control+k")
        choose(page, name)

    find("wait")
    field(page, "duration").fill("1m 30s")
    find("gift")
    page.get_by_label("Material", exact=True).click()
    choose(page, "emerald")
    page.get_by_label("Amount", exact=True).fill("2")
    find("npc")
    field(page, "spawn").fill("7 8 9")
    press(page, "Add to Triggers")
    choose(page, "gift")
    wait_until_saved(page)

    door = stored(key="door")
    in_nether = entries.at(1.5, 64, -2.25, "world_nether") | {"yaw": 90.5, "pitch": 10}
    assert door["levers"][1] == {"position": in_nether, "orderIndex": 1}
    assert (door["timeLimit"], door["fromTheFuture"]) == (variable, {"kept": [1]})
    assert door["criteria"] == [{"fact": "opened", "operator": ">=", "value": 0}]
    assert door["wrongSound"]["soundId"] == {
        "type": "default",
        "value": "minecraft:block.anvil.land",
    }
    assert stored(key="wait")["duration"] == 90_000
    assert stored(key="gift")["item"] == entries.item("EMERALD", 2)
    npc = stored(key="npc")
    assert (repr(npc["scale"]), npc["spawn"]["x"], npc["triggers"]) == ("1.0", 7, ["gift"])


def test_entries_are_linked_copied_moved_deleted_and_restored(open_editor):
    draft(entries.say("one"), entries.say("two"), entries.levers(onFail="two"))
    page = open_editor("entries/one")
    expect(box(page, "door")).to_contain_text("On manifest")
    box(page, "one").locator('[data-handleid="triggers"]').hover()
    page.mouse.down()
    box(page, "two").hover()
    page.mouse.up()
    eventually(lambda: stored(key="one").get("triggers") == ["two"])
    expect(page.locator(".react-flow__edge")).to_have_count(2)

    box(page, "two").locator('[data-handleid="triggers"]').hover()
    page.mouse.down()
    canvas = page.locator(".react-flow__pane").bounding_box()
    page.mouse.move(canvas["x"] + canvas["width"] / 2, canvas["y"] + 40, steps=5)
    page.mouse.up()
    choose(page, "one")
    eventually(lambda: stored(key="two").get("triggers") == ["one"])
    page.keyboard.press("Control+z")
    eventually(lambda: "triggers" not in stored(key="two"))

    box(page, "one").click()
    box(page, "two").click(modifiers=["Control"])
    expect(page.get_by_text("2 selected")).to_be_visible()
    page.keyboard.press("Control+c")
    press(page, "New page")
    page.get_by_label("Name", exact=True).fill("copies")
    page.get_by_label("Sequence").check()
    page.get_by_label("Chapter").fill("castle.vault")
    press(page, "Create page")
    expect(page.get_by_text("This page is empty")).to_be_visible()
    page.keyboard.press("Control+v")
    expect(box(page, "two_2")).to_be_visible()
    first, second = (row.data for row in Page.objects.get(name="copies").entries.all())
    assert first["triggers"] == [second["id"]] != ["two"]

    press(page, "Entry actions")
    press(page, "Move to another page")
    choose(page, "sequence")
    expect(page.get_by_role("heading", level=1)).to_have_text("sequence")
    box(page, "two").click()
    page.keyboard.press("Delete")
    expect(page.get_by_role("dialog")).to_contain_text("door On fail")
    press(page, "Delete")
    eventually(lambda: Entry.objects.get(key="two").deleted)
    assert (stored(key="one")["triggers"], stored(key="door")["onFail"]) == ([], "")
    page.keyboard.press("Control+z")
    eventually(lambda: stored(key="door")["onFail"] == "two")
    page.keyboard.press("Control+Shift+z")
    eventually(lambda: Entry.objects.get(key="two").deleted)

    page.get_by_role("link", name="copies").click()
    press(page, "Page actions")
    press(page, "Delete page")
    expect(page.get_by_role("dialog")).to_contain_text("one_2 Triggers 1")
    press(page, "Delete")
    expect(page.get_by_text("Deleted the page copies")).to_be_visible()
    page.get_by_role("link", name="Deleted").click()
    press(page, "Restore copies")
    press(page, "Restore two")
    eventually(lambda: Entry.objects.live().count() == 5)
    assert (stored(key="one")["triggers"], stored(key="door")["onFail"]) == (["two"], "two")
