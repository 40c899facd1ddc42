import pytest

from tests.support import boards, entries
from tests.support.board_view import report, stone
from tests.support.boards import Y, cell
from tests.support.draft import draft
from tests.support.staff import signed_in

pytestmark = pytest.mark.django_db


@pytest.fixture
def viewer():
    return signed_in("viewer")


def walls(client, page, **query):
    spot = {"page": page, "world": "world", "x": 1, "y": Y, "z": 1}
    return client.get("/api/v1/board/walls/", spot | query)


def beams(client, page, entry):
    body = {"page": page, "entry": entry}
    return client.post("/api/v1/board/beams/", body, content_type="application/json")


def test_walls_come_from_the_servers_that_run_the_page(viewer):
    [everywhere], [only] = draft(boards.laser()), draft(boards.push(), servers=["survival"])
    assert walls(viewer, only.page_id).json() == {"servers": [], "server": None, "blocks": []}
    report("lobby", stone(cell(2, 2), cell(900, 2)))
    report("survival", stone(cell(3, 3)))
    block = {"x": 2, "y": Y, "z": 2, "material": "STONE", "solid": True}
    both = {"servers": ["lobby", "survival"], "server": "lobby", "blocks": [block]}
    assert walls(viewer, everywhere.page_id).json() == both
    assert walls(viewer, everywhere.page_id, server="survival").json()["blocks"][0]["x"] == 3
    assert walls(viewer, only.page_id, server="lobby").json()["servers"] == ["survival"]
    assert walls(viewer, only.page_id, x=10**12).status_code == 400
    assert walls(viewer, 999).status_code == 404


def test_beams_are_traced_for_an_unsaved_entry_among_known_walls(viewer):
    page = draft(entries.levers())[0].page_id
    aimed = boards.laser(mirrors=[boards.mirror(5, 1, "SOUTH")])
    aimed["emitters"].append({"color": "BLUE"})
    traced = beams(viewer, page, aimed).json()
    assert [(beam["end"]["x"], beam["end"]["z"]) for beam in traced["beams"]] == [(5, 1), (5, 5)]
    assert traced["lit"] == 1
    report("survival", stone(cell(5, 4)))
    traced = beams(viewer, page, aimed).json()
    assert (traced["beams"][-1]["end"]["z"], traced["lit"]) == (3, 0)


def test_any_other_board_is_drawn_as_a_player_finds_it_whatever_its_criteria(viewer):
    page = draft(entries.levers())[0].page_id
    drawn = beams(viewer, page, boards.push(criteria=entries.when("never"))).json()["blocks"]
    assert {(each["x"], each["material"]) for each in drawn} == {
        (2, "STONE_BRICKS"),
        (4, "MOSSY_STONE_BRICKS"),
    }
    assert beams(viewer, page, boards.push(holes=())).json()["blocks"] == []
    crowded = boards.push(blocks=[(x, 9) for x in range(1001)])
    assert "too many pieces" in beams(viewer, page, crowded).json()["detail"]


def test_what_has_no_beams_or_too_many_is_not_traced(viewer):
    page = draft(entries.levers())[0].page_id
    for entry in ({}, entries.fact(), boards.laser(emitters="many")):
        assert beams(viewer, page, entry).json() == {"beams": [], "lit": 0}
    crowded = boards.laser(emitters=[boards.emitter(1, 1, "EAST")] * 200, maxBeamLength=1000)
    assert "too many beams" in beams(viewer, page, crowded).json()["detail"]
