"""A game server whose players do nothing but join, walk up to one lock, solve it and quit."""

import asyncio
import re
import time
from collections.abc import Iterator
from datetime import datetime
from itertools import cycle
from random import Random
from uuid import UUID

from msgspec.json import decode
from websockets.asyncio.client import connect

from benchmarks.sync.traffic import PACE, Json
from tests.support import entries
from tests.support.entries import DIGITS, NEAR_DIGITS, at

#: Apart from the temple, which the same servers have.
WORLD = "hall"
BUTTONS, CODE = [at(*digit, WORLD) for digit in DIGITS], (2, 0, 3)
ENTRIES = (
    entries.lock(digits=BUTTONS, code=CODE, fact="cracked", onComplete="prize"),
    entries.fact("cracked"),
    entries.give("prize"),
)
MOVES = 15


class LockTraffic:
    """A solve in every 20 events."""

    def __init__(self, players: int, guesses: int, seed: int) -> None:
        random = Random(seed)
        self.applied = self._ticks = 0
        self._seats = [_visits(random) for _ in range(players)]

    def tick(self) -> list[Json]:
        self._ticks += 1
        return list(filter(None, map(next, self._seats[self._ticks % PACE :: PACE])))

    def see(self, effects: list[Json]) -> None:
        for effect in effects:
            self.applied = effect.get("id", self.applied)


async def page_ages(url: str, warm_up: float, seconds: float) -> list[float]:
    """How old the newest solve on the lock's open page is, in seconds, ten times a second."""
    newest, ages = 0.0, []

    async def read() -> None:
        nonlocal newest
        async for frame in await connect(address, proxy=None):
            panel, html = decode(frame)
            if panel == "latest" and (found := re.search('datetime="([^"]+)"', html)):
                newest = datetime.fromisoformat(found[1]).timestamp()

    address = f"{url.replace('http', 'ws')}/ws/live/?entry=lock"
    reader = asyncio.create_task(read())
    await asyncio.sleep(warm_up)
    end = time.time() + seconds
    while time.time() < end:
        ages.append(time.time() - newest)
        await asyncio.sleep(0.1)
    reader.cancel()
    return ages


def _visits(random: Random) -> Iterator[Json | None]:
    uuid = str(UUID(int=random.getrandbits(128), version=4))
    x, y, z = NEAR_DIGITS
    start, *path = (at(x, y, z + away, WORLD) for away in range(MOVES, -1, -1))
    click = {"type": "click", "player": uuid, "button": "right", "face": "SOUTH", "facing": "NORTH"}
    steps: list[Json] = [
        {"type": "join", "player": uuid, "name": f"Bot_{uuid[:8]}", "position": start},
        *({"type": "move", "player": uuid, "position": position} for position in path),
        *(click | {"block": BUTTONS[digit]} for digit in CODE),
        {"type": "quit", "player": uuid},
    ]
    yield from [None] * random.randrange(len(steps))
    yield from cycle(steps)
