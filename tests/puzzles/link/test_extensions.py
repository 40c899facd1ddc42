"""A link tells the hub of its server's extensions."""

import pytest

from puzzles.content.queries.snapshot import Snapshot
from puzzles.content.validation.findings import validate
from puzzles.servers.extensions import installed, remove_extension
from puzzles.servers.models import ExtensionFile
from stats.core.errors import RefusedError
from tests.support import extensions as made
from tests.support.draft import draft, install
from tests.support.entries import entry
from tests.support.extensions import FOLK, OWN, STORY, put_jars


def known():
    return dict(ExtensionFile.objects.values_list("file", "version"))


def test_the_hub_follows_jars_as_they_come_change_and_go(server):
    put_jars(server, Folk=FOLK, Story=STORY)
    before = server.files()
    server.sync()
    assert known() == {"Folk.jar": "0.9.0", "Story.jar": "0.9.0"}
    assert installed().type_for("spoken", ["survival"]).extension == "Story"
    assert server.files() == before

    put_jars(server, Folk=made.described("Folk", version="1.0.0"))
    (server.path / "extensions" / "Story.jar").unlink()
    server.sync()
    assert known() == {"Folk.jar": "1.0.0"}
    assert installed().type_for("spoken", ["survival"]) is None


def test_a_jar_that_the_hub_has_is_not_read_again_after_a_restart(server, monkeypatch):
    put_jars(server, Folk=FOLK)
    server.sync()
    server.connect()
    read, paths = server.agent.folder.read, []

    def noting(path, *part):
        paths.append(path)
        return read(path, *part)

    monkeypatch.setattr(server.agent.folder, "read", noting)
    server.sync()
    assert paths
    assert not any(path.endswith(".jar") for path in paths)


def test_a_broken_jar_is_named_where_its_entries_are_and_stops_nothing(server):
    state = server.status.state
    put_jars(server, Puzzle=OWN, Folk=made.jar(FOLK)[:200])
    server.sync()
    assert "damaged or was cut short" in ExtensionFile.objects.get(file="Folk.jar").problem
    assert server.status.state == state
    draft(entry("glow", "glow_data"))
    [lack] = [f for f in validate(Snapshot.of_draft()) if f.problem.code == "no_extension"]
    assert lack.problem.message.endswith("It may be in Folk.jar, which cannot be read.")

    put_jars(server, Folk=FOLK)
    server.sync()
    assert not ExtensionFile.objects.exclude(problem="").exists()


def test_a_jar_that_a_link_found_is_removed_on_the_server_and_not_at_the_hub(server):
    install(FOLK, server="survival")
    put_jars(server, Folk=FOLK)
    server.sync()
    with pytest.raises(RefusedError, match="Delete it from that server's"):
        remove_extension(ExtensionFile.objects.get(), actor="test")
