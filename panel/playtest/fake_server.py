"""A playtest's game server: it carries out the rules' effects, and reports as a bridge does."""

from collections import deque
from itertools import count
from typing import cast

from pydantic import TypeAdapter

from panel.playtest.losses import Loss, losses_by
from puzzles.rules import events
from puzzles.rules.engine.in_memory_game import InMemoryGame
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.entries.items import ALL, Stack
from puzzles.rules.events import Point
from puzzles.rules.fake_client import SHOWN, FakeClient, Json
from puzzles.rules.materials import real_of
from puzzles.rules.space import Block

#: The most that is kept: stacks on the ground, lines of a log, and runs.
_STACKS, _LINES, _RUNS = 36, 100, 1000
#: A teleport can set off another, without end. This many rounds are carried out at once.
_ROUNDS = 20
_CLIENT_EVENT: TypeAdapter[events.Move | events.Input | events.Taken] = TypeAdapter(
    events.Move | events.Input | events.Taken
)


class PlaytestPlayer(FakeClient):
    def __init__(self, uuid: str, name: str, team: str | None) -> None:
        super().__init__(uuid)
        self.name, self.team = name, team
        #: The cells of their last walk.
        self.trail: list[Block] = []
        #: The earliest time of their next step.
        self.ready_at = 0


class FakeServer:
    def __init__(self, memory_game: InMemoryGame) -> None:
        self.memory_game = memory_game
        self.server_state: ServerState = memory_game.server_states[0]
        self.players: dict[str, PlaytestPlayer] = {}
        #: The real blocks that effects have changed.
        self.built: dict[Block, str] = {}
        self.dropped: dict[str, tuple[Stack, Point]] = {}
        #: Fired triggers, and the effects that leave nothing to look at.
        self.log: deque[Json] = deque(maxlen=_LINES)
        #: Why each player last lost a run, by player and area.
        self.losses: dict[tuple[str, str], Loss] = {}
        self._serials = count(1)

    def send(self, event: events.PlayerEvent | events.Survey) -> None:
        self._apply(event)
        self.settle()

    def send_from_client(self, event: Json) -> None:
        self.send(_CLIENT_EVENT.validate_python(event))

    def wait(self, milliseconds: int) -> None:
        self.memory_game.wait(milliseconds)
        self.settle()

    def walk(self, player: PlaytestPlayer, position: Point) -> None:
        self.send(events.Move(player.uuid, position))
        for entity, (item, place) in list(self.dropped.items()):
            if place.block == position.block and entity in self.dropped and player.add_item(item):
                del self.dropped[entity]
                self.send(events.Pickup(player.uuid, item, place))

    def drop(self, player: PlaytestPlayer, position: Point) -> None:
        if player.held:
            item: Stack = {**player.held, "amount": 1}
            player.remove_item(item)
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
                self._carry_out(cast("Json", effect))
        while server_state.warnings:
            self.note("warning", server_state.warnings.pop())
        runs = self.memory_game.store.runs
        for key in list(runs)[:-_RUNS]:
            del runs[key]

    def _apply(self, event: events.PlayerEvent | events.Survey) -> None:
        for (player, area), loss in losses_by(self.server_state, event).items():
            self.losses[player, area] = loss
            self.note("lost", loss.reason)
        self.memory_game.apply(event)

    def _carry_out(self, effect: Json) -> None:
        kind, player = effect["type"], self.players.get(effect.get("player", ""))
        if kind in ("watch", "set_frame"):
            # The rules and this server share one terrain, which the rules have changed already.
            return
        if kind == "set_block":
            self._build(Block(**effect["block"]), effect["material"])
        elif player:
            self._carry_out_for(player, effect)
        if kind != "take_item" and not (player and kind in SHOWN):
            self.note(kind, _summary(effect), effect.get("player"))

    def _carry_out_for(self, player: PlaytestPlayer, effect: Json) -> None:
        """What happens in the world is done here, and the rest by the player's client."""
        kind = effect["type"]
        if kind == "drop_item" or (kind == "give_item" and not player.has_room_for(effect["item"])):
            self._lay(effect["item"], self._place_of(player, effect))
        elif kind == "teleport":
            self._apply(events.Move(player.uuid, self._place_of(player, effect)))
        elif kind == "take_item" and "entity" in effect:
            if self.dropped.pop(effect["entity"], None):
                self.memory_game.apply(events.Taken(player.uuid, effect["ticket"], effect["item"]))
        else:
            is_text = kind in ("message", "title")
            for answer in player.see(effect | self._stamped() if is_text else effect):
                self.memory_game.apply(_CLIENT_EVENT.validate_python(answer))

    def _place_of(self, player: PlaytestPlayer, effect: Json) -> Point:
        if spot := effect.get("position"):
            return Point(spot["world"], spot["x"], spot["y"], spot["z"])
        return self.server_state.players[player.uuid].position

    def _build(self, block: Block, material: str) -> None:
        self.built[block] = material
        frame = self.server_state.terrain.frame(block)
        frames = [events.RealFrame(block, frame.item, frame.rotation)] if frame else []
        real = real_of(material)
        blocks = [events.RealBlock(block, material, solid=real.solid)] if real else []
        self.memory_game.apply(events.Survey(block, block, blocks, frames))

    def _lay(self, item: Stack, position: Point) -> str:
        entity = str(next(self._serials))
        self.dropped[entity] = item, position
        if len(self.dropped) > _STACKS:
            del self.dropped[next(iter(self.dropped))]
        return entity

    def _stamped(self, **fields: object) -> Json:
        return {"id": next(self._serials), "at": self.server_state.now, **fields}


def _summary(effect: Json) -> str:
    """The gist of any effect, also of a type that this server does not know."""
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
