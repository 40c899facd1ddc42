import sys

import pytest

from puzzles.content.actions.publishing import InvalidDraftError, publish_draft
from puzzles.content.models import Page
from puzzles.content.queries.snapshot import Snapshot
from puzzles.content.validation import solver_pool
from puzzles.content.validation.findings import validate
from puzzles.rules import catalog
from puzzles.servers.actions import register_server
from puzzles.servers.models import TerrainColumn
from tests.support import boards
from tests.support.draft import ACTOR, draft, publish
from tests.support.entries import levers, lock

pytestmark = pytest.mark.django_db
NO_WALLS = "No game server has reported the walls here, so the world was taken to be empty."
#: Too much for the search that runs without a child process.
CROWDED = [(2, 2), (4, 2), (2, 4), (4, 4), (6, 6)], [(9, 1), (1, 9), (9, 9), (15, 1), (1, 15)]


def found():
    problems = (finding.problem for finding in validate(Snapshot.of_draft()))
    return [(each.severity, each.message) for each in problems if each.code != "no_artifact"]


def report(server, *walls, loaded=True):
    blocks = [[*boards.cell(*wall), "STONE", True, False] for wall in walls]
    TerrainColumn.objects.update_or_create(
        server=register_server(server, actor=ACTOR), world="world", x=0, z=0,
        defaults={"contents": {"blocks": blocks, "loaded": loaded}},
    )  # fmt: skip


def test_each_solution_is_a_note_that_says_when_no_walls_were_known():
    draft(levers(), boards.plates(), boards.push())
    assert found() == [
        ("note", "Solvable in 3 moves."),
        ("note", "Solvable in 2 moves, by 2 players."),
        ("note", f"Solvable in 2 moves. {NO_WALLS}"),
    ]


def test_the_walls_last_reported_decide_on_each_server_and_block_a_publish():
    publish(boards.laser())
    report("lobby")
    report("survival", (5, 3), loaded=False)
    register_server("silent", actor=ACTOR)
    basis = "This goes by the blocks last reported by"
    wall = "The stone at 5 64 3 is in the beam's way."
    assert found() == [
        ("error", f"No red beam can reach this receiver. {wall} {basis} survival."),
        ("note", f"Solvable in 1 move. {basis} lobby."),
    ]
    with pytest.raises(InvalidDraftError, match=r"receivers\[0\].position: No red beam"):
        publish_draft(actor=ACTOR)
    report("survival")
    assert found() == [("note", f"Solvable in 1 move. {basis} lobby, survival.")]


def test_the_walls_of_a_server_that_does_not_run_the_page_are_ignored():
    draft(boards.laser(), servers=["lobby"])
    report("survival", (5, 3))
    assert found() == [("note", f"Solvable in 1 move. {NO_WALLS}")]


def test_walls_that_no_server_watches_any_more_only_warn():
    draft(boards.laser())
    report("lobby", (5, 3))
    ((severity, message),) = found()
    assert (severity, "may have changed" in message) == ("warning", True)


def test_a_board_that_starts_solved_is_a_warning():
    draft(boards.laser(mirrors=[boards.mirror(5, 1, "SOUTH")]))
    assert found()[0] == ("warning", "The board starts solved.")


def test_a_broken_or_variable_board_is_not_solved_as_well():
    draft(lock(code=[9]), boards.laser(maxBeamLength={"_kind": "backed", "ref": "length"}))
    assert [severity for severity, _ in found()] == ["error", "warning"]


def test_a_page_that_runs_on_no_server_is_still_checked():
    draft(levers())
    draft(levers(), lock(code=[9]), servers=["gone"])
    Page.objects.get(everywhere=False).servers.clear()
    assert [each for each in found() if "Solvable" not in each[1]] == [
        ("error", "There is no digit 9: they run from 0 to 3."),
        ("note", "This page runs on no server."),
    ]


def test_a_long_search_runs_in_a_child_once_and_a_failed_one_is_tried_again(monkeypatch):
    draft(boards.push(*CROWDED))
    with monkeypatch.context() as broken:
        broken.setattr(sys, "executable", "/nowhere/python")
        assert "Could not decide" in found()[0][1]
    first = found()
    assert first[0][1].startswith("Solvable in")
    monkeypatch.setattr(sys, "executable", "/nowhere/python")
    monkeypatch.setattr(solver_pool, "solve", None)
    assert found() == first


def test_a_solver_that_fails_leaves_only_its_own_puzzle_undecided(monkeypatch, caplog):
    monkeypatch.setattr(solver_pool, "solve", lambda *_, **__: 1 / 0)
    assert solver_pool.answer(catalog.parse(levers("unheard_of"))) is solver_pool.FAILED
    assert "The solver failed on unheard_of" in caplog.text
