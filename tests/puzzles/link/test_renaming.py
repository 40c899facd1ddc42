"""A linked server that is renamed or removed."""

import pytest

from puzzles.content.actions.publishing import restore_release
from puzzles.content.actions.reverting import revert_draft
from puzzles.content.models import Page, Release
from puzzles.play.protocol.framing import Close, HangUpError
from puzzles.servers.actions import remove_server, rename_server
from stats.models import Standing
from tests.support.linking import edit_draft, publish
from tests.support.paper import STEVE


def rename(server, name):
    rename_server(server.link.server, name, actor="test")
    server.server_name = name


def solves():
    rows = Standing.in_every_scope.filter(period="", player=STEVE)
    return dict(rows.values_list("server", "solves"))


def test_its_socket_starts_afresh_and_no_file_is_written(server):
    before = server.files()
    rename(server, "adventure")
    with pytest.raises(HangUpError) as ended:
        server.sync()
    assert ended.value.close == Close.RETRY
    server.connect().sync()
    assert not publish().is_new
    server.sync()
    assert server.files() == before


def test_an_older_release_and_a_reverted_draft_keep_its_pages(server):
    edit_draft("DoorLevers", timeLimit=22)
    publish()
    server.sync()
    rename(server, "adventure")
    first, paths = Release.objects.get(number=1), server.files().keys()
    restore_release(first, actor="test")
    server.connect().sync()
    revert_draft(first, actor="test")
    assert not publish().is_new
    server.sync()
    assert server.entry("DoorLevers").get("timeLimit") != 22
    assert server.files().keys() >= paths


def test_a_re_read_counts_only_what_grew(server):
    server.play(STEVE, 50, 200, 900)
    server.sync()
    rename(server, "adventure")
    server.play(STEVE, 51, 203, 900)
    server.connect().sync()
    assert solves() == {"": 51, "adventure": 51}


def test_removing_it_leaves_its_files_its_pages_and_its_totals(server):
    server.play(STEVE, 50, 200, 900)
    server.sync()
    before = server.files()
    remove_server(server.link.server, actor="test")
    with pytest.raises(HangUpError) as ended:
        server.sync()
    assert ended.value.close == Close.REVOKED
    assert server.files() == before
    assert Page.objects.live().filter(everywhere=False, servers=None).count() == 3
    assert solves() == {"": 50, "survival (removed)": 50}
