"""Block Push: the fewest pushes, by A* over where the blocks are and where the player can walk."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import heappop, heappush
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from puzzles.rules.boards.push_grid import OUTSIDE, UNREACHABLE, PushGrid, cells_in
from puzzles.rules.solvers.answers import Answer, Budget, ExhaustedError, NoSolution, Undecided
from puzzles.rules.solvers.writer import SolutionWriter
from puzzles.rules.space import OPPOSITE, Block, Box, Face
from puzzles.rules.terrain import Terrain

if TYPE_CHECKING:
    from puzzles.rules.boards.block_push import PushBoard

#: First for the shortest solution; then, trusting the estimate this many times over, for any.
ROUNDS = ((1, 40_000), (4, 260_000))
WIDEST = 96
#: One is measured from each cell to each hole before the search begins.
_MOST_DISTANCES = 600_000
#: With more blocks than this, pairing each with a hole costs more than it saves.
_MOST_PAIRED = 6


class Push(NamedTuple):
    block: Block
    way: Face


class _Level(NamedTuple):
    """The solution for the blocks at one height."""

    pushes: list[Push]
    shortest: bool
    grid: PushGrid
    #: Whether the player can walk to the first push from outside, or else from the room.
    from_outside: bool
    from_pocket: bool

    @property
    def start(self) -> Block:
        return self.pushes[0].block.beside(OPPOSITE[self.pushes[0].way])


class _Trail(NamedTuple):
    """A position's last push, and the trail to the position before."""

    cell: int
    way: Face
    before: "_Trail | None"


class _Search:
    def __init__(self, grid: PushGrid) -> None:
        self.grid = grid
        self._tables = list(grid.distances.values())
        self._pairings: dict[int, dict[int, int]] = {0: {0: 0}}
        self._estimates: dict[int, int] = {}
        self._nearest: dict[int, int] = {}
        for table in self._tables:
            for cell, pushes in table.items():
                self._nearest[cell] = min(pushes, self._nearest.get(cell, pushes))
        self._alive = sum(1 << cell for cell in self._nearest)
        #: Whether a block came so near the grid's edge that a way round may have been missed.
        self.strayed = False

    def estimate(self, blocks: int) -> int:
        """The pushes that are left at the least, if no block were in another's way."""
        if (known := self._estimates.get(blocks)) is None:
            if len(self._tables) <= _MOST_PAIRED:
                known = min(self._pair(blocks).values(), default=UNREACHABLE)
            else:
                known = sum(self._nearest.get(cell, UNREACHABLE) for cell in cells_in(blocks))
            self._estimates[blocks] = known
        return known

    def _pair(self, blocks: int) -> dict[int, int]:
        """For each set of holes that these blocks can fill, the fewest pushes."""
        cell = blocks.bit_length() - 1
        others = blocks ^ 1 << cell
        if others not in self._pairings:
            self._pairings[others] = self._pair(others)
        fewest: dict[int, int] = {}
        for hole, table in enumerate(self._tables):
            if (own := table.get(cell)) is not None:
                bit = 1 << hole
                for filled, pushes in self._pairings[others].items():
                    if not filled & bit and own + pushes < fewest.get(filled | bit, UNREACHABLE):
                        fewest[filled | bit] = own + pushes
        return fewest

    def run(self, entrances: list[int], weight: int, budget: Budget) -> list[Push] | None:
        """At least one push that leaves every hole filled, or None if there is no way."""
        grid, order = self.grid, count()
        waiting: list[tuple[int, int, int, int, int, int, _Trail | None]] = [
            (0, 0, next(order), 0, grid.starts, player, None) for player in entrances
        ]
        visited: dict[int, int] = {}
        # A position costs more on a larger grid and with more blocks.
        cost = 1 + grid.size // 1500 + (len(self._tables) > 4)
        while waiting:
            *_, done, blocks, player, trail = heappop(waiting)
            if blocks == grid.holes and trail:
                return list(self._pushes(trail))[::-1]
            if visited.get(blocks, 0) >> player & 1 or grid.jammed(blocks):
                continue
            reach = grid.reach(player, blocks)
            visited[blocks] = visited.get(blocks, 0) | reach
            self.strayed |= bool(grid.around(blocks) & grid.edge)
            free = self._alive & ~blocks
            budget.spend(cost)
            for way, step in grid.ways.items():
                if step > 0:
                    movable = blocks & reach << step & free >> step
                else:
                    movable = blocks & reach >> -step & free << -step
                for cell in cells_in(movable):
                    budget.spend(cost)
                    moved = blocks ^ 1 << cell ^ 1 << cell + step
                    if moved != grid.holes and visited.get(moved, 0) >> cell & 1:
                        continue
                    if (left := self.estimate(moved)) < UNREACHABLE:
                        rank, after = done + 1 + weight * left, _Trail(cell, way, trail)
                        heappush(waiting, (rank, left, next(order), done + 1, moved, cell, after))
        return None

    def _pushes(self, trail: _Trail | None) -> Iterator[Push]:
        while trail:
            yield Push(self.grid.block(trail.cell), trail.way)
            trail = trail.before


def solve(board: "PushBoard", terrain: Terrain, effort: float) -> Answer:
    puzzle = board.puzzle
    low, high = Box.around(puzzle.anchors)
    if max(high.x - low.x, high.z - low.z) > WIDEST:
        return Undecided(f"Its blocks and holes are more than {WIDEST} blocks apart.")
    levels = sorted({block.y for block in puzzle.anchors})
    unsolved = {block.y for block in board.holes.keys() ^ board.starts}
    solved: list[_Level] = []
    # The holes are checked only after a push, so a board that starts solved still needs one.
    for y in sorted(unsolved) or levels[:1]:
        found = _solve_level(board, y, terrain, effort / max(1, len(unsolved)))
        if isinstance(found, NoSolution) and not unsolved and len(levels) > 1:
            return Undecided("It starts solved, but counts only after a push.")
        if isinstance(found, NoSolution | Undecided):
            return found
        solved.append(found)
    writer = SolutionWriter(puzzle, terrain)
    if doubt := _perform(board, [push for level in solved for push in level.pushes], writer):
        return doubt
    for level in solved:
        if doubt := _long_way_round(board, level):
            return doubt
    shortest = all(level.shortest for level in solved)
    solution = writer.solution(shortest=shortest, starts_solved=not unsolved)
    worst = max(solved, key=lambda level: (level.from_pocket, not level.from_outside))
    if worst.from_outside:
        return solution
    return replace(solution, start=worst.start, starts_in_pocket=worst.from_pocket)


def _solve_level(
    board: "PushBoard", y: int, terrain: Terrain, effort: float
) -> _Level | NoSolution | Undecided:
    starts, holes = ([at for at in cells if at.y == y] for cells in (board.starts, board.holes))
    if len(starts) != len(holes):
        reason = (
            f"Blocks move only sideways, and height {y} has {len(starts)} of the blocks "
            f"but {len(holes)} of the holes."
        )
        return NoSolution(reason, ("targetHoles",))
    grid = PushGrid(starts, holes, terrain)
    if len(holes) * grid.size > _MOST_DISTANCES * effort:
        return Undecided("It has too many holes for so large a room.")
    if stuck := _stuck_piece(board, y, grid):
        return stuck
    search, (usual, pockets) = _Search(grid), grid.entrances()
    found = _solve_from([usual], search, effort) if usual is not None else None
    if found and not (pockets and isinstance(found, NoSolution)):
        return found
    hidden = _solve_from(pockets, search, effort)
    if not isinstance(hidden, _Level):
        return found if found and usual == OUTSIDE else hidden
    if usual != OUTSIDE:
        return hidden._replace(from_pocket=True)
    return NoSolution(
        f"The player would have to start at {hidden.start}, which walls and blocks shut off."
    )


def _solve_from(
    entrances: list[int], search: _Search, effort: float
) -> _Level | NoSolution | Undecided:
    grid = search.grid
    for weight, positions in ROUNDS:
        try:
            pushes = search.run(entrances, weight, Budget(positions * effort))
        except ExhaustedError:
            continue
        if pushes:
            return _Level(pushes, weight == 1, grid, entrances == [OUTSIDE], from_pocket=False)
        if search.strayed:
            break
        if grid.starts == grid.holes:
            return NoSolution(
                "It starts solved, but counts only after a push, and none leads back."
            )
        return NoSolution(
            "No order of pushes fills every hole: the blocks get stuck, "
            "or the player cannot reach the side to push from."
        )
    return Undecided("There are too many ways to push the blocks.")


def _stuck_piece(board: "PushBoard", y: int, grid: PushGrid) -> NoSolution | None:
    for index, block in enumerate(board.starts):
        if block.y == y and not any(grid.cell(block) in each for each in grid.distances.values()):
            reason = "This block cannot be pushed to any hole."
            return NoSolution(reason, ("pushBlocks", index, "position"))
    for cell in cells_in(grid.jammed(grid.starts)):
        reason = "This block can never move: other blocks and walls jam it."
        return NoSolution(reason, ("pushBlocks", board.starts.index(grid.block(cell)), "position"))
    for index, hole in enumerate(board.holes):
        if hole.y == y and grid.distances[grid.cell(hole)].keys().isdisjoint(cells_in(grid.starts)):
            reason = "No block can be pushed to this hole."
            return NoSolution(reason, ("targetHoles", index, "position"))
    return None


def _long_way_round(board: "PushBoard", level: _Level) -> Undecided | None:
    """Whether the walk from one push to the next leaves the activation radius."""
    grid, radius = level.grid, board.puzzle.activation_radius
    if radius <= 0 or (board.puzzle.shares_progress and board.puzzle.fact):
        return None
    beyond = ~grid.within(radius, ((p.x, p.y, p.z) for p in board.puzzle.positions.values()))
    blocks, player = grid.starts, grid.cell(level.start)
    for block, way in level.pushes:
        feet = block.beside(OPPOSITE[way])
        if not grid.reach(player, blocks | beyond) >> grid.cell(feet) & 1:
            reason = f"The walk to {feet} leaves the activation radius, which ends the session."
            return Undecided(reason, ("activationRadius",))
        player = grid.cell(block)
        blocks ^= grid.cells([block, block.beside(way)])
    return None


def _perform(
    board: "PushBoard", pushes: Sequence[Push], writer: SolutionWriter
) -> Undecided | None:
    """Write the pushes down, checking the two rules that the search leaves out."""
    blocks = list(board.starts)
    for block, way in pushes:
        index, feet, target = blocks.index(block), block.beside(OPPOSITE[way]), block.beside(way)
        if not board.admits(index, target, writer.terrain):
            return Undecided(f"The real block at {target} is in the way of the solution found.")
        if not writer.in_range(feet):
            reason = f"The solution found needs a player at {feet}, where the session would end."
            return Undecided(reason, ("activationRadius",))
        blocks[index] = target
        writer.stand_in(feet)
        writer.click(block, OPPOSITE[way])
    return None
