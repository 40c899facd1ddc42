"""Times the import and the export of a large Puzzle Artifact, through the real commands.

It uses a throwaway SQLite database, or the empty one that PUZZLEHUB_DATABASE_URL names.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from uuid import UUID

from puzzles.formats.typewriter.artifact import Stat, write_artifact
from puzzles.formats.typewriter.disk import write_atomically


def stats(players):
    chance = random.Random(1)
    for _ in range(players):
        solves = int(chance.paretovariate(2.5))
        player = str(UUID(int=chance.getrandbits(128), version=4))
        attempts = 3 * solves + chance.randrange(6)
        yield Stat("door", player, attempts, solves, chance.randrange(2000, 120_000))


def timed(label, data, *arguments):
    command = [sys.executable, "-m", "panel", *map(str, arguments)]
    start, before = time.monotonic(), os.times()
    environment = os.environ | {"PUZZLEHUB_DATA": str(data)}
    subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    print(f"{label}: {time.monotonic() - start:.1f} s, {cpu:.1f} s of CPU", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=1_000_000)
    players = parser.parse_args().players
    with tempfile.TemporaryDirectory() as scratch:
        artifact, data = Path(scratch, "puzzle-states.json"), Path(scratch, "data")
        write_atomically(artifact, write_artifact(stats(players), {}))
        timed("Create the database", data, "validate")
        timed(f"Import {players:,} players", data, "import_typewriter", artifact)
        timed("Import them again", data, "import_typewriter", artifact)
        timed("Export", data, "export_typewriter", Path(scratch, "out"))


if __name__ == "__main__":
    main()
