"""Times a linked server's solves, from its save to the public leaderboard.

A real hub and a real agent run on loopback, with a throwaway database and a local folder.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from pathlib import Path
from uuid import UUID

from puzzles.formats.typewriter.artifact import Stat, write_artifact
from puzzles.formats.typewriter.disk import write_atomically
from tests.support.hub import ROOT, Hub

SAMPLE = ROOT / "tests" / "samples" / "door"
PATIENCE = 1800


def save(artifact, players, solves):
    """The last player, whose row is sent last, has this many solves."""
    rows = (
        Stat("DoorLevers", str(UUID(int=n)), 3, solves if n == players else 1, 5000 + n)
        for n in range(1, players + 1)
    )
    write_atomically(artifact, write_artifact(rows, {}))


def seconds_until_shown(hub, players, solves):
    start = time.monotonic()
    while time.monotonic() - start < PATIENCE:
        row = hub.get(f"/api/v1/leaderboards/DoorLevers/players/{UUID(int=players)}/")
        if row.status_code == 200 and row.json()["solves"] == solves:
            return time.monotonic() - start
        time.sleep(0.05)
    raise TimeoutError("The solve never showed.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=10_000)
    parser.add_argument("--saves", type=int, default=10)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Hub(Path(scratch, "hub")) as hub:
        folder = Path(shutil.copytree(SAMPLE, Path(scratch, "plugins", "Typewriter")))
        (artifact,) = folder.glob("assets/artifacts/*.json")
        artifact.unlink()
        hub.run("import_typewriter", folder, "--server", "survival", "--publish")
        token = hub.run("add_server", "survival").stdout.split()[-1]
        save(artifact, options.players, 1)
        hub.start()
        with Hub(Path(scratch, "agent"), PUZZLEHUB_TOKEN=token) as agent:
            agent.launch("link", str(folder), "--hub", hub.url)
            first = seconds_until_shown(hub, options.players, 1)
            print(f"First read of {options.players:,} players: {first:.1f} s", flush=True)
            times = []
            for solves in range(2, options.saves + 2):
                save(artifact, options.players, solves)
                times.append(seconds_until_shown(hub, options.players, solves))
        median = statistics.median(times)
        print(f"Save to leaderboard: median {median:.2f} s, worst {max(times):.2f} s")


if __name__ == "__main__":
    main()
