"""Proof that a puzzle can be solved, as steps that a player can follow."""

from dataclasses import replace
from functools import partial

from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.rulebook import board_for
from puzzles.rules.solvers.answers import Answer, NoSolution, Solution
from puzzles.rules.solvers.radius import out_of_range
from puzzles.rules.space import Block
from puzzles.rules.terrain import Terrain


def solve(puzzle: Puzzle, terrain: Terrain | None = None, *, effort: float = 1) -> Answer:
    """Solve a puzzle among the real blocks given. ``effort`` scales a search's bound."""
    for problem in puzzle.problems({}):
        if problem.severity == "error":
            return NoSolution(problem.message, problem.path)
    board = board_for(puzzle)
    found = board.solve((terrain or Terrain()).all_loaded(), effort)
    if not isinstance(found, Solution):
        return found
    check = partial(out_of_range, puzzle, _used(puzzle, found), is_forced=not board.searches)
    if (fault := check(may_leave=False)) and puzzle.shares_progress and puzzle.fact:
        return check(may_leave=True) or replace(found, needs_group=True)
    return fault or found


def _used(puzzle: Puzzle, solution: Solution) -> set[Block]:
    blocks = set()
    for step in solution.steps:
        if step["type"] == "click" or step["type"] == "place":
            blocks.add(Block(**step["block"]))
        elif step["type"] == "repeat":
            # Any of them may come up.
            blocks.update(puzzle.anchors)
    return blocks
