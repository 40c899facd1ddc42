"""A Typewriter folder on a host that offers SFTP and no shell."""

import asyncio
import posixpath
import socket
import stat
import warnings
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from puzzles.client.link.addresses import with_port
from puzzles.client.link.faults import HostKeyError, Kind, OutageError, SetupError, reason
from puzzles.client.link.folder import Stamp, aside

# The library warns of old key types as it loads, which no owner can act on.
with warnings.catch_warnings(action="ignore"):
    import asyncssh
    from asyncssh import SFTPAttrs, SFTPClient, SFTPError, SFTPFailure

_PATIENCE = 20
#: For one file, in seconds. Keep-alives find a dead connection much sooner.
_LONGEST_TRANSFER = 600
#: Hosts ban an address that keeps failing to sign in.
_AFTER_REFUSAL = 60
#: Put before the library's first choice, which costs it several times as much.
_CIPHERS = "^aes128-gcm@openssh.com,aes256-gcm@openssh.com"
_MISSING = (asyncssh.SFTPNoSuchFile, asyncssh.SFTPNoSuchPath)


@dataclass(frozen=True)
class Login:
    host: str
    port: int
    user: str
    #: The fingerprint that the host must show before it is sent a password.
    host_key: str
    password: str = field(default="", repr=False)
    key: asyncssh.SSHKey | None = field(default=None, repr=False)

    @property
    def where(self) -> str:
        return with_port(self.host, self.port)


def private_key(text: bytes | str, passphrase: str) -> asyncssh.SSHKey:
    """Raises ``ValueError``."""
    return asyncssh.import_private_key(text, passphrase or None)


class _PinnedHost(asyncssh.SSHClient):
    def __init__(self, pinned: str) -> None:
        self._pinned = pinned.strip().rstrip("=")
        self.shown = ""

    def validate_host_public_key(
        self, host: str, addr: str, port: int, key: asyncssh.SSHKey
    ) -> bool:
        self.shown = key.get_fingerprint()
        return self.shown.removeprefix("SHA256:") == self._pinned.removeprefix("SHA256:")


class SftpFolder:
    def __init__(self, login: Login, root: str) -> None:
        self._login, self.root = login, root
        self._connection: asyncssh.SSHClientConnection | None = None
        self._client: SFTPClient | None = None
        self._connecting = asyncio.Lock()
        self._has_connected = False
        self._refused_until = 0.0

    @property
    def address(self) -> str:
        path = self.root if self.root.startswith("/") else f"/~/{self.root}"
        return f"sftp://{self._login.user}@{self._login.where}{path}"

    async def list(self, path: str) -> dict[str, Stamp] | None:
        async with self._doing("read", path) as sftp:
            try:
                names = await sftp.readdir(self._at(path))
            except _MISSING:
                return None
            except SFTPFailure:
                # Pterodactyl says no more than that of a missing folder, unless asked this way.
                with suppress(*_MISSING):
                    await sftp.stat(self._at(path))
                    raise
                return None
            found = {}
            for name, attrs in ((str(each.filename), each.attrs) for each in names):
                if stat.S_ISLNK(attrs.permissions or 0):
                    with suppress(*_MISSING, SFTPFailure):
                        found[name] = _stamp(await sftp.stat(self._at(f"{path}/{name}")))
                elif name not in (".", ".."):
                    found[name] = _stamp(attrs)
            return found

    async def stamp(self, path: str) -> Stamp | None:
        async with self._doing("read", path) as sftp:
            with suppress(*_MISSING):
                return _stamp(await sftp.stat(self._at(path)))
        return None

    async def read(self, path: str, start: int = 0, size: int = -1) -> bytes | None:
        async with self._doing("read", path) as sftp:
            with suppress(*_MISSING):
                async with sftp.open(self._at(path), "rb") as file:
                    data: bytes = await file.read(size, start)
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
        new, place, old = self._at(source), self._at(target), self._at(aside(target))
        async with self._doing("write", target) as sftp:
            # Pterodactyl offers this call, but refuses it where the target exists.
            with suppress(asyncssh.SFTPOpUnsupported, SFTPFailure):
                return await sftp.posix_rename(new, place)
            with suppress(SFTPFailure, asyncssh.SFTPFileAlreadyExists):
                return await sftp.rename(new, place)
            await sftp.rename(place, old)
            try:
                await sftp.rename(new, place)
            except SFTPError:
                with suppress(SFTPError):
                    await sftp.rename(old, place)
                raise
            return await sftp.remove(old)

    async def remove(self, path: str) -> None:
        async with self._doing("remove", path) as sftp:
            with suppress(*_MISSING):
                await sftp.remove(self._at(path))

    async def remove_folder(self, path: str) -> None:
        async with self._doing("remove", path) as sftp:
            await sftp.rmdir(self._at(path))

    async def shortest_name(self, path: str) -> str:
        """A folder's one name, however it was typed: from the account's own, if it is below."""
        async with self._doing("read", path) as sftp:
            home, real = str(await sftp.realpath(".")), str(await sftp.realpath(self._at(path)))
        relative = posixpath.relpath(real, home)
        return real if relative.startswith("..") else relative

    async def connect(self) -> SFTPClient:
        async with self._connecting:
            self._client = self._client or await self._connect()
            return self._client

    async def close(self) -> None:
        if self._connection:
            self._connection.abort()
        self._connection = self._client = None

    def _at(self, path: str) -> str:
        return posixpath.normpath(posixpath.join(self.root, path))

    @asynccontextmanager
    async def _doing(self, verb: str, path: str) -> AsyncIterator[SFTPClient]:
        client = await self.connect()
        try:
            async with asyncio.timeout(_LONGEST_TRANSFER):
                yield client
        except (OSError, asyncssh.Error) as cause:
            lost = asyncssh.SFTPConnectionLost, asyncssh.SFTPNoConnection, asyncssh.SFTPBadMessage
            if isinstance(cause, lost) or not isinstance(cause, SFTPError):
                await self.close()
                text = f"The connection to the SFTP server at {self._login.where} was lost."
                raise OutageError(text, Kind.FILES) from cause
            what = "the folder" if path == "." else path
            raise OutageError(f"Cannot {verb} {what} over SFTP: {reason(cause)}.") from cause

    async def _connect(self) -> SFTPClient:
        login, host = self._login, _PinnedHost(self._login.host_key)
        refused = f"The SFTP server at {login.where} refused the password or key of {login.user}."
        # What has worked once is more likely down than mistyped.
        mistyped = OutageError if self._has_connected else SetupError
        clock = asyncio.get_running_loop().time
        if clock() < self._refused_until:
            raise OutageError(refused, Kind.SIGN_IN)
        try:
            async with asyncio.timeout(_PATIENCE):
                self._connection = await asyncssh.connect(
                    login.host, login.port, username=login.user, password=login.password or None,
                    client_keys=[login.key] if login.key else None, client_factory=lambda: host,
                    known_hosts=([], [], []), config=None, agent_path=None, gss_host=None,
                    keepalive_interval=10, encryption_algs=_CIPHERS,
                )  # fmt: skip
                client = await self._connection.start_sftp_client(path_errors="surrogateescape")
        except asyncssh.HostKeyNotVerifiable as cause:
            raise HostKeyError(login.where, host.shown) from cause
        except asyncssh.PermissionDenied as cause:
            self._refused_until = clock() + _AFTER_REFUSAL
            raise mistyped(refused, Kind.SIGN_IN) from cause
        except (socket.gaierror, UnicodeError) as cause:
            raise mistyped(f"No host named {login.host} can be found.", Kind.FILES) from cause
        except (OSError, asyncssh.Error) as cause:
            await self.close()
            text = f"Cannot reach the SFTP server at {login.where}: {reason(cause)}."
            raise OutageError(text, Kind.FILES) from cause
        self._has_connected = True
        return client


def _stamp(attrs: SFTPAttrs) -> Stamp:
    return Stamp(attrs.size or 0, attrs.mtime or 0, stat.S_ISDIR(attrs.permissions or 0))
