"""The sync path under load: a real hub, real sockets, and players who tour the example temple.

Each scenario has a scratch database: a SQLite file, or one beside PUZZLEHUB_DATABASE_URL's.
"""

import argparse
import os
import tempfile

import django

parser = argparse.ArgumentParser(prog="python -m benchmarks.sync", description=__doc__)
parser.add_argument(
    "scenario", choices=["latency", "saturation", "soak", "publish", "growth", "links"]
)
parser.add_argument("--players", type=int, default=5000, help="each sends four events a second")
parser.add_argument("--seconds", type=float, default=60, help="measured, after the warm-up")
parser.add_argument(
    "--guesses", type=int, default=20, help="random clicks at a puzzle before a player solves it"
)
options = parser.parse_args()

with tempfile.TemporaryDirectory(prefix="puzzlehub-") as folder:
    os.environ |= {"PUZZLEHUB_DATA": folder, "DJANGO_SETTINGS_MODULE": "panel.settings"}
    django.setup()
    from benchmarks.sync import linked, scenarios
    from benchmarks.sync.load import Load

    scenario = linked.links if options.scenario == "links" else getattr(scenarios, options.scenario)
    scenario(Load(players=options.players, guesses=options.guesses, seconds=options.seconds))
