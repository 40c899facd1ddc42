"""The documented systemd service."""

import configparser
import shlex
import signal
import subprocess
import sys

import pytest

from tests.conftest import require
from tests.support.hub import PATIENCE, ROOT

DEPLOY = ROOT / "docs" / "deploy"
UNIT = (DEPLOY / "puzzlehub.service").read_text()
PROGRAM = "/opt/puzzlehub/bin/puzzlehub"


def test_systemd_finds_no_fault_in_it(tmp_path):
    # It also checks that the program is there.
    (unit := tmp_path / "puzzlehub.service").write_text(UNIT.replace(PROGRAM, sys.executable))
    analyze = require("systemd-analyze", hint="apt install systemd")
    done = subprocess.run([analyze, "verify", unit], capture_output=True, text=True, check=False)
    assert (done.returncode, "puzzlehub" in done.stdout + done.stderr) == (0, False), done.stderr


@pytest.mark.once
def test_its_command_and_settings_give_the_owners_link_and_stop_cleanly(fresh_hub):
    unit = configparser.ConfigParser()
    unit.read_string(UNIT)
    lines = shlex.split((DEPLOY / "puzzlehub.env").read_text(), comments=True)
    settings = dict(line.split("=") for line in lines)
    assert settings.pop("PUZZLEHUB_DATA") == f"/var/lib/{unit['Service']['StateDirectory']}"
    fresh_hub.env |= settings
    program, *arguments = shlex.split(unit["Service"]["ExecStart"])
    assert program == PROGRAM
    fresh_hub.forks = False
    fresh_hub.launch(*arguments, "--port", "0")
    assert "one-time link: https://puzzles.example.org/" in fresh_hub.output
    fresh_hub.process.send_signal(signal.SIGTERM)
    assert fresh_hub.process.wait(PATIENCE) == 0
