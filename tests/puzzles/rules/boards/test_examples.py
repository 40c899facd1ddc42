"""What every type must bring with it. A new type is tried here without being listed."""

import pytest

from puzzles.rules import catalog
from puzzles.rules.rulebook import board_for
from puzzles.rules.terrain import Terrain
from tests.support.solutions import answer_to, assert_solves

every_type = pytest.mark.parametrize("kind", catalog.BOARD_TYPES, ids=lambda kind: kind.blueprint)


@every_type
def test_its_example_has_no_problem_and_is_solved_by_its_own_solver(kind):
    data, terrain = catalog.example_entry(kind), Terrain()
    puzzle = catalog.parse(data).entry
    assert set(kind.example) <= set(puzzle.model_dump())
    assert list(puzzle.problems({})) == []
    board_for(puzzle).assume_unreported(terrain, lambda _: False)
    solution = answer_to(data, terrain)
    assert not solution.starts_solved
    assert_solves(data, terrain, solution)


@every_type
def test_the_pieces_that_it_declares_name_its_own_fields(kind):
    puzzle = catalog.parse(catalog.example_entry(kind)).entry
    stored = puzzle.model_dump()
    assert set(kind.pieces) <= {path[0] for path in puzzle.positions}
    for field, piece in kind.pieces.items():
        assert not piece.material or piece.material in stored or piece.material in stored[field][0]
