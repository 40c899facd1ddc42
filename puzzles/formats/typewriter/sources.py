"""Finding Typewriter's files in a folder, an archive or a single file."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from puzzles.formats.typewriter import limits
from puzzles.formats.typewriter.archives import (
    ZIP_FAULTS,
    Member,
    is_tar,
    is_zip,
    open_tar,
    open_zip,
)
from puzzles.formats.typewriter.extensions import EXTENSIONS, is_jar
from puzzles.formats.typewriter.usercache import USERCACHE_FILE
from puzzles.rules.texts.files import BadFileError, check_size

#: What marks a folder as Typewriter's.
_FOLDERS = ("pages", "staging", "assets", EXTENSIONS)
_PARTS = (*_FOLDERS, "players", "facts.json", "snippets.yml")
_MARK = re.compile(
    r"(.*?/)??((pages|staging)/[^/]+\.json|assets/artifacts/[^/]+|facts\.json|snippets\.yml)",
    re.IGNORECASE,
)
#: Other plugins have such a folder too, so this counts only where there is no other mark.
_JAR_MARK = re.compile(rf"(.*?/)??{EXTENSIONS}/[^/]+\.jar", re.IGNORECASE)
#: Where it may be, below a folder on disk. A server's worlds are too large to search.
_PLACES = ("*/", "[Pp]lugins/*/", "*/[Pp]lugins/*/")
_LOOSE = (".json", ".yml", ".properties", ".jar")


@dataclass(frozen=True)
class SourceFile:
    #: Below Typewriter's folder, with forward slashes.
    path: str
    member: Member

    @property
    def size(self) -> int:
        return self.member.size

    def read(self, limit: int) -> bytes:
        check_size(self.path, self.size, limit)
        try:
            return self.member.load()
        except OSError as fault:
            raise _unreadable(self.path, fault) from fault
        except ZIP_FAULTS as fault:
            raise BadFileError(self.path, f"The zip is damaged here: {fault}.") from fault


@dataclass(frozen=True)
class Source:
    files: list[SourceFile]
    #: Whether the files are outside Typewriter's layout, so that only their content says what
    #: they are.
    loose: bool
    usercache: SourceFile | None = None


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    try:
        if path.is_dir():
            source = _rooted(path.name, _folder_files(path))
            yield replace(source, usercache=source.usercache or _usercache_above(path))
        elif not path.is_file():
            raise BadFileError(str(path), "There is no such file or folder.")
        elif is_zip(path) and not is_jar(path.name):
            with open_zip(path) as members:
                yield _rooted(path.name, members)
        elif is_tar(path) and not is_jar(path.name):
            with open_tar(path) as tar:
                source = _rooted(path.name, tar.members())
                wanted = filter(None, [*source.files, source.usercache])
                tar.copy_out({file.member.path for file in wanted})
                yield source
        # A browser names a second download "usercache (1).json".
        elif PurePosixPath(path.name.lower()).match("usercache*.json"):
            yield Source([], loose=True, usercache=SourceFile(path.name, _on_disk(path)))
        else:
            yield Source([SourceFile(path.name, _on_disk(path))], loose=True)
    except OSError as fault:
        raise _unreadable(str(fault.filename or path), fault) from fault


def json_in(folder: str, files: list[SourceFile]) -> list[SourceFile]:
    return [file for file in files if re.fullmatch(rf"{folder}/[^/]+\.json", file.path.lower())]


def jars_in(files: list[SourceFile]) -> list[SourceFile]:
    return [file for file in files if _is_extension(file.path)]


def _is_extension(path: str) -> bool:
    return bool(re.fullmatch(rf"{EXTENSIONS}/[^/]+\.jar", path.lower()))


def _on_disk(file: Path, path: str = "") -> Member:
    return Member(path or file.name, file.stat().st_size, file.read_bytes)


def _usercache_above(given: Path) -> SourceFile | None:
    """The server's own, if plugins/ or a folder in it was given."""
    given = given.resolve()
    for folder in (given.parent, given):
        file = folder.parent / USERCACHE_FILE
        if folder.name.lower() == "plugins" and os.access(file, os.R_OK):
            return SourceFile(USERCACHE_FILE, _on_disk(file))
    return None


def _unreadable(file: str, fault: OSError) -> BadFileError:
    return BadFileError(file, f"It cannot be read: {fault.strerror or fault}.")


def _is_litter(path: str) -> bool:
    parts = path.lower().split("/")
    return any(p.startswith(".") or p in ("__macosx", "thumbs.db", "desktop.ini") for p in parts)


def _folder_files(top: Path) -> Iterator[Member]:
    for folder in (top, *(found for place in _PLACES for found in sorted(top.glob(place)))):
        if folder != top and not os.access(folder, os.R_OK | os.X_OK):
            continue
        for child in sorted(folder.iterdir()) if folder.is_dir() else ():
            wanted = child.name.lower() in (*_PARTS, USERCACHE_FILE)
            if wanted or (folder == top and child.suffix.lower() in _LOOSE):
                for file in _files_at(child):
                    yield _on_disk(file, file.relative_to(top).as_posix())


def _files_at(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    elif path.is_dir():
        for child in sorted(path.iterdir()):
            if not (child.is_symlink() and child.is_dir()):
                yield from _files_at(child)


def _top_of(file: SourceFile) -> str:
    return file.path.lower().split("/")[0]


def _rooted(name: str, found: Iterable[Member]) -> Source:
    files = {}
    for count, file in enumerate(found, 1):
        limits.check_count(name, count)
        if not _is_litter(file.path):
            files[file.path] = file
    roots = {mark[1] or "" for path in files if (mark := _MARK.fullmatch(path))}
    roots = roots or {mark[1] or "" for path in files if (mark := _JAR_MARK.fullmatch(path))}
    roots = {root for root in roots if root.lower().split("/")[-2:] == ["typewriter", ""]} or roots
    # Typewriter's own backups and assets may look like such a folder too.
    root = min(roots, default="")
    if others := sorted(each for each in roots if not each.startswith(root)):
        listed = ", ".join([root, *others[:4]])
        raise BadFileError(name, f"It holds several Typewriter folders; import one of {listed}")
    inside = [
        SourceFile(path.removeprefix(root), file)
        for path, file in sorted(files.items())
        if path.startswith(root) and path != root + USERCACHE_FILE
    ]
    inside = [f for f in inside if _is_extension(f.path) or _top_of(f) != EXTENSIONS]
    places = (str(folder / USERCACHE_FILE) for folder in PurePosixPath(root, "any").parents)
    usercache = next((SourceFile(USERCACHE_FILE, files[p]) for p in places if p in files), None)
    loose = not roots or not any(_top_of(file) in _FOLDERS for file in inside)
    if loose:
        if not roots and any(file.path.endswith("server.properties") for file in inside):
            return Source([], loose)
        top = [file for file in inside if not roots or "/" not in file.path]
        inside = [file for file in top if file.path.lower().endswith(".json")]
        inside += (file for file in top if file.path.lower() == "snippets.yml")
        if not roots and name.lower().startswith(EXTENSIONS):
            inside += (file for file in top if is_jar(file.path))
    else:
        inside = [file for file in inside if _top_of(file) in _PARTS]
    return Source(inside, loose, usercache)
