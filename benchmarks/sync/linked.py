"""Play and pages beside fifty links that the hub runs, and a publish to all fifty."""

import asyncio
import multiprocessing
import time
from dataclasses import replace
from multiprocessing.connection import Connection as Pipe
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
import uvloop

from benchmarks.sync.load import Load
from benchmarks.sync.scenarios import network
from benchmarks.watching import processor_seconds, until
from puzzles.content.actions.publishing import publish_draft
from puzzles.link import status
from puzzles.link.connections import add_linked_server
from tests.support.draft import ACTOR
from tests.support.hosting import Host
from tests.support.hub import Hub
from tests.support.linking import connection_to, edit_draft
from tests.support.paper import STEVE, PaperServer

LINKS = 50
#: Seconds between the Puzzle extension's saves.
SAVES = 30


def links(load: Load) -> None:
    ours, theirs = multiprocessing.Pipe()
    with TemporaryDirectory() as folder:
        # Apart, so that the host's encryption does not delay this process's measuring.
        host = multiprocessing.Process(target=_serve, args=(Path(folder), theirs), daemon=True)
        host.start()
        with network() as (hub, tokens):
            hub.start()
            uvloop.run(_measure("No links", replace(load), hub, tokens))
            for number, connection in enumerate(ours.recv()):
                add_linked_server(f"paper{number}", connection, actor=ACTOR)
            until(lambda: all(each.link.read for each in _linked()), pause=0.5)
            _deliver(21)
            uvloop.run(_measure(f"{LINKS} links", replace(load), hub, tokens))
            for limit in (22, 23, 24):
                print(f"All {LINKS} play a publish after {_deliver(limit):.1f} s", flush=True)
            hub.stop()
        host.kill()


def _serve(folder: Path, pipe: Pipe) -> None:
    with Host() as host:
        servers = [PaperServer(folder / str(number)) for number in range(LINKS)]
        pipe.send([connection_to(server, host, "panel") for server in servers])
        for solves in range(3, 10_000):
            for server in servers:
                time.sleep(SAVES / LINKS)
                server.play(STEVE, solves, 3 * solves, 9400)


def _linked() -> list[status.Server]:
    return [each for each in status.servers() if each.link]


def _deliver(limit: int) -> float:
    edit_draft("DoorLevers", timeLimit=limit)
    publish_draft(actor=ACTOR)
    return until(lambda: all(each.status.state == "playing" for each in _linked()), pause=0.5)


async def _measure(name: str, load: Load, hub: Hub, tokens: list[str]) -> None:
    playing, times = asyncio.create_task(load.run(hub.url, tokens)), []
    await asyncio.sleep(load.warm_up)
    began, used = time.perf_counter(), processor_seconds(hub)
    async with httpx.AsyncClient(trust_env=False) as client:
        while not playing.done():
            times.append((await client.get(hub.url)).raise_for_status().elapsed.total_seconds())
            await asyncio.sleep(0.5)
    await playing
    share = (processor_seconds(hub) - used) / (time.perf_counter() - began)
    print(
        f"{name}: p50 {load.percentile(0.5):.0f} ms, p99 {load.percentile(0.99):.0f} ms; "
        f"the home page {1000 * median(times):.0f} ms; the hub took {share:.0%} of a core",
        flush=True,
    )
