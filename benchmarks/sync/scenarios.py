"""What is measured. Each scenario prints its own figures."""

import asyncio
import re
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from uuid import uuid4

import uvloop
from django.db import connection
from django.utils import timezone
from websockets.asyncio.client import ClientConnection

from benchmarks.sync import locks
from benchmarks.sync.load import Load, open_socket
from benchmarks.sync.traffic import TEMPLE_MAP
from puzzles.content.actions.publishing import publish_draft
from puzzles.examples.loading import load_example
from puzzles.play.storage.shared_store import report_of
from puzzles.rules import state
from puzzles.servers.actions import add_server
from puzzles.servers.models import GameServer
from stats.core.transactions import writing
from stats.ingest.outcomes import Played
from stats.ingest.runs import record_play
from stats.models import Run
from tests.support.draft import ACTOR, draft
from tests.support.entries import levers, say
from tests.support.hub import ROOT, Hub, eventually


@contextmanager
def network(servers: int = 20) -> Iterator[tuple[Hub, list[str]]]:
    """A hub, not yet started, with the temple published; and its servers' tokens."""
    name = connection.settings_dict["NAME"]
    connection.creation.create_test_db(verbosity=0, autoclobber=True, serialize=False)
    try:
        tokens = [add_server(f"server{number}", actor=ACTOR) for number in range(servers)]
        for server in GameServer.objects.all():
            load_example(actor=ACTOR, on=server)
        publish_draft(actor=ACTOR)
        with TemporaryDirectory() as folder, Hub.on_test_database(Path(folder)) as hub:
            yield hub, tokens
    finally:
        connection.creation.destroy_test_db(name, verbosity=0)


def latency(load: Load) -> None:
    async def with_a_page_open(url: str, tokens: list[str]) -> None:
        page = locks.page_ages(url, load.warm_up, load.seconds)
        _, ages = await asyncio.gather(load.run(url, tokens), page)
        print(f"An open page is {median(ages):.1f} s behind, and {max(ages):.1f} s at most.")

    with network() as (hub, tokens):
        if load.traffic is locks.LockTraffic:
            draft(*locks.ENTRIES)
            publish_draft(actor=ACTOR)
            uvloop.run(with_a_page_open(hub.start().url, tokens))
        else:
            uvloop.run(load.run(hub.start().url, tokens))
        _report(load, hub)


def saturation(load: Load) -> None:
    rates = {}
    with network() as (hub, tokens):
        load = replace(load, paced=False)
        rates["hub"] = uvloop.run(load.run(hub.start().url, tokens)).rate
        _report(load, hub)
        hub.kill()
        hub.program = [sys.executable, "-m", "benchmarks.sync.references"]
        hub.env |= {"PYTHONPATH": str(ROOT), "DJANGO_SETTINGS_MODULE": "panel.settings"}
        for kind in ("baseline", "ceiling"):
            hub.launch(kind, str(hub.port))
            eventually(lambda: _is_listening(hub.port))
            load = replace(load, singly=kind == "baseline", warm_up=2, seconds=6)
            rates[kind] = uvloop.run(load.run(hub.url, tokens)).rate
            hub.kill()
    for kind, rate in rates.items():
        print(f"{kind}: {rate:,.0f} events/s, {rate / rates['baseline']:.0f}× the baseline")


def soak(load: Load) -> None:
    async def sample(hub: Hub) -> None:
        while True:
            await asyncio.sleep(load.seconds / 10)
            print(f"{_memory(hub, 'VmRSS')} MB", end="  ", flush=True)

    async def run(hub: Hub, tokens: list[str]) -> Load:
        sampler = asyncio.create_task(sample(hub))
        await load.run(hub.url, tokens)
        sampler.cancel()
        return load

    with network() as (hub, tokens):
        _report(uvloop.run(run(hub.start(), tokens)), hub)


def publish(load: Load) -> None:
    async def arrival(server: ClientConnection) -> float:
        while '"watch"' not in str(await server.recv()):
            pass
        return time.perf_counter()

    async def run(hub: Hub, tokens: list[str]) -> None:
        servers = [await open_socket(hub.url, token) for token in tokens]
        await asyncio.gather(*map(arrival, servers))
        for version in range(3):
            await asyncio.to_thread(draft, say("changed", message=str(version)))
            arrivals = asyncio.gather(*map(arrival, servers))
            began = time.perf_counter()
            await asyncio.to_thread(publish_draft, actor=ACTOR)
            committed, last = time.perf_counter(), max(await arrivals)
            print(
                f"validated and committed in {committed - began:.2f} s; "
                f"on all {len(servers)} servers {last - committed:.2f} s later"
            )
        await asyncio.to_thread(lambda: connection.close())  # noqa: PLW0108 - that thread's own

    with network(servers=100) as (hub, tokens):
        draft(*_far_puzzles(200), *(say(f"line{number}") for number in range(1800)))
        uvloop.run(run(hub.start(), tokens))


def growth(load: Load) -> None:
    """Each size is measured three times, in turn, since a shared machine's speed drifts."""
    sizes = (100, 20_000), (1000, 20_000), (100, 200_000)
    rates: dict[tuple[int, int], list[float]] = {size: [] for size in sizes}
    for puzzles, runs in sizes * 3:
        with network() as (hub, tokens):
            draft(*_far_puzzles(puzzles))
            publish_draft(actor=ACTOR)
            _add_history(runs)
            flat_out = replace(load, paced=False, warm_up=5)
            rates[puzzles, runs].append(uvloop.run(flat_out.run(hub.start().url, tokens)).rate)
    for (puzzles, runs), found in rates.items():
        change = median(found) / median(rates[sizes[0]]) - 1
        listed = ", ".join(f"{rate:,.0f}" for rate in found)
        print(f"{puzzles:,} more puzzles, {runs:,} runs: {listed} events/s ({change:+.0%})")


def _far_puzzles(count: int) -> Iterator[dict[str, object]]:
    for number in range(count):
        x, z = 1000 + 40 * (number % 50), 40 * (number // 50)
        yield levers(f"far{number}", [(x + step, 65, z) for step in range(3)])


def _add_history(count: int) -> None:
    random, date = Random(0), time.time_ns() // 1_000_000
    for _ in range(count // 1000):
        runs = [
            state.Run(str(uuid4()), puzzle, player, date, "solved", random.randint(2000, 60_000), 3)
            for player in [str(uuid4()) for _ in range(200)]
            for puzzle in random.sample(sorted(TEMPLE_MAP.solutions), 5)
        ]
        with writing():
            record_play(
                [Played(timezone.now(), [], [report_of(run, "server0", 1) for run in runs])]
            )


def _report(load: Load, hub: Hub) -> None:
    total = load.kinds.total()
    mix = ", ".join(f"{count / total:.0%} {kind}" for kind, count in load.kinds.most_common(4))
    since = timezone.now() - timedelta(seconds=load.seconds)
    solves = Run.objects.filter(ending="solved", ended_at__gt=since).count()
    print(
        f"\n{load.players:,} players on {connection.vendor}: {load.rate:,.0f} events/s ({mix}), "
        f"a solve in {total / max(solves, 1):.0f} events; p50 {load.percentile(0.5):.0f} ms, "
        f"p99 {load.percentile(0.99):.0f} ms, {load.in_time:.1%} within a tick; "
        f"peak memory {_memory(hub, 'VmHWM')} MB"
    )


def _memory(hub: Hub, figure: str) -> int:
    status = Path(f"/proc/{hub.process.pid}/status").read_text()
    return int(re.findall(rf"{figure}:\s+(\d+)", status)[0]) // 1024


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
