from base64 import b64decode
from datetime import timedelta
from time import time

import pytest
from django.test import Client
from django.utils import timezone

from puzzles.content.queries.wanted import wanted_chunks
from puzzles.rules.chunks import HungFrame, SavedChunk
from puzzles.rules.events import Survey
from puzzles.rules.space import Block
from puzzles.rules.terrain import Real, Terrain
from puzzles.rules.volume import unpacked
from puzzles.servers.actions import remove_server, rename_server
from puzzles.servers.blocks import requests, saved
from puzzles.servers.models import LINK, Stream, ViewedChunk, WorldChunk, WorldRefresh
from stats.models import AuditRecord
from tests.support import boards
from tests.support.board_view import report
from tests.support.draft import draft
from tests.support.saved_world import UUID, save_world
from tests.support.staff import signed_in

pytestmark = pytest.mark.django_db
LEVER = "minecraft:lever[face=wall,facing=east,powered=true]"
ROOM = {(-1, 64, -1): "minecraft:stone", (1, 63, 2): LEVER, (2, 64, 2): "minecraft:cave_air"}


@pytest.fixture
def editor():
    return signed_in("editor")


def look(client, route="blocks", low="-2,63,-2", high="3,64,3", **query):
    return client.get(f"/api/v1/world/{route}/", {"from": low, "to": high} | query)


def materials(client, **query):
    blocks = look(client, **query).json()["blocks"]
    return {(each["x"], each["y"], each["z"]): each["material"] for each in blocks}


def post(client, route, **body):
    return client.post(f"/api/v1/world/{route}/", body, content_type="application/json")


def paint(client, material, *cells, world="world"):
    spots = [dict(zip("xyz", cell, strict=True)) for cell in cells]
    return post(client, "paint", world=world, material=material, cells=spots)


def unknown_cells(answer):
    boxes = [[(box["from"][n], box["to"][n] + 1) for n in "xyz"] for box in answer["unknown"]]
    return sorted(
        (x, y, z)
        for xs, ys, zs in boxes
        for x in range(*xs)
        for y in range(*ys)
        for z in range(*zs)
    )


def linked(server):
    Stream.objects.create(server=server, features=[LINK], connected=True)
    return server


@pytest.mark.parametrize("world", ["world", "WORLD", UUID.upper()])
def test_a_box_lists_its_blocks_and_frames_but_no_air(editor, world):
    save_world("survival", ROOM, [HungFrame(0, 64, 0, "EAST", "MAP", 3), HungFrame(9, 9, 9, "UP")])
    answer = look(editor, server="survival", world=world, low="3,64,-2", high="-2,63,3").json()
    assert answer["blocks"] == [
        {"x": 1, "y": 63, "z": 2, "material": "LEVER"},
        {"x": -1, "y": 64, "z": -1, "material": "STONE"},
    ]
    frame = {"x": 0, "y": 64, "z": 0, "facing": "EAST", "item": "MAP", "rotation": 3}
    assert (answer["frames"], answer["unknown"], answer["sources"]) == ([frame], [], ["files"])
    assert answer["saved_at"] == "2023-11-14T22:13:20Z"


def test_the_compact_form_has_every_cell_and_its_state(editor):
    save_world("survival", ROOM, spots=[(0, 0)])
    answer = look(editor, "volume", low="-1,63,2", high="1,64,2").json()
    kinds = [answer["palette"][place] for place in unpacked(b64decode(answer["cells"]))]
    names = " ".join(kind["material"] for kind in kinds)
    assert names == "UNKNOWN AIR LEVER UNKNOWN AIR AIR"
    assert (kinds[2]["solid"], kinds[2]["properties"]["facing"]) == (False, "east")
    assert (answer["server"], answer["from"]) == ("survival", {"x": -1, "y": 63, "z": 2})


def test_what_is_unread_unfinished_or_damaged_is_unknown_with_its_reason(editor):
    server = save_world("survival", ROOM, spots=[(0, 0), (0, -1)])
    saved.store_chunks(server, "world", [SavedChunk(-1, 0, unknown="It is unfinished.")])
    WorldChunk.objects.filter(z=-1).update(contents=b"damaged")
    answer = look(editor).json()
    assert [box["reason"] for box in answer["unknown"]] == [
        "The hub has not read this part of the world of survival yet.",
        "It is unfinished.",
        "The hub's copy of this chunk is damaged.",
    ]
    assert len(unknown_cells(answer)) == 2 * (6 * 6 - 4 * 4)
    elsewhere = look(editor, server="survival", world="mars").json()
    assert elsewhere["unknown"][0]["reason"] == "survival has no world named mars."


def test_a_survey_tells_only_of_its_box_and_the_newer_of_it_and_the_file_wins(editor):
    terrain, spot = Terrain(), Block("world", 1, 63, 2)
    terrain.record(Survey(low=spot, high=spot.shifted(1, 0, 0), blocks=[]))
    terrain.columns[spot.chunk].blocks[spot] = Real("GLASS")
    report("lobby", terrain)
    unknown = unknown_cells(look(editor).json())
    assert (len(unknown), len(set(unknown)), (2, 63, 2) in unknown) == (70, 70, False)
    save_world("lobby", ROOM)
    assert materials(editor) == {(1, 63, 2): "GLASS", (-1, 64, -1): "STONE"}
    save_world("lobby", ROOM, saved_at=int(time()) + 5)
    assert materials(editor)[1, 63, 2] == "LEVER"


def test_paint_needs_no_server_lies_on_top_and_comes_off(editor):
    assert paint(editor, "BRICKS", (0, 64, 0), (1, 63, 2)).status_code == 204
    assert materials(editor) == {(0, 64, 0): "BRICKS", (1, 63, 2): "BRICKS"}
    save_world("survival", ROOM)
    paint(editor, "AIR", (-1, 64, -1))
    assert materials(editor, world=UUID) == {(0, 64, 0): "BRICKS", (1, 63, 2): "BRICKS"}
    paint(editor, None, (0, 64, 0), (1, 63, 2), (-1, 64, -1))
    assert materials(editor) == {(1, 63, 2): "LEVER", (-1, 64, -1): "STONE"}
    assert AuditRecord.objects.filter(action__contains="paint").count() == 3


@pytest.mark.parametrize("name", ["WORLD", UUID])
def test_paint_is_seen_and_erased_by_any_name_of_its_world(editor, name):
    save_world("survival", {}, spots=[])
    for first, second in ((name, "world"), ("world", name)):
        paint(editor, "BRICKS", (0, 64, 0), world=first)
        assert materials(editor, world=second) == {(0, 64, 0): "BRICKS"}
        paint(editor, None, (0, 64, 0), world=second)
        assert materials(editor, world=first) == {}


def test_a_lever_with_no_properties_is_in_its_default_state(editor):
    save_world("survival", {(0, 64, 0): "minecraft:lever"})
    lever = look(editor, "volume").json()["palette"][2]
    assert lever["properties"] == {"face": "wall", "facing": "north"}


def test_blocks_are_for_staff_and_only_editors_change_them():
    for route in ("blocks", "volume", "servers", "schematics"):
        assert look(Client(), route).status_code == 403
    viewer = signed_in("viewer")
    assert look(viewer).status_code == 200
    assert paint(viewer, "STONE", (0, 0, 0)).status_code == 403
    assert post(viewer, "refresh", server="x").status_code == 403
    assert viewer.delete("/api/v1/world/schematics/1/").status_code == 403


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"low": "1,2"}, "three whole numbers"),
        ({"low": "1,2,99999999999"}, "30,000,000 at most"),
        ({"high": "400,400,400"}, "403 by 338 by 403"),
        ({"server": "nobody"}, "no game server named nobody"),
        ({"world": "a\0"}, "Null characters"),
    ],
)
def test_a_bad_box_is_refused_with_its_cause(editor, query, cause):
    answer = look(editor, **query)
    assert answer.status_code == 400
    assert cause in answer.text


def test_the_wanted_chunks_are_those_of_the_draft_and_of_late_looks(editor):
    server = linked(save_world("survival", {}, spots=[(0, 0), (90, 90), (70, 70)]))
    save_world("survival", {}, spots=[(80, 80)], is_imported=True)
    draft(boards.push())
    look(editor, low="1440,0,1440", high="1441,1,1441", world=UUID)
    wanted = wanted_chunks(server)
    assert wanted["world"][:2] == [(90, 90), (0, 0)]
    assert {(-1, -1), (1, 1)} < set(wanted["world"])
    saved.drop_chunks_but(server, wanted)
    assert saved.stamps_of(server, "world").keys() == {(0, 0), (80, 80), (90, 90)}
    ViewedChunk.objects.update(viewed_at=timezone.now() - timedelta(minutes=16))
    assert (90, 90) not in wanted_chunks(server)["world"]


def test_a_refresh_waits_for_the_link_and_then_has_an_outcome(editor):
    server = save_world("survival", ROOM)
    assert "not linked" in post(editor, "refresh", server="survival").json()["detail"]
    linked(server)
    assert post(editor, "refresh", server="survival").json()["waiting"]
    requests.finish_refresh(server, requests.pending_refresh(server), has_saved=True)
    refresh = look(editor, "volume").json()["refresh"]
    assert (refresh["waiting"], refresh["saved"], refresh["problem"]) == (False, True, "")
    post(editor, "refresh", server="survival")
    WorldRefresh.objects.update(asked_at=timezone.now() - timedelta(minutes=3))
    assert "did not answer" in look(editor, "volume").json()["refresh"]["problem"]


def test_a_world_follows_its_server_through_a_rename_and_goes_with_it(editor):
    server = save_world("survival", ROOM)
    rename_server(server, "smp", actor="test")
    assert len(materials(editor, server="smp")) == 2
    assert editor.get("/api/v1/world/servers/").json()["names"] == ["world", "Xmas"]
    remove_server(server, actor="test")
    assert not WorldChunk.objects.exists()


def test_cells_that_the_editor_has_are_not_sent_again(editor):
    save_world("survival", ROOM)
    have = look(editor, "volume").json()["version"]
    assert look(editor, "volume", have=have).json()["cells"] == ""
    paint(editor, "GLASS", (3, 64, 3))
    assert look(editor, "volume", have=have).json()["cells"]
