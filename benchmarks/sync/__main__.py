"""The sync path under load: a real hub, real sockets, and players who tour the example temple.

Each scenario has a scratch database: a SQLite file, or one beside PUZZLEHUB_DATABASE_URL's.
"""

import argparse
import os
import tempfile

import django

parser = argparse.ArgumentParser(prog="python -m benchmarks.sync", description=__doc__)
parser.add_argument(
    "scenario", choices=["latency", "saturation", "soak", "publish", "growth", "links", "hubs"]
)
parser.add_argument("--players", type=int, default=5000, help="each sends four events a second")
parser.add_argument("--seconds", type=float, default=60, help="measured, after the warm-up")
parser.add_argument(
    "--guesses", type=int, default=20, help="random clicks at a puzzle before a player solves it"
)
parser.add_argument("--locks", action="store_true", help="players only join, solve a lock and quit")
options = parser.parse_args()

with tempfile.TemporaryDirectory(prefix="puzzlehub-") as folder:
    os.environ |= {"PUZZLEHUB_DATA": folder, "DJANGO_SETTINGS_MODULE": "panel.settings"}
    django.setup()
    from benchmarks.sync import linked, scenarios, two_hubs
    from benchmarks.sync.load import Load
    from benchmarks.sync.locks import LockTraffic

    load = Load(players=options.players, guesses=options.guesses, seconds=options.seconds)
    if options.locks:
        load.traffic = LockTraffic
    module = {"links": linked, "hubs": two_hubs}.get(options.scenario, scenarios)
    getattr(module, options.scenario)(load)
