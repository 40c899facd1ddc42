"""Typewriter folders for tests."""

import io
import json
import tarfile
import zipfile
from pathlib import Path

DOOR = Path(__file__).parents[2] / "samples" / "door"
ARTIFACT = "assets/artifacts/5b1f0c1e-8a47-4d2b-9c36-0e7d2a64f913.json"
FIRST = "aaaaaaaa-0000-4000-8000-000000000001"
SECOND = "bbbbbbbb-0000-4000-8000-000000000002"


def files_in(folder):
    found = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def encoded(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content)).encode()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(encoded(content))
    return folder


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, encoded(content))
    return path


def tarred(path, files, mode="w:gz"):
    """As Wings writes one: no entries for folders, and the files in no particular order."""
    with tarfile.open(path, mode) as archive:
        for name, content in reversed(files.items()):
            member = tarfile.TarInfo(name)
            member.size = len(encoded(content))
            archive.addfile(member, io.BytesIO(encoded(content)))
    return path


def usercache(*players):
    """Each player is a UUID, a name and the day on which the entry expires."""
    return [
        {"name": name, "uuid": uuid, "expiresOn": f"{day} 12:00:00 +0100"}
        for uuid, name, day in players
    ]


def under(prefix, files):
    return {prefix + name: content for name, content in files.items()}


def page(*entries, **keys):
    return {"name": "page", "type": "sequence", "entries": list(entries)} | keys


def facts(value, last_update, entry="opened", group=FIRST):
    return {entry: {group: {"value": value, "lastUpdate": last_update}}}


def artifact(solves, time_ms=5000, player=FIRST):
    figures = {"attempts": 3 * solves, "solves": solves, "bestTimeMs": time_ms}
    return {"schemaVersion": 2, "states": {}, "stats": {player: {"door": figures}}}
