"""The agent's handling of files, on this machine and over each kind of SFTP."""

import asyncio
import os
from contextlib import suppress
from itertools import count, takewhile
from pathlib import PureWindowsPath

import pytest

from puzzles.client.link import backups, watching
from puzzles.client.link.content import Content, digests
from puzzles.client.link.faults import OutageError, SetupError, Troubles
from puzzles.client.link.folder import LocalFolder, aside, check_is_typewriters, partial_beside
from puzzles.client.link.frames import Write, digest_of
from puzzles.client.link.sftp import Login, SftpFolder, private_key
from puzzles.formats.typewriter.disk import json_name
from tests.support.hosting import PASSWORD, Host
from tests.support.paper import PaperServer

PAGE = "pages/DoorData.json"


@pytest.fixture
def server(tmp_path):
    return PaperServer(tmp_path / "server")


@pytest.fixture
def run():
    with asyncio.Runner() as runner:
        yield runner.run


def over_sftp(host, server, **changes):
    usual = {"host_key": host.fingerprint, "password": PASSWORD}
    login = Login("127.0.0.1", host.port, host.user(server), **usual | changes)
    return SftpFolder(login, "plugins/Typewriter")


@pytest.fixture(params=["local", "wings", "openssh", "plain"])
def content(request, server, run):
    with Host(request.param) as host:
        folder = LocalFolder(server.path) if request.param == "local" else over_sftp(host, server)
        scanned = Content(folder, Troubles())
        run(scanned.scan())
        yield scanned
        run(folder.close())


def test_files_are_replaced_made_and_removed_with_backups(server, content, run):
    (server.path / PAGE).chmod(0o640)
    before, known = server.files(), digests(content.files)
    server.save(partial_beside(PAGE), "left by a crash")
    run(content.scan())
    writes = [
        Write(path=PAGE, replaces=known[PAGE], content=b"new"),
        Write(path="pages/Café.json", replaces=None, content=b"made"),
        Write(path="snippets.yml", replaces=known["snippets.yml"], content=None),
    ]
    assert run(content.write(writes))
    expected = {path: data for path, (data, _) in before.items()}
    for path in (PAGE, "snippets.yml"):
        (copy,) = (server.path / "backup/puzzlehub" / path).iterdir()
        expected[copy.relative_to(server.path).as_posix()] = expected.pop(path)
    expected |= {PAGE: b"new", "pages/Café.json": b"made"}
    assert {path: data for path, (data, _) in server.files().items()} == expected
    assert (server.path / PAGE).stat().st_mode & 0o777 == 0o640


def copies(server):
    return [copy.read_bytes() for copy in sorted(server.path.glob(f"backup/puzzlehub/{PAGE}/*"))]


def test_a_files_first_backup_and_its_latest_are_kept(server, content, run, monkeypatch):
    monkeypatch.setattr(backups, "LATEST_KEPT", 2)
    original = (server.path / PAGE).read_bytes()
    others = ["backup/2025-01-01_00-00-00/old.json", f"backup/puzzlehub/{PAGE}/mine.json"]
    for path in others:
        server.save(path, "not the agent's")
    for version in (b"1", b"2", b"3", b"4", b"5"):
        known = digest_of((server.path / PAGE).read_bytes())
        assert run(content.write([Write(path=PAGE, replaces=known, content=version)]))
    assert copies(server) == [original, b"3", b"4", b"not the agent's"]
    assert (server.path / others[0]).exists()


def test_a_write_that_is_tried_again_is_backed_up_once_and_whole(server, run):
    server.save(partial_beside(f"backup/puzzlehub/{PAGE}/any"), "half a co")
    for _ in range(2):
        run(backups.back_up(LocalFolder(server.path), PAGE, b"original"))
    assert copies(server) == [b"original"]


def test_a_file_that_has_changed_or_appeared_is_not_replaced(server, content, run):
    known = content.files[PAGE].digest
    server.save(PAGE, "edited")
    before = server.files()
    for replaces in (known, None):
        assert not run(content.write([Write(path=PAGE, replaces=replaces, content=b"hub")]))
    assert server.files() == before


def test_a_save_that_keeps_the_size_and_time_is_still_seen(server, content, run, monkeypatch):
    monkeypatch.setattr(watching, "_COARSE", 3600)
    file = server.path / PAGE
    server.save(PAGE, "one")
    run(content.scan())
    saved = file.stat().st_mtime_ns
    server.save(PAGE, "two")
    os.utime(file, ns=(saved, saved))
    run(content.scan())
    assert content.files[PAGE].data == b"two"


def test_a_folder_that_has_gone_is_an_outage_and_not_an_empty_one(server, content, run):
    server.path.rename(server.root / "moved")
    with pytest.raises(OutageError, match="has gone"):
        run(content.scan())


@pytest.mark.parametrize(
    "path",
    [
        "../x.json", "pages/../../x.json", "pages/..\\..\\x.json", "pages/C:x.json", "/x.json",
        "pages/CON.json", "pages/a/b.json", "pages/x.jar", "facts.json", "config.yml",
    ],
)  # fmt: skip
def test_only_pages_and_snippets_are_written_whatever_the_hub_says(server, run, path):
    content = Content(LocalFolder(server.path), Troubles())
    before = set(server.root.parent.rglob("*"))
    with pytest.raises(OutageError, match="not a page's file"):
        run(content.write([Write(path=path, replaces=None, content=b"")]))
    assert set(server.root.parent.rglob("*")) == before


@pytest.mark.parametrize("key", ["..\\..\\x", "C:\\x", "\\\\host\\share", "nul", "a:b"])
def test_a_pages_file_stays_in_its_folder_on_windows(key):
    pages = PureWindowsPath("D:/Server/plugins/Typewriter/pages")
    assert (pages / json_name(key)).parent == pages


@pytest.mark.parametrize("kind", ["wings", "plain"])
def test_a_cut_at_any_point_of_a_write_leaves_each_file_old_or_new(tmp_path, run, kind):
    new = {PAGE: b"page", "snippets.yml": b"texts"}

    def is_cut(host, server, step):
        old = {path: (server.path / path).read_bytes() for path in new}
        writes = [Write(path=p, replaces=digest_of(old[p]), content=new[p]) for p in new]
        listed, left = server.files().keys(), count(step, -1)
        content = Content(folder := over_sftp(host, server), Troubles())
        run(content.scan())
        host.before_change = lambda *change: next(left) or host.cut()
        with suppress(OutageError):
            run(content.write(writes))
        host.before_change = lambda *change: None
        run(folder.close())

        # An agent that knows nothing of the first finds every file, and finishes the job.
        content = Content(folder := over_sftp(host, server), Troubles())
        run(content.scan())
        assert all(content.files[path].data in (old[path], new[path]) for path in new)
        assert run(content.write([w for w in writes if content.files[w.path].data != w.content]))
        run(folder.close())
        files = {path: data for path, (data, _) in server.files().items()}
        assert {path: files[path] for path in new} == new
        assert sorted(files[path] for path in files.keys() - listed) == sorted(old.values())
        return next(left) < 0

    with Host(kind) as host:
        cuts = takewhile(lambda n: is_cut(host, PaperServer(tmp_path / str(n)), n), range(100))
        assert 10 < len(list(cuts)) < 100


def test_snippets_that_the_server_made_anew_during_a_cut_give_way(host, server, run):
    own = (server.path / "snippets.yml").read_bytes()
    server.save(partial_beside("snippets.yml"), "the hub's")
    (server.path / "snippets.yml").rename(server.path / aside("snippets.yml"))
    server.save("snippets.yml", "defaults: only")
    run((content := Content(folder := over_sftp(host, server), Troubles())).scan())
    run(folder.close())
    assert content.files["snippets.yml"].data == own


def test_a_key_signs_in_and_only_at_the_pinned_host(host, server, run):
    key = private_key(host.user_key.export_private_key("pkcs8-pem", "secret"), "secret")
    run(check_is_typewriters(folder := over_sftp(host, server, password="", key=key)))
    run(folder.close())
    for changes, expected in (
        ({"host_key": ""}, host.fingerprint),
        ({"host_key": host.user_key.get_fingerprint()}, f"{host.fingerprint}, not the one"),
        ({"password": "wrong"}, "refused the password or key of steve.1a2b"),
    ):
        with pytest.raises(SetupError) as refusal:
            run(check_is_typewriters(over_sftp(host, server, **changes)))
        assert expected in str(refusal.value)
    assert host.passwords == ["wrong"]
