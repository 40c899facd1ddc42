"""How long the solvers take on seeded random boards: ``python -m benchmarks.solvers``.

Times are CPU time. A laser board is 12 mirrors among 3 emitters and 3 receivers, all on a lattice
so that most see each other. A push board is 4 blocks in a walled room with a 10 by 10 floor.
"""

import statistics
import time
from argparse import ArgumentParser
from collections import defaultdict
from itertools import product
from random import Random

from puzzles.rules.boards.block_push import BlockPush
from puzzles.rules.boards.laser_grid import LaserGrid
from puzzles.rules.solvers.answers import Solution
from puzzles.rules.solvers.solving import solve
from puzzles.rules.space import COMPASS, Block
from puzzles.rules.terrain import Column, Real, Terrain


def block(cell):
    return Block("world", cell[0], 64, cell[1])


def piece(cell, **fields):
    return {"position": block(cell).json(), **fields}


def laser_board(random):
    mirrors = random.sample(list(product((2, 4, 6, 8), repeat=2)), 12)
    sides = [("EAST", 0, n) for n in (2, 4, 6, 8)] + [("SOUTH", n, 0) for n in (2, 4, 6, 8)]
    ends = [(10, n) for n in (2, 4, 6, 8)] + [(n, 10) for n in (2, 4, 6, 8)]
    colors = random.choices(["RED", "GREEN", "BLUE"], k=3)
    sources = zip(random.sample(sides, 3), colors, strict=True)
    targets = zip(random.sample(ends, 3), colors, strict=True)
    fields = {
        "emitters": [piece(cell, direction=way, color=color) for (way, *cell), color in sources],
        "receivers": [piece(cell, requiredColor=color) for cell, color in targets],
        "mirrors": [piece(cell, initialDirection=random.choice(COMPASS)) for cell in mirrors],
    }
    return LaserGrid(id="laser", **fields), Terrain()


def push_board(random):
    floor = list(product(range(1, 11), repeat=2))
    blocks = random.sample(list(product(range(2, 10), repeat=2)), 4)
    others = random.sample([cell for cell in floor if cell not in blocks], random.randint(4, 24))
    walls = set(product(range(12), repeat=2)).difference(floor).union(others[4:])
    column = Column({block(cell): Real("STONE") for cell in walls})
    fields = {"pushBlocks": list(map(piece, blocks)), "targetHoles": list(map(piece, others[:4]))}
    return BlockPush(id="push", **fields), Terrain({("world", 0, 0): column})


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=200, help="of each type")
    count = parser.parse_args().boards
    print(f"{'board':<12}{'answer':<24}{'boards':>7}{'median ms':>11}{'worst ms':>10}")
    for make in (laser_board, push_board):
        random, times = Random(0), defaultdict(list)
        for _ in range(count):
            puzzle, terrain = make(random)
            start = time.process_time()
            answer = solve(puzzle, terrain)
            kind = type(answer).__name__
            if isinstance(answer, Solution) and not answer.shortest:
                kind += ", maybe longer"
            times[kind].append((time.process_time() - start) * 1000)
        for kind, each in sorted(times.items()):
            figures = f"{len(each):>7}{statistics.median(each):>11.1f}{max(each):>10.1f}"
            print(f"{puzzle.title:<12}{kind:<24}{figures}")


if __name__ == "__main__":
    main()
