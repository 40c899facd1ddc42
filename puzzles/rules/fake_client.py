"""What a player's game client sees and does. Playtests, simulated players and tests all use it."""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any

from puzzles.rules.effects import Line
from puzzles.rules.entries.items import Stack
from puzzles.rules.solvers.answers import Step
from puzzles.rules.space import BlockJson

Json = dict[str, Any]
#: The most that is kept: stacks in the inventory, lines of chat, and blocks that were drawn.
_STACKS, _CHAT_LINES, _DRAWINGS = 36, 100, 4000
#: The effects that a client keeps on its screen.
SHOWN = frozenset({"message", "title", "show_block", "show_lines", "guard"})


class FakeClient:
    """Show it each of its player's effects, and send the events that it answers with.

    With ``endless_items`` it has no inventory: it holds what it was last handed, never runs out
    of that, and gives up whatever the hub asks for.
    """

    def __init__(self, uuid: str, *, endless_items: bool = False) -> None:
        self.uuid, self.endless_items = uuid, endless_items
        self.inventory: list[Stack] = []
        self.held: Stack | None = None
        #: Each ``show_block`` that still stands, by world, x, y and z.
        self.blocks: dict[tuple[str, int, int, int], Mapping[str, Any]] = {}
        self.lines: dict[str, list[Line]] = {}
        self.guards: dict[str, Mapping[str, Any]] = {}
        self.chat_messages: deque[Mapping[str, Any]] = deque(maxlen=_CHAT_LINES)
        self.action_bar_message: Mapping[str, Any] | None = None
        self.title: Mapping[str, Any] | None = None
        self._drawings: deque[tuple[str, BlockJson]] = deque(maxlen=_DRAWINGS)

    def see(self, effect: Mapping[str, Any]) -> list[Json]:
        match effect["type"]:
            case "show_block":
                self._draw(effect)
            case "message" if effect["slot"] == "chat":
                self.chat_messages.append(effect)
            case "message":
                self.action_bar_message = effect
            case "guard":
                self.guards[effect["key"]] = effect
            case "show_lines":
                self.lines[effect["key"]] = effect["lines"]
            case "title":
                self.title = effect
            case "give_item" if not self.endless_items:
                self.add_item(effect["item"])
            case "remove_item":
                self.remove_item(effect["item"])
            case "take_item" if self.endless_items or self._can_give(effect):
                self.remove_item(effect["item"])
                return [{"type": "taken", **{k: effect[k] for k in ("player", "ticket", "item")}}]
        return []

    def forget_boards(self) -> None:
        """As after a disconnect."""
        self.blocks, self.lines, self.guards = {}, {}, {}

    def last_drawn_as(self, material: str, count: int) -> list[BlockJson]:
        """In the order in which they were drawn."""
        return [block for drawn, block in self._drawings if drawn == material][-count:]

    def take_in_hand(self, item: Stack) -> None:
        self.held = item if self.endless_items else self.add_item(item)

    def has_room_for(self, item: Stack) -> bool:
        return len(self.inventory) < _STACKS or self._stack_of(item) is not None

    def add_item(self, item: Stack) -> Stack | None:
        """Returns the stack that it went into, or None if there is no room."""
        if stack := self._stack_of(item):
            stack["amount"] += item.get("amount", 1)
        elif self.has_room_for(item):
            stack = {**item, "amount": item.get("amount", 1)}
            self.inventory.append(stack)
        return stack

    def remove_item(self, item: Stack) -> None:
        if stack := self._stack_of(item):
            stack["amount"] -= item.get("amount", 1)
            if stack["amount"] <= 0:
                self.inventory.remove(stack)
                self.held = None if self.held is stack else self.held

    def _draw(self, effect: Mapping[str, Any]) -> None:
        block = effect["block"]
        key = block["world"], block["x"], block["y"], block["z"]
        if effect.get("restore"):
            self.blocks.pop(key, None)
        else:
            self.blocks[key] = effect
            self._drawings.append((effect["material"], block))

    def _can_give(self, take: Mapping[str, Any]) -> bool:
        if (stack := self._stack_of(take["item"])) is None:
            return False
        if take.get("inventory"):
            return bool(stack["amount"] >= take["item"].get("amount", 1))
        return stack is self.held

    def _stack_of(self, item: Stack) -> Stack | None:
        kind = {**item, "amount": 1}
        return next((each for each in self.inventory if {**each, "amount": 1} == kind), None)


def follow_step(step: Step, clients: Sequence[FakeClient]) -> list[Json]:
    """The events of one step of a solution. A wait has none: the caller lets the time pass."""
    first = clients[0]
    click = {"type": "click", "player": first.uuid, "button": "right"}
    match step["type"]:
        case "walk":
            walker = clients[step["player"]]
            return [{"type": "move", "player": walker.uuid, "position": step["position"]}]
        case "give":
            first.take_in_hand(step["item"])
        case "click":
            return [{**click, **step, **({"held": first.held} if first.held else {})}]
        case "place":
            return [{**step, "player": first.uuid, "held": first.held}]
        case "repeat":
            blocks = first.last_drawn_as(step["material"], step["count"])
            return [{**click, "block": block} for block in blocks]
    return []
