from random import Random

import pytest

from puzzles.rules.areas.layout import LONGEST_BEAM
from puzzles.rules.areas.optics import AreaOptics, Reaches
from puzzles.rules.boards.beams import Optics
from puzzles.rules.space import STEPS, Block, Box
from puzzles.rules.terrain import Column, Real, Terrain


@pytest.mark.parametrize("seed", range(30))
def test_an_areas_beams_go_where_they_would_a_cell_at_a_time(seed):
    def cells(count):
        spans = (-20, 20), (floor - 1, floor + 3), (-3, 3)
        return [Block("world", *(random.randint(*span) for span in spans)) for _ in range(count)]

    def is_wall(cell):
        if cell in obstacles or not box.holds(cell):
            return True
        return cell not in own and terrain.stops_light(cell)

    random = Random(seed)
    floor = random.choice([-65, 64, 318])
    box = Box(
        Block("world", -19, floor, -2), Block("world", random.choice([19, 400]), floor + 3, 2)
    )
    mirrors = {cell: random.choice(list(STEPS)) for cell in cells(150)}
    targets, obstacles, own, terrain = set(cells(30)), set(cells(30)), set(cells(300)), Terrain()
    for cell in cells(seed * 5):
        column = terrain.columns.setdefault(cell.chunk, Column(loaded=random.random() < 0.9))
        column.blocks[cell] = Real("STONE", solid=random.random() < 0.8)
    slow = Optics(mirrors, targets, is_wall, LONGEST_BEAM, LONGEST_BEAM)
    fast = AreaOptics(mirrors, targets, obstacles, Reaches(box, terrain, own))
    for source in cells(30):
        for step in STEPS.values():
            assert fast.trace(source, step) == slow.trace(source, step)
