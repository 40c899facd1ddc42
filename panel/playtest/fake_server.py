"""A stand-in for a game server: it carries out the rules' effects, and reports as a bridge does."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any, cast

from puzzles.rules import events
from puzzles.rules.effects import Guard, Line, ShowBlock
from puzzles.rules.engine.in_memory_game import InMemoryGame
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.entries.items import ALL, Stack
from puzzles.rules.events import Point
from puzzles.rules.space import Block

Json = dict[str, Any]
#: The most that is kept: stacks in an inventory or on the ground, lines of a log, and runs.
_STACKS, _LINES, _RUNS = 36, 100, 1000
#: A teleport can set off another, without end. This many rounds are carried out at once.
_ROUNDS = 20


@dataclass
class StandIn:
    """A player, and all that their client would show."""

    uuid: str
    name: str
    team: str | None
    inventory: list[Stack] = field(default_factory=list)
    held: Stack | None = None
    drawn: dict[Block, ShowBlock] = field(default_factory=dict)
    lines: dict[str, list[Line]] = field(default_factory=dict)
    guards: dict[str, Guard] = field(default_factory=dict)
    chat: deque[Json] = field(default_factory=lambda: deque(maxlen=_LINES))
    action_bar: Json | None = None
    title: Json | None = None

    def receive(self, item: Stack) -> Stack | None:
        """Add an item, and return the stack that it went into. None if there is no room."""
        if stack := self._stack_of(item):
            stack["amount"] += item.get("amount", 1)
        elif len(self.inventory) < _STACKS:
            stack = {**item, "amount": item.get("amount", 1)}
            self.inventory.append(stack)
        return stack

    def lose(self, item: Stack) -> None:
        if stack := self._stack_of(item):
            stack["amount"] -= item.get("amount", 1)
            if stack["amount"] <= 0:
                self.inventory.remove(stack)
                self.held = None if self.held is stack else self.held

    def holds(self, item: Stack) -> bool:
        return self.held is not None and self.held is self._stack_of(item)

    def _stack_of(self, item: Stack) -> Stack | None:
        kind = {**item, "amount": 1}
        return next((each for each in self.inventory if {**each, "amount": 1} == kind), None)


class FakeServer:
    def __init__(self, memory_game: InMemoryGame) -> None:
        self.memory_game = memory_game
        self.server_state: ServerState = memory_game.server_states[0]
        self.players: dict[str, StandIn] = {}
        #: The real blocks that effects have changed.
        self.built: dict[Block, str] = {}
        self.dropped: dict[str, tuple[Stack, Point]] = {}
        #: Fired triggers, and the effects that leave nothing to look at.
        self.log: deque[Json] = deque(maxlen=_LINES)
        #: Is shown every effect.
        self.onlooker: Callable[[Mapping[str, Any]], object] = lambda effect: None
        self._serials = count(1)

    def send(self, event: events.PlayerEvent | events.Survey) -> None:
        self.memory_game.apply(event)
        self.settle()

    def wait(self, milliseconds: int) -> None:
        self.memory_game.wait(milliseconds)
        self.settle()

    def walk(self, player: StandIn, position: Point) -> None:
        self.send(events.Move(player.uuid, position))
        for entity, (item, place) in list(self.dropped.items()):
            if place.block == position.block and entity in self.dropped and player.receive(item):
                del self.dropped[entity]
                self.send(events.Pickup(player.uuid, item, place))

    def drop(self, player: StandIn, position: Point) -> None:
        if player.held:
            item: Stack = {**player.held, "amount": 1}
            player.lose(item)
            self.send(events.Drop(player.uuid, self._lay(item, position), item, position))

    def note(self, kind: str, text: str, player: str | None = None) -> None:
        name = self.players[player].name if player in self.players else None
        self.log.append(self._stamped(kind=kind, text=text, player=name))

    def settle(self) -> None:
        """Carry out all that the rules have asked for."""
        server_state = self.server_state
        for _ in range(_ROUNDS):
            fired, server_state.fired = server_state.fired or [], []
            for player, key in fired[-_LINES:]:
                self.note("trigger", key, player)
            if not (effects := self.memory_game.take_effects()):
                break
            for effect in effects:
                self.onlooker(effect)
                self._carry_out(cast("Json", effect))
        while server_state.warnings:
            self.note("warning", server_state.warnings.pop())
        runs = self.memory_game.store.runs
        for key in list(runs)[:-_RUNS]:
            del runs[key]

    def _carry_out(self, effect: Json) -> None:
        kind, player = effect["type"], self.players.get(effect.get("player", ""))
        if kind == "set_block":
            self._build(Block(**effect["block"]), effect["material"])
        elif kind in ("watch", "set_frame"):
            # The rules and the stage share one terrain, which the rules have changed already.
            return
        elif player and self._show(player, effect):
            return
        elif player:
            self._handle(player, effect)
        if kind != "take_item":
            self.note(kind, _summary(effect), effect.get("player"))

    def _show(self, player: StandIn, effect: Json) -> bool:
        """Whether the effect is one that the player's client draws."""
        match effect["type"]:
            case "message" if effect["slot"] == "chat":
                player.chat.append(self._stamped(text=effect["text"]))
            case "message":
                player.action_bar = self._stamped(text=effect["text"])
            case "title":
                player.title = self._stamped(text=effect["title"], subtitle=effect["subtitle"])
            case "show_block" if effect.get("restore"):
                player.drawn.pop(Block(**effect["block"]), None)
            case "show_block":
                player.drawn[Block(**effect["block"])] = cast("ShowBlock", effect)
            case "show_lines":
                player.lines[effect["key"]] = effect["lines"]
            case "guard":
                player.guards[effect["key"]] = cast("Guard", effect)
            case _:
                return False
        return True

    def _handle(self, player: StandIn, effect: Json) -> None:
        kind, here = effect["type"], self.server_state.players[player.uuid].position
        if spot := effect.get("position"):
            here = Point(spot["world"], spot["x"], spot["y"], spot["z"])
        if kind == "drop_item" or (kind == "give_item" and not player.receive(effect["item"])):
            self._lay(effect["item"], here)
        elif kind == "remove_item":
            player.lose(effect["item"])
        elif kind == "take_item" and self._take(player, effect):
            self.memory_game.apply(events.Taken(player.uuid, effect["ticket"], effect["item"]))
        elif kind == "teleport":
            self.memory_game.apply(events.Move(player.uuid, here))

    def _take(self, player: StandIn, effect: Json) -> bool:
        if "entity" in effect:
            return self.dropped.pop(effect["entity"], None) is not None
        if held := player.holds(effect["item"]):
            player.lose(effect["item"])
        return held

    def _build(self, block: Block, material: str) -> None:
        self.built[block] = material
        frame = self.server_state.terrain.frame(block)
        frames = [events.RealFrame(block, frame.item, frame.rotation)] if frame else []
        self.memory_game.apply(
            events.Survey(block, block, [events.RealBlock(block, material)], frames)
        )

    def _lay(self, item: Stack, position: Point) -> str:
        entity = str(next(self._serials))
        self.dropped[entity] = item, position
        if len(self.dropped) > _STACKS:
            del self.dropped[next(iter(self.dropped))]
        return entity

    def _stamped(self, **fields: object) -> Json:
        return {"id": next(self._serials), "at": self.server_state.now, **fields}


def _summary(effect: Json) -> str:
    """The gist of any effect, also of a type that the stage does not know."""
    parts = [
        str(effect[name]) for name in ("line", "sound", "particle", "potion") if name in effect
    ]
    if item := effect.get("item"):
        parts.append(
            f"{'all' if item.get('amount') == ALL else item.get('amount', 1)} {item['material']}"
        )
    if "material" in effect:
        parts.append(effect["material"])
    if entry := effect.get("entry"):
        parts.append(str(entry.get("name") or entry.get("id")))
    if spot := effect.get("block") or effect.get("position"):
        parts.append("at {x:.10g} {y:.10g} {z:.10g}".format(**spot))
    return " ".join(parts)
