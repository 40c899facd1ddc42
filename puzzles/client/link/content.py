"""The files that the hub manages: ``pages/``, snippets.yml, and the panel's ``staging/``."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from puzzles.client.link.backups import back_up
from puzzles.client.link.faults import Kind, OutageError, Troubles, logger
from puzzles.client.link.folder import Folder, Stamp, is_partial, partial_beside, set_aside
from puzzles.client.link.frames import PAGES, STAGING, Write, digest_of, is_page
from puzzles.client.link.watching import Watched
from puzzles.formats.typewriter import limits
from puzzles.formats.typewriter.disk import safe_name
from puzzles.formats.typewriter.snippets import SNIPPETS_FILE
from puzzles.rules.texts.files import MB

Files = dict[str, Watched]


class Content:
    def __init__(self, folder: Folder, troubles: Troubles) -> None:
        self._folder, self._troubles = folder, troubles
        self.files: Files = {}
        self.staging = False
        #: None if there is no ``staging/``, or it cannot be read.
        self.staged: Files | None = None
        #: The paths that a scan has put back, until their reader clears them.
        self.restored: set[str] = set()
        #: Left by an agent that was cut off while it wrote.
        self._abandoned: list[str] = []

    async def scan(self) -> None:
        self._abandoned = []
        top = await self._list("")
        if top is None:
            raise OutageError(f"The folder {self._folder.address} has gone.")
        stamps = await self._pages(PAGES) if PAGES in top else {}
        if SNIPPETS_FILE in top:
            stamps[SNIPPETS_FILE] = top[SNIPPETS_FILE]
        self.files, self.staging = await self._read(stamps, self.files), STAGING in top
        known, self.staged = self.staged or {}, None
        try:
            if self.staging:
                self.staged = await self._read(await self._pages(STAGING), known)
            self._troubles.clear("Reading staging/")
        except OutageError as cause:
            if cause.kind:
                raise
            self._troubles.note("Reading staging/", cause, Kind.STAGING)

    async def write(self, writes: Sequence[Write]) -> bool:
        """Make these changes, each only if its file is as the hub last saw it. Says if all were.

        Everything slow comes first, so that the files then change almost together.
        """
        for write in writes:
            self._check_path(write.path)
        removed = {write.path.casefold() for write in writes if write.content is None}
        # Not in staging/, which Typewriter may delete at any moment and must then not find again.
        partials = {
            write.path: partial_beside(write.path.replace(f"{STAGING}/", f"{PAGES}/", 1))
            for write in writes
            if write.content is not None
        }
        try:
            old = {write.path: await self._folder.read(write.path) for write in writes}
            # On Windows, a new "Vault" reads as the "vault" that is about to go.
            checked = [w for w in writes if w.replaces or w.path.casefold() not in removed]
            if any(_digest(old[write.path]) != write.replaces for write in checked):
                return False
            for write in writes:
                if write.content is not None:
                    await self._folder.create(partials[write.path], write.content, like=write.path)
                if write.replaces and not is_page(write.path, STAGING):
                    await back_up(self._folder, write.path, old[write.path] or b"")
            for write in sorted(writes, key=lambda write: write.content is not None):
                if not await self._put(write, partials):
                    return False
            return True
        finally:
            for file in (self.files | (self.staged or {})).values():
                file.forget()
            with suppress(OutageError):
                for partial in (*partials.values(), *self._abandoned):
                    await self._folder.remove(partial)

    async def _put(self, write: Write, partials: dict[str, str]) -> bool:
        folder, is_staged = self._folder, is_page(write.path, STAGING)
        if _digest(await folder.read(write.path)) != write.replaces:
            return False
        beside = await folder.list(STAGING) if is_staged else {}
        if beside is None:
            return False
        if write.content is None:
            await folder.remove(write.path)
        else:
            await folder.replace(partials[write.path], write.path)
            del partials[write.path]
        logger.info("%s %s.", "Removed" if write.content is None else "Wrote", write.path)
        name = write.path.removeprefix(f"{STAGING}/")
        if beside.keys() - {name} and (await folder.list(STAGING) or {}).keys() == {name}:
            # A publish in the panel deleted the folder just then, and the host made it again for
            # this file. The panel would load that one page alone.
            await folder.remove(write.path)
            await folder.remove_folder(STAGING)
            return False
        return True

    async def _list(self, prefix: str) -> dict[str, Stamp] | None:
        """By path. A replacement that was cut off between its two steps is undone first."""
        if (names := await self._folder.list(prefix or ".")) is None:
            return None
        partials = [prefix + name for name in names if is_partial(name)]
        self._abandoned += partials
        for name in list(names):
            if (own := set_aside(name)) is None:
                continue
            # A server that starts with no snippets.yml makes a new one, with only the defaults.
            remade = own == SNIPPETS_FILE and own in names and bool(partials)
            if remade:
                await back_up(self._folder, own, await self._folder.read(own) or b"")
                await self._folder.remove(own)
            if remade or own not in names:
                await self._folder.replace(prefix + name, prefix + own)
                names[own] = names[name]
                self.restored.add(prefix + own)
            else:
                await self._folder.remove(prefix + name)
        return {prefix + name: stamp for name, stamp in names.items()}

    async def _pages(self, folder: str) -> dict[str, Stamp]:
        listed = await self._list(f"{folder}/") or {}
        pages = {path: s for path, s in listed.items() if is_page(path, folder) and not s.is_folder}
        check_total(folder, pages)
        return pages

    async def _read(self, stamps: Mapping[str, Stamp], known: Files) -> Files:
        files = {}
        for path, stamp in stamps.items():
            file = known.get(path) or Watched(path, limits.PAGE_BYTES)
            if await file.refresh(self._folder, stamp):
                files[path] = file
        return files

    def _check_path(self, path: str) -> None:
        name = path.partition("/")[2]
        if path in self.files | (self.staged or {}) or path == SNIPPETS_FILE:
            return
        is_safe = safe_name(name.removesuffix(".json")) + ".json" == name
        if not (is_safe and (is_page(path) or is_page(path, STAGING))):
            raise OutageError(f"The hub asked to write {path!r:.100}, which is not a page's file.")


def digests(files: Files) -> dict[str, str]:
    return {path: file.digest for path, file in files.items()}


def check_total(folder: str, pages: Mapping[str, Stamp]) -> None:
    if sum(stamp.size for stamp in pages.values()) > limits.ALL_PAGES_BYTES:
        limit = limits.ALL_PAGES_BYTES // MB
        raise OutageError(f"The pages in {folder}/ together are past the limit of {limit} MB.")


def _digest(data: bytes | None) -> str | None:
    return None if data is None else digest_of(data)
