"""The temple's real blocks, for a game server to build on flat ground."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from puzzles.examples import plan
from puzzles.examples.plan import HALF, Chapel, spot
from puzzles.rules.space import Block
from puzzles.rules.terrain import Column, Frame, Real, Terrain

_WALL_HEIGHT = 5
_PASSABLE = frozenset({"LEVER", "LIGHT_WEIGHTED_PRESSURE_PLATE"})
_STATES = {"LEVER": {"face": "wall", "facing": "north", "powered": False}}


def world() -> dict[str, Any]:
    """All that a game server needs, as JSON. Above the floor, what is not listed is air."""
    x, _, z = plan.SPAWN.centre
    items = [*dict.fromkeys(m for m in plan.MOSAIC if m != "AIR"), "ARROW", plan.OFFERING]
    return {
        "world": plan.WORLD,
        "floor": plan.FLOOR,
        "spawn": {"world": plan.WORLD, "x": x, "y": plan.SPAWN.y, "z": z, "yaw": 180, "pitch": 0},
        "blocks": [
            {"block": block.json(), "material": material, "solid": material not in _PASSABLE}
            | ({"state": _STATES[material]} if material in _STATES else {})
            for block, material in _blocks().items()
        ],
        "frames": [
            {"block": block.json(), "facing": "EAST", "item": None, "rotation": 0}
            for block in plan.FRAMES
        ],
        "items": [{"material": material, "amount": 64} for material in items],
    }


def terrain() -> Terrain:
    """The temple as it is built, as the rules and the solvers see it."""
    built = Terrain()
    for block, material in _blocks().items():
        column = built.columns.setdefault(block.chunk, Column())
        column.blocks[block] = Real(material, material not in _PASSABLE)
    for block in plan.FRAMES:
        built.set_frame(block, Frame())
    return built


def _blocks() -> dict[Block, str]:
    blocks = dict(_nave())
    for chapel in plan.CHAPELS:
        blocks.update(_chapel(chapel))
    blocks.update(_sanctum())
    blocks.update(_porch())
    blocks.update(_wings())
    blocks.update(_furniture())
    return {block: material for block, material in blocks.items() if material != "AIR"}


def _wall(foot: Block) -> Iterator[tuple[Block, str]]:
    courses = "CUT_SANDSTONE", *["SMOOTH_SANDSTONE"] * (_WALL_HEIGHT - 2), "CHISELED_SANDSTONE"
    return ((foot.shifted(0, rise, 0), material) for rise, material in enumerate(courses))


def _pillar(foot: Block, height: int = _WALL_HEIGHT + 1) -> Iterator[tuple[Block, str]]:
    courses = "CHISELED_QUARTZ_BLOCK", *["QUARTZ_PILLAR"] * (height - 2), "SEA_LANTERN"
    return ((foot.shifted(0, rise, 0), material) for rise, material in enumerate(courses))


def _nave() -> Iterator[tuple[Block, str]]:
    for x, z in product(range(-3, 4), range(-40, 1)):
        runner = "SEA_LANTERN" if x == 0 and z % 10 == 5 else "DARK_PRISMARINE"
        yield spot(x, z, 0), runner if abs(x) <= 1 else "SMOOTH_QUARTZ"
        if z % 10 == 0:
            yield spot(x, z, _WALL_HEIGHT + 1), "GOLD_BLOCK" if x == 0 else "SMOOTH_QUARTZ"


def _chapel(chapel: Chapel) -> Iterator[tuple[Block, str]]:
    accent = f"{chapel.color}_TERRACOTTA"
    for depth, south in product(range(-HALF, HALF + 1), repeat=2):
        foot, ring = chapel.at(depth, south), max(abs(depth), abs(south))
        floor = accent if ring == HALF - 1 else "SMOOTH_SANDSTONE"
        yield foot.beside("DOWN"), "GLOWSTONE" if abs(depth) == abs(south) == HALF - 1 else floor
        if abs(depth) == abs(south) == HALF:
            yield from _pillar(foot)
        elif ring == HALF:
            yield from _wall(foot)
    for south in (-1, 0, 1):
        yield from ((chapel.at(-HALF, south, height), "AIR") for height in (1, 2, 3))
        yield chapel.at(-HALF, south, 4), accent
        yield chapel.at(HALF, south, 4), f"{chapel.color}_STAINED_GLASS"


def _sanctum() -> Iterator[tuple[Block, str]]:
    for x, z in product(range(-6, 7), range(-51, -40)):
        ring = abs(x - plan.ALTAR.x) + abs(z - plan.ALTAR.z)
        inlay = {1: "GOLD_BLOCK", 3: "DARK_PRISMARINE", 4: "PRISMARINE_BRICKS"}
        yield spot(x, z, 0), inlay.get(ring, "SMOOTH_QUARTZ")
        if abs(x) == 6 or z == -51:
            yield from _wall(spot(x, z))
    for x, z in product((-3, 3), (-49, -43)):
        yield from _pillar(spot(x, z), _WALL_HEIGHT + 2)
    for tier in range(4):
        reach = 3 - tier
        for x, z in product(range(-reach, reach + 1), repeat=2):
            if max(abs(x), abs(z)) == reach:
                roof = plan.ALTAR.shifted(x, _WALL_HEIGHT + 2 + tier, z)
                yield roof, "DARK_PRISMARINE" if reach else "GOLD_BLOCK"
    yield plan.ALTAR, "AMETHYST_BLOCK"


def _porch() -> Iterator[tuple[Block, str]]:
    for x, z in product(range(-6, 7), range(1, 9)):
        yield spot(x, z, 0), "DARK_PRISMARINE" if abs(x) <= 1 else "SMOOTH_QUARTZ"
    for x, z in product((-5, 5), (3, 7)):
        yield from _pillar(spot(x, z), 4)
    for tier in range(1, 4):
        for x in range(tier - 4, 5 - tier):
            yield spot(x, 0, _WALL_HEIGHT + 1 + tier), "CUT_SANDSTONE"


def _wings() -> Iterator[tuple[Block, str]]:
    for side, x, z in product((-1, 1), range(7, 17), range(2, 9)):
        foot = spot(side * x, z)
        yield foot.beside("DOWN"), "DARK_PRISMARINE" if z == 5 else "SMOOTH_QUARTZ"
        if x in (7, 16) or z in (2, 8):
            yield from _wall(foot)
    doorways = [spot(x, 5, height) for x, height in product((-7, 7), (1, 2))]
    yield from ((block, "AIR") for block in doorways)
    yield from ((block, "OBSIDIAN") for block in plan.GATE)


def _furniture() -> Iterator[tuple[Block, str]]:
    for lever, turn in plan.LEVERS.items():
        yield lever, "LEVER"
        yield from ((lever.shifted(0, 1 + count, 0), "GOLD_BLOCK") for count in range(turn + 1))
    yield from plan.DIGITS.items()
    yield from ((digit.beside("DOWN"), "QUARTZ_PILLAR") for digit in plan.DIGITS)
    colors = list(plan.DIGITS.values())
    for place, digit in enumerate(plan.CODE):
        yield plan.LOCK_HALL.at(2 * place - 3, 0, 0), colors[digit]
    yield from plan.BUTTONS.items()
    for foot in plan.PUSH_PILLARS:
        yield from _pillar(foot, 3)
    yield from ((hole.beside("DOWN"), "GOLD_BLOCK") for hole in plan.HOLES)
    yield from ((block, f"{color}_CONCRETE") for block, (color, _) in plan.EMITTERS.items())
    yield from ((block, f"{color}_STAINED_GLASS") for block, color in plan.RECEIVERS.items())
    yield from ((mirror.beside("DOWN"), "SEA_LANTERN") for mirror in plan.MIRRORS)
    for x, z in product(range(3), repeat=2):
        yield plan.MOSAIC_CORNER.shifted(x, -1, z), "POLISHED_ANDESITE"
    yield plan.FRAME_HALL.at(HALF, 0, 2), "GOLD_BLOCK"
    for plate in plan.PLATES:
        yield plate, "LIGHT_WEIGHTED_PRESSURE_PLATE"
        yield plate.beside("DOWN"), "SEA_LANTERN"
