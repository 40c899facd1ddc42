"""The solver for each type of puzzle."""

from collections.abc import Callable
from typing import Any

from puzzles.rules.boards.block_push import BlockPush
from puzzles.rules.boards.combination_lock import CombinationLock
from puzzles.rules.boards.coop_pressure import CoopPressure
from puzzles.rules.boards.item_frame import ItemFrame
from puzzles.rules.boards.laser_grid import LaserGrid
from puzzles.rules.boards.lever_order import LeverOrder
from puzzles.rules.boards.memory_sequence import MemorySequence
from puzzles.rules.boards.pattern_placement import PatternPlacement
from puzzles.rules.boards.pedestal import Pedestal
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.solvers import direct, lasers, pushing
from puzzles.rules.solvers.answers import Answer, NoSolution, Undecided
from puzzles.rules.terrain import Terrain

_DIRECT: dict[type[Puzzle], Callable[[Any, Terrain], Answer]] = {
    CombinationLock: direct.lock,
    CoopPressure: direct.plates,
    ItemFrame: direct.frames,
    LeverOrder: direct.levers,
    MemorySequence: direct.memory,
    PatternPlacement: direct.pattern,
    Pedestal: direct.pedestal,
}
SEARCHES: dict[type[Puzzle], Callable[[Any, Terrain, float], Answer]] = {
    BlockPush: pushing.solve,
    LaserGrid: lasers.solve,
}


def solve(puzzle: Puzzle, terrain: Terrain | None = None, *, effort: float = 1) -> Answer:
    """Solve a puzzle among the real blocks given. ``effort`` scales a search's bound."""
    for problem in puzzle.problems({}):
        if problem.severity == "error":
            return NoSolution(problem.message, problem.path)
    terrain = (terrain or Terrain()).all_loaded()
    if search := SEARCHES.get(type(puzzle)):
        return search(puzzle, terrain, effort)
    if read_off := _DIRECT.get(type(puzzle)):
        return read_off(puzzle, terrain)
    return Undecided(f"There is no solver for a {puzzle.title}.")
