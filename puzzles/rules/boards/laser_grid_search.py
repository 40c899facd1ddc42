"""Laser Grid: the fewest mirrors to turn, by following each beam and choosing as it meets one."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from puzzles.rules.boards.beams import LONGEST, Color, Optics, Stretch
from puzzles.rules.needs import found_at
from puzzles.rules.solvers.answers import Answer, Budget, ExhaustedError, NoSolution, Undecided
from puzzles.rules.solvers.writer import SolutionWriter
from puzzles.rules.space import COMPASS, OPPOSITE, STEPS, Block, Face, Step
from puzzles.rules.terrain import Terrain

if TYPE_CHECKING:
    from puzzles.rules.boards.laser_grid import LaserBoard, LaserGrid

MOST_POSITIONS = 400_000
#: The search recurses for each mirror and each emitter.
MOST_PIECES = 250
Goal = tuple[Block, Color]


class _Search:
    """Branch and bound. Beams do not affect each other, so only those that light a goal matter."""

    def __init__(self, board: "LaserBoard", optics: Optics, budget: Budget) -> None:
        self.board, self.optics, self.budget = board, optics, budget
        self.emitters = [each for each in board.puzzle.emitters if any(each.step)]
        self.stretch = cache(self._stretch)
        self.chosen: dict[Block, Face] = {}
        self.unlit: set[Goal] = set()
        #: The mirrors to turn, in the best answer so far.
        self.best: dict[Block, Face] | None = None

    def light(self, goals: Collection[Goal]) -> bool:
        self.best, self.unlit = None, set(goals)
        self._next_beam(0, 0)
        return self.best is not None

    def _stretch(self, start: Block, step: Step) -> Stretch:
        stretch = self.optics.stretch(start, step, self.optics.longest)
        self.budget.spend(stretch.length // 4)
        return stretch

    def _next_beam(self, index: int, turned: int) -> None:
        if self.best is not None and turned >= len(self.best):
            return
        if not self.unlit:
            first = self.optics.mirrors
            self.best = {block: way for block, way in self.chosen.items() if way != first[block]}
            return
        self.budget.spend(len(self.emitters))
        wanted = Counter(color for _, color in self.unlit)
        if wanted <= Counter(each.color for each in self.emitters[index:]):
            emitter, optics = self.emitters[index], self.optics
            if wanted[emitter.color]:
                start = emitter.position.block
                self._follow(index, turned, start, emitter.step, optics.longest, optics.reflections)
            self._next_beam(index + 1, turned)

    def _follow(
        self, index: int, turned: int, cell: Block, step: Step, left: int, reflections: int
    ) -> None:
        while self.best is None or turned < len(self.best):
            self.budget.spend()
            cell, length, met = self.stretch(cell, step)
            left -= length
            if not met or left < 0:
                return
            if cell in self.optics.targets:
                if (goal := (cell, self.emitters[index].color)) in self.unlit:
                    self.unlit.remove(goal)
                    self._next_beam(index + 1, turned)
                    self.unlit.add(goal)
                return
            if reflections <= 0:
                continue
            reflections -= 1
            first = self.optics.mirrors[cell]
            if cell in self.chosen or cell not in self.board.turnable:
                step = STEPS[self.chosen.get(cell, first)]
                continue
            for way in (first, *(way for way in COMPASS if way != first)):
                self.chosen[cell] = way
                self._follow(index, turned + (way != first), cell, STEPS[way], left, reflections)
            del self.chosen[cell]
            return


def solve(board: "LaserBoard", terrain: Terrain, effort: float) -> Answer:
    puzzle = board.puzzle
    if shortage := _colour_shortage(puzzle):
        return shortage
    if len(puzzle.mirrors) + len(puzzle.emitters) > MOST_PIECES:
        return Undecided(f"It has more than {MOST_PIECES} mirrors and emitters.")
    optics = board.optics(board.first_facings, terrain)
    search, shortest = _Search(board, optics, Budget(MOST_POSITIONS * effort)), True
    try:
        search.light(board.receivers)
    except ExhaustedError:
        shortest = False
    if search.best is not None:
        writer = _turning(board, terrain, search.best)
        return writer.solution(shortest=shortest, starts_solved=not search.best)
    if culprit := _dark_receiver(board, terrain, Budget(MOST_POSITIONS * effort)):
        return culprit
    if shortest:
        return NoSolution("No way of turning the mirrors lights every receiver at once.")
    return Undecided("There are too many ways to turn the mirrors.")


def _colour_shortage(puzzle: "LaserGrid") -> NoSolution | None:
    left = Counter(emitter.color for emitter in puzzle.emitters)
    for index, receiver in enumerate(puzzle.receivers):
        color = receiver.required_color
        left[color] -= 1
        if left[color] < 0:
            count = sum(emitter.color == color for emitter in puzzle.emitters)
            why = "each one ends at another receiver" if count else "no emitter has that colour"
            reason = f"No {color.lower()} beam can reach this receiver: {why}."
            return NoSolution(reason, ("receivers", index, "requiredColor"))
    return None


def _dark_receiver(board: "LaserBoard", terrain: Terrain, budget: Budget) -> NoSolution | None:
    """The first receiver that cannot be lit even by itself."""
    optics = board.optics(board.first_facings, terrain)
    search = _Search(board, optics, budget)
    further = _Search(board, replace(optics, longest=LONGEST, reflections=LONGEST), budget)
    found = None
    try:
        for index, goal in enumerate(board.receivers):
            if not search.light([goal]):
                reason = f"No {goal[1].lower()} beam can reach this receiver."
                found = NoSolution(reason, ("receivers", index, "position"))
                if further.light([goal]):
                    reason += " One could with a higher maxBeamLength or maxReflections."
                elif wall := _wall_in_the_way(board, terrain, goal, budget):
                    reason += f" The {found_at(terrain, wall)} at {wall} is in the beam's way."
                return replace(found, reason=reason)
    except ExhaustedError:
        return found
    return None


def _wall_in_the_way(
    board: "LaserBoard", terrain: Terrain, goal: Goal, budget: Budget
) -> Block | None:
    """The first real block on the path that a beam would take to a receiver in an empty world."""
    optics = board.optics(board.first_facings, Terrain())
    search = _Search(board, optics, budget)
    if not search.light([goal]):
        return None
    optics = replace(optics, mirrors={**optics.mirrors, **(search.best or {})})
    emitters = (each for each in search.emitters if each.color == goal[1])
    beams = (optics.trace(each.position.block, each.step) for each in emitters)
    cells = (cell for beam in beams if beam.hit == goal[0] for cell in beam.cells())
    open_cells = (at for at in cells if at not in optics.mirrors and at not in optics.targets)
    return next(filter(terrain.is_solid, open_cells), None)


def _turning(board: "LaserBoard", terrain: Terrain, turns: dict[Block, Face]) -> SolutionWriter:
    writer, facings = SolutionWriter(board.puzzle, terrain), list(board.first_facings)
    if not turns:
        writer.approach(board.receivers[0][0])
    for block, way in turns.items():
        index, behind = board.turnable[block], OPPOSITE[way]
        covered = terrain.is_solid(block.beside(behind)) or block.beside(behind) in writer.pieces
        side = writer.approach(block, COMPASS if covered else (behind,))
        while facings[index] != way:
            writer.click(block, "UP" if covered else side, OPPOSITE[side])
            clockwise = COMPASS[(COMPASS.index(facings[index]) + 1) % len(COMPASS)]
            facings[index] = clockwise if covered else way
            if board.traced(tuple(facings), terrain).lit == len(board.receivers):
                return writer
    return writer
