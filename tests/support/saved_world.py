"""Putting blocks in the store, as if they had been read from a server's files."""

import time
from collections import defaultdict
from itertools import product

from puzzles.examples import building, plan
from puzzles.examples.loading import SERVER, load_example
from puzzles.rules.chunks import HungFrame, SavedChunk, Section
from puzzles.rules.volume import packed
from puzzles.servers.actions import register_server, server_named
from puzzles.servers.blocks.saved import store_chunks
from puzzles.servers.blocks.worlds import FoundWorld, store_worlds

UUID = "0a1b2c3d-0000-4000-8000-00000000abcd"
AROUND_ORIGIN = [(x, z) for x in range(-2, 3) for z in range(-2, 3)]


def save_world(name, blocks, frames=(), *, spots=AROUND_ORIGIN, saved_at=1_700_000_000, **options):
    """``blocks`` gives states by x, y and z. The rest of the chunks at ``spots`` is air."""
    palette = ("minecraft:air", *dict.fromkeys(blocks.values()))
    cubes = defaultdict(lambda: defaultdict(lambda: [0] * 4096))
    for (x, y, z), state in blocks.items():
        cubes[x >> 4, z >> 4][y >> 4][(y & 15) << 8 | (z & 15) << 4 | x & 15] = palette.index(state)
    chunks = [
        SavedChunk(
            *spot,
            {y: Section(palette, packed(cube)) for y, cube in cubes[spot].items()},
            tuple(frame for frame in frames if (frame.x >> 4, frame.z >> 4) == spot),
            saved_at,
        )
        for spot in spots
    ]
    server = server_named(name) or register_server(name, actor="test")
    store_worlds(server, [FoundWorld("world", UUID, is_first=True), FoundWorld("Xmas")])
    store_chunks(server, "world", chunks, **options)
    return server


def save_temple():
    """The example's pages, on a server whose world has the temple on a lawn."""
    spots, lawn = product(range(-3, 3), range(-6, 2)), product(range(-48, 48), [63], range(-96, 32))
    blocks = dict.fromkeys(lawn, "grass_block") | {
        block[1:]: real.material.lower() + "[face=wall,facing=north]" * (real.material == "LEVER")
        for column in building.terrain().columns.values()
        for block, real in column.blocks.items()
    }
    frames = [HungFrame(*block[1:], "EAST", None, 0) for block in plan.FRAMES]
    load_example(actor="example")
    save_world(SERVER, blocks, frames, spots=list(spots), saved_at=int(time.time()))
