"""Each mistake here is found before any connection is made."""

import pytest
from django.core.management import call_command

from puzzles.client.link.options import secret
from tests.support.paper import Files

HUB, PANEL = ["--hub", "http://127.0.0.1"], "http://127.0.0.1/server/1a2b3c4d"


@pytest.mark.parametrize(
    ("arguments", "token", "expected"),
    [
        (["plugins/Typewriter", *HUB], "", "Set PUZZLEHUB_TOKEN"),
        (["plugins/Typewriter", *HUB], "phs_é hunter2", "no token has"),
        (["plugins/Typewriter", "--hub", "127.0.0.1"], "t", "must look like https://"),
        (["plugins/Typewriter", "--hub", "http://a:hunter2@127.0.0.1"], "t", "takes no user"),
        (["plugins/Missing", *HUB], "t", "There is no folder"),
        ([".", *HUB], "t", "is not Typewriter's folder"),
        (["ftp://127.0.0.1/x", *HUB], "t", "begins with sftp://"),
        (["sftp://127.0.0.1/x", *HUB], "t", "looks like sftp://USER@HOST"),
        (["sftp://a@127.0.0.1:port/x", *HUB], "t", "looks like sftp://USER@HOST"),
        (["sftp://a:hunter2@127.0.0.1/x", *HUB], "t", "not in the address"),
        (["sftp://a@127.0.0.1/x", *HUB], "t", "Set PUZZLEHUB_SFTP_PASSWORD"),
        (["sftp://a@127.0.0.1/x", "--key", "none", *HUB], "t", "Cannot use the key none"),
        (["plugins/Typewriter", "--rcon", "127.0.0.1", *HUB], "t", "PUZZLEHUB_RCON_PASSWORD"),
        (["plugins/Typewriter", "--rcon", "127.0.0.1:x", *HUB], "t", "HOST:PORT"),
        (["plugins/Typewriter", "--panel", "http://127.0.0.1", *HUB], "t", "the server's page"),
        (["plugins/Typewriter", "--panel", PANEL, *HUB], "t", "Set PUZZLEHUB_PANEL_KEY"),
        (["plugins/Typewriter", "--panel", PANEL, "--rcon", "127.0.0.1", *HUB], "t", "not both"),
        (["plugins/Typewriter", "--poll", "0", *HUB], "t", "--poll takes"),
    ],
)
def test_a_mistake_is_told_in_one_line(arguments, token, expected, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(Files(tmp_path / "server").root)
    monkeypatch.setenv("PUZZLEHUB_TOKEN", token)
    # An agent that got as far as the hub would fail on this, and connect to nothing.
    monkeypatch.delattr("puzzles.client.link.remote.connect")
    with pytest.raises(SystemExit, match="1"):
        call_command("link", *arguments)
    (line,) = capsys.readouterr().err.splitlines()
    assert expected in line
    assert "hunter2" not in line


def test_a_secret_can_be_a_file_saved_by_notepad(tmp_path, monkeypatch):
    (tmp_path / "token").write_bytes(b"\xef\xbb\xbfphs_x\r\n")
    monkeypatch.setenv("PUZZLEHUB_TOKEN_FILE", str(tmp_path / "token"))
    assert secret("TOKEN") == "phs_x"
