"""Playing a solution: its steps as the events that a game server would send."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from puzzles.rules.boards.memory_sequence import LONGEST
from puzzles.rules.entries.items import Stack
from puzzles.rules.solvers.answers import Step
from puzzles.rules.space import BlockJson

Json = dict[str, Any]


class Performer:
    """The players of one solution, by UUID. Show it every effect, and send what it returns."""

    def __init__(self, *players: str) -> None:
        self.players = players
        self._held: Stack | None = None
        self._drawn: deque[tuple[str, BlockJson]] = deque(maxlen=4 * LONGEST)

    def events(self, step: Step) -> list[Json]:
        """The events of a step. A wait has none: the caller lets the time pass."""
        player = self.players[0]
        click = {"type": "click", "player": player, "button": "right"}
        match step["type"]:
            case "walk":
                walker = self.players[step["player"]]
                return [{"type": "move", "player": walker, "position": step["position"]}]
            case "give":
                self._held = step["item"]
            case "click":
                return [{**click, **step, **({"held": self._held} if self._held else {})}]
            case "place":
                return [{**step, "player": player, "held": self._held}]
            case "repeat":
                lit = [block for material, block in self._drawn if material == step["material"]]
                return [{**click, "block": block} for block in lit[-step["count"] :]]
        return []

    def see(self, effect: Mapping[str, Any]) -> list[Json]:
        """Note what is drawn, and hand over an item that is asked for."""
        if effect.get("player") != self.players[0]:
            return []
        if effect["type"] == "show_block" and not effect.get("restore"):
            self._drawn.append((effect["material"], effect["block"]))
        if effect["type"] == "take_item":
            return [{"type": "taken", **{key: effect[key] for key in ("player", "ticket", "item")}}]
        return []
