"""A game server full of players who tour the example temple and really solve it."""

from collections.abc import Iterator
from math import ceil, copysign, dist
from random import Random
from typing import Any
from uuid import UUID

from puzzles.client.simulation import PuzzleMap
from puzzles.examples import building, plan, temple
from puzzles.rules.fake_client import FakeClient, follow_step
from puzzles.rules.space import COMPASS, OPPOSITE

Json = dict[str, Any]
TICK = 50
#: Each player does one thing in this many ticks: four events a second.
PACE = 5
CLICK_SHARE = 0.15
FEATURES = ["guards", "items", "world"]


TEMPLE_MAP = PuzzleMap(temple.entries(), building.terrain(), plan.SPAWN)
SURVEYS = list(TEMPLE_MAP.surveys())
#: Of every puzzle that one player can solve.
SOLUTIONS = {key: each for key, each in TEMPLE_MAP.solutions.items() if each.players == 1}
#: The blocks that each one's solution uses or, if those differ from try to try, all that it has.
PIECES = {
    puzzle.id: [step["block"] for step in SOLUTIONS[puzzle.id].steps if "block" in step]
    or [block.json() for block in puzzle.anchors]
    for puzzle in TEMPLE_MAP.puzzles
    if puzzle.id in SOLUTIONS
}


class Traffic:
    def __init__(self, players: int, guesses: int, seed: int) -> None:
        #: About how many random clicks a player makes at a puzzle before solving it.
        self.guesses = guesses
        self.random = Random(seed)
        self.applied = 0
        self._ticks = 0
        self._clients: dict[str, FakeClient] = {}
        self._replies: list[Json] = []
        self._seats = [self._visitors() for _ in range(players)]

    def tick(self) -> list[Json]:
        """The events of the next batch."""
        self._ticks += 1
        events, self._replies = self._replies, []
        events += filter(None, map(next, self._seats[self._ticks % PACE :: PACE]))
        return events

    def see(self, effects: list[Json]) -> None:
        for effect in effects:
            self.applied = effect.get("id", self.applied)
            if client := self._clients.get(effect.get("player", "")):
                self._replies += client.see(effect)

    def _visitors(self) -> Iterator[Json | None]:
        """One seat on the server: a new player comes, tours the temple and leaves, for ever."""
        yield from [None] * self.random.randrange(20)
        stops = self.random.randint(1, len(SOLUTIONS))
        while True:
            uuid = str(UUID(int=self.random.getrandbits(128), version=4))
            self._clients[uuid] = FakeClient(uuid, endless_items=True)
            yield from self._tour(uuid, self.random.sample(sorted(SOLUTIONS), stops))
            del self._clients[uuid]
            stops = len(SOLUTIONS)

    def _tour(self, uuid: str, route: list[str]) -> Iterator[Json]:
        x, _, z = plan.SPAWN.centre
        here = {"world": plan.WORLD, "x": x, "y": plan.SPAWN.y, "z": z}
        name, party = f"Bot_{uuid[:8]}", {temple.PARTY: uuid}
        yield {"type": "join", "player": uuid, "name": name, "position": here, "groups": party}
        moves = clicks = 0
        for step in (step for puzzle in route for step in self._tackle(puzzle)):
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
            for event in follow_step(step, [self._clients[uuid]]):
                clicks += 1
                # A player shuffles about between clicks, and always while an item is taken.
                turns = max(1, round(clicks / CLICK_SHARE) - clicks - moves)
                moves += turns
                yield event
                yield from [stay] * turns
        yield {"type": "quit", "player": uuid}

    def _tackle(self, puzzle: str) -> Iterator[Any]:
        """Try its pieces at random, step out of its reach so that it resets, then solve it."""
        steps = SOLUTIONS[puzzle].steps
        if self.guesses:
            yield (arrival := steps[0] if steps[0]["type"] == "walk" else steps[1])
            items = [step for step in steps if step["type"] == "give"]
            for _ in range(self.random.randint(self.guesses // 2, self.guesses * 3 // 2)):
                yield from self.random.sample(items, min(1, len(items)))
                face = self.random.choice(COMPASS)
                piece = self.random.choice(PIECES[puzzle])
                yield {"type": "click", "block": piece, "face": face, "facing": OPPOSITE[face]}
            x, z = arrival["position"]["x"], arrival["position"]["z"]
            nave = {"x": -copysign(2, x), "z": z} if abs(x) > 2 else {"x": x, "z": z + 9}
            yield arrival | {"position": arrival["position"] | nave}
        yield from steps


def _path(start: Json, end: Json) -> list[Json]:
    steps = max(1, round(dist(*([point[axis] for axis in "xz"] for point in (start, end)))))
    return [
        end | {axis: start[axis] + (end[axis] - start[axis]) * step / steps for axis in "xz"}
        for step in range(1, steps + 1)
    ]
