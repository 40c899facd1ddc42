"""What linking a server would bring into the draft, and what the hub would then write to it."""

from dataclasses import dataclass
from typing import Self

from puzzles.content.queries.releases import live_release_id, snapshot_of
from puzzles.link.adoption import is_twin
from puzzles.link.items import ENTRY, FolderContents, differing, draft_rendering, items_of
from puzzles.rules import catalog
from puzzles.rules.entries.puzzle import Puzzle


@dataclass(frozen=True)
class PagePreview:
    name: str
    entries: int
    puzzles: int
    #: Whether the draft has a page of this id, and whether it is the same.
    is_known: bool
    is_shared: bool


@dataclass(frozen=True)
class Preview:
    pages: list[PagePreview]
    #: Entries that Typewriter's panel has otherwise than the game does.
    staged: int
    #: The names of the published pages for every server that it lacks.
    missing: list[str]

    @classmethod
    def of(cls, theirs: FolderContents, staged: FolderContents | None) -> Self:
        rendering, pages = draft_rendering(), []
        for file in sorted(theirs.pages.values(), key=lambda file: file.name.casefold()):
            namesakes = [page for page in rendering.snapshot.pages if page.key == file.key]
            items = items_of([file], {})
            is_shared = any(is_twin(rendering.view([page]), items) for page in namesakes)
            puzzles = sum(isinstance(catalog.parse(data).entry, Puzzle) for data in file.entries)
            pages.append(
                PagePreview(file.name, len(file.entries), puzzles, bool(namesakes), is_shared)
            )
        unlike = differing(theirs.items, staged.items) if staged else []
        for_all = snapshot_of(live_release_id()).pages_on(None)
        missing = [page.name for page in for_all if page.key not in theirs.paths]
        return cls(pages, sum(item.startswith(ENTRY) for item in unlike), missing)
