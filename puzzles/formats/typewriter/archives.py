"""The files in a zip or a tar, none of which is unpacked under its own name."""

import gzip
import io
import shutil
import tarfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO, NamedTuple, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from puzzles.formats.typewriter import limits
from puzzles.rules.texts.files import MB, BadFileError

ZIP_FAULTS = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)
_TAR_FAULTS = (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, ValueError, RecursionError)
_GZIP = b"\x1f\x8b"


class Member(NamedTuple):
    path: str
    size: int
    load: Callable[[], bytes]


def is_zip(path: Path) -> bool:
    return _start_of(path).startswith(b"PK\3\4") or (
        path.suffix.lower() == ".zip" and not is_tar(path)
    )


def is_tar(path: Path) -> bool:
    """Safari takes the gzip off a download, which leaves a plain tar."""
    start = _start_of(path)
    named = path.suffix.lower() in (".gz", ".tgz", ".tar")
    return named or start.startswith(_GZIP) or start[257:263] in (b"ustar\0", b"ustar ")


@contextmanager
def open_zip(path: Path) -> Iterator[Iterator[Member]]:
    try:
        archive = ZipFile(path)
    except ZIP_FAULTS as fault:
        raise BadFileError(path.name, "It is not a zip, or it was cut short.") from fault
    with archive:
        yield (
            Member(
                _inside(path, each.filename, "zip"), each.file_size, partial(unzip, archive, each)
            )
            for each in archive.infolist()
            if not each.filename.endswith(("/", "\\"))
        )


class Tar:
    """Gzip reads only forwards: one pass lists the files, and a second copies out those wanted."""

    def __init__(self, path: Path, stream: "_Bounded", copies: IO[bytes]) -> None:
        self._path, self._stream, self._copies = path, stream, copies
        self._listed: dict[str, tarfile.TarInfo] = {}
        self._starts: dict[str, int] = {}

    def members(self) -> list[Member]:
        with self._reading() as archive:
            for count, member in enumerate(archive, 1):
                limits.check_count(self._path.name, count)
                if not member.isdir():
                    self._listed[_inside(self._path, member.name, "archive")] = member
            # tarfile takes a cut or a damaged header for the end, which is really a run of zeros.
            # Reading on to the last byte also has gzip compare its checksum.
            if self._stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                raise tarfile.ReadError("It has no proper end.")
            while self._stream.read(MB):
                pass
        return [
            Member(path, member.size, partial(self._load, path))
            for path, member in self._listed.items()
        ]

    def copy_out(self, paths: Collection[str]) -> None:
        """A file past the largest limit is left, since it is refused or passed over unread."""
        wanted = {
            path: member
            for path, member in self._listed.items()
            if path in paths and member.isreg() and member.size <= limits.ARTIFACT_BYTES
        }
        if sum(member.size for member in wanted.values()) > limits.ALL_BYTES:
            limit = limits.ALL_BYTES // MB
            cause = f"Typewriter's files in it are past the limit of {limit} MB."
            raise BadFileError(self._path.name, cause)
        with self._reading() as archive:
            for path, member in sorted(wanted.items(), key=lambda pair: pair[1].offset):
                if not member.issparse() and (file := archive.extractfile(member)):
                    self._starts[path] = self._copies.tell()
                    shutil.copyfileobj(file, self._copies)

    def _load(self, path: str) -> bytes:
        if path not in self._starts:
            raise BadFileError(path, "It is a link or a special file. Archive the file itself.")
        self._copies.seek(self._starts[path])
        return self._copies.read(self._listed[path].size)

    @contextmanager
    def _reading(self) -> Iterator[tarfile.TarFile]:
        try:
            self._stream.seek(0)
            stream = cast("IO[bytes]", self._stream)
            with tarfile.open(fileobj=stream, mode="r:", encoding="utf-8") as archive:
                yield archive
        except _TAR_FAULTS as fault:
            cause = "It is not a .tar.gz, or it is damaged or was cut short. Download it again."
            raise BadFileError(self._path.name, cause) from fault


@contextmanager
def open_tar(path: Path) -> Iterator[Tar]:
    opener = gzip.open if _start_of(path).startswith(_GZIP) else open
    with opener(path, "rb") as stream, TemporaryFile() as copies:
        yield Tar(path, _Bounded(path, stream), copies)


class _Bounded:
    """Refuses to unpack past the limit, before the time or the memory is spent."""

    def __init__(self, path: Path, stream: io.BufferedIOBase) -> None:
        self._name, self._stream = path.name, stream
        self._limit = max(MB, path.stat().st_size * limits.EXPANSION)

    def tell(self) -> int:
        return self._stream.tell()

    def seek(self, position: int) -> int:
        self._check(position)
        return self._stream.seek(position)

    def read(self, size: int) -> bytes:
        # Files are copied in pieces, but tarfile reads a header whole, whatever size it claims.
        if not 0 <= size <= MB:
            raise tarfile.ReadError("A header is too large.")
        data = self._stream.read(size)
        self._check(self.tell())
        return data

    def _check(self, position: int) -> None:
        if position > self._limit:
            cause = f"It expands past the limit of {limits.EXPANSION} times its packed size."
            raise BadFileError(self._name, cause)


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(tarfile.BLOCKSIZE)


def _inside(archive: Path, name: str, kind: str) -> str:
    # Windows PowerShell writes backslashes.
    path = PurePosixPath(name.replace("\\", "/").lstrip("/"))
    if ".." in path.parts:
        raise BadFileError(archive.name, f"The path {name!r:.100} leads out of the {kind}.")
    return str(path)


def unzip(archive: ZipFile, member: ZipInfo) -> bytes:
    if member.flag_bits & 1:
        raise BadFileError(member.filename, "It has a password. Zip it again without one.")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        # The other methods cannot be stopped at the size that the zip declares.
        raise BadFileError(member.filename, "Zip it again with the usual method, Deflate.")
    if member.file_size > max(MB, member.compress_size * limits.EXPANSION):
        cause = f"It expands past the limit of {limits.EXPANSION} times its zipped size."
        raise BadFileError(member.filename, cause)
    with archive.open(member) as file:
        return file.read(member.file_size + 1)
