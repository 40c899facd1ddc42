"""Proof that a puzzle can be solved, as steps that a player can follow."""

from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.rulebook import board_for
from puzzles.rules.solvers.answers import Answer, NoSolution
from puzzles.rules.terrain import Terrain


def solve(puzzle: Puzzle, terrain: Terrain | None = None, *, effort: float = 1) -> Answer:
    """Solve a puzzle among the real blocks given. ``effort`` scales a search's bound."""
    for problem in puzzle.problems({}):
        if problem.severity == "error":
            return NoSolution(problem.message, problem.path)
    return board_for(puzzle).solve((terrain or Terrain()).all_loaded(), effort)
