"""A game server full of players who tour the example temple and really solve it."""

from collections import Counter
from collections.abc import Iterator
from math import ceil, dist
from random import Random
from typing import Any
from uuid import UUID

from puzzles.client.simulation import Venue
from puzzles.examples import building, plan, temple
from puzzles.rules.solvers import Performer, Solution

Json = dict[str, Any]
TICK = 50
#: Each player does one thing in this many ticks: four events a second.
PACE = 5
CLICK_SHARE = 0.15
FEATURES = ["guards", "items", "world"]


VENUE = Venue(temple.entries(), building.terrain(), plan.SPAWN)
SURVEYS = list(VENUE.surveys())
#: Of every puzzle that one player can solve.
SOLUTIONS = [each for each in VENUE.solutions.values() if each.players == 1]


class Traffic:
    def __init__(self, players: int, seed: int) -> None:
        self.random = Random(seed)
        self.applied = 0
        self.counts: Counter[str] = Counter()
        self._ticks = 0
        self._performers: dict[str, Performer] = {}
        self._replies: list[Json] = []
        self._seats = [self._visitors() for _ in range(players)]

    def tick(self) -> list[Json]:
        """The events of the next batch."""
        self._ticks += 1
        events, self._replies = self._replies, []
        events += filter(None, map(next, self._seats[self._ticks % PACE :: PACE]))
        self.counts.update(event["type"] for event in events)
        return events

    def see(self, effects: list[Json]) -> None:
        for effect in effects:
            self.applied = effect.get("id", self.applied)
            if performer := self._performers.get(effect.get("player", "")):
                self._replies += performer.see(effect)

    def _visitors(self) -> Iterator[Json | None]:
        """One seat on the server: a new player comes, tours the temple and leaves, for ever."""
        yield from [None] * self.random.randrange(20)
        stops = self.random.randint(1, len(SOLUTIONS))
        while True:
            uuid = str(UUID(int=self.random.getrandbits(128), version=4))
            self._performers[uuid] = Performer(uuid)
            yield from self._tour(uuid, self.random.sample(SOLUTIONS, stops))
            del self._performers[uuid]
            stops = len(SOLUTIONS)

    def _tour(self, uuid: str, route: list[Solution]) -> Iterator[Json]:
        x, _, z = plan.SPAWN.centre
        here = {"world": plan.WORLD, "x": x, "y": plan.SPAWN.y, "z": z}
        name, party = f"Bot_{uuid[:8]}", {temple.PARTY: uuid}
        yield {"type": "join", "player": uuid, "name": name, "position": here, "groups": party}
        moves = clicks = 0
        for step in (step for solution in route for step in solution.steps):
            stay = {"type": "move", "player": uuid, "position": here}
            if step["type"] == "walk":
                path = _path(here, dict(step["position"]))
                here, moves = path[-1], moves + len(path)
                yield from (stay | {"position": point} for point in path)
                continue
            if step["type"] == "wait":
                turns = ceil(step["milliseconds"] / (TICK * PACE)) + 1
                moves += turns
                yield from [stay] * turns
            for event in self._performers[uuid].events(step):
                clicks += 1
                # A player shuffles about between clicks, and always while an item is taken.
                turns = max(1, round(clicks / CLICK_SHARE) - clicks - moves)
                moves += turns
                yield event
                yield from [stay] * turns
        yield {"type": "quit", "player": uuid}


def _path(start: Json, end: Json) -> list[Json]:
    steps = max(1, round(dist(*([point[axis] for axis in "xz"] for point in (start, end)))))
    return [
        end | {axis: start[axis] + (end[axis] - start[axis]) * step / steps for axis in "xz"}
        for step in range(1, steps + 1)
    ]
