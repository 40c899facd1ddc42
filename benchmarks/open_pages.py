"""How long a solve waits for its acknowledgement, with no pages open and with a thousand.

    python -m benchmarks.open_pages [--pages 1000] [--seconds 10]

A real hub, on loopback, takes 20 solves a second. Every page watches the board being solved.
"""

# ruff: noqa: PLC0415 - Django can be imported only once the data folder is chosen
import argparse
import asyncio
import multiprocessing
import os
import resource
import tempfile
import time
from pathlib import Path
from statistics import quantiles

import django
from rich.console import Console
from rich.table import Table
from websockets.asyncio.client import connect


def watch(port: int, pages: int, ready, frames) -> None:
    async def read(socket) -> None:
        async for _ in socket:
            frames.value += 1

    async def read_all() -> None:
        url = f"ws://127.0.0.1:{port}/ws/live/?entry=door"
        readers = [asyncio.create_task(read(await connect(url, proxy=None))) for _ in range(pages)]
        ready.set()
        await asyncio.gather(*readers)

    asyncio.run(read_all())


def solve_for(wire, seconds: int) -> list[str]:
    from tests.support.entries import LEVERS, NEAR_LEVERS
    from tests.support.events import clicks, event, join

    waits = []
    for number in range(20 * seconds):
        name, started = f"Player{number % 50}", time.perf_counter()
        wire.send(join(name, NEAR_LEVERS), *clicks(name, LEVERS), event("quit", name))
        waits.append(time.perf_counter() - started)
        time.sleep(max(0, 0.05 - waits[-1]))
    cuts = quantiles(waits, n=100)
    return [f"{1000 * cuts[index]:.1f} ms" for index in (49, 94, 98)]


def measure(folder: Path, pages: int, seconds: int) -> Table:
    from panel.operations.preparation import prepare
    from puzzles.servers.actions import add_server
    from tests.support.draft import ACTOR, publish
    from tests.support.entries import levers
    from tests.support.hub import PATIENCE, Hub

    prepare()
    publish(levers())
    table = Table("Open pages", "Median", "95%", "99%", "Frames to each page")
    processes = multiprocessing.get_context("spawn")
    ready, frames = processes.Event(), processes.Value("q", 0, lock=False)
    with Hub(folder) as hub:
        wire = hub.start().wire(add_server("survival", actor=ACTOR))
        table.add_row("0", *solve_for(wire, seconds))
        crowd = processes.Process(target=watch, args=(hub.port, pages, ready, frames))
        crowd.start()
        hub.callback(crowd.kill)
        assert ready.wait(PATIENCE), "The pages did not open."
        table.add_row(f"{pages:,}", *solve_for(wire, seconds), f"{frames.value / pages:.1f}")
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--seconds", type=int, default=10)
    options = parser.parse_args()
    files, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(files, options.pages + 500), most))
    with tempfile.TemporaryDirectory(prefix="puzzlehub-") as folder:
        os.environ.pop("PUZZLEHUB_DATABASE_URL", None)
        os.environ.pop("PUZZLEHUB_REDIS_URL", None)
        os.environ["PUZZLEHUB_DATA"] = f"{folder}/data"
        os.environ["DJANGO_SETTINGS_MODULE"] = "panel.settings"
        django.setup()
        Console().print(measure(Path(folder), options.pages, options.seconds))


if __name__ == "__main__":
    main()
