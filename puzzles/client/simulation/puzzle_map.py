"""What simulated players know: the puzzles, their solutions and the ways between them."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from puzzles.rules.catalog import EntryData
from puzzles.rules.entries.chains import Chain
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.rulebook import Rulebook
from puzzles.rules.solvers.answers import Solution
from puzzles.rules.solvers.solving import solve
from puzzles.rules.space import COMPASS, Block, Box
from puzzles.rules.terrain import Terrain

Json = dict[str, Any]


class PuzzleMap:
    """It never changes, so any number of servers can share one."""

    def __init__(self, entries: Iterable[EntryData], terrain: Terrain, spawn: Block) -> None:
        self.terrain, self.spawn = terrain, spawn
        self._rulebook = Rulebook(entries)
        answers = {each.id: solve(each, terrain) for each in self._rulebook.all(Puzzle)}
        self.solutions = {key: one for key, one in answers.items() if isinstance(one, Solution)}
        self.puzzles = [each for each in self._rulebook.all(Puzzle) if each.id in self.solutions]
        self.chains = list(self._rulebook.all(Chain))
        self._ways: dict[Block, dict[Block, Block]] = {}

    def surveys(self) -> Iterator[Json]:
        """The events that report what these puzzles watch."""
        for each in self._rulebook.watch["boxes"]:
            box = Box(Block(**each["low"]), Block(**each["high"]))
            column = self.terrain.columns.get(box.low.chunk)
            blocks = [
                {"block": at.json(), "material": real.material, "solid": real.solid}
                for at, real in self.terrain.blocks_in(box).items()
            ]
            frames = [
                {"block": at.json(), "item": frame.item, "rotation": frame.rotation}
                for at, frame in (column.frames.items() if column else ())
                if box.holds(at)
            ]
            yield {"type": "survey", **each, "blocks": blocks, "frames": frames}

    def way(self, start: Block, goal: Block) -> Iterator[Block]:
        """The cells between two places on level ground; none if there is no such way."""
        if goal not in self._ways:
            self._ways[goal] = self._toward(goal)
        while (start := self._ways[goal].get(start, goal)) != goal:
            yield start

    def _toward(self, goal: Block) -> dict[Block, Block]:
        """For each cell from which the goal can be walked to, the next one."""
        following, waiting, solid = {goal: goal}, deque([goal]), self.terrain.is_solid
        while waiting:
            cell = waiting.popleft()
            for feet in map(cell.beside, COMPASS):
                if feet in following or solid(feet) or solid(feet.beside("UP")):
                    continue
                if solid(feet.beside("DOWN")):
                    following[feet] = cell
                    waiting.append(feet)
        return following
