"""Times a builder's first look at a room of a 10 GB world, through a real hub's link over SFTP.

The host is the tests' stand-in, on loopback. Its region files are sparse: the room's chunks are
real, and lie at the far end of theirs. Bytes are counted on the wire, both ways. It uses SQLite.
"""

# ruff: noqa: PLC0415 - models load only once Django is set up

import argparse
import asyncio
import os
import random
import statistics
import tempfile
import time
from itertools import product
from pathlib import Path

import django

from benchmarks.watching import processor_seconds, until
from tests.support.hosting import Host
from tests.support.hub import Hub
from tests.support.paper import PaperServer

REGIONS, REGION_BYTES = 32, 10 * 2**20
#: Across four regions and sixteen chunks, which is the most that a room of this size can touch.
ROOM, FIRST_CORNER = (48, 24, 48), (490, 50, 490)
ROCKS = ["stone"] * 12 + ["andesite", "granite", "gravel", "tuff", "coal_ore", "iron_ore", "air"]
#: Seconds. It is the time between an idle link's looks at its rooms.
MINUTE = 60


class Wire:
    """Passes SFTP on, late by half of the round trip each way, and counts it."""

    def __init__(self, host, round_trip):
        self.host, self.delay, self.bytes = host, round_trip / 2, 0
        starting = asyncio.start_server(self._join, "127.0.0.1", 0)
        server = asyncio.run_coroutine_threadsafe(starting, host.loop).result()
        self.port = server.sockets[0].getsockname()[1]
        host.callback(host.loop.call_soon_threadsafe, server.close)

    async def _join(self, reader, writer):
        its_reader, its_writer = await asyncio.open_connection("127.0.0.1", self.host.port)
        both = self._pass(reader, its_writer), self._pass(its_reader, writer)
        await asyncio.gather(*both, return_exceptions=True)

    async def _pass(self, reader, writer):
        while data := await reader.read(2**16):
            self.bytes += len(data)
            self.host.loop.call_later(self.delay, writer.write, data)
        self.host.loop.call_later(self.delay, writer.close)


def corner_of(room):
    x, y, z = FIRST_CORNER
    return x + 1024 * room, y, z


def build_world(paper, rooms):
    """Noisy rock from the bottom of the world to y 63, which packs worse than real ground does."""
    world, chance = paper.world(), random.Random(17)
    for x, z in product(range(REGIONS), repeat=2):
        world.file((32 * x, 32 * z)).touch()
        os.truncate(world.file((32 * x, 32 * z)), REGION_BYTES)
    for position in product(range(16), range(-64, 64), range(16)):
        world.put(position, chance.choice(ROCKS))
    ground = world.put((0, 64, 0), "lever").chunk((0, 0))
    for room in range(rooms):
        west, _, north = corner_of(room)
        for x, z in product(range(4), repeat=2):
            column = (west >> 4) + x, (north >> 4) + z
            world.write(column, ground | {"xPos": column[0], "zPos": column[1]})
    return sum(file.stat().st_size for file in world.folder.glob("region/*"))


def link(paper, host, wire):
    from puzzles.link.connections import add_linked_server
    from tests.support.linking import connection_to

    connection = connection_to(paper, host)
    connection.port = wire.port
    return add_linked_server(paper.root.name, connection, actor="benchmark")


def looks(hub, host, wire, folder, rooms):
    from puzzles.servers.blocks.requests import ask_refresh, pending_refresh
    from puzzles.servers.models import ViewedChunk, WorldChunk
    from tests.support.staff import cookie_of, signed_in

    paper = PaperServer(folder / "survival", sample=None)
    print(f"The world has {build_world(paper, rooms) / 2**30:.1f} GB of region files.", flush=True)
    server, cookie = link(paper, host, wire), cookie_of(signed_in())
    until(server.world_set.exists)

    def is_known(room):
        low = corner_of(room)
        high = [a + b - 1 for a, b in zip(low, ROOM, strict=True)]
        box = {"from": ",".join(map(str, low)), "to": ",".join(map(str, high))}
        answer = hub.get("/api/v1/world/volume/", params=box, headers=cookie)
        return not answer.raise_for_status().json()["unknown"]

    times, sizes = [], []
    for room in range(rooms):
        # Each room is the only one in view, and finds the link at another point of its rest.
        ViewedChunk.objects.all().delete()
        time.sleep(1 + room * 2 / rooms)
        wire.bytes = 0
        times.append(until(lambda room=room: is_known(room)))
        sizes.append(wire.bytes)
    print(
        f"A room of 16 chunks: median {statistics.median(times):.2f} s, worst {max(times):.2f} s "
        f"(target 3 s); {max(sizes) / 1000:.0f} kB at most (target 2,000 kB)"
    )
    wire.bytes, host.reads = 0, []
    ask_refresh(server, actor="benchmark")
    until(lambda: not pending_refresh(server))
    read = [(start, size) for path, start, size in host.reads if path.endswith(".mca")]
    print(
        f"A second look at {WorldChunk.objects.count()} chunks: {wire.bytes / 1000:.0f} kB, with "
        f"{sum(size for start, size in read if not start):,} bytes of headers and "
        f"{sum(size for start, size in read if start):,} of chunks"
    )


def idle(hub, host, wire, folder, links):
    from puzzles.link.models import Link
    from puzzles.servers.models import WorldChunk

    def measure(name):
        time.sleep(10)
        wire.bytes, before = 0, processor_seconds(hub)
        time.sleep(MINUTE)
        share = (processor_seconds(hub) - before) / MINUTE
        each = wire.bytes / links / 1000
        print(f"{links} idle links {name}: {share:.0%} of a core, {each:.0f} kB a minute each")

    papers = [PaperServer(folder / f"paper{number}") for number in range(links)]
    for paper in papers:
        link(paper, host, wire)
    until(lambda: not Link.objects.filter(read_at=None).exists())
    measure("with no world")
    for paper in papers:
        for x, z in product(range(-2, 4), range(-3, 2)):
            paper.world().put((16 * x, 64, 16 * z), "stone")
        paper.world().save()
    until(lambda: WorldChunk.objects.values("server").distinct().count() == links)
    measure("with a room each")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rooms", type=int, default=5)
    parser.add_argument("--round-trip", type=float, default=0, help="to the host, in milliseconds")
    parser.add_argument("--idle", type=int, metavar="LINKS", help="measure idle links instead")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Host() as host, Hub(Path(scratch)) as hub:
        hub.start()
        os.environ.pop("PUZZLEHUB_DATABASE_URL", None)
        os.environ |= {"PUZZLEHUB_DATA": str(hub.data), "DJANGO_SETTINGS_MODULE": "panel.settings"}
        django.setup()
        scenario = hub, host, Wire(host, options.round_trip / 1000), Path(scratch)
        if options.idle:
            idle(*scenario, options.idle)
        else:
            looks(*scenario, options.rooms)
        hub.stop()


if __name__ == "__main__":
    main()
