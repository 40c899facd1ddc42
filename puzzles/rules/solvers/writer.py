"""Writing a solution down: where to stand, and what to do from there."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from math import dist

from puzzles.rules.effects import PointJson
from puzzles.rules.entries.items import Stack
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.solvers.answers import NoSolution, Solution, Step
from puzzles.rules.space import COMPASS, OPPOSITE, Block, Face
from puzzles.rules.terrain import Terrain


class SolutionWriter:
    def __init__(self, puzzle: Puzzle, terrain: Terrain, pieces: Collection[Block] = ()) -> None:
        """``pieces`` are the board's blocks, in which nobody can stand."""
        self.puzzle, self.terrain = puzzle, terrain
        self.pieces = {*pieces, *puzzle.anchors}
        self.steps: list[Step] = []
        self.moves = 0
        self._standing: dict[int, PointJson] = {}
        self._spots = [(each.x, each.y, each.z) for each in puzzle.positions.values()]

    def in_range(self, feet: Block) -> bool:
        radius, spot = self.puzzle.activation_radius, (feet.x + 0.5, feet.y, feet.z + 0.5)
        return radius <= 0 or any(dist(spot, other) <= radius for other in self._spots)

    def stand_in(self, feet: Block, player: int = 0) -> None:
        """Walk to a cell or, if that is out of range, onto the nearest of the positions."""
        x, y, z = spot = feet.x + 0.5, float(feet.y), feet.z + 0.5
        if not self.in_range(feet):
            x, y, z = min(self._spots, key=lambda other: dist(spot, other))
        position: PointJson = {"world": feet.world, "x": x, "y": y, "z": z}
        if self._standing.get(player) != position:
            self._standing[player] = position
            self.steps.append({"type": "walk", "player": player, "position": position})

    def approach(self, block: Block, sides: Sequence[Face] = COMPASS) -> Face:
        """Walk to where one of these sides of a block is in view, and return that side."""
        places = [place for place in self._places(block, sides) if self.in_range(place[1])]
        floored = (place for place in places if self.terrain.is_solid(place[1].beside("DOWN")))
        side, feet = next(floored, places[0] if places else (sides[0], block.beside(sides[0])))
        self.stand_in(feet)
        return side

    def click(self, block: Block, face: Face, facing: Face | None = None) -> None:
        facing = facing or OPPOSITE[face]
        self.act({"type": "click", "block": block.json(), "face": face, "facing": facing})

    def click_each(self, blocks: Iterable[Block]) -> None:
        """Walk up to each in turn, and click it."""
        for block in blocks:
            self.click(block, self.approach(block))

    def give(self, item: Stack) -> None:
        self.steps.append({"type": "give", "item": item})

    def wait(self, milliseconds: int) -> None:
        self.steps.append({"type": "wait", "milliseconds": milliseconds})

    def act(self, step: Step, moves: int = 1) -> None:
        self.steps.append(step)
        self.moves += moves

    def solution(self, *, shortest: bool = True, starts_solved: bool = False) -> Solution:
        return Solution(tuple(self.steps), self.moves, len(self._standing), shortest, starts_solved)

    def too_slow(self, needed: int, what: str) -> NoSolution | None:
        """Why there is no solution, if a wait of this many milliseconds outlasts a limit."""
        limits = ("timeLimit", self.puzzle.time_limit), ("lifespan", self.puzzle.lifespan)
        for field, seconds in limits:
            if 0 < seconds * 1000 <= needed:
                reason = f"It ends after {seconds} s, but {what} alone takes {needed / 1000:g} s."
                return NoSolution(reason, (field,))
        return None

    def _places(self, block: Block, sides: Sequence[Face]) -> Iterator[tuple[Face, Block]]:
        for side in sides:
            near = block.beside(side)
            if self._is_free(near):
                for cell in (near.beside(side), near):
                    for feet in (cell, cell.beside("DOWN")):
                        if self._is_free(feet) and self._is_free(feet.beside("UP")):
                            yield side, feet

    def _is_free(self, cell: Block) -> bool:
        return cell not in self.pieces and not self.terrain.is_solid(cell)
