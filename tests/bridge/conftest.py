import json
import subprocess
from contextlib import ExitStack

import pytest
from filelock import FileLock

from puzzles.conformance.stand_in import StandIn
from tests.bridge.minecraft import BRIDGE, FOR_TESTS, Bot, Bots, Minecraft
from tests.bridge.scripted import Scripted
from tests.conftest import require
from tests.support.hub import ROOT, Hub, eventually


@pytest.fixture(scope="package", autouse=True)
def _packages(tmp_path_factory):
    require("node", hint="apt install nodejs npm")
    # The folder above is shared by the workers of one run.
    with FileLock(tmp_path_factory.getbasetemp().parent / "bridge.lock"):
        subprocess.run([BRIDGE / "install", "--dev"], check=True)


@pytest.fixture(scope="package")
def bots():
    crowd = Bots()
    yield crowd
    crowd.close()


class Temple:
    """A real hub that has published the example temple, and the server that stands it up."""

    def __init__(self, hub, minecraft):
        self.hub, self.minecraft = hub, minecraft

    def python(self, code):
        """Run code on the hub's database, and return what it prints as JSON."""
        return json.loads(self.hub.run("shell", "-v0", "-c", code).stdout or "null")

    def row(self, board, bot):
        answer = self.hub.get(f"/api/v1/leaderboards/{board}/players/{bot.uuid}/")
        return answer.json() if answer.status_code == 200 else {}

    def await_solve(self, board, bot):
        eventually(lambda: self.row(board, bot).get("solves"))
        return self.row(board, bot)


@pytest.fixture(scope="package")
def temple(tmp_path_factory, bots):
    """Shared by all tests, so each plays under names of its own."""
    folder = tmp_path_factory.mktemp("temple")
    with Hub(folder / "hub") as hub:
        hub.start()
        # As the guide has it: the script registers the server and builds the temple.
        command = [ROOT / "scripts" / "bridge", "--hub", hub.url, *FOR_TESTS]
        with Minecraft(folder, command, hub.env) as minecraft:
            made = Temple(hub, minecraft)
            made.python("from tests.bridge.extras import publish_all; publish_all()")
            minecraft.start()
            eventually(lambda: "Joined the hub" in minecraft.output)
            yield made
            assert "Event skipped" not in minecraft.output, minecraft.output
            assert "failed" not in minecraft.output, minecraft.output


@pytest.fixture(scope="package")
def scripted(tmp_path_factory):
    """A server on an empty lawn, whose hub says only what a test has it say."""
    hub, folder = StandIn(), tmp_path_factory.mktemp("lawn")
    with hub.listening(), Minecraft.joined_to(hub.url, hub.token, folder, "--op", "boss") as server:
        yield Scripted(hub, server.start())


@pytest.fixture
def log_in(bots):
    """Logs a player in to a server, until the test ends."""
    with ExitStack() as stack:

        def log_in(minecraft, name):
            bot = Bot(bots, minecraft, name)
            stack.callback(bot.quit)
            return bot

        yield log_in


@pytest.fixture
def visitor(temple, log_in):
    return lambda name: log_in(temple.minecraft, name)


@pytest.fixture
def guest(scripted, log_in):
    return lambda name: log_in(scripted.minecraft, name)
