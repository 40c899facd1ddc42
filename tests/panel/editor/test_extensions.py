"""Building with the entries of Typewriter's extensions."""

import base64
from uuid import UUID

from playwright.sync_api import expect

from puzzles.content.models import Entry, Page
from tests.panel.editor.test_building import box, press
from tests.support import entries
from tests.support.draft import draft
from tests.support.editor import field, publish_in, serious_faults, wait_until_saved
from tests.support.extensions import FOLK, NOWHERE, OWN, STORY, jar, put_jars

DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of Object.entries(files))
    dataTransfer.items.add(new File([Uint8Array.from(atob(text), c => c.charCodeAt(0))], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def row(blueprint):
    return next(row for row in Entry.objects.order_by("-pk") if row.data["type"] == blueprint)


def pick(page, words):
    """Type into the open picker, and take its first match with Enter."""
    expect(page.get_by_role("dialog").get_by_role("combobox")).to_be_focused()
    page.keyboard.type(words)
    page.keyboard.press("Enter")


def add(page, title, name):
    page.keyboard.press("Control+k")
    pick(page, f"new {title}")
    expect(page.get_by_label("Entry name")).to_have_value(title.replace(" ", "_"))
    expect(page.get_by_label("Entry name")).to_be_focused()
    page.keyboard.type(name)


def type_in(page, path, text):
    field(page, path).click()
    page.keyboard.press("Control+a")
    page.keyboard.type(text)


def drag_to_the_canvas(page, name, handle):
    box(page, name).locator(f'[data-handleid="{handle}"]').hover()
    page.mouse.down()
    canvas = page.locator(".react-flow__pane").bounding_box()
    page.mouse.move(canvas["x"] + canvas["width"] / 2, canvas["y"] + 40, steps=3)
    page.mouse.up()


def offered(page):
    return page.get_by_role("option").locator("> span")


def test_an_npc_whose_dialogue_starts_a_chain_reaches_a_linked_server(open_editor, folder):
    server = folder("survival")
    put_jars(server, Folk=FOLK, Story=STORY, Puzzle=OWN)
    server.connect("rcon").sync()
    elsewhere = entries.entry("greeter", "npc_definition"), entries.levers("lobby_door")
    draft(*elsewhere, servers=["lobby"])
    page = open_editor("entries/DoorLevers")

    add(page, "npc definition", "keeper")
    type_in(page, "displayName", "<gold>Keeper")
    expect(box(page, "keeper").locator(".box")).to_have_css("--tone", "#f57c00")
    add(page, "npc instance", "at_door")
    type_in(page, "spawnLocation", "3 64 -2 90 0")
    field(page, "definition").click()
    expect(offered(page)).to_have_text(["keeper", "New NPC Definition"])
    pick(page, "keeper")

    add(page, "puzzle chain", "trial")
    press(page, "Add to Puzzle entry ids")
    expect(offered(page).filter(has_not_text="New ")).to_have_text(["cellar_door"])
    pick(page, "cellar")

    add(page, "entity interact event", "on_click")
    field(page, "definition").click()
    pick(page, "keeper")
    drag_to_the_canvas(page, "on_click", "triggers")
    pick(page, "new option")
    box(page, "option").click()
    type_in(page, "text", "Ready?")
    field(page, "speaker").click()
    pick(page, "keeper")
    press(page, "Add to Options")
    page.keyboard.type("Yes")
    drag_to_the_canvas(page, "option", "options.0.triggers")
    pick(page, "trial")
    # Typewriter starts a chain only by its command.
    press(page, "Start it with that command")
    expect(field(page, "options.0.triggers.0")).to_have_text("start_chain")
    wait_until_saved(page)
    assert serious_faults(page) == []
    publish_in(page)
    server.sync()

    keeper = server.plays(row("npc_definition").key)
    assert keeper["displayName"] == "<gold>Keeper"
    assert server.plays(row("npc_instance").key) == {
        "id": row("npc_instance").key, "name": "at_door", "type": "npc_instance",
        "definition": keeper["id"], "data": [], "_genericBlueprint": None,
        "spawnLocation": {"world": "world", "x": 3, "y": 64, "z": -2, "yaw": 90, "pitch": 0},
    }  # fmt: skip
    click = server.plays(row("entity_interact_event").key)
    [asking] = map(server.plays, click["triggers"])
    assert click["definition"] == asking["speaker"] == keeper["id"]
    [answer] = asking["options"]
    assert (asking["text"], answer["text"]) == ("Ready?", "Yes")
    [start] = map(server.plays, answer["triggers"])
    chain = server.plays(start["command"].removeprefix("typewriter puzzle chain "))
    assert (start["type"], chain["puzzleEntryIds"]) == ("player_run_command", ["DoorLevers"])
    assert server.plays("greeter") is None


def test_dropped_jars_bring_forms_with_variables_and_a_timeline(open_editor):
    odd = entries.entry(
        "odd", "sampler", count="4", tint=-65536, later=[1], exit={"enabled": False}
    )
    draft(odd, entries.gate())
    page = open_editor("entries/odd")
    expect(page.get_by_text("so its fields are guessed")).to_be_visible()
    jars = {"Story.jar": jar(STORY), "Torn.jar": jar(FOLK)[:99]}
    page.evaluate(DROP, {name: base64.b64encode(data).decode() for name, data in jars.items()})
    expect(page.get_by_role("dialog")).to_contain_text("Torn.jar: It is not a jar")
    press(page, "Import")
    tint = page.get_by_label("Tint", exact=True)
    expect(tint).to_have_value("#ff0000")

    add(page, "sampler", "all")
    tint.fill("#ff880080")
    field(page, "push").fill("0 1,5 0")
    field(page, "wait.end").fill("1m")
    field(page, "shape.case").select_option(label="Box")
    press(page, "Add to Stops")
    press(page, "Add to Scores")
    pick(page, "gate")
    page.get_by_label("Add to Prize").select_option(label="Flag")
    field(page, "novel.height").fill("2")
    wait_until_saved(page)
    assert serious_faults(page) == []
    made = row("sampler").data
    assert UUID(made.pop("token")) != UUID(made.pop("stops")[0]["token"])
    flag = {"case": "flag", "value": {"flag": "HIDE_ENCHANTS"}}
    assert made == {
        "id": made["id"], "name": "all", "type": "sampler", "_genericBlueprint": None,
        "count": 3, "mood": "CALM", "pattern": "", "tint": 0x80FF8800, "when": "0 0 0 1 1 *",
        "push": {"x": 0, "y": 1.5, "z": 0}, "wait": {"start": 1000, "end": 60_000}, "tool": "AIR",
        "prize": {"case": "custom_item", "value": {"components": [flag]}},
        "exit": {"enabled": False, "value": NOWHERE}, "scores": {"gate": 0},
        "shape": {"case": "box", "value": {"side": 4}}, "novel": {"height": 2},
    }  # fmt: skip

    add(page, "subtitles", "words")
    press(page, "Add to Segments")
    bar = page.get_by_role("button", name="Segments 1, frames")
    bar.hover()
    page.mouse.down()
    place = bar.bounding_box()
    page.mouse.move(place["x"] + place["width"], place["y"] + 5, steps=3)
    page.mouse.up()
    expect(field(page, "segments.0.startFrame")).to_have_value("20")
    press(page, "Use a variable for text")
    pick(page, "new random variable")
    press(page, "Add to Others")
    page.keyboard.type("Boo")
    wait_until_saved(page)
    variable = row("random_variable")
    used = {"_kind": "backed", "ref": variable.key, "data": {"others": ["Boo"]}}
    assert row("subtitles").data["segments"] == [{"startFrame": 20, "endFrame": 60, "text": used}]
    assert variable.data["_genericBlueprint"]["type"] == "string"
    assert (row("subtitles").page.type, variable.page.type) == (Page.Type.CINEMATIC, "static")
    assert [(e.data, e.version) for e in Entry.objects.filter(key="odd")] == [(odd, 1)]
