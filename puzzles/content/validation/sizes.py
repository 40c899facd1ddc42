"""The size limits, as a publish applies them."""

from collections.abc import Iterator

from puzzles.content.queries.releases import live_release_id, snapshot_of
from puzzles.content.queries.snapshot import EntrySnapshot, PageSnapshot, Snapshot
from puzzles.rules import catalog
from puzzles.rules.problems import Problem, warning
from puzzles.rules.size_limits import size_problems


def oversized(snapshot: Snapshot) -> Iterator[tuple[PageSnapshot, EntrySnapshot, Problem]]:
    """What is live at that size already only warns, so that it can go on being published."""
    for page in snapshot.pages:
        for entry in page.enabled:
            for problem in size_problems(catalog.parse(entry.data)):
                if problem in _when_live(entry.key):
                    message = f"{problem.message} It is live at this size, so it may stay."
                    yield page, entry, warning(problem.code, problem.path, message)
                else:
                    yield page, entry, problem


def _when_live(key: str) -> Iterator[Problem]:
    for page in snapshot_of(live_release_id()).pages:
        for entry in page.enabled:
            if entry.key == key:
                yield from size_problems(catalog.parse(entry.data))
