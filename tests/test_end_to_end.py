"""From a Typewriter folder, through the editor and a game server, to the public page."""

import json
import re

from playwright.sync_api import expect

from tests.support.editor import build_editor, field, publish_in, wait_until_saved
from tests.support.entries import LEVERS, NEAR_LEVERS
from tests.support.events import click, clicks, join, of_type, texts, uuid_of
from tests.support.hub import ROOT, Wire

FIRST, SECOND, THIRD = LEVERS


def test_edit_publish_play_crash_and_find_one_solve(fresh_hub, page):
    build_editor()
    hub = fresh_hub.start()
    hub.run("import_typewriter", ROOT / "tests/samples/door")
    wire = Wire(hub, hub.run("add_server", "survival").stdout.splitlines()[-1]).hello()
    assert wire.send(join("Steve", NEAR_LEVERS)) == []

    page.goto(re.search(r"one-time link: (\S+)", hub.output)[1])
    page.get_by_label("Username").fill("owner")
    for password in page.locator("input[type=password]").all():
        password.fill("three levers and a door")
    page.get_by_role("button", name="Create account").click()
    page.goto(f"{hub.url}/editor/entries/DoorLevers")
    field(page, "levers.0.orderIndex").fill("2")
    field(page, "levers.2.orderIndex").fill("0")
    wait_until_saved(page)
    publish_in(page)
    page.goto("about:blank")

    assert len(of_type(wire.await_effect(type="show_block"), "show_block")) == 3
    assert "<gray>The bolt rattles — and holds." in texts(wire.send(click("Steve", FIRST)))
    solve = wire.batch(*clicks("Steve", [THIRD, SECOND, FIRST]))
    rewards = of_type(wire.answer_to(solve), "give_item")
    assert [each["item"] for each in rewards] == [{"material": "EMERALD", "amount": 2}]

    hub.kill()
    hub.start()
    # The server has not yet said that it applied the reward, so the same one comes again.
    assert of_type(wire.hello(sent=wire.seq).answer_to(solve), "give_item") == rewards
    wire.applied = 2
    assert wire.send() == []
    assert wire.hello().send() == []

    page.goto(f"{hub.url}/puzzles/DoorLevers/")
    expect(page.get_by_role("row").filter(has_text="Steve")).to_have_count(1)
    row = hub.get(f"/api/v1/leaderboards/DoorLevers/players/{uuid_of('Steve')}/").json()
    assert (row["solves"], row["attempts"]) == (1, 4)
    solves = (
        page.get_by_role("row").filter(has_text="Steve").get_by_role("cell", name="1", exact=True)
    )
    expect(solves).to_have_count(1)
    hub.run("export_typewriter", hub.folder / "export")
    facts = json.loads((hub.folder / "export/facts.json").read_text())
    assert facts["DoorFact"][uuid_of("Steve")]["value"] == 3
