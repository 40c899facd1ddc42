"""Puzzles held against the worlds of their servers."""

from datetime import timedelta

import pytest
from django.utils import timezone

from puzzles.content.actions.publishing import InvalidDraftError, publish_draft
from puzzles.content.queries.snapshot import Snapshot
from puzzles.content.validation import rooms
from puzzles.content.validation.findings import validate
from puzzles.content.validation.fixes import Fixes
from puzzles.rules.chunks import HungFrame
from puzzles.rules.space import Block
from puzzles.rules.volume import Schematic
from puzzles.servers.blocks import reading
from puzzles.servers.blocks.changes import blocks_version
from puzzles.servers.blocks.drawn import paint_blocks, place_schematic
from puzzles.servers.models import WorldChunk
from tests.support import boards
from tests.support.board_view import report, stone
from tests.support.draft import ACTOR, draft, publish
from tests.support.entries import at, entry, levers, lock
from tests.support.saved_world import UUID, save_world
from tests.support.staff import signed_in

pytestmark = pytest.mark.django_db
BASIS = "This goes by the blocks last saved by survival."
SPOTS = [(1, 64, 1), (2, 64, 1)]
#: It walls in the hole of ``boards.push()``.
RING = dict.fromkeys([(3, 64, 2), (5, 64, 2), (4, 64, 1), (4, 64, 3)], "stone")


def findings():
    return [each for each in validate(Snapshot.of_draft()) if each.problem.code != "no_artifact"]


def problems():
    return [finding.problem for finding in findings()]


def codes():
    return [(each.severity, each.code) for each in problems()]


def mend(row):
    """Apply the first finding's fix, and return its label."""
    fix = Fixes(Snapshot.of_draft()).of(findings()[0])
    draft(row.data | fix.values)
    return fix.label


@pytest.mark.parametrize(
    ("data", "blocks", "frames", "said", "label"),
    [
        (
            levers(blocks=SPOTS),
            {(1, 64, 1): "lever", (2, 64, 1): "oak_planks", (2, 65, 1): "lever[face=floor]"},
            [],
            "There is no lever at 2 64 1, only oak planks.",
            "Use the lever at 2 65 1",
        ),
        (
            lock(blocks=SPOTS, code=[0, 1]),
            {(1, 64, 1): "oak_button", (2, 63, 1): "stone", (3, 64, 2): "stone_button"},
            [],
            "There is nothing to click at 2 64 1, only air.",
            "Use the switch at 3 64 2",
        ),
        (
            boards.frames(),
            {},
            [HungFrame(1, 64, 7, "UP"), HungFrame(2, 64, 8, "SOUTH")],
            "No item frame hangs at 2 64 7.",
            "Use the frame at 2 64 8",
        ),
        (
            boards.plates(),
            dict.fromkeys([(1, 64, 3), (3, 64, 3), (5, 63, 3)], "oak_pressure_plate"),
            [],
            "There is no plate at 5 64 3, only air, so players cannot see where to stand.",
            "Use the plate at 5 63 3",
        ),
        (
            boards.pedestal(),
            {(4, 63, 4): "lectern"},
            [],
            "There is no block at 4 64 4 to be the pedestal.",
            "Use the block at 4 63 4",
        ),
        (
            boards.push(),
            {(2, 64, 2): "torch"},
            [],
            "A block must start in air, but there is torch at 2 64 2.",
            "Use the empty cell at 2 64 1",
        ),
    ],
)
def test_a_missing_block_warns_and_the_one_next_door_mends_it(data, blocks, frames, said, label):
    save_world("survival", blocks, frames)
    [row] = draft(data)
    assert [each.message for each in problems() if each.severity != "note"] == [f"{said} {BASIS}"]
    assert mend(row) == label
    assert codes() == [("note", "solvable")]


def test_a_puzzle_whose_lever_is_missing_is_not_called_solvable():
    save_world("survival", {(1, 64, 1): "lever"})
    draft(levers(blocks=SPOTS))
    [problem] = problems()
    assert (problem.code, problem.correction) == ("missing_block", None)


def test_a_cell_of_a_pattern_must_be_free_unless_it_stays_empty():
    save_world("survival", {(2, 64, 3): "stone", (3, 64, 3): "dirt", (2, 64, 2): "short_grass"})
    draft(boards.pattern())
    assert problems()[0].message.startswith("Players place a block at 3 64 3, where there is dirt")


def test_nothing_is_said_of_a_block_that_is_not_known():
    save_world("survival", {}, spots=[(5, 5)])
    paint_blocks([Block("world", 1, 63, 1)], "STONE", actor=ACTOR)
    draft(levers(blocks=SPOTS))
    assert codes() == [("note", "solvable")]


def test_a_survey_that_an_older_hub_stored_does_not_prove_that_a_block_is_missing():
    report("lobby", stone((9, 64, 9)))
    draft(lock(blocks=SPOTS, code=[0, 1]))
    assert codes() == [("note", "solvable")]


def test_a_fix_that_would_break_the_puzzle_on_another_server_is_not_offered():
    save_world("lobby", dict.fromkeys(SPOTS, "lever"))
    save_world("survival", dict.fromkeys([(1, 64, 1), (2, 65, 1)], "lever"))
    draft(levers(blocks=SPOTS))
    [problem] = problems()
    assert (problem.message.endswith(BASIS), problem.correction) == (True, None)


@pytest.mark.parametrize(("world", "meant"), [("xmass", "Xmas"), ("lobby", "world")])
def test_a_world_that_the_server_lacks_warns_and_is_mended_in_every_position(world, meant):
    save_world("survival", {})
    [row] = draft(lock(code=[0], digits=[at(1, 64, 1, world), f"{world},2,64,1,0,0"]))
    assert problems()[0].message.startswith(f"There is no world named {world} on survival.")
    assert mend(row) == f"Use the world {meant}"
    assert "no_such_world" not in {each.code for each in problems()}


def test_a_world_is_found_by_its_uuid_or_in_any_case_and_actions_are_checked_too():
    save_world("survival", {})
    places = enumerate([UUID, "XMAS", "mars"])
    draft(*(entry(f"door{n}", "set_block", location=at(1, 64, 1, world)) for n, world in places))
    assert [each.path for each in problems() if each.code == "no_such_world"] == [("location",)]


@pytest.mark.parametrize(
    ("state", "is_wall"),
    [
        ("glass", True), ("torch", False), ("oak_fence_gate[open=false]", True),
        ("oak_fence_gate[open=true]", False), ("water[level=0]", False), ("white_carpet", True),
    ],
)  # fmt: skip
def test_a_beam_stops_at_what_a_player_would_bump_into(state, is_wall):
    save_world("survival", {(3, 64, 1): state})
    draft(boards.laser())
    [problem] = problems()
    assert ("at 3 64 1 is in the beam's way" in problem.message) == is_wall
    assert problem.severity == ("error" if is_wall else "note")


def test_a_verdict_is_assumed_until_all_of_the_room_is_known():
    draft(boards.push(blocks=[(14, 2)], holes=[(17, 2)]))
    assert [each.is_assumed for each in problems()] == [True]
    save_world("survival", {}, spots=[(0, 0)])
    [problem] = problems()
    assert problem.is_assumed
    assert "Part of its room is not known" in problem.message
    save_world("survival", {}, spots=[(1, 0)])
    [problem] = problems()
    assert (problem.is_assumed, problem.message) == (False, f"Solvable in 3 moves. {BASIS}")


def test_a_walk_through_unknown_ground_is_assumed():
    draft(boards.push(blocks=[(7, 4), (7, 6)], holes=[(8, 4), (8, 6)]))
    for length, is_assumed in ((15, False), (16, True)):
        save_world("survival", {(x, 64, 5): "stone" for x in range(length)}, spots=[(0, 0)])
        assert [(each.code, each.is_assumed) for each in problems()] == [("solvable", is_assumed)]


def test_paint_vouches_for_no_unknown_chunk_and_painted_air_is_no_room():
    draft(boards.push(blocks=[(14, 2)], holes=[(17, 2)]))
    paint_blocks([Block("world", 9, 64, 9)], "AIR", actor=ACTOR)
    assert [each.is_assumed for each in problems()] == [True]
    paint_blocks([Block("world", 9, 64, 9)], "STONE", actor=ACTOR)
    assert [each.is_assumed for each in problems()] == [False]
    save_world("survival", {}, spots=[(0, 0)])
    assert [each.is_assumed for each in problems()] == [True]


def test_what_is_too_vast_to_be_read_is_not_taken_for_air(monkeypatch):
    monkeypatch.setattr(reading, "_MOST_CELLS", 1000)
    save_world("survival", {})
    draft(boards.push(blocks=[(14, 2)], holes=[(17, 2)]))
    assert [each.is_assumed for each in problems()] == [True]


def test_a_wall_blocks_a_publish_only_while_it_is_fresh_and_not_painted_over():
    save_world("survival", RING)
    draft(boards.push())
    with pytest.raises(InvalidDraftError, match="cannot be pushed to any hole"):
        publish_draft(actor=ACTOR)
    paint_blocks([Block("world", 3, 64, 2)], "AIR", actor=ACTOR)
    assert problems()[0].message == f"Solvable in 2 moves. {BASIS[:-1]} and painted blocks."
    paint_blocks([Block("world", 3, 64, 2)], None, actor=ACTOR)
    assert codes() == [("error", "unsolvable")]
    WorldChunk.objects.update(read_at=timezone.now() - timedelta(minutes=16))
    assert codes() == [("warning", "old_walls")]
    assert publish_draft(actor=ACTOR).number == 1


def test_paint_and_schematics_decide_with_no_server_at_all():
    draft(boards.push())
    paint_blocks([Block("world", 3, 64, 2)], "STONE", actor=ACTOR)
    [problem] = problems()
    assert problem.message == "Solvable in 4 moves. This goes by painted blocks."
    assert not problem.is_assumed
    slab = Schematic((3, 1, 3), ("stone",), bytes(18))
    place_schematic(slab, "slab", Block("world", 3, 64, 1), None, actor=ACTOR)
    assert codes() == [("error", "unsolvable")]
    save_world("survival", {})
    assert ("warning", "hidden_world") in codes()


def test_a_live_puzzle_whose_room_has_changed_warns_in_the_editor_and_the_console():
    def console():
        return owner.get("/console/").text

    owner = signed_in("owner")
    save_world("survival", {})
    publish(boards.push())
    assert "cannot be solved" not in console()
    save_world("survival", RING)
    assert codes() == [("warning", "room_changed")]
    assert "1 live puzzle cannot be solved in its room" in console()
    draft(boards.push(holes=[(2, 5)]))
    assert codes() == [("note", "solvable")]
    assert "This block cannot be pushed to any hole." in console()
    publish_draft(actor=ACTOR)
    assert "cannot be solved" not in console()


def test_a_room_is_read_again_only_once_its_blocks_have_changed(monkeypatch):
    save_world("survival", RING)
    draft(boards.push())
    first, version = problems(), blocks_version()
    save_world("survival", RING, saved_at=1_800_000_000)
    monkeypatch.setattr(rooms, "terrain_of", None)
    assert (problems(), blocks_version()) == (first, version)
