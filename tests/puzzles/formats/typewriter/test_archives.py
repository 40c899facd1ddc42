import gzip
import io
import subprocess
import tarfile

import pytest

from puzzles.formats.typewriter import limits
from puzzles.formats.typewriter.folder import BadFolderError, read_folder
from puzzles.rules.texts.files import MB
from tests.puzzles.formats.folders import (
    DOOR,
    FIRST,
    files_in,
    page,
    tarred,
    under,
    usercache,
    write,
    zipped,
)

CLEAN = files_in(DOOR)
SERVER = under("plugins/Typewriter/", CLEAN) | {
    "server.properties": "",
    "usercache.json": usercache((FIRST, "Steve", "2025-04-01")),
    "world/stats/someone.json": {"stats": {}},
    "plugins/Books/pages/first.json": "another plugin's",
    "plugins/Typewriter/backup/old/pages/DoorData.json": "{",
}


def refusal(path):
    with pytest.raises(BadFolderError) as caught:
        read_folder(path)
    return str(caught.value)


def check_whole(folder):
    clean = read_folder(DOOR)
    for part in ("pages", "snippets", "facts", "artifacts", "assets", "notes"):
        assert getattr(folder, part) == getattr(clean, part)
    assert [each.name for each in folder.names] == ["Steve"]


@pytest.mark.parametrize("outer", ["", "./", "survival/"])
@pytest.mark.parametrize("pack", [write, zipped, tarred])
def test_a_whole_server_gives_typewriters_files_and_its_names(tmp_path, pack, outer):
    check_whole(read_folder(pack(tmp_path / "server", under(outer, SERVER))))


@pytest.mark.parametrize("given", ["plugins", "plugins/Typewriter"])
def test_a_folder_in_a_server_is_read_with_that_servers_names(tmp_path, given):
    check_whole(read_folder(write(tmp_path, SERVER) / given))


@pytest.mark.parametrize(("flags", "name"), [("-czf", "a.tar.gz"), ("-cf", "a.tar")])
def test_the_tar_programs_archives_are_read_with_their_folders_and_links(tmp_path, flags, name):
    root = write(tmp_path / "server", SERVER | {f"world/{'long' * 40}.json": "{}"})
    (root / "latest").symlink_to("world")
    subprocess.run(["tar", flags, tmp_path / name, "-C", root, "."], check=True)
    check_whole(read_folder(tmp_path / name))


def test_a_page_that_is_a_link_is_named_and_not_followed(tmp_path):
    write(tmp_path, {"elsewhere.json": page()})
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as archive:
        link = tarfile.TarInfo("pages/a.json")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "elsewhere.json")
        archive.addfile(link)
    assert refusal(tmp_path / "a.tar.gz").startswith("pages/a.json: It is a link")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"pages/a.json": page(), "world/a": bytes(3 * MB)}, "200 times its packed size"),
        ({"../pages/a.json": page()}, "leads out of the archive"),
        ({f"pages/{number}.json": page() for number in range(4)}, "limit of 3 files"),
        ({"assets/a": "a" * 600, "assets/b": "b" * 600, "facts.json": "{}"}, "past the limit"),
        ({"server.properties": "", "usercache.json": "[]"}, "Give plugins/Typewriter"),
    ],
)
def test_a_tar_past_a_limit_is_refused(tmp_path, monkeypatch, files, cause):
    monkeypatch.setattr(limits, "FILES", 3)
    monkeypatch.setattr(limits, "ALL_BYTES", 1000)
    assert cause in refusal(tarred(tmp_path / "a.tar.gz", files))


def test_a_damaged_archive_is_refused_whole(tmp_path):
    whole = tarred(tmp_path / "whole", CLEAN).read_bytes()
    plain = gzip.decompress(whole)
    with tarfile.open(fileobj=io.BytesIO(plain)) as archive:
        second = archive.getmembers()[1].offset
    header = tarfile.TarInfo("header")
    header.type, header.size = tarfile.XHDTYPE, 2**32
    damaged = [
        whole[: len(whole) // 2],
        whole[:-4],
        whole[:-8] + bytes(4) + whole[-4:],
        plain[:second],
        plain[: second + 600],
        plain[:second] + b"x" * 512 + plain[second + 512 :],
        gzip.compress(b"{}"),
        gzip.compress(header.tobuf()),
        b"<html>Please sign in</html>",
    ]
    for content in damaged:
        assert "damaged or was cut short" in refusal(write(tmp_path, {"a.gz": content}) / "a.gz")
