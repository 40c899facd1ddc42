"""A real Minecraft server with the bridge in it, and mineflayer bots to play on it."""

import json
import os
import re
import signal
import subprocess
from functools import partial

from tests.support.hub import PATIENCE, ROOT, eventually

BRIDGE = ROOT / "bridge"
START = ("node", str(BRIDGE / "src" / "server" / "start.js"))
FOR_TESTS = ("--offline", "--port", "0", "--view-distance", "2")


class Minecraft:
    def __init__(self, folder, command, env):
        folder.mkdir(exist_ok=True)
        self.log, self.command, self.env = folder / "minecraft.log", command, env
        self.log.touch()
        self.process = self.port = None

    @classmethod
    def joined_to(cls, hub, token, folder, *options):
        command = [*START, "--folder", str(folder), *FOR_TESTS, *options]
        return cls(folder, command, os.environ | {"PUZZLEHUB_URL": hub, "PUZZLEHUB_TOKEN": token})

    @property
    def output(self):
        return self.log.read_text()

    def start(self):
        earlier = len(self.output)
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command, env=self.env, stdin=subprocess.PIPE, stdout=log, stderr=log, text=True
            )
        eventually(lambda: "Ctrl-C" in self.output[earlier:] or self.process.poll() is not None)
        assert self.process.poll() is None, self.output
        self.port = int(re.search(r"is at 127\.0\.0\.1:(\d+)", self.output[earlier:])[1])
        return self

    def console(self, line):
        print(line, file=self.process.stdin, flush=True)

    def stop(self):
        """Press Ctrl-C, and return the exit status."""
        self.process.send_signal(signal.SIGINT)
        with self.process:
            return self.process.wait(PATIENCE)

    def kill(self):
        with self.process:
            self.process.kill()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        if self.process:
            self.kill()
        assert "ERROR" not in self.output, self.output


class Bots:
    """The one process that all bots run in."""

    def __init__(self):
        self.process = subprocess.Popen(
            ["node", BRIDGE / "test" / "bots.js"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
        )  # fmt: skip

    def ask(self, *request):
        print(json.dumps(request), file=self.process.stdin, flush=True)
        # Lines without the mark are the libraries' own chatter.
        answer = json.loads(next(line for line in self.process.stdout if line[0] == ">")[1:])
        assert "error" not in answer, answer["error"]
        return answer["result"]

    def close(self):
        with self.process:
            self.process.kill()


class Bot:
    """A player. Each of ``ACTIONS`` in bridge/test/bots.js is a method."""

    def __init__(self, bots, minecraft, name):
        self.bots, self.minecraft, self.name = bots, minecraft, name
        self.uuid = bots.ask(name, "join", minecraft.port)

    def __getattr__(self, action):
        return partial(self.bots.ask, self.name, action)

    def texts(self, slot="chat"):
        return [each["text"] for each in self.packets(slot)]

    def packets(self, name):
        return [each for each in self.heard() if each["packet"] == name]

    def count(self, material):
        return sum(item["amount"] for item in self.items() if item["material"] == material)

    def material_at(self, block):
        return (self.block(block) or {}).get("material")

    def walk(self, position):
        """Go somewhere, and wait until the ground there is in sight."""
        self.go(position)
        eventually(lambda: self.block(position))

    def await_text(self, part, slot="chat"):
        eventually(lambda: any(part in text for text in self.texts(slot)))

    def settle(self):
        """Wait until the hub has answered all that this player has done."""

        def refusals():
            return sum("permission" in text for text in self.texts())

        before = refusals()
        self.say("/tw puzzle admin reload")
        eventually(lambda: refusals() > before)
