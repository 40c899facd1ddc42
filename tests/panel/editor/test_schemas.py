"""The form follows any schema, so that a new type of entry needs no editor code."""

from typing import Annotated, Literal

from playwright.sync_api import expect
from pydantic import Field

from puzzles.content.models import Entry
from puzzles.rules.entries.fields import Fields, Int, Optional, Position
from tests.support import entries
from tests.support.draft import draft
from tests.support.editor import field, wait_until_saved


class Lamp(Fields):
    kind: Literal["LAMP"] = "LAMP"
    position: Position = Position()
    brightness: Int = 15


class Gate(Fields):
    kind: Literal["GATE", "BARS"] = "GATE"
    position: Position = Position()
    is_open: bool = False


class Room(Fields):
    parts: tuple[Annotated[Lamp | Gate, Field(discriminator="kind")], ...] = ()
    scores: dict[str, float] = Field(default={})
    limit: Int | None = 5
    exit: Optional[Position] = Optional[Position]()


def test_unions_maps_nulls_and_switches(hub, open_editor):
    def with_rooms(route):
        catalog, schema = route.fetch().json(), Room.model_json_schema()
        catalog["definitions"] |= schema.pop("$defs")
        sections = [{"title": "", "open": True, "names": list(schema["properties"])}]
        room = {"blueprint": "room", "title": "Room", "schema": schema, "sections": sections}
        catalog["types"].append(catalog["types"][0] | room)
        route.fulfill(json=catalog)

    draft(entries.entry("hall", "room"))
    page = open_editor("entries/hall")
    page.route("**/entry-types/", with_rooms)
    page.reload()
    page.get_by_role("button", name="Add to Parts").click()
    expect(field(page, "parts.0.brightness")).to_have_value("15")
    field(page, "parts.0.position").fill("1 2 3")
    field(page, "parts.0.kind").select_option(label="Bars")
    field(page, "parts.0.isOpen").check()
    page.get_by_label("New name in Scores").fill("q")
    page.locator('[data-path="scores"]').get_by_role("button", name="Add").click()
    field(page, "scores.q").fill("2,5")
    field(page, "limit").fill("")
    page.get_by_label("Use exit").check()
    field(page, "exit.value").fill("4 5 6")
    wait_until_saved(page)

    level = {"yaw": 0, "pitch": 0}
    assert Entry.objects.get().data == entries.entry(
        "hall",
        "room",
        parts=[{"kind": "BARS", "position": entries.at(1, 2, 3) | level, "isOpen": True}],
        scores={"q": 2.5},
        limit=None,
        exit={"enabled": True, "value": entries.at(4, 5, 6) | level},
    )
