"""Finding Typewriter's files in a folder, a zip or a single file."""

import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from puzzles.formats.typewriter import limits
from puzzles.formats.typewriter.limits import BadFileError

#: What marks a folder as Typewriter's.
_PARTS = ("pages", "staging", "assets", "players", "facts.json", "snippets.yml")
_MARK = re.compile(
    r"(.*?/)??((pages|staging)/[^/]+\.json|assets/artifacts/[^/]+|facts\.json|snippets\.yml)",
    re.IGNORECASE,
)
#: Where it may be, below a folder on disk. A server's worlds are too large to search.
_PLACES = ("*/", "[Pp]lugins/*/", "*/[Pp]lugins/*/")
_LOOSE = (".json", ".yml", ".properties")
_ZIP_FAULTS = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


@dataclass(frozen=True)
class SourceFile:
    #: Below Typewriter's folder, with forward slashes.
    path: str
    size: int
    _load: Callable[[], bytes]

    def read(self, limit: int) -> bytes:
        limits.check_size(self.path, self.size, limit)
        try:
            return self._load()
        except OSError as fault:
            raise _unreadable(self.path, fault) from fault
        except _ZIP_FAULTS as fault:
            raise BadFileError(self.path, f"The zip is damaged here: {fault}.") from fault


@dataclass(frozen=True)
class Source:
    files: list[SourceFile]
    #: Whether the files are outside Typewriter's layout, so that only their content says what
    #: they are.
    loose: bool


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    try:
        if path.is_dir():
            yield _rooted(path.name, _folder_files(path))
        elif not path.is_file():
            raise BadFileError(str(path), "There is no such file or folder.")
        elif _is_zip(path):
            with _open_zip(path) as archive:
                yield _rooted(path.name, _zipped_files(path.name, archive))
        else:
            yield Source([SourceFile(path.name, path.stat().st_size, path.read_bytes)], loose=True)
    except OSError as fault:
        raise _unreadable(str(fault.filename or path), fault) from fault


def _unreadable(file: str, fault: OSError) -> BadFileError:
    return BadFileError(file, f"It cannot be read: {fault.strerror or fault}.")


def _is_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PK\3\4" or path.suffix.lower() == ".zip"


def _open_zip(path: Path) -> ZipFile:
    try:
        return ZipFile(path)
    except _ZIP_FAULTS as fault:
        raise BadFileError(path.name, "It is not a zip, or it was cut short.") from fault


def _is_litter(path: str) -> bool:
    parts = path.lower().split("/")
    return any(p.startswith(".") or p in ("__macosx", "thumbs.db", "desktop.ini") for p in parts)


def _folder_files(top: Path) -> Iterator[SourceFile]:
    for folder in (top, *(found for place in _PLACES for found in sorted(top.glob(place)))):
        if folder != top and not os.access(folder, os.R_OK | os.X_OK):
            continue
        for child in sorted(folder.iterdir()) if folder.is_dir() else ():
            wanted = child.name.lower() in _PARTS
            if wanted or (folder == top and child.suffix.lower() in _LOOSE):
                for file in _files_at(child):
                    path = file.relative_to(top).as_posix()
                    yield SourceFile(path, file.stat().st_size, file.read_bytes)


def _files_at(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    elif path.is_dir():
        for child in sorted(path.iterdir()):
            if not (child.is_symlink() and child.is_dir()):
                yield from _files_at(child)


def _zipped_files(name: str, archive: ZipFile) -> Iterator[SourceFile]:
    for member in archive.infolist():
        # Windows PowerShell writes backslashes.
        spelt = member.filename.replace("\\", "/")
        path = PurePosixPath(spelt.lstrip("/"))
        if ".." in path.parts:
            raise BadFileError(name, f"The path {member.filename!r:.100} leads out of the zip.")
        if not spelt.endswith("/"):
            yield SourceFile(str(path), member.file_size, partial(_unzip, archive, member))


def _unzip(archive: ZipFile, member: ZipInfo) -> bytes:
    if member.flag_bits & 1:
        raise BadFileError(member.filename, "It has a password. Zip it again without one.")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        # The other methods cannot be stopped at the size that the zip declares.
        raise BadFileError(member.filename, "Zip it again with the usual method, Deflate.")
    if member.file_size > max(limits.MB, member.compress_size * limits.EXPANSION):
        cause = f"It expands past the limit of {limits.EXPANSION} times its zipped size."
        raise BadFileError(member.filename, cause)
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _rooted(name: str, found: Iterable[SourceFile]) -> Source:
    files = {}
    for count, file in enumerate(found, 1):
        if count > limits.FILES:
            raise BadFileError(name, f"It has more than the limit of {limits.FILES:,} files.")
        if not _is_litter(file.path):
            files[file.path] = file
    roots = {mark[1] or "" for path in files if (mark := _MARK.fullmatch(path))}
    roots = {root for root in roots if root.lower().split("/")[-2:] == ["typewriter", ""]} or roots
    # Typewriter's own backups and assets may look like such a folder too.
    root = min(roots, default="")
    if others := sorted(each for each in roots if not each.startswith(root)):
        listed = ", ".join([root, *others[:4]])
        raise BadFileError(name, f"It holds several Typewriter folders; import one of {listed}")
    inside = [
        SourceFile(path.removeprefix(root), file.size, file._load)
        for path, file in sorted(files.items())
        if path.startswith(root)
    ]
    loose = not roots or not any(file.path.lower().split("/")[0] in _PARTS[:3] for file in inside)
    if loose:
        if not roots and any(file.path.endswith("server.properties") for file in inside):
            return Source([], loose)
        top = [file for file in inside if not roots or "/" not in file.path]
        inside = [file for file in top if file.path.lower().endswith(".json")]
        inside += (file for file in top if file.path.lower() == "snippets.yml")
    return Source(inside, loose)
