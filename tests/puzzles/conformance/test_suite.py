import sys

import pytest
from django.core.management import call_command

from tests.support.hub import ROOT

CLIENT = [sys.executable, "-m", "tests.puzzles.conformance.python_bridge"]


@pytest.fixture(autouse=True)
def _from_the_root(monkeypatch):
    monkeypatch.chdir(ROOT)


def test_the_python_client_conforms(capsys):
    call_command("check_bridge", "--with-player", "--", *CLIENT, "{folder}")
    said = capsys.readouterr().out.splitlines()
    assert said[-2:] == ["ok  does not reconnect after close code 4409", "The bridge conforms."]


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        (CLIENT, "Failed: finishes its saved stream after a crash. It opened a new stream"),
        (
            [sys.executable, "-c", "exit('No such world')"],
            "It exited with status 1.\nNo such world",
        ),
        (["no-such-bridge"], "no-such-bridge: No such file"),
        ([], "Give the command"),
    ],
)
def test_a_failure_says_what_went_wrong(command, verdict, capsys):
    with pytest.raises(SystemExit, match="1"):
        call_command("check_bridge", *command)
    assert verdict in capsys.readouterr().err
