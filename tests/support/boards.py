"""Small boards of each type, laid out on the plane at height ``Y``."""

from puzzles.rules.space import Block, Box
from puzzles.rules.terrain import Column, Real, Terrain
from tests.support.entries import at, entry, item

Y = 64
#: Within the radius of every board here.
BESIDE = (1.5, Y, 1.5)
BUTTONS = [(1, Y, 5), (2, Y, 5), (3, Y, 5)]
FRAMES = [(1, Y, 7), (2, Y, 7)]
PLATES = [(1, Y, 3), (3, Y, 3), (5, Y, 3)]
ALTAR = (4, Y, 4)


def cell(x, z):
    return x, Y, z


def push(blocks=((2, 2),), holes=((4, 2),), key="push", **fields):
    own = {
        "pushBlocks": [{"position": at(*cell(*each))} for each in blocks],
        "targetHoles": [{"position": at(*cell(*each))} for each in holes],
        "amount": len(holes),
    }
    return entry(key, "puzzle_block_push", **own | fields)


def memory(key="memory", **fields):
    own = {"buttons": [{"position": at(*block)} for block in BUTTONS], "amount": 4}
    return entry(key, "puzzle_memory", **own | fields)


def emitter(x, z, direction, color="RED"):
    return {"position": at(*cell(x, z)), "direction": direction, "color": color}


def mirror(x, z, direction="NORTH", **fields):
    return {"position": at(*cell(x, z)), "initialDirection": direction, **fields}


def receiver(x, z, color="RED"):
    return {"position": at(*cell(x, z)), "requiredColor": color}


def laser(key="laser", **fields):
    """By default a beam goes east to a mirror at 5, 1, which must send it south."""
    own = {
        "emitters": [emitter(1, 1, "EAST")],
        "mirrors": [mirror(5, 1)],
        "receivers": [receiver(5, 5)],
    }
    return entry(key, "puzzle_laser_grid", **own | fields)


def pattern(materials=("RED_WOOL", "STONE", "AIR", "RED_WOOL"), key="pattern", **fields):
    own = {
        "pattern": [{"material": material} for material in materials],
        "gridOrigin": at(*cell(2, 2)),
        "columns": 2,
        "amount": sum(material != "AIR" for material in materials),
    }
    return entry(key, "puzzle_pattern", **own | fields)


def frames(targets=((2, "ARROW"), (1, "AIR")), key="frames", **fields):
    listed = [
        {"position": at(*block), "correctRotation": angle, "requiredItem": material}
        for block, (angle, material) in zip(FRAMES, targets, strict=False)
    ]
    own = {"frameTargets": listed, "amount": len(listed)}
    return entry(key, "puzzle_item_frame", **own | fields)


def plates(key="plates", **fields):
    own = {"plates": [at(*block) for block in PLATES]}
    return entry(key, "puzzle_coop_pressure", **own | fields)


def pedestal(key="pedestal", **fields):
    own = {"targetPosition": at(*ALTAR), "requiredItem": item("DIAMOND")}
    return entry(key, "puzzle_pedestal", **own | fields)


def walled(cells):
    """A surveyed world with stone at these cells."""
    around = Box.around([Block("world", *cell(0, 0))], 15)
    terrain = Terrain({chunk: Column() for chunk in around.chunks()})
    for block in (Block("world", *cell(*each)) for each in cells):
        terrain.columns[block.chunk].blocks[block] = Real("STONE")
    return terrain


def room(plan, **fields):
    """A Block Push and its walls from a plan: # wall, $ block, . hole, * block on a hole."""
    rows = enumerate(plan.split(), 1)
    marks = {(x, z): mark for z, row in rows for x, mark in enumerate(row, 1)}
    blocks, holes, walls = (
        [place for place, mark in marks.items() if mark in kind] for kind in ("$*", ".*", "#")
    )
    return push(blocks, holes, **fields), walled(walls)


def materials(client):
    return {block: effect["material"] for block, effect in client.drawn.items()}


def hand_over(client, **fields):
    """Confirm each ``take_item`` as a game server would, and return the items."""
    takes = client.take("take_item")
    for take in takes:
        client.do("taken", ticket=take["ticket"], **{"item": take["item"]} | fields)
    return [take["item"] for take in takes]
