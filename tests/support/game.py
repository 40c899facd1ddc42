"""Scenarios on the pure rules, which read like play: walk up, click, see."""

import json

from msgspec.json import Decoder
from pydantic import TypeAdapter

from puzzles.play.protocol.framing import TaggedEvent
from puzzles.rules.areas.state import AreaState
from puzzles.rules.engine import dispatch
from puzzles.rules.engine.in_memory_game import InMemoryGame
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.fake_client import FakeClient
from puzzles.rules.rulebook import Rulebook
from puzzles.rules.space import Block
from puzzles.rules.state import Delay, Player
from puzzles.servers.encoding import to_json
from tests.support import events
from tests.support.entries import at

EVENT = TypeAdapter(TaggedEvent)
STORED = Decoder(tuple[list[Player], list[Delay]])
AREAS = Decoder(dict[str, AreaState])
DATE = 1_790_000_000_000


class Game:
    def __init__(self, *entries, snippets=None, servers=1, seed=0, features=()):
        self.memory_game = InMemoryGame(
            Rulebook(entries, snippets), seed=seed, date=DATE, servers=servers
        )
        for server_state in self.memory_game.server_states:
            server_state.features |= set(features)
        self.store = self.memory_game.store
        self.clients = {}
        #: The effects that name no player.
        self.world = []

    def join(self, name, position, server=0, **fields):
        client = self.clients.setdefault(events.uuid_of(name), Client(self, name))
        client.server = server
        self.send(events.join(name, position, **fields), server)
        return client

    def send(self, event, server=0):
        self.memory_game.apply(EVENT.validate_json(json.dumps(event)), server)
        self._deliver()

    def survey(self, block, server=0, frame=None, **real):
        """Report one block of the real world: air, or with ``material`` a block, or a frame."""
        blocks = [{"block": at(*block), **real}] if real else []
        frames = [] if frame is None else [{"block": at(*block), **frame}]
        box = {"low": at(*block), "high": at(*block)}
        self.send({"type": "survey", **box, "blocks": blocks, "frames": frames}, server)

    def wait(self, seconds):
        self.memory_game.wait(round(seconds * 1000))
        self._deliver()

    def publish(self, *entries):
        for server_state in self.memory_game.server_states:
            dispatch.switch(server_state, Rulebook(entries))
        self._deliver()

    def restart_hub(self):
        """Store and load every server state, as the hub does. Clients forget what was drawn."""
        for index, old in enumerate(self.memory_game.server_states):
            server_state = ServerState(old.rulebook, old.store, old.random, features=old.features)
            server_state.now, server_state.date, server_state.fired = old.now, old.date, old.fired
            server_state.terrain, server_state.release = old.terrain, old.release
            server_state.other_rulebooks = old.other_rulebooks
            server_state.areas = AREAS.decode(to_json(old.areas))
            stored = to_json((list(old.players.values()), list(old.delays.values())))
            dispatch.restore(server_state, *STORED.decode(stored))
            self.memory_game.server_states[index] = server_state
        for client in self.clients.values():
            client.forget_boards()
        self._deliver()

    def fact(self, key, group):
        written = self.store.fact(key, getattr(group, "uuid", group))
        return written.value if written else 0

    def _deliver(self):
        for server in range(len(self.memory_game.server_states)):
            for effect in self.memory_game.take_effects(server):
                if "player" in effect:
                    self.clients[effect["player"]].see(effect)
                else:
                    self.world.append(effect)


class Client(FakeClient):
    """A player whose every effect is kept for the test to look at."""

    def __init__(self, game, name):
        super().__init__(events.uuid_of(name), endless_items=True)
        self.game, self.name, self.server = game, name, 0
        self.effects = []
        #: Its answers to effects. The test decides whether they arrive, and when.
        self.unsent = []

    def do(self, kind, **fields):
        self.game.send(events.event(kind, self.name, **fields), self.server)

    def walk_to(self, position):
        self.do("move", position=at(*position))

    def click(self, *blocks, **fields):
        for block in blocks:
            self.game.send(events.click(self.name, block, **fields), self.server)

    def run(self, line, *permissions):
        """Run a command, and return its replies."""
        self.chat()
        self.do("command", line=line, permissions=list(permissions))
        return self.chat()

    def die_and_respawn(self, position):
        self.do("death")
        self.do("respawn", position=at(*position))

    def quit(self):
        self.do("quit")
        self.forget_boards()

    def take(self, kind, **matching):
        """The effects of one type since they were last taken."""
        wanted = {"type": kind} | matching
        found = [each for each in self.effects if wanted.items() <= each.items()]
        self.effects = [each for each in self.effects if not wanted.items() <= each.items()]
        return found

    def chat(self):
        return [each["text"] for each in self.take("message", slot="chat")]

    def action_bar(self):
        return [each["text"] for each in self.take("message", slot="action_bar")]

    @property
    def playing(self):
        return set(self.game.memory_game.server_states[self.server].players[self.uuid].sessions)

    @property
    def drawn(self):
        """Each ``show_block`` that still stands, by (x, y, z)."""
        return {block[1:]: effect for block, effect in self.blocks.items()}

    @property
    def guarded(self):
        guards = self.guards.values()
        return {_xyz(block) for each in guards for block in each["clicks"] + each["placements"]}

    def score(self, puzzle):
        return self.game.store.scores(puzzle, self.uuid)[0]

    def see(self, effect):
        if effect["type"] == "show_block" and effect.get("restore"):
            assert Block(**effect["block"]) in self.blocks, "A block was cleared but never drawn."
        self.effects.append(effect)
        self.unsent += super().see(effect)


def _xyz(block):
    return block["x"], block["y"], block["z"]
