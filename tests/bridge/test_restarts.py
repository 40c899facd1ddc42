"""The Minecraft server starts, stops and crashes."""

import os
import socket
import subprocess

import pytest

from puzzles.conformance.stand_in import StandIn
from puzzles.conformance.suite import examine
from tests.bridge.minecraft import BRIDGE, FOR_TESTS, START, Minecraft
from tests.bridge.scripted import Scripted
from tests.support.entries import at
from tests.support.events import of_type
from tests.support.hub import eventually

pytestmark = pytest.mark.once


def test_the_bridge_conforms():
    command = ["node", str(BRIDGE / "test" / "with-player.js"), "--folder", "{folder}", *FOR_TESTS]
    assert "then repeats the join of everyone online" in list(examine(command, with_player=True))


def test_a_crash_keeps_items_and_blocks_in_step_with_what_the_hub_is_told(tmp_path, log_in):
    hub, door, dug = StandIn(), at(2, 64, 2), at(-2, 63, 0)
    with hub.listening(), Minecraft.joined_to(hub.url, hub.token, tmp_path) as minecraft:
        script = Scripted(hub, minecraft.start())
        bot = log_in(minecraft, "Steve")
        apple = {"player": bot.uuid, "item": {"material": "APPLE", "amount": 5}}
        notice = {"type": "away_notice", "text": "Back soon", "components": {"text": "Back soon"}}
        effects = [
            script.number({"type": "give_item", **apple}),
            script.number({"type": "take_item", "ticket": "1/0", **apple}),
            script.number({"type": "drop_item", "position": at(6.5, 64, 6.5), **apple}),
            script.number({"type": "set_block", "block": door, "material": "GOLD_BLOCK"}),
        ]
        script.call.send(notice, *effects)
        script.call.read_until(lambda batch: batch["applied"] == script.last_id, ack=False)
        hub.is_down = True
        minecraft.kill()

        bot = log_in(minecraft.start(), "Steve")
        bot.await_text("Back soon")
        hub.is_down = False
        resent = hub.answer().read_until(lambda batch: batch["applied"] == script.last_id)
        assert [each["ticket"] for each in of_type(resent[-1]["events"], "taken")] == ["1/0"]
        script.call = hub.answer()
        script.call.send(*effects)
        assert script.events("taken") == []
        assert (bot.count("APPLE"), bot.material_at(door)) == (4, "GOLD_BLOCK")
        assert [each["amount"] for each in bot.lying()] == [5]

        # Ctrl-C tells the hub who left, and saves the world.
        bot.dig(dug)
        eventually(lambda: bot.material_at(dug) == "AIR")
        assert minecraft.stop() == 0
        assert script.call.read_until(lambda batch: of_type(batch["events"], "quit"), ack=False)
        bot = log_in(minecraft.start(), "Steve")
        assert (bot.count("APPLE"), bot.material_at(dug)) == (4, "AIR")


@pytest.mark.parametrize(
    ("options", "token", "reason"),
    [
        ([], "", "Set PUZZLEHUB_TOKEN"),
        (["--hub", "localhost:8000"], "phs_1", "must look like https://"),
        (["--port", "http"], "phs_1", "--port must be a whole number"),
        (["--colour"], "phs_1", "Unknown option '--colour'"),
        ([], "phs_1", "is in use. Choose another with --port"),
    ],
)
def test_a_start_that_cannot_work_says_why(options, token, reason, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        done = subprocess.run(
            [*START, "--offline", "--port", port, "--hub", f"http://127.0.0.1:{port}", *options],
            env=os.environ | {"PUZZLEHUB_TOKEN": token}, cwd=tmp_path,
            stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False,
        )  # fmt: skip
    assert (done.returncode, reason in done.stderr) == (1, True), done.stderr


@pytest.mark.parametrize("script", ["check", "test"])
def test_the_packages_own_checks_pass(script):
    done = subprocess.run(
        ["npm", "run", script], cwd=BRIDGE, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
