"""What a solve by a new player costs the projector, and how long staff's slices hold the lock.

    python -m benchmarks.projector [--players 50000]

It runs on a SQLite file of its own or, with PUZZLEHUB_DATABASE_URL, on a scratch database beside
that one. Processor time is this process's, so on PostgreSQL it leaves out the server's.
"""

# ruff: noqa: PLC0415 - Django can be imported only once the data folder is chosen
import argparse
import time
from collections.abc import Callable
from random import Random
from statistics import median
from unittest import mock
from uuid import UUID

from rich.console import Console
from rich.table import Table

from benchmarks.scratch import scratch_data

#: At 1,000 solves a second, about this many gather for each of the projector's transactions.
GATHERED = 50


def solve(players: int, random: Random) -> tuple[float, float]:
    """Processor and wall-clock seconds in the projector. Each player joins and starts first."""
    from stats.core.transactions import writing
    from stats.ingest import outcomes, projector
    from stats.rankings.results import PuzzleResult, RunReport

    def report(run: str, player: str, server: str, result: PuzzleResult) -> RunReport:
        return RunReport(run, "vault", player, server, 1, date, result)

    processor = wall = 0.0
    playing: list[tuple[str, str, str]] = []
    date = time.time_ns() // 10**6
    for first in range(0, players, GATHERED):
        new = [
            (
                str(UUID(int=number << 80 | random.getrandbits(80))),
                str(UUID(int=random.getrandbits(128))),
                f"server{number % 20}",
            )
            for number in range(first, first + GATHERED)
        ]
        joins = [outcomes.Join(player, player[:12], server) for _, player, server in new]
        reports = [report(*each, PuzzleResult("open", 0, 0)) for each in new]
        reports += [
            report(*each, PuzzleResult("solved", random.randrange(2000, 60_000), 3))
            for each in playing
        ]
        playing = new
        with writing():
            outcomes.append(joins, reports)
        processor, wall = processor - time.process_time(), wall - time.perf_counter()
        projector.drain()
        processor, wall = processor + time.process_time(), wall + time.perf_counter()
    return processor, wall


def slices_of(work: Callable[[], object]) -> list[str]:
    from stats.core.slices import SliceSize

    with mock.patch.object(SliceSize, "note", autospec=True, side_effect=SliceSize.note) as note:
        work()
    times = sorted(1000 * call.args[2] for call in note.call_args_list)
    return [f"{ms:.0f} ms" for ms in (median(times), times[len(times) * 99 // 100], times[-1])]


def measure(players: int) -> None:
    from benchmarks.leaderboards import import_totals, invent
    from stats.actions.moderation import rebuild_standings

    random, console = Random(0), Console(width=100)
    processor, wall = (1000 * seconds / players for seconds in solve(players, random))
    console.print(f"A solve takes {processor:.3f} ms of processor time, and {wall:.3f} ms in all.")
    table = Table("A slice of", "Median", "99%", "Longest")
    table.add_row("An import", *slices_of(lambda: import_totals(invent(players, random))))
    table.add_row("A rebuild", *slices_of(lambda: rebuild_standings(actor="benchmark")))
    console.print(table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=50_000)
    players = parser.parse_args().players
    with scratch_data():
        measure(players)


if __name__ == "__main__":
    main()
