"""A competition with 100,000 entrants: its pages, its ranks, and what it costs the projector.

    python -m benchmarks.competitions [--players 100000]

It runs on a SQLite file of its own or, with PUZZLEHUB_DATABASE_URL, on a scratch database beside
that one. Requests go through all of Django's middleware, but no socket. It exits 1 on a miss.
"""

# ruff: noqa: PLC0415 - Django can be imported only once the data folder is chosen
import argparse
import sys
import time
from collections.abc import Callable, Iterable
from datetime import timedelta
from random import Random
from statistics import median
from typing import TYPE_CHECKING
from uuid import UUID, uuid4

from rich.console import Console
from rich.progress import track
from rich.table import Table

from benchmarks.scratch import scratch_data

if TYPE_CHECKING:
    from stats.competitions.models import Competition

PUZZLES = [f"room{number}" for number in range(1, 6)]
PAGE, API = "/competitions/cup/", "/api/v1/competitions/cup/standings/"
SAMPLES, BATCH, MOST_MS = 200, 50, 25


def solve(pairs: Iterable[tuple[UUID, str]], random: Random) -> None:
    """Count one solve for each player and puzzle, as the projector does."""
    from django.utils import timezone

    from stats.core.transactions import writing
    from stats.ingest.outcomes import Played
    from stats.ingest.runs import record_play
    from stats.rankings.results import PuzzleResult, RunReport

    date = time.time_ns() // 10**6
    reports = [
        RunReport(
            uuid4().hex, puzzle, str(player), "survival", 1, date,
            PuzzleResult("solved", random.randrange(5000, 60_000), 3),
        )
        for player, puzzle in pairs
    ]  # fmt: skip
    with writing():
        record_play([Played(timezone.now(), [], reports)])


def hold(players: list[UUID], random: Random) -> "Competition":
    """Two entrants in three solve only the first puzzle, so most of them are tied."""
    from django.utils import timezone

    from stats.competitions.actions import create_competition
    from stats.competitions.terms import Terms
    from stats.core.transactions import writing
    from stats.ingest.recording import Listing, publish_leaderboards

    with writing():
        publish_leaderboards([Listing(each, "Lever Order", each, True) for each in PUZZLES])
    now = timezone.now()
    terms = Terms("cup", "The Cup", PUZZLES, now, now + timedelta(days=1))
    competition = create_competition(terms, actor="benchmark")
    for first in track(range(0, len(players), 1000), f"Playing {len(players):,} entrants"):
        reached = {each: int(random.paretovariate(1.6)) for each in players[first : first + 1000]}
        solve([(each, room) for each in reached for room in PUZZLES[: reached[each]]], random)
    return competition


def median_ms(step: Callable[..., object], inputs: Iterable[object]) -> float:
    times = []
    for each in inputs:
        started = time.perf_counter()
        step(each)
        times.append(time.perf_counter() - started)
    return 1000 * median(times)


def time_requests(competition: "Competition", players: list[UUID]) -> dict[str, float]:
    from django.test import Client

    from stats.competitions import reading

    client = Client(HTTP_HOST="localhost")

    def get(url: str) -> None:
        assert client.get(url).status_code == 200, url

    cursors = [reading.page_around(competition, player, 1).after for player in players]
    requests = {
        "Top page, JSON": [API] * SAMPLES,
        "Deep page by cursor, JSON": [f"{API}?after={cursor}" for cursor in cursors],
        "A player's rank, JSON": [f"{API}players/{player}/" for player in players],
        "Top page, HTML": [PAGE] * SAMPLES,
        "Deep page by cursor, HTML": [f"{PAGE}?after={cursor}" for cursor in cursors],
    }
    return {name: median_ms(get, urls) for name, urls in requests.items()}


def time_batches(players: list[UUID], random: Random) -> float:
    batches = (
        [(player, random.choice(PUZZLES)) for player in random.sample(players, BATCH)]
        for _ in range(SAMPLES)
    )
    return median_ms(lambda batch: solve(batch, random), batches)


def close(competition: "Competition") -> float:
    from django.utils import timezone

    from stats.competitions import life_cycle

    competition.ends_at = timezone.now()
    competition.save(update_fields=["ends_at"])
    started = time.perf_counter()
    life_cycle.advance(competition)
    assert competition.is_final
    return time.perf_counter() - started


def measure(count: int) -> tuple[Table, bool]:
    random = Random(count)
    players = [UUID(int=random.getrandbits(128), version=4) for _ in range(count)]
    competition, some = hold(players, random), random.sample(players, SAMPLES)
    live, running_ms = time_requests(competition, some), time_batches(players, random)
    seconds = close(competition)
    assert competition.placings.count() == count
    frozen, idle_ms = time_requests(competition, some), time_batches(players, random)
    table = Table(f"Median, with {count:,} entrants", "Running", "Final")
    for name, ms in live.items():
        table.add_row(name, f"{ms:.1f} ms", f"{frozen[name]:.1f} ms")
    table.add_row(f"Counting {BATCH} solves", f"{running_ms:.1f} ms", f"{idle_ms:.1f} ms")
    table.add_row("Freezing the result, in slices", "", f"{seconds:.0f} s")
    return table, max(*live.values(), *frozen.values()) < MOST_MS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=100_000)
    count = parser.parse_args().players
    with scratch_data():
        table, met = measure(count)
    Console(width=100).print(table, "Every target is met." if met else "A target is missed.")
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
