"""Starting and stopping, as a new user does."""

import re
import socket
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.hub import Hub


def test_a_first_start_needs_nothing_and_ctrl_c_stops_it_cleanly(fresh_hub):
    fresh_hub.forks = False
    hub = fresh_hub.start()
    link = re.search(r"one-time link: http://[\d.:]+(\S+)", hub.output)[1]
    assert "Create your account" in hub.get(link).text
    assert stat.S_IMODE((hub.data / "secret_key").stat().st_mode) == 0o600
    assert hub.get("/", headers={"Host": "elsewhere.example"}).status_code == 400
    assert hub.stop() == 0
    assert hub.output.endswith("Puzzlehub has stopped.\n")
    assert sorted(path.name for path in hub.folder.iterdir()) == ["data", "serve.log"]


def test_a_taken_port_is_one_line(idle_hub):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refusal = idle_hub.run("serve", "--port", port, status=1)
    assert refusal.stderr == (
        f"Cannot listen on 127.0.0.1 port {port}: Address already in use. "
        "Choose another with --host or --port.\n"
    )


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("PUZZLEHUB_DATA", "serve.log/data", "Cannot write to the data folder"),
        ("PUZZLEHUB_URL", "example.org", "PUZZLEHUB_URL must look like"),
        ("PUZZLEHUB_DATABASE_URL", "mysql://db", "must begin with postgresql://"),
        ("PUZZLEHUB_TIME_ZONE", "Nether", "PUZZLEHUB_TIME_ZONE must be a name"),
    ],
)
def test_a_bad_setting_is_one_line(tmp_path, variable, value, cause):
    (tmp_path / "serve.log").touch()
    with Hub(tmp_path, **{variable: value}) as hub:
        (line,) = hub.run("serve", status=1).stderr.splitlines()
    assert cause in line


def test_a_database_that_is_down_is_one_line(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"postgresql://hub@127.0.0.1:{closed.getsockname()[1]}/hub"
        with Hub(tmp_path, PUZZLEHUB_DATABASE_URL=url) as hub:
            (line,) = hub.run("validate", status=1).stderr.splitlines()
    assert line.startswith("Cannot use the database: ")


def test_commands_started_together_create_the_database_once(fresh_hub):
    with ThreadPoolExecutor() as pool:
        added = list(pool.map(lambda name: fresh_hub.run("add_server", name), "abc"))
    assert len({done.stdout.splitlines()[-1] for done in added}) == 3
    assert "exists already" in fresh_hub.run("add_server", "a", status=1).stderr


def test_createsuperuser_makes_an_owner_so_no_link_is_printed(fresh_hub):
    fresh_hub.env["DJANGO_SUPERUSER_PASSWORD"] = "a long enough phrase"
    arguments = "--noinput", "--username", "root", "--email", "root@example.org"
    fresh_hub.run("createsuperuser", *arguments)
    assert "one-time link" not in fresh_hub.start().output
