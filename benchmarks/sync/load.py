"""Game servers on real sockets, and what they measure."""

import asyncio
import gc
import time
from collections import Counter, deque
from dataclasses import dataclass, field
from itertools import cycle

from msgspec.json import decode, encode
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.sync.locks import LockTraffic
from benchmarks.sync.traffic import FEATURES, SURVEYS, TICK, Traffic

#: At saturation each server keeps this many batches unanswered.
IN_FLIGHT = 3


@dataclass
class Load:
    servers: int = 20
    players: int = 5000
    #: See ``Traffic``.
    guesses: int = 20
    traffic: type[Traffic | LockTraffic] = Traffic
    #: A batch every tick; otherwise as many as the hub will take.
    paced: bool = True
    #: One event to a frame, as the baseline needs.
    singly: bool = False
    #: In seconds. Nothing is measured until players have joined and spread out.
    warm_up: float = 60
    seconds: float = 30

    latencies: list[float] = field(default_factory=list, init=False)
    events: int = field(default=0, init=False)
    kinds: Counter[str] = field(default_factory=Counter, init=False)

    @property
    def rate(self) -> float:
        return self.events / self.seconds

    def percentile(self, share: float) -> float:
        """In milliseconds, from when a batch was due."""
        return 1000 * sorted(self.latencies)[int(share * (len(self.latencies) - 1))]

    @property
    def in_time(self) -> float:
        """The share of batches that were answered within a tick."""
        return sum(each < TICK / 1000 for each in self.latencies) / len(self.latencies)

    async def run(self, url: str, tokens: list[str], *more_urls: str) -> "Load":
        """With more hubs, the servers are dealt out among them."""
        homes = zip(cycle([url, *more_urls]), tokens[: self.servers])
        sockets = [await open_socket(*home) for home in homes]
        # The world is reported once, when a server starts, which is not the load to be measured.
        for socket in () if self.singly else sockets:
            await socket.send(
                encode({"type": "events", "seq": 1, "at": 0, "events": SURVEYS}), text=True
            )
            while decode(await socket.recv())["ack"] < 1:
                pass
        self._began = time.perf_counter()
        # This process's own pauses would count as the hub's.
        gc.disable()
        await asyncio.gather(*(self._play(number, each) for number, each in enumerate(sockets)))
        gc.enable()
        return self

    async def _play(self, number: int, socket: ClientConnection) -> None:
        traffic = self.traffic(self.players // self.servers, self.guesses, seed=number)
        waiting: deque[tuple[int, float, int]] = deque()
        room = asyncio.Semaphore(IN_FLIGHT)
        listener = asyncio.create_task(self._listen(socket, traffic, waiting, room))
        seq = tick = 1
        # Servers' ticks are not in step with each other.
        due = self._began + number * TICK / 1000 / self.servers
        while time.perf_counter() < self._began + self.warm_up + self.seconds:
            tick, due = tick + 1, due + TICK / 1000
            if self.paced:
                await asyncio.sleep(due - time.perf_counter())
            events = traffic.tick()
            if time.perf_counter() > self._began + self.warm_up:
                self.kinds.update(event["type"] for event in events)
            for part in [[each] for each in events] if self.singly else [events]:
                if not self.paced:
                    await room.acquire()
                seq += 1
                waiting.append((seq, due if self.paced else time.perf_counter(), len(part)))
                batch = {"seq": seq, "at": tick * TICK, "applied": traffic.applied, "events": part}
                await socket.send(encode({"type": "events", **batch}), text=True)
        while waiting and not listener.done():  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        if listener.done():
            listener.result()
        listener.cancel()
        await socket.close()

    async def _listen(
        self,
        socket: ClientConnection,
        traffic: Traffic | LockTraffic,
        waiting: deque[tuple[int, float, int]],
        room: asyncio.Semaphore,
    ) -> None:
        start = self._began + self.warm_up
        while True:
            frame = decode(await socket.recv(decode=False))
            if frame["type"] == "error":
                raise RuntimeError(frame)
            now = time.perf_counter()
            traffic.see(frame["effects"])
            while waiting and waiting[0][0] <= frame["ack"]:
                _, due, events = waiting.popleft()
                room.release()
                if due >= start:
                    self.latencies.append(now - due)
                if start <= now < start + self.seconds:
                    self.events += events


async def open_socket(url: str, token: str) -> ClientConnection:
    headers = {"Authorization": f"Bearer {token}"}
    socket = await connect(
        f"{url.replace('http', 'ws')}/ws/game/",
        additional_headers=headers, max_size=None, proxy=None, ping_interval=None,
    )  # fmt: skip
    hello = {"protocol": 1, "stream": str(time.time()), "sent": 0, "features": FEATURES}
    await socket.send(encode({"type": "hello", **hello}), text=True)
    await socket.recv()
    return socket
