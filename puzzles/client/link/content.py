"""The files that the hub manages: ``pages/*.json`` and snippets.yml."""

from collections.abc import Sequence
from contextlib import suppress

from puzzles.client.link.backups import back_up
from puzzles.client.link.faults import OutageError, logger
from puzzles.client.link.folder import Folder, Stamp, is_partial, partial_beside
from puzzles.client.link.frames import Write, digest_of, is_page
from puzzles.client.link.watching import Watched
from puzzles.formats.typewriter import limits
from puzzles.formats.typewriter.disk import safe_name
from puzzles.formats.typewriter.snippets import SNIPPETS_FILE


class Content:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self.files: dict[str, Watched] = {}
        self.staging = False
        #: Left by an agent that was killed while it wrote.
        self._abandoned: list[str] = []

    @property
    def digests(self) -> dict[str, str]:
        return {path: file.digest for path, file in self.files.items()}

    async def scan(self) -> None:
        top = await self._folder.list(".")
        if top is None:
            raise OutageError(f"The folder {self._folder.address} has gone.")
        pages = await self._folder.list("pages") if "pages" in top else {}
        stamps = {f"pages/{name}": stamp for name, stamp in (pages or {}).items()}
        self._abandoned = [path for path in top | stamps if is_partial(path.removeprefix("pages/"))]
        stamps = {path: s for path, s in stamps.items() if is_page(path) and not s.is_folder}
        _check_total(stamps)
        if SNIPPETS_FILE in top:
            stamps[SNIPPETS_FILE] = top[SNIPPETS_FILE]
        files = {}
        for path, stamp in stamps.items():
            file = self.files.get(path) or Watched(path, limits.PAGE_BYTES)
            if await file.refresh(self._folder, stamp):
                files[path] = file
        self.files, self.staging = files, "staging" in top

    async def write(self, writes: Sequence[Write]) -> bool:
        """Make these changes, each only if its file is as the hub last saw it. Says if all were.

        Everything slow comes first, so that the files then change almost together.
        """
        for write in writes:
            self._check_path(write.path)
        removed = {write.path.casefold() for write in writes if write.content is None}
        partials = {w.path: partial_beside(w.path) for w in writes if w.content is not None}
        try:
            old = {write.path: await self._folder.read(write.path) for write in writes}
            # On Windows, a new "Vault" reads as the "vault" that is about to go.
            checked = [w for w in writes if w.replaces or w.path.casefold() not in removed]
            if any(_digest(old[write.path]) != write.replaces for write in checked):
                return False
            for write in writes:
                if write.content is not None:
                    await self._folder.create(partials[write.path], write.content, like=write.path)
                if write.replaces:
                    await back_up(self._folder, write.path, old[write.path] or b"")
            for write in sorted(writes, key=lambda write: write.content is not None):
                if not await self._is_still_wanted(write):
                    return False
                if write.content is None:
                    await self._folder.remove(write.path)
                else:
                    await self._folder.replace(partials[write.path], write.path)
                    del partials[write.path]
                logger.info("%s %s.", "Removed" if write.content is None else "Wrote", write.path)
            return True
        finally:
            for file in self.files.values():
                file.forget()
            with suppress(OutageError):
                for partial in (*partials.values(), *self._abandoned):
                    await self._folder.remove(partial)

    def _check_path(self, path: str) -> None:
        name = path.removeprefix("pages/")
        if not (path in self.files or path == SNIPPETS_FILE) and not (
            is_page(path) and safe_name(name.removesuffix(".json")) + ".json" == name
        ):
            raise OutageError(f"The hub asked to write {path!r:.100}, which is not a page's file.")

    async def _is_still_wanted(self, write: Write) -> bool:
        if await self._folder.stamp("staging"):
            return False
        return _digest(await self._folder.read(write.path)) == write.replaces


def _digest(data: bytes | None) -> str | None:
    return None if data is None else digest_of(data)


def _check_total(pages: dict[str, Stamp]) -> None:
    if sum(stamp.size for stamp in pages.values()) > limits.ALL_PAGES_BYTES:
        limit = limits.ALL_PAGES_BYTES // limits.MB
        raise OutageError(f"The pages together are past the limit of {limit} MB.")
