"""A Typewriter folder on a host that offers SFTP and no shell."""

import asyncio
import posixpath
import socket
import stat
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

import asyncssh
from asyncssh import SFTPAttrs, SFTPClient, SFTPError, SFTPNoSuchFile, SFTPNoSuchPath

from puzzles.client.link.faults import OutageError, SetupError, reason
from puzzles.client.link.folder import Stamp

_PATIENCE = 20
#: For one file, in seconds. Keep-alives find a dead connection much sooner.
_LONGEST_TRANSFER = 600
#: Hosts ban an address that keeps failing to sign in.
_AFTER_REFUSAL = 60
_MISSING = (SFTPNoSuchFile, SFTPNoSuchPath)
_ASIDE = ".puzzlehub-aside"
_FORM = "sftp://USER@HOST:PORT/plugins/Typewriter"


class _PinnedHost(asyncssh.SSHClient):
    def __init__(self, pinned: str) -> None:
        self._pinned = pinned
        self.shown = ""

    def validate_host_public_key(
        self, host: str, addr: str, port: int, key: asyncssh.SSHKey
    ) -> bool:
        self.shown = key.get_fingerprint()
        return self.shown.removeprefix("SHA256:") == self._pinned.removeprefix("SHA256:")


class SftpFolder:
    def __init__(
        self, address: str, *, host_key: str, password: str, key: Path | None, passphrase: str
    ) -> None:
        try:
            url = urlsplit(address)
            self._port = url.port or 22
        except ValueError:
            raise SetupError(f"An SFTP address looks like {_FORM}.") from None
        if url.password is not None:
            raise SetupError("Put the password in PUZZLEHUB_SFTP_PASSWORD, not in the address.")
        if not url.hostname or not url.username:
            raise SetupError(f"An SFTP address looks like {_FORM}.")
        if not password and not key:
            raise SetupError("Set PUZZLEHUB_SFTP_PASSWORD, or give a private key with --key.")
        self.address = address
        self._host, self._user = url.hostname, unquote(url.username)
        self._root = unquote(url.path).removeprefix("/~/") or "."
        self._host_key, self._password = host_key.strip().rstrip("="), password or None
        self._keys = [_private_key(key, passphrase)] if key else None
        self._connection: asyncssh.SSHClientConnection | None = None
        self._client: SFTPClient | None = None
        self._has_connected = False
        self._refused_until = 0.0

    async def list(self, path: str) -> dict[str, Stamp] | None:
        async with self._doing("read", path) as sftp:
            try:
                names = {
                    str(each.filename): each.attrs for each in await sftp.readdir(self._at(path))
                }
            except _MISSING:
                return None
            found = {}
            for name, attrs in names.items():
                own = name.removeprefix(".").removesuffix(_ASIDE)
                if name == f".{own}{_ASIDE}" and own in names:
                    await sftp.remove(self._at(f"{path}/{name}"))
                elif name == f".{own}{_ASIDE}":
                    # A replacement in two steps was cut off between them.
                    await sftp.rename(self._at(f"{path}/{name}"), self._at(f"{path}/{own}"))
                    found[own] = _stamp(attrs)
                elif stat.S_ISLNK(attrs.permissions or 0):
                    with suppress(*_MISSING):
                        found[name] = _stamp(await sftp.stat(self._at(f"{path}/{name}")))
                elif name not in (".", ".."):
                    found[name] = _stamp(attrs)
            return found

    async def stamp(self, path: str) -> Stamp | None:
        async with self._doing("read", path) as sftp:
            with suppress(*_MISSING):
                return _stamp(await sftp.stat(self._at(path)))
        return None

    async def read(self, path: str) -> bytes | None:
        async with self._doing("read", path) as sftp:
            with suppress(*_MISSING):
                async with sftp.open(self._at(path), "rb") as file:
                    data: bytes = await file.read()
                    return data
        return None

    async def create(self, path: str, data: bytes, *, like: str) -> None:
        async with self._doing("write", path) as sftp:
            folder = ""
            for part in path.split("/")[:-1]:
                if not await sftp.isdir(self._at(folder := f"{folder}{part}/")):
                    await sftp.mkdir(self._at(folder))
            async with sftp.open(self._at(path), "wb") as file:
                await file.write(data)
                with suppress(asyncssh.SFTPOpUnsupported):
                    await file.fsync()
            # A host that is out of space may take a write and drop it.
            if (await sftp.stat(self._at(path))).size != len(data):
                raise OutageError(f"Cannot write {path}: the host kept only part of it.")
            with suppress(SFTPError):
                if mode := (await sftp.stat(self._at(like))).permissions:
                    await sftp.chmod(self._at(path), stat.S_IMODE(mode))

    async def replace(self, source: str, target: str) -> None:
        new, place = self._at(source), self._at(target)
        async with self._doing("write", target) as sftp:
            with suppress(asyncssh.SFTPOpUnsupported):
                return await sftp.posix_rename(new, place)
            with suppress(asyncssh.SFTPFailure, asyncssh.SFTPFileAlreadyExists):
                return await sftp.rename(new, place)
            # Plain SFTP will not rename over a file. If this is cut off, ``list`` puts it back.
            folder, name = posixpath.split(place)
            aside = posixpath.join(folder, f".{name}{_ASIDE}")
            await sftp.rename(place, aside)
            await sftp.rename(new, place)
            return await sftp.remove(aside)

    async def remove(self, path: str) -> None:
        async with self._doing("remove", path) as sftp:
            with suppress(*_MISSING):
                await sftp.remove(self._at(path))

    async def close(self) -> None:
        if self._connection:
            self._connection.abort()
        self._connection = self._client = None

    def _at(self, path: str) -> str:
        return posixpath.normpath(posixpath.join(self._root, path))

    @asynccontextmanager
    async def _doing(self, verb: str, path: str) -> AsyncIterator[SFTPClient]:
        self._client = self._client or await self._connect()
        try:
            async with asyncio.timeout(_LONGEST_TRANSFER):
                yield self._client
        except (OSError, asyncssh.Error) as cause:
            lost = asyncssh.SFTPConnectionLost, asyncssh.SFTPNoConnection, asyncssh.SFTPBadMessage
            if isinstance(cause, lost) or not isinstance(cause, SFTPError):
                await self.close()
            raise OutageError(f"Cannot {verb} {path} over SFTP: {reason(cause)}.") from cause

    async def _connect(self) -> SFTPClient:
        host, where = _PinnedHost(self._host_key), f"{self._host}:{self._port}"
        refused = f"The SFTP server at {where} refused the password or key of {self._user}."
        # What has worked once is more likely down than mistyped.
        mistyped = OutageError if self._has_connected else SetupError
        clock = asyncio.get_running_loop().time
        if clock() < self._refused_until:
            raise OutageError(refused)
        try:
            async with asyncio.timeout(_PATIENCE):
                self._connection = await asyncssh.connect(
                    self._host, self._port, username=self._user, password=self._password,
                    client_keys=self._keys, client_factory=lambda: host, known_hosts=([], [], []),
                    config=None, agent_path=None, gss_host=None, keepalive_interval=10,
                )  # fmt: skip
                client = await self._connection.start_sftp_client(path_errors="surrogateescape")
        except asyncssh.HostKeyNotVerifiable as cause:
            if self._host_key:
                advice = f"The host key of {where} is {host.shown}, not the one in --host-key."
            else:
                advice = f"If this is the host key of {where}, add: --host-key {host.shown}"
            raise SetupError(advice) from cause
        except asyncssh.PermissionDenied as cause:
            self._refused_until = clock() + _AFTER_REFUSAL
            raise mistyped(refused) from cause
        except (OSError, UnicodeError, asyncssh.Error) as cause:
            await self.close()
            kind = mistyped if isinstance(cause, socket.gaierror | UnicodeError) else OutageError
            raise kind(f"Cannot reach the SFTP server at {where}: {reason(cause)}.") from cause
        self._has_connected = True
        return client


def _stamp(attrs: SFTPAttrs) -> Stamp:
    return Stamp(attrs.size or 0, attrs.mtime or 0, stat.S_ISDIR(attrs.permissions or 0))


def _private_key(file: Path, passphrase: str) -> asyncssh.SSHKey:
    try:
        return asyncssh.read_private_key(file.expanduser(), passphrase or None)
    except (OSError, ValueError) as cause:
        raise SetupError(f"Cannot use the key {file}: {reason(cause)}.") from cause
