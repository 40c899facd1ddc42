"""How leaderboards slow down from 100,000 to 1,000,000 players on one puzzle.

    python -m benchmarks.leaderboards [--players 1000000]

It runs on a SQLite file of its own or, with PUZZLEHUB_DATABASE_URL, on a scratch database beside
that one. Requests go through all of Django's middleware, but no socket. It exits 1 on a miss.
"""

# ruff: noqa: PLC0415 - Django can be imported only once the data folder is chosen
import argparse
import os
import sys
import tempfile
import time
from random import Random
from statistics import median
from uuid import UUID, uuid4

import django
from rich.console import Console
from rich.progress import Progress
from rich.table import Table

ENTRY = "vault"
API = f"/api/v1/leaderboards/{ENTRY}/"
OVERALL = "/api/v1/standings/"
SAMPLES = 200
MOST_MS, MOST_SLOWDOWN, MOST_IMPORT_S = 25, 2, 120
COMMIT = "Recording 30 changed runs, 3 of them solves"
WORKING_OUT = "Working the overall standings out, once"


def invent(count: int, random: Random) -> list[tuple[UUID, int, int, int]]:
    """Four players in five have one solve, and most take from 10 to 60 seconds."""
    rows = []
    for _ in range(count):
        solves = int(random.paretovariate(2.3))
        attempts = 3 * solves + int(random.expovariate(0.4))
        time_ms = 500 + round(random.lognormvariate(10.1, 0.6))
        rows.append((UUID(int=random.getrandbits(128), version=4), attempts, solves, time_ms))
    return rows


def import_totals(rows: list[tuple[UUID, int, int, int]]) -> float:
    from stats.core.slices import write_in_slices
    from stats.core.transactions import writing
    from stats.ingest.recording import (
        LEAST_TOTALS,
        Listing,
        in_writing_order,
        publish_leaderboards,
        record_totals,
    )
    from stats.totals.histories import Total

    started = time.perf_counter()
    with writing():
        publish_leaderboards([Listing(ENTRY, "Lever Order", "The vault", True)])
    with Progress() as progress:
        task = progress.add_task(f"Importing {len(rows):,} players", total=len(rows))
        with in_writing_order(Total(ENTRY, *row) for row in rows) as totals:
            write_in_slices(
                totals,
                lambda some: record_totals("survival", some),
                least=LEAST_TOTALS,
                progress=lambda count: progress.advance(task, count),
            )
    return time.perf_counter() - started


def time_requests(players: list[UUID]) -> dict[str, float]:
    from django.core.cache import cache
    from django.test import Client

    from stats.rankings.definitions import BOARDS, Scope
    from stats.rankings.overall import OverallRanking
    from stats.rankings.reading import ScopedRanking

    # It may hold the overall standings of the smaller database.
    cache.clear()
    client = Client(HTTP_HOST="localhost")
    requests = {}
    for board in BOARDS:
        query, ranking = f"?board={board.slug}", ScopedRanking(board, Scope(ENTRY))
        cursors = [ranking.around(player, 1).after for player in players]
        requests |= {
            f"{board.title}: top page": [API + query] * SAMPLES,
            f"{board.title}: deep page": [f"{API}{query}&after={cursor}" for cursor in cursors],
            f"{board.title}: a player's rank": [f"{API}players/{each}/{query}" for each in players],
            f"{board.title}: top page as HTML": [f"/puzzles/{ENTRY}/{query}"] * SAMPLES,
        }
    started = time.perf_counter()
    overall = OverallRanking()
    medians = {WORKING_OUT: 1000 * (time.perf_counter() - started)}
    places = [page for each in players if (page := overall.around(each, 1))]
    requests |= {
        "Overall: top page": [OVERALL] * SAMPLES,
        "Overall: deep page": [f"{OVERALL}?after={page.after}" for page in places],
        "Overall: a player's rank": [f"{OVERALL}players/{page.rows[0].uuid}/" for page in places],
        "The home page": ["/"] * SAMPLES,
    }
    for name, urls in requests.items():
        times = []
        for url in urls:
            started = time.perf_counter()
            status = client.get(url).status_code
            times.append(time.perf_counter() - started)
            assert status == 200, url
        medians[name] = 1000 * median(times)
    return medians


def time_commits(players: list[UUID], random: Random) -> float:
    """A hundredth of a second's play at full load, by players who are all ranked already."""
    from django.utils import timezone

    from puzzles.play.storage.shared_store import report_of
    from puzzles.rules.state import Run
    from stats.core.transactions import writing
    from stats.ingest.outcomes import Played
    from stats.ingest.runs import record_play

    def begin(player: UUID) -> Run:
        return Run(uuid4().hex, ENTRY, str(player), time.time_ns() // 10**6)

    runs, times = [begin(player) for player in players], []
    for _ in range(3 * SAMPLES):
        chosen = random.sample(range(len(runs)), 30)
        changed = [runs[index] for index in chosen]
        for run in changed:
            run.attempts += 1
        for index in chosen[:3]:
            runs[index].ending, runs[index].time_ms = "solved", random.randrange(5000, 60_000)
            runs[index] = begin(players[index])
        started = time.perf_counter()
        with writing():
            reports = [report_of(run, "survival", 1) for run in changed]
            record_play([Played(timezone.now(), [], reports)])
        times.append(time.perf_counter() - started)
    return 1000 * median(times)


def measure(count: int) -> tuple[float, dict[str, float]]:
    from django.db import connection

    random = Random(count)
    rows = invent(count, random)
    name = connection.settings_dict["NAME"]
    if connection.vendor == "postgresql":
        connection.settings_dict["TEST"]["NAME"] = f"{name}_benchmark"
    connection.creation.create_test_db(verbosity=0, autoclobber=True, serialize=False)
    try:
        seconds = import_totals(rows)
        players = [row[0] for row in random.sample(rows, 1000)]
        del rows
        return seconds, time_requests(players[:SAMPLES]) | {COMMIT: time_commits(players, random)}
    finally:
        connection.creation.destroy_test_db(name, verbosity=0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=1_000_000, help="the larger size")
    large = parser.parse_args().players
    with tempfile.TemporaryDirectory(prefix="puzzlehub-") as folder:
        os.environ |= {"PUZZLEHUB_DATA": folder, "DJANGO_SETTINGS_MODULE": "panel.settings"}
        django.setup()
        (few_s, few), (many_s, many) = measure(large // 10), measure(large)
    table = Table("Median", f"{large // 10:,} players", f"{large:,} players", "Slowdown")
    met = many_s < MOST_IMPORT_S
    for name, ms in many.items():
        table.add_row(name, f"{few[name]:.1f} ms", f"{ms:.1f} ms", f"{ms / few[name]:.2f}×")
        met &= name in (COMMIT, WORKING_OUT) or (ms < MOST_MS and ms <= MOST_SLOWDOWN * few[name])
    table.add_row("Import, whole", f"{few_s:.0f} s", f"{many_s:.0f} s")
    Console(width=100).print(table, "Every target is met." if met else "A target is missed.")
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
