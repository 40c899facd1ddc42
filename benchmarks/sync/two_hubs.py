"""Two hub processes against one, at saturation on PostgreSQL."""

import asyncio
import os
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import uvloop
from django.db import connection

from benchmarks.sync.load import Load
from benchmarks.sync.scenarios import network
from tests.support.hub import Hub

#: Of the sessions inside a commit of play: how many wait for a lock, and how many there are.
_WAITING = """
    SELECT COUNT(*) FILTER (WHERE wait_event_type = 'Lock'), COUNT(*) FROM pg_stat_activity
    WHERE datname = current_database() AND pid IN (
        SELECT pid FROM pg_locks
        WHERE relation = 'play_stream'::regclass AND mode = 'RowExclusiveLock'
    )"""


def hubs(load: Load) -> None:
    if connection.vendor != "postgresql":
        raise SystemExit("Set PUZZLEHUB_DATABASE_URL to a PostgreSQL database.")
    load = replace(load, paced=False)
    with network() as (hub, tokens):
        one = uvloop.run(replace(load).run(hub.start().url, tokens)).rate
    with (
        network() as (hub, tokens),
        TemporaryDirectory() as folder,
        Hub.on_test_database(Path(folder)) as other,
    ):
        waiting = uvloop.run(_sampled(load, hub.start().url, tokens, other.start().url))
    print(
        f"One hub: {one:,.0f} events/s. Two: {load.rate:,.0f} events/s, {load.rate / one:.2f}×, "
        f"with {waiting:.1%} of commit time spent waiting for locks."
    )


async def _sampled(load: Load, url: str, tokens: list[str], other: str) -> float:
    playing, samples = asyncio.create_task(load.run(url, tokens, other)), []
    await asyncio.sleep(load.warm_up)
    async with await psycopg.AsyncConnection.connect(_address(), autocommit=True) as database:
        while not playing.done():
            samples.append(await (await database.execute(_WAITING)).fetchone() or (0, 0))
            await asyncio.sleep(0.05)
    await playing
    return sum(each[0] for each in samples) / sum(each[1] for each in samples)


def _address() -> str:
    server = os.environ["PUZZLEHUB_DATABASE_URL"].rpartition("/")[0]
    return f"{server}/{connection.settings_dict['NAME']}"
