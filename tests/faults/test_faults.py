"""Play under load while things break. Afterwards nothing is lost, and nothing is counted twice.

Each kind of fault happens once. For a long run, set FAULTS to their number, and SEED if you like.
"""

import asyncio
import json
import os
import resource
import signal
from contextlib import AsyncExitStack, ExitStack
from functools import partial
from itertools import count
from random import Random

import psycopg
import pytest

from stats.core.transactions import FROZEN
from tests.faults.network import ENTRIES, Link, Network
from tests.support.hub import Hub, eventually
from tests.support.services import Postgres, Redis

FAULTS, SEED = int(os.environ.get("FAULTS", "0")), int(os.environ.get("SEED", "1"))
FREEZES = count()
pytestmark = pytest.mark.timeout(240 + 20 * FAULTS)


def test_one_hub_on_sqlite(fresh_hub):
    tokens = set_up(fresh_hub)
    fresh_hub.forks = False  # So that each start has a hash seed of its own, as it would in use.
    fresh_hub.start()
    faults = {"kill the hub": partial(crash, fresh_hub)}
    if hasattr(resource, "prlimit"):
        faults["fill the disk"] = partial(fill_disk, fresh_hub)
    asyncio.run(play_through(faults, [fresh_hub], tokens))


def test_two_hubs_a_worker_and_beat_on_postgresql_and_redis(tmp_path):
    with ExitStack() as stack:
        postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
        shared = {"PUZZLEHUB_DATABASE_URL": postgres.url, "PUZZLEHUB_REDIS_URL": redis.url}
        first, second, worker, beat = processes = [
            stack.enter_context(Hub(tmp_path / name, **shared)) for name in "1234"
        ]
        for process in processes:
            process.may_fail = True
        tokens = set_up(first)
        starts = {
            first: partial(first.start, "--no-celery"),
            second: partial(second.start, "--no-celery"),
            worker: partial(worker.launch, "celery", "worker"),
            beat: partial(beat.launch, "celery", "beat"),
        }
        for start in starts.values():
            start()
        faults = {
            "kill a hub": partial(crash, first, starts[first]),
            "kill the other hub": partial(crash, second, starts[second]),
            "freeze a hub": partial(freeze, first),
            "kill a projector in its transaction": partial(kill_projector, postgres),
            "kill the worker": partial(crash, worker, starts[worker]),
            "kill Redis, and so every wake-up": partial(crash, redis, pause=1),
            "kill PostgreSQL": partial(crash, postgres),
        }
        asyncio.run(play_through(faults, [first, second], tokens))


def set_up(hub):
    hub.may_fail = True
    page = {"name": "faults", "type": "manifest", "entries": ENTRIES}
    (hub.folder / "pages").mkdir()
    (hub.folder / "pages/faults.json").write_text(json.dumps(page))
    hub.run("import_typewriter", hub.folder / "pages/faults.json", "--publish")
    return [hub.run("add_server", name).stdout.splitlines()[-1] for name in ("north", "south")]


async def crash(victim, start=None, pause=0):
    await asyncio.to_thread(victim.kill)
    await asyncio.sleep(pause)
    await asyncio.to_thread(start or victim.start)


async def freeze(hub):
    """In a long run, one time in five is long enough for the other hub to end its sessions."""
    hub.process.send_signal(signal.SIGSTOP)
    await asyncio.sleep(FROZEN + 3 if FAULTS and next(FREEZES) % 5 == 0 else 1)
    hub.process.send_signal(signal.SIGCONT)


async def kill_projector(postgres):
    """Its session is ended half way through a transaction, as it comes to write standings."""
    held = """
        SELECT pg_terminate_backend(pid) FROM pg_locks
        WHERE relation = 'stats_standing'::regclass AND mode = 'RowExclusiveLock' AND NOT granted"""

    def kill():
        with psycopg.connect(postgres.url) as database:
            database.execute("LOCK TABLE stats_standing IN SHARE MODE")
            eventually(lambda: database.execute(held).fetchall())

    await asyncio.to_thread(kill)


async def fill_disk(hub):
    """For a while, every write of the hub's to a file fails."""
    usual = resource.prlimit(hub.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(hub.process.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
    await asyncio.sleep(1)
    resource.prlimit(hub.process.pid, resource.RLIMIT_FSIZE, usual)


async def play_through(faults, hubs, tokens):
    random = Random(SEED)
    network = Network([Link(hubs, Random(SEED + n)) for n in range(len(tokens))], Random(SEED))

    async def cut(losing):
        await random.choice(network.servers).link.cut(losing)

    async def step_clock():
        random.choice(network.servers).skew += random.choice([-3_600_000, -2000, 2000, 3_600_000])

    faults |= {
        "cut a socket before the commit": partial(cut, "batches"),
        "cut a socket after the commit, so that batches repeat": partial(cut, "answers"),
        "step a server's clock": step_clock,
    }
    plan = random.choices(list(faults), k=FAULTS) or random.sample(list(faults), len(faults))
    async with AsyncExitStack() as stack:
        for server, token in zip(network.servers, tokens, strict=True):
            await server.connect(stack, token)
        playing = asyncio.create_task(network.play())
        for name in plan:
            await asyncio.sleep(random.uniform(0.3, 1))
            await faults[name]()
            # Otherwise a run of faults could keep the hub down, and test one long outage only.
            await random.choice(network.servers).client.send()
        network.closing = True
        await playing
        await network.settle()
    print(f"{len(plan)} faults, {network.solves.total()} solves, {network.paid.total()} rewards")  # noqa: T201
    check(network, hubs[0])


def check(network, hub):
    assert network.errors == []
    assert network.paid == +network.owed
    rows = hub.get("/api/v1/leaderboards/door/").json()["results"]
    standings = {row["player"]["uuid"]: (row["solves"], row["attempts"]) for row in rows}
    assert standings == {uuid: (n, network.attempts[uuid]) for uuid, n in network.solves.items()}
    hub.run("rebuild_standings")
    assert hub.get("/api/v1/leaderboards/door/").json()["results"] == rows
    hub.run("export_typewriter", hub.folder / "export")
    facts = json.loads((hub.folder / "export/facts.json").read_text())
    values = {key: {group: each["value"] for group, each in facts[key].items()} for key in facts}
    assert values["opened"] == {uuid: 3 * solves for uuid, solves in network.solves.items()}
    assert values.get("cracked", {}) == dict.fromkeys(network.cracked, 3)
