"""Trying a connection step by step before it is saved. It changes nothing on the server."""

import asyncio
import posixpath
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from puzzles.client.link import console
from puzzles.client.link.content import check_total
from puzzles.client.link.faults import HostKeyError, Kind, LinkError, OutageError
from puzzles.client.link.folder import MARKS, partial_beside
from puzzles.client.link.frames import PAGES, STAGING, is_page
from puzzles.client.link.pterodactyl import PanelUnreachableError
from puzzles.client.link.server_log import ServerLog
from puzzles.client.link.watching import Watched
from puzzles.formats.typewriter import limits
from puzzles.link.connections import console_of, folder_of
from puzzles.link.credentials import Credentials
from puzzles.link.items import FolderContents
from puzzles.link.models import Connection
from puzzles.rules.texts.files import BadFileError

#: Seconds for each step.
_PATIENCE = 45
#: Of the folders at each level, in the search for a server's.
_MOST_SEARCHED = 40


@dataclass(frozen=True)
class Step:
    name: str
    #: A warning does not keep the server from being linked.
    result: Literal["passed", "warning", "failed", "skipped"]
    text: str = ""


class _WarningError(Exception):
    pass


@dataclass
class Probe:
    """Running it sets the connection's ``folder`` to the one that was found."""

    connection: Connection
    credentials: Credentials
    steps: list[Step] = field(default_factory=list)
    #: The host's fingerprint, if it is not the connection's. Then nothing more was tried.
    unconfirmed_key: str = ""
    pages: FolderContents = field(default_factory=FolderContents)
    staged: FolderContents | None = None

    def __post_init__(self) -> None:
        self._folder = folder_of(self.connection, self.credentials)
        self._log = ServerLog(self._folder)
        self._refusal: LinkError | None = None

    @property
    def has_passed(self) -> bool:
        return not self.unconfirmed_key and all(each.result != "failed" for each in self.steps)

    async def run(self) -> None:
        steps = {
            "Reach the host": self._reach,
            "Sign in": self._sign_in,
            "Find Typewriter's folder": self._find,
            "Read its pages": self._read,
            "Write a file": self._write,
            "Read the server's log": self._read_log,
            "Use the console": self._use_console,
        }
        try:
            for name, step in steps.items():
                self.steps.append(
                    await _tried(name, step) if self.has_passed else Step(name, "skipped")
                )
        finally:
            await self._folder.close()

    async def _reach(self) -> str:
        try:
            await self._folder.connect()
        except HostKeyError as fault:
            self.unconfirmed_key = fault.shown
        except LinkError as fault:
            if fault.kind is not Kind.SIGN_IN:
                raise
            self._refusal = fault
        return f"{self.connection.host} answers on port {self.connection.port}."

    async def _sign_in(self) -> str:
        if self._refusal:
            raise self._refusal
        return f"Signed in as {self.connection.user}."

    async def _find(self) -> str:
        given, self._folder.root = self.connection.folder.rstrip("/"), "."
        start = given or self.connection.folder or "."
        names = await self._folder.list(start)
        if names is None:
            raise OutageError(
                f"There is no folder {given}. Leave it blank, and the hub looks for it."
            )
        is_named = posixpath.basename(given).lower() == "typewriter"
        if is_named or (PAGES in names and len(MARKS.intersection(names)) > 1):
            found = [start]
        else:
            found = await self._search(start)
        if not found:
            raise OutageError(
                "There is no plugins/Typewriter here. Install Typewriter and start the server "
                "once, or type where its folder is."
            )
        if len(found) > 1:
            raise OutageError(
                f"There are several: {', '.join(found)}. Type which one as the folder."
            )
        above, name = posixpath.split(posixpath.normpath(found[0]))
        # The folder itself may be a symbolic link, and the server's root lies above the link.
        above = await self._folder.shortest_name(above or ".")
        self.connection.folder = self._folder.root = posixpath.normpath(f"{above}/{name}")
        return f"It is {self.connection.folder}."

    async def _search(self, start: str) -> list[str]:
        """The nearest ones: in a server's root, or in servers up to two levels below."""
        level = [start]
        for _ in range(4):
            below = [path for folder in level for path in await self._folders_in(folder)]
            if found := [path for path in below if path.lower().endswith("plugins/typewriter")]:
                return sorted(found)
            plugins = [path for path in below if posixpath.basename(path) == "plugins"]
            level = (plugins or below)[:_MOST_SEARCHED]
        return []

    async def _folders_in(self, folder: str) -> list[str]:
        with suppress(OutageError):
            names = await self._folder.list(folder) or {}
            shown = (name for name in names if name.isprintable() and not name.startswith("."))
            return [posixpath.normpath(f"{folder}/{n}") for n in shown if names[n].is_folder]
        return []

    async def _read(self) -> str:
        self.pages = await self._holdings(PAGES) or FolderContents()
        with suppress(OutageError, BadFileError):
            self.staged = await self._holdings(STAGING)
        count = len(self.pages.pages)
        if not any(
            "puzzle" in name.lower() for name in await self._folder.list("extensions") or ()
        ):
            raise _WarningError(
                f"It has {count or 'no'} page{'s' * (count != 1)}, but no file in its extensions "
                "folder looks like the Puzzle extension. Puzzles need that."
            )
        return f"It has {count or 'no'} page{'s' * (count != 1)}."

    async def _holdings(self, folder: str) -> FolderContents | None:
        if (names := await self._folder.list(folder)) is None:
            return None
        listed = {f"{folder}/{name}": stamp for name, stamp in names.items() if not stamp.is_folder}
        stamps = {path: stamp for path, stamp in listed.items() if is_page(path, folder)}
        check_total(folder, stamps)
        holdings = FolderContents()
        for path, stamp in sorted(stamps.items()):
            file = Watched(path, limits.PAGE_BYTES)
            if await file.refresh(self._folder, stamp):
                holdings = holdings.with_file(path, file.data)
        return holdings

    async def _write(self) -> str:
        one, other = partial_beside(""), partial_beside("")
        try:
            await self._folder.create(one, b"test", like=one)
            await self._folder.replace(one, other)
            await self._folder.remove(other)
        except OutageError as fault:
            with suppress(OutageError):
                await self._folder.remove(one)
            raise OutageError(
                f"{str(fault).replace(one, 'a file').replace(other, 'a file')} "
                "The account must be allowed to create, change and delete files."
            ) from fault
        return "A test file was made, renamed and deleted."

    async def _read_log(self) -> str:
        await self._log.follow()
        if self._log.is_readable:
            version = self._log.minecraft
            return f"It runs Minecraft {version}." if version else "It is logs/latest.log."
        if self.connection.console == Connection.Console.PANEL:
            raise OutageError(
                "There is no logs/latest.log beside the plugins folder, and the panel gives the "
                "console's answers only there. Start the server once, or choose RCON."
            )
        raise _WarningError(
            "There is no logs/latest.log beside the plugins folder, so the hub will not notice "
            "a restart, or a reload that you run yourself."
        )

    async def _use_console(self) -> str:
        if not (terminal := console_of(self.connection, self.credentials, self._log)):
            raise _WarningError(
                "With no console, you run tw reload yourself after each publish, and resets and "
                "facts do not reach this server."
            )
        try:
            await terminal.check()
            answer = await terminal.run(console.VERSION, console.RUNNING)
        except OutageError as fault:
            if fault.kind is Kind.CONSOLE_ACCESS:
                raise
            # A panel answers whether its server is on or off.
            if isinstance(fault, PanelUnreachableError):
                raise OutageError(f"{fault} Check the panel's address.") from fault
            raise _WarningError(f"{fault} If the server is only off, you can go on.") from fault
        if console.UNKNOWN.search(answer):
            raise _WarningError("The console works, but Typewriter is not running on the server.")
        if not answer:
            raise _WarningError("The console took tw version, but gave no answer.")
        return f"It answered: {answer}"


async def _tried(name: str, step: Callable[[], Awaitable[str]]) -> Step:
    try:
        return Step(name, "passed", await asyncio.wait_for(step(), _PATIENCE))
    except _WarningError as warning:
        return Step(name, "warning", str(warning))
    except (LinkError, BadFileError) as fault:
        return Step(name, "failed", str(fault))
    except TimeoutError:
        return Step(name, "failed", f"This took more than {_PATIENCE} seconds.")
