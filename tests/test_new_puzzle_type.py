"""One module is a whole puzzle type. Only the hub's processes load it, as if it lay in boards/."""

import os

import pytest
from playwright.sync_api import expect

from puzzles.content.models import Entry
from puzzles.rules import catalog
from puzzles.servers.actions import add_server
from tests.support import entries, events
from tests.support.board_view import click_cell, open_view, thing
from tests.support.draft import ACTOR, draft
from tests.support.editor import build_editor, choose, serious_faults, wait_until_saved
from tests.support.hub import ROOT, Hub, eventually
from tests.support.paper import PaperServer
from tests.support.staff import cookie_of, sign_in, signed_in

pytestmark = pytest.mark.once

BLUEPRINT = "puzzle_lights_out"
TYPES = ROOT / "tests" / "samples" / "puzzle_types"
DIAGONAL = [(1, 64, 1), (2, 64, 2), (3, 64, 3)]


@pytest.fixture
def hub(idle_hub, tmp_path):
    assert BLUEPRINT not in catalog.ENTRY_TYPES
    startup = f"from puzzles.rules import boards\nboards.__path__.append({str(TYPES)!r})\n"
    (tmp_path / "sitecustomize.py").write_text(startup)
    idle_hub.env["PYTHONPATH"] = os.pathsep.join(map(str, (tmp_path, ROOT)))
    idle_hub.forks = False
    return idle_hub


def row_of(key, *lit, z):
    lamps = [{"position": entries.at(x, 64, z), "lit": each} for x, each in enumerate(lit, 1)]
    return entries.entry(key, BLUEPRINT, lamps=lamps)


@pytest.mark.long
def test_it_is_listed_validated_solved_played_and_left_out_of_a_linked_server(hub, tmp_path):
    hub.start()
    staff = cookie_of(signed_in())
    types = hub.get("/api/v1/entry-types/", headers=staff).json()["types"]
    [listed] = [each for each in types if each["blueprint"] == BLUEPRINT]
    assert (listed["hub_only"], listed["board"]["has_solver"]) == (True, True)
    assert listed["sections"][0]["names"] == ["lamps", "litMaterial", "darkMaterial"]

    lights = listed["example"] | {"id": "lights", "name": "lights", "onComplete": "reward"}
    flawed = row_of("dark", False, z=50), row_of("stuck", True, False, z=60)
    rows = draft(lights, *flawed, row_of("unread", "dim", z=70), entries.give())
    refused = hub.run("validate", status=1)
    # The example takes more than a glance, so this answer came from the solver's own process.
    assert "Solvable in 3 moves." in refused.stdout
    assert "Artifact" not in refused.stdout
    for reason in ("must start lit", "No clicks put every lamp out", "valid boolean"):
        assert reason in refused.stderr
    for row in rows[1:4]:
        row.enabled = False
        row.save()
    hub.run("publish")

    wire = hub.wire(add_server("lobby", actor=ACTOR), features=["guards"])
    drawn = events.of_type(wire.send(events.join("Steve", (2.5, 64, 5.5))), "show_block")
    lit = [each["block"] for each in drawn if each["material"] == "GLOWSTONE"]
    assert (len(drawn), lit) == (9, [entries.at(*block) for block in DIAGONAL])
    assert len(events.of_type(wire.send(*events.clicks("Steve", DIAGONAL)), "give_item")) == 1
    [ranked] = hub.get("/api/v1/leaderboards/lights/").json()["results"]
    assert (ranked["player"]["name"], ranked["solves"]) == ("Steve", 1)

    paper = PaperServer(tmp_path / "paper")
    with Hub(tmp_path / "agent", PUZZLEHUB_TOKEN=add_server("paper", actor=ACTOR)) as agent:
        agent.launch("link", str(paper.path), "--hub", hub.url, "--poll", "0.2")
        eventually(Entry.objects.filter(key="DoorLevers").exists)
        draft(lights | {"id": "more_lights"}, entries.lock(key="plain_lock"), servers=["paper"])
        found = hub.get("/api/v1/draft/problems/", headers=staff).json()["problems"]
        warned = {each["entry"] for each in found if each["code"] == "hub_only"}
        assert Entry.objects.get(key="more_lights").pk in warned
        hub.run("publish")
        eventually(lambda: "plain_lock" in pages_of(paper))
        assert BLUEPRINT not in pages_of(paper)


def pages_of(paper):
    return "".join(file.read_text() for file in (paper.path / "pages").glob("*.json"))


@pytest.mark.long
def test_it_is_built_drawn_and_played_in_the_editor(hub, page):
    build_editor()
    sign_in(page, hub.start())
    page.goto(f"{hub.url}/editor/")
    page.get_by_role("main").get_by_role("button", name="Add a puzzle").click()
    choose(page, "Lights Out")
    open_view(page, "Board")
    page.get_by_role("button", name="Start from an example").click()
    expect(thing(page, "Lamp 1, Glowstone")).to_be_visible()
    expect(thing(page, "Lamp 2, Deepslate")).to_be_visible()
    expect(page.locator(".plan-notes")).to_contain_text("Solvable in 3 moves")

    page.get_by_role("button", name="Lamp", exact=True).click()
    click_cell(page, 4, 1)
    expect(thing(page, "Lamp 10, Glowstone")).to_be_visible()
    page.get_by_role("group", name="Chosen piece").get_by_label("Lit").uncheck()
    expect(thing(page, "Lamp 10, Deepslate")).to_be_visible()
    assert serious_faults(page) == []
    wait_until_saved(page)

    open_view(page, "Playtest")
    expect(thing(page, "Lamp 1, Glowstone")).to_be_visible()
    click_cell(page, 0, 0)
    expect(thing(page, "Lamp 1, Deepslate")).to_be_visible()
    expect(thing(page, "Lamp 2, Glowstone")).to_be_visible()
    click_cell(page, 1, 1)
    click_cell(page, 2, 2)
    expect(page.locator(".standing")).to_have_text("Solved")
    page.get_by_role("button", name="Restart").click()
    expect(page.locator(".standing")).to_contain_text("Playing")
    page.get_by_role("button", name="Show solution").click()
    expect(page.locator(".standing")).to_have_text("Solved")
