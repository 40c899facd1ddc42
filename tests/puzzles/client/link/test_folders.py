"""The agent's handling of files, on this machine and over both kinds of SFTP."""

import asyncio
import os
from pathlib import PureWindowsPath

import pytest

from puzzles.client.link import backups, watching
from puzzles.client.link.content import Content
from puzzles.client.link.faults import OutageError, SetupError
from puzzles.client.link.folder import LocalFolder, check_is_typewriters, partial_beside
from puzzles.client.link.frames import Write, digest_of
from puzzles.client.link.sftp import SftpFolder
from puzzles.formats.typewriter.disk import json_name
from tests.support.hosting import PASSWORD, SftpHost
from tests.support.linking import ServerFolder

PAGE = "pages/DoorData.json"


@pytest.fixture
def server(tmp_path):
    return ServerFolder(tmp_path / "server")


@pytest.fixture
def run():
    with asyncio.Runner() as runner:
        yield runner.run


def over_sftp(host, **changes):
    usual = {"host_key": host.host_key.get_fingerprint(), "password": PASSWORD, "key": None}
    return SftpFolder(host.address, passphrase="secret", **usual | changes)


@pytest.fixture(params=["local", "sftp", "plain sftp"])
def content(request, server, run):
    with SftpHost(server.root, plain=request.param == "plain sftp") as host:
        folder = LocalFolder(server.path) if request.param == "local" else over_sftp(host)
        scanned = Content(folder)
        run(scanned.scan())
        yield scanned
        run(folder.close())


def test_files_are_replaced_made_and_removed_with_backups(server, content, run):
    (server.path / PAGE).chmod(0o640)
    before, digests = server.files(), content.digests
    server.save(partial_beside(PAGE), "left by a crash")
    run(content.scan())
    writes = [
        Write(path=PAGE, replaces=digests[PAGE], content=b"new"),
        Write(path="pages/Café.json", replaces=None, content=b"made"),
        Write(path="snippets.yml", replaces=digests["snippets.yml"], content=None),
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
    known = content.digests[PAGE]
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
    before = set(server.root.parent.rglob("*"))
    with pytest.raises(OutageError, match="not a page's file"):
        run(Content(LocalFolder(server.path)).write([Write(path=path, replaces=None, content=b"")]))
    assert set(server.root.parent.rglob("*")) == before


@pytest.mark.parametrize("key", ["..\\..\\x", "C:\\x", "\\\\host\\share", "nul", "a:b"])
def test_a_pages_file_stays_in_its_folder_on_windows(key):
    pages = PureWindowsPath("D:/Server/plugins/Typewriter/pages")
    assert (pages / json_name(key)).parent == pages


def test_a_replacement_cut_off_between_its_two_steps_is_put_back(server, run):
    before = server.files()
    (server.path / PAGE).rename(server.path / "pages/.DoorData.json.puzzlehub-aside")
    with SftpHost(server.root, plain=True) as host:
        content = Content(folder := over_sftp(host))
        run(content.scan())
        run(folder.close())
    assert PAGE in content.files
    assert server.files() == before


def test_a_key_signs_in_and_only_at_the_pinned_host(server, run, tmp_path):
    with SftpHost(server.root) as host:
        host.user_key.write_private_key(tmp_path / "key", "pkcs8-pem", passphrase="secret")
        run(check_is_typewriters(folder := over_sftp(host, password="", key=tmp_path / "key")))
        run(folder.close())
        real = host.host_key.get_fingerprint()
        for changes, expected in (
            ({"host_key": ""}, f"add: --host-key {real}"),
            ({"host_key": host.user_key.get_fingerprint()}, f"is {real}, not the one"),
            ({"password": "wrong"}, "refused the password or key of steve.1a2b"),
        ):
            with pytest.raises(SetupError) as refusal:
                run(check_is_typewriters(over_sftp(host, **changes)))
            assert expected in str(refusal.value)
