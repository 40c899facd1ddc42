"""``python -m puzzles.examples`` writes the temple's building as JSON, for a game server."""

import json
import sys

from puzzles.examples.building import world

json.dump(world(), sys.stdout)
