"""The store of what each server's extension jars say. No jar itself is kept."""

import hashlib
import json
import zlib
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from django.db.models import Q

from puzzles.rules.extensions.described import Extension
from puzzles.rules.extensions.installed import Installed, Jar
from puzzles.servers.models import ExtensionFile, GameServer
from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.transactions import writing

_FAULTS_SHOWN = 5
#: A row's server, file, digest, and whether a link found it.
_Rows = tuple[tuple[str | None, str, str, bool], ...]


@dataclass(frozen=True)
class ReadJar:
    """What was made of one jar, packed before the write lock is taken."""

    file: str
    name: str = ""
    version: str = ""
    types: int = 0
    digest: str = ""
    contents: bytes = b""
    problem: str = ""

    @classmethod
    def of(cls, file: str, extension: Extension, text: bytes) -> "ReadJar":
        """``text`` is the JSON that ``extension`` was made from."""
        faults = list(extension.faults[:_FAULTS_SHOWN])
        if more := len(extension.faults) - len(faults):
            faults.append(f"So were {more} more.")
        return cls(
            file, extension.name, extension.version, len(extension.types),
            hashlib.sha256(text).hexdigest(), zlib.compress(text), " ".join(faults),
        )  # fmt: skip


def installed() -> Installed:
    """Two small reads, unless something has changed."""
    return _installed(*_state())


def extensions_mark() -> str:
    """Changes whenever ``installed`` or the list of files does."""
    return hashlib.sha256(repr(_state()).encode()).hexdigest()[:16]


def keep_imported(jar: ReadJar, server: GameServer | None) -> bool:
    """In place of an earlier import of that extension. Needs a ``writing()`` around it.

    Returns whether it was news.
    """
    rows = ExtensionFile.objects.filter(server=server, name=jar.name)
    if rows.filter(digest=jar.digest).exists():
        return False
    rows.filter(stamp="").delete()
    ExtensionFile.objects.create(server=server, **vars(jar))
    return True


def linked_stamps(server: GameServer) -> dict[str, str]:
    """By file, for the jars that a link has reported."""
    rows = ExtensionFile.objects.filter(server=server).exclude(stamp="")
    return dict(rows.values_list("file", "stamp"))


def keep_linked(jar: ReadJar, stamp: str, server: GameServer, *, actor: Actor) -> None:
    """Needs a ``writing()`` around it."""
    same_extension = Q(stamp="", name=jar.name)
    rows = ExtensionFile.objects.filter(server=server)
    if rows.filter(file=jar.file, digest=jar.digest, problem=jar.problem).update(stamp=stamp):
        return
    rows.filter(same_extension | (Q(file=jar.file) & ~Q(stamp=""))).delete()
    ExtensionFile.objects.create(server=server, stamp=stamp, **vars(jar))
    found = {"extension": jar.name, "version": jar.version} if jar.name else {"broken": jar.problem}
    audit(actor, "read_extension", jar.file, after=found)


def keep_only_linked(files: Collection[str], server: GameServer, *, actor: Actor) -> None:
    """Forget the jars that have left a server's folder. Needs a ``writing()`` around it."""
    for row in ExtensionFile.objects.filter(server=server).exclude(stamp="").defer("contents"):
        if row.file not in files:
            _forget(row, actor)


def remove_extension(row: ExtensionFile, *, actor: Actor) -> None:
    """Its entries stay as they are, and lose their forms."""
    with writing():
        if row.is_linked and row.server in GameServer.objects.linked():
            raise RefusedError(
                f"The link found {row.file} on {row.server}. Delete it from that server's "
                "plugins/Typewriter/extensions folder, and it goes from here too."
            )
        _forget(row, actor)


def _forget(row: ExtensionFile, actor: Actor) -> None:
    audit(
        actor, "remove_extension", row.file, before={"extension": row.name, "version": row.version}
    )
    row.delete()


def _state() -> tuple[_Rows, tuple[str, ...]]:
    listed = ExtensionFile.objects.values_list("server__name", "file", "digest", "stamp")
    rows = tuple((server, file, digest, bool(stamp)) for server, file, digest, stamp in listed)
    names = GameServer.objects.real().values_list("name", flat=True) if rows else ()
    return rows, tuple(names)


@lru_cache(maxsize=2)
def _installed(rows: _Rows, servers: tuple[str, ...]) -> Installed:
    jars = []
    for server, file, digest, is_linked in rows:
        try:
            jars.append(Jar(server, file, _extension(digest) if digest else None, is_linked))
        except ExtensionFile.DoesNotExist:
            # Removed since the rows were listed.
            continue
    return Installed(jars, servers)


@lru_cache(maxsize=256)
def _extension(digest: str) -> Extension:
    contents = ExtensionFile.objects.filter(digest=digest).values_list("contents", flat=True)[:1]
    return Extension.of(json.loads(zlib.decompress(contents.get())))
