"""The game server that simulated players are on."""

import asyncio
from collections.abc import Mapping, Sequence
from itertools import cycle
from random import Random
from typing import Any

from puzzles.client.game import GameClient
from puzzles.client.simulation.player import Habits, SharedWorld, SimulatedPlayer, Ticks
from puzzles.client.simulation.puzzle_map import Json, PuzzleMap
from puzzles.rules.boards.board import TICK
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.space import Block
from puzzles.rules.terrain import Frame

#: How many players take turns in each place, so that the leaderboards have more than a few rows.
_SHIFTS = 3


class SimulatedServer:
    """Keeps ``players`` online. Call ``tick`` every 50 ms and ``see`` each effect, or ``run``.

    Each pair of players is a group of every kind in ``groups``. No Minecraft name has a space, so
    a simulated player can never be taken for a real one.
    """

    FEATURES = ("guards", "world", "items")

    def __init__(
        self,
        puzzle_map: PuzzleMap,
        *,
        players: int = 12,
        label: str = "Simulated",
        groups: Sequence[str] = (),
        habits: Habits | None = None,
        seed: int | None = None,
    ) -> None:
        self._terrain = puzzle_map.terrain.copy()
        world, random = SharedWorld(self._terrain), Random(seed)  # noqa: S311
        everyone = [
            SimulatedPlayer(
                f"{label} {number + 1:02}", puzzle_map, world, habits or Habits(), random
            )
            for number in range(players * _SHIFTS)
        ]
        self._players = {player.uuid: player for player in everyone}
        self._groups = {
            player.uuid: dict.fromkeys(groups, f"{label} party {number // 2 + 1}")
            for number, player in enumerate(everyone)
        }
        # Spread out from the start, so that every puzzle is soon solved.
        posts = [
            each
            for each in puzzle_map.puzzles
            for _ in range(puzzle_map.solutions[each.id].players)
        ]
        self._places = [
            self._in_turns(everyone[place::players], posts[place % len(posts)] if posts else None)
            for place in range(players)
        ]
        self._waiting = list(puzzle_map.surveys())

    def tick(self) -> list[Json]:
        events, self._waiting = self._waiting, []
        for place in self._places:
            events += next(place)
        return events

    def see(self, effect: Mapping[str, Any]) -> None:
        if player := self._players.get(effect.get("player", "")):
            self._waiting += player.client.see(effect)
        elif effect["type"] == "set_frame":
            block = Block(**effect["block"])
            held = (self._terrain.frame(block) or Frame()).item
            item = effect["item"]["material"] if "item" in effect else held
            self._terrain.set_frame(block, Frame(item, effect["rotation"]))

    async def run(self, hub: str, token: str) -> None:
        """Play until cancelled. While the hub is away, the players stand still."""
        async with GameClient(hub, token, on_effect=self.see, features=self.FEATURES) as client:
            while True:
                if events := self.tick():
                    await client.send(events)
                await asyncio.sleep(TICK / 1000)

    def _in_turns(self, players: list[SimulatedPlayer], first: Puzzle | None) -> Ticks:
        for player in cycle(players):
            yield from player.visit(self._groups[player.uuid], first)
            first = None
