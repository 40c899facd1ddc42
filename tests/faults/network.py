"""Game servers full of players, which keep their own count of what was played and paid."""

import asyncio
import time
from collections import Counter
from contextlib import suppress

from puzzles.client import GameClient
from tests.support.entries import (
    DIGITS,
    FAR,
    LEVERS,
    NEAR_DIGITS,
    NEAR_LEVERS,
    entry,
    fact,
    give,
    levers,
    lock,
)
from tests.support.events import click, clicks, event, join, move, uuid_of

NEAR_HOURGLASS = (200.5, 64, 200.5)
ENTRIES = (
    levers(fact="opened", onComplete="emerald", onFail="wait"),
    lock(fact="cracked", isShared=True, activationRadius=4, onComplete="diamond"),
    levers("hourglass", [(200, 65, 200)], lifespan=1, onLifespanExpire="sand"),
    entry("wait", "delayed_action", duration=300, triggers=["stick"]),
    entry("team", "placeholder_group"),
    fact("opened"),
    fact("cracked", group="team"),
    *(give(name, name.upper(), 1) for name in ("emerald", "diamond", "sand", "stick")),
)


class Link:
    """A game server's network path to the hubs, which can lose either direction and be cut."""

    def __init__(self, hubs, random):
        self.hubs, self.random = hubs, random
        self.losing, self.writers = None, set()

    async def open(self):
        self.listener = await asyncio.start_server(self._carry, "127.0.0.1", 0)
        return f"http://127.0.0.1:{self.listener.sockets[0].getsockname()[1]}"

    async def cut(self, losing):
        self.losing = losing
        await asyncio.sleep(0.2)
        for writer in self.writers:
            writer.transport.abort()
        self.losing, self.writers = None, set()

    async def _carry(self, reader, writer):
        with suppress(OSError):
            port = self.random.choice(self.hubs).port
            hub_reader, hub_writer = await asyncio.open_connection("127.0.0.1", port)
            self.writers |= {writer, hub_writer}
            await asyncio.gather(
                self._pump(reader, hub_writer, "batches"), self._pump(hub_reader, writer, "answers")
            )
        writer.close()

    async def _pump(self, reader, writer, direction):
        with suppress(OSError):
            while data := await reader.read(65536):
                if self.losing != direction and not writer.is_closing():
                    writer.write(data)
        writer.close()


class Server:
    def __init__(self, network, link):
        self.network, self.link = network, link
        self.online, self.events, self.skew = set(), [], 0

    async def connect(self, stack, token):
        callbacks = {"on_effect": self._apply, "on_error": self.network.errors.append}
        client = GameClient(await self.link.open(), token, **callbacks)
        stack.callback(self.link.listener.close)
        self.client = await stack.enter_async_context(client)

    def tick(self):
        self.client.post(self.events, at=time.time_ns() // 1_000_000 + self.skew)
        self.events = []

    def _apply(self, effect):
        if effect["type"] != "give_item":
            return True
        if effect["player"] in self.online:
            self.network.paid[effect["player"], effect["item"]["material"]] += 1
        return effect["player"] in self.online


class Network:
    def __init__(self, links, random, players=24):
        self.random = random
        self.servers = [Server(self, link) for link in links]
        self.teams = {f"Bot{number}": f"team{number % 6}" for number in range(players)}
        #: By the players' own count: items owed, and solves and attempts at the door.
        self.owed, self.paid, self.solves, self.attempts = (
            Counter(),
            Counter(),
            Counter(),
            Counter(),
        )
        self.cracked, self.errors, self.closing = set(), [], False

    async def play(self):
        """Play until ``closing`` is set and everyone has finished their visit."""
        playing = [self._visits(name) for name in self.teams]
        while playing:
            playing = [visits for visits in playing if next(visits, "done") != "done"]
            for server in self.servers:
                server.tick()
            await asyncio.sleep(0.05)

    async def settle(self):
        """Bring everyone back for what is held for them, and wait until nothing more comes."""
        for name in self.teams:
            self._join(self.random.choice(self.servers), name)
        quiet_from = time.monotonic() + 2
        deadline = quiet_from + 60
        while time.monotonic() < (deadline if self.owed - self.paid else quiet_from):
            for server in self.servers:
                server.tick()
                await server.client.send()
            await asyncio.sleep(0.05)

    def _join(self, server, name):
        server.online.add(uuid_of(name))
        server.events.append(join(name, FAR, groups={"team": self.teams[name]}))

    def _visits(self, name):
        """Each visit is to a random server. Each ``yield`` waits one tick."""
        uuid, random = uuid_of(name), self.random
        while not self.closing:
            server = random.choice(self.servers)
            self._join(server, name)
            server.events.append(move(name, NEAR_LEVERS))
            wrong = [LEVERS[2]] * (random.random() < 0.3)
            for block in [*wrong, *LEVERS]:
                yield from [None] * random.randint(1, 3)
                server.events.append(click(name, block))
            self.solves[uuid] += 1
            self.attempts[uuid] += 3 + len(wrong)
            self.owed.update({(uuid, "EMERALD"): 1, (uuid, "STICK"): len(wrong)})
            if random.random() < 0.1:
                self._crack(server, name)
            if random.random() < 0.1:
                server.events.append(move(name, NEAR_HOURGLASS))
                self.owed[uuid, "SAND"] += 1
                while self.paid[uuid, "SAND"] < self.owed[uuid, "SAND"]:
                    yield
            yield from [None] * random.randint(0, 2)
            server.online.discard(uuid)
            server.events.append(event("quit", name))

    def _crack(self, server, name):
        server.events += [move(name, NEAR_DIGITS), *clicks(name, [DIGITS[n] for n in (2, 0, 3)])]
        self.cracked.add(self.teams[name])
        for member, team in self.teams.items():
            if team == self.teams[name]:
                self.owed[uuid_of(member), "DIAMOND"] = 1
