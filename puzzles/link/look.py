"""What has changed in a server's folder since the last look, and who changed it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from puzzles.client.link.frames import digest_of
from puzzles.formats.typewriter.refusals import check_page, check_snippets
from puzzles.formats.typewriter.snippets import SNIPPETS_FILE
from puzzles.link import panel_copy
from puzzles.link.items import FolderContents, differing
from puzzles.link.models import Link, ServerFile
from puzzles.rules.texts.files import BadFileError, is_unicode
from puzzles.rules.texts.snippets import PREFIX


@dataclass(frozen=True)
class Change:
    """Of ``pages/`` with snippets.yml, or of ``staging/``."""

    stored: FolderContents
    #: The same with the hub's own writes since; then with everyone else's too.
    old: FolderContents
    new: FolderContents
    #: A file that cannot be read stays as it was.
    faults: list[BadFileError]

    @classmethod
    def of(
        cls, stored: FolderContents, digests: Mapping[str, str], sent: Mapping[str, str | None],
        contents: Mapping[str, bytes],
    ) -> Self:  # fmt: skip
        known = {path: digest_of(content) for path, content in stored.files.items()}
        changed = {path: digests.get(path) for path in differing(known, dict(digests))}
        ours = {path: each for path, each in changed.items() if sent.get(path, "") == each}
        others = {path: each for path, each in changed.items() if path not in ours}
        old, faults = _with(stored, ours, contents)
        new, more_faults = _with(old, others, contents, is_foreign=True)
        return cls(stored, old, new, faults + more_faults)

    @property
    def by_hub(self) -> bool:
        return self.old is not self.stored

    @property
    def by_others(self) -> bool:
        return self.new is not self.old

    @property
    def not_unicode(self) -> list[str]:
        """The files that are read as Windows-1252."""
        return sorted(path for path, data in self.new.files.items() if not is_unicode(path, data))

    def store(self, link: Link) -> None:
        paths = differing(self.stored.files, self.new.files)
        link.files.filter(path__in=paths).delete()
        ServerFile.objects.bulk_create(
            ServerFile(link=link, path=path, digest=digest_of(content), content=content)
            for path in paths
            if (content := self.new.files.get(path)) is not None
        )


@dataclass(frozen=True)
class Look:
    pages: Change
    staged: Change
    has_staging: bool
    #: Whether ``staged`` has the whole of that folder.
    knows_staging: bool

    @cached_property
    def is_edit_by_hand(self) -> bool:
        """A publish in the panel deletes ``staging/``, so it was none if that is as it was."""
        staged, pages = self.staged, self.pages
        edited = differing(pages.old.items, pages.new.items)
        return (
            self.knows_staging
            and not staged.by_others
            and any(staged.new.items.get(item) != pages.new.items.get(item) for item in edited)
        )

    def panel(self, *, just_loaded: bool) -> FolderContents | None:
        """What Typewriter's panel has, where this look shows it."""
        staged, pages = self.staged, self.pages
        if self.knows_staging:
            just_saved = staged.by_others and panel_copy.is_typewriters(staged.new)
            return staged.new if just_loaded or (just_saved and not staged.by_hub) else None
        return pages.new if not self.has_staging and (just_loaded or self._is_publish) else None

    @property
    def has_broken_page(self) -> bool:
        """Typewriter loads no page while one is broken, so a reload would stop every puzzle."""
        return any(fault.file != SNIPPETS_FILE for fault in self.pages.faults)

    @property
    def is_changed_without_a_load(self) -> bool:
        """A publish in the panel reloads by itself."""
        return self.pages.new.pages != self.pages.old.pages and not self._is_publish

    @property
    def _is_publish(self) -> bool:
        pages = self.pages
        by_typewriter = bool(self.staged.stored.files) or panel_copy.is_typewriters(pages.new)
        return pages.new.pages != pages.old.pages and by_typewriter and not self.has_staging


def _with(
    holdings: FolderContents,
    changed: dict[str, str | None],
    contents: Mapping[str, bytes],
    *,
    is_foreign: bool = False,
) -> tuple[FolderContents, list[BadFileError]]:
    faults = []
    for path, digest in sorted(changed.items(), key=lambda pair: pair[1] is not None):
        try:
            after = holdings.with_file(path, contents[digest] if digest else None)
            if is_foreign and digest:
                _check(path, after, holdings)
            holdings = after
        except BadFileError as fault:
            faults.append(fault)
    return holdings, faults


def _check(path: str, after: FolderContents, before: FolderContents) -> None:
    if path == SNIPPETS_FILE:
        check_snippets(path, after.files[path], before.snippets, PREFIX)
    else:
        check_page(path, after.files[path], after.pages[path], before.pages.get(path))
