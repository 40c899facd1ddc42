"""On small random boards, the solvers agree with brute force and their solutions play."""

from collections import Counter, deque
from itertools import product
from random import Random

from puzzles.rules import catalog
from puzzles.rules.boards.laser_grid import LaserBoard
from puzzles.rules.solvers.answers import NoSolution, Solution
from puzzles.rules.space import COMPASS
from tests.support.boards import emitter, laser, mirror, push, receiver, walled
from tests.support.solutions import answer_to, assert_solves

WAYS = (0, -1), (1, 0), (0, 1), (-1, 0)


def fewest_pushes(floor, blocks, holes):
    """Try every step of a player, from every free cell. Only a push costs anything."""
    waiting = deque((0, player, frozenset(blocks)) for player in sorted(floor - set(blocks)))
    seen = set()
    while waiting:
        pushes, (x, z), blocks = waiting.popleft()
        if blocks == set(holes):
            return pushes
        if (x, z, blocks) in seen:
            continue
        seen.add((x, z, blocks))
        for dx, dz in WAYS:
            ahead, beyond = (x + dx, z + dz), (x + 2 * dx, z + 2 * dz)
            if ahead in floor and ahead not in blocks:
                waiting.appendleft((pushes, ahead, blocks))
            elif ahead in blocks and beyond in floor and beyond not in blocks:
                waiting.append((pushes + 1, ahead, blocks - {ahead} | {beyond}))
    return None


def fewest_turns(data, terrain):
    board = LaserBoard(catalog.parse(data).entry)
    choices = [COMPASS if each.rotatable else [each.facing] for each in board.puzzle.mirrors]
    turns = [
        sum(now != first for now, first in zip(facings, board.first_facings, strict=True))
        for facings in product(*choices)
        if board.traced(facings, terrain).lit == len(board.receivers)
    ]
    return min(turns, default=None)


def test_block_push():
    random, kinds = Random(1), Counter()
    for _ in range(200):
        inside = list(product(range(1, 6), repeat=2))
        floor = random.sample(inside, random.randint(18, 23))
        count = random.choice([1, 2, 2, 2, 2, 3])
        blocks = random.sample([at for at in floor if {1, 5}.isdisjoint(at) or count == 1], count)
        holes = random.sample(floor, count)
        if set(blocks) == set(holes):
            continue
        data, terrain = push(blocks, holes), walled(set(product(range(7), repeat=2)) - set(floor))
        answer, fewest = answer_to(data, terrain), fewest_pushes(set(floor), blocks, holes)
        kinds[type(answer)] += 1
        assert getattr(answer, "moves", None) == fewest, (floor, blocks, holes)
        if fewest:
            assert_solves(data, terrain, answer)
    assert kinds.keys() == {Solution, NoSolution}
    assert min(kinds.values()) > 25


def test_block_push_in_the_open():
    random = Random(2)
    for _ in range(20):
        cells = random.sample(list(product(range(1, 12, 3), repeat=2)), 9)
        data, terrain = push(cells[:3], cells[3:6]), walled(cells[6:])
        assert_solves(data, terrain, answer_to(data, terrain))


def test_laser_grid():
    random, kinds = Random(3), Counter()
    for _ in range(300):
        # Two apart, so that every side of a mirror is free and one click turns it any way.
        cells = random.sample(list(product((2, 4, 6), repeat=2)), 9)
        colors = random.choices(["RED", "BLUE"], k=random.choice([1, 1, 2]))
        data = laser(
            emitters=[emitter(*cells.pop(), random.choice(COMPASS), color) for color in colors],
            receivers=[receiver(*cells.pop(), color) for color in colors[: random.randint(1, 2)]],
            mirrors=[
                mirror(*cells.pop(), random.choice(COMPASS), rotatable=random.random() < 0.8)
                for _ in range(4)
            ],
            maxReflections=random.choice([1, 2, 3, 16]),
            maxBeamLength=random.choice([6, 10, 16]),
        )
        terrain = walled(cells[:1])
        answer, fewest = answer_to(data, terrain), fewest_turns(data, terrain)
        kinds[type(answer)] += 1
        assert getattr(answer, "moves", None) == fewest, data
        if fewest is not None:
            assert_solves(data, terrain, answer)
    assert kinds.keys() == {Solution, NoSolution}
    assert min(kinds.values()) > 25
