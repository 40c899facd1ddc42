"""What every type must bring with it. A new type is tried here without being listed."""

import json
from unittest import mock

import pytest

from puzzles.rules import catalog
from puzzles.rules.boards.board import Board
from puzzles.rules.boards.lever_order import LeverOrder
from puzzles.rules.engine.sharing import codec
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.rulebook import board_for
from puzzles.rules.solvers.answers import Solution
from puzzles.rules.terrain import Terrain
from puzzles.servers.encoding import to_json
from tests.support.solutions import answer_to, assert_solves

every_type = pytest.mark.parametrize("kind", catalog.BOARD_TYPES, ids=lambda kind: kind.blueprint)


@every_type
def test_its_example_has_no_problem_and_is_solved_by_its_own_solver(kind):
    data, terrain, board = catalog.example_entry(kind), Terrain(), catalog.BOARD_TYPES[kind]
    puzzle = catalog.parse(data).entry
    assert set(kind.example) <= set(puzzle.model_dump())
    assert list(puzzle.problems({})) == []
    board_for(puzzle).assume_unreported(terrain, lambda _: False)
    solution = answer_to(data, terrain)
    if board.solve is Board.solve:
        pytest.skip("It has no solver to play it.")
    assert isinstance(solution, Solution), solution
    assert not solution.starts_solved
    with mock.patch.object(board, "progress", autospec=True, side_effect=board.progress) as seen:
        assert_solves(data, terrain, solution)
    for _, state in (call.args for call in seen.call_args_list):
        loaded = codec(board.state_type).validate_python(json.loads(to_json(state)))
        assert loaded == state, "Its state_type does not read back the state that is stored."


@pytest.mark.parametrize(
    ("kind", "board", "message"),
    [
        (Puzzle, None, "Puzzle needs a Board whose entry_type it is"),
        (Puzzle, Board, "Puzzle needs a blueprint"),
        (LeverOrder, Board, "Board needs a state_type"),
    ],
)
def test_a_type_is_told_what_it_lacks(kind, board, message):
    with pytest.raises(TypeError, match=message):
        catalog.check_puzzle_type(kind, board)


@every_type
def test_the_pieces_that_it_declares_name_its_own_fields(kind):
    puzzle = catalog.parse(catalog.example_entry(kind)).entry
    stored = puzzle.model_dump()
    assert set(kind.pieces) <= {path[0] for path in puzzle.positions}
    for field, piece in kind.pieces.items():
        assert not piece.material or piece.material in stored or piece.material in stored[field][0]
