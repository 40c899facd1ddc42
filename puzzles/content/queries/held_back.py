"""What a publish leaves out of the draft, because a schedule decides when it is live."""

from collections.abc import Iterable

from puzzles.content.models import Schedule
from puzzles.content.queries.rebasing import changed_rows, laid_over
from puzzles.content.queries.selection import Part, Selection
from puzzles.content.queries.snapshot import Snapshot


def holding_schedules() -> list[Schedule]:
    return list(Schedule.objects.holding().brief())


def is_chosen(schedule: Schedule, selection: Selection | None) -> bool:
    """Whether staff have ticked something that it holds back."""
    held = Part.from_json(schedule.held)
    return bool(selection and (held.pages & selection.pages or held.snippets & selection.snippets))


def without_held(
    draft: Snapshot, live: Snapshot, schedules: Iterable[Schedule], selection: Selection | None
) -> Snapshot:
    """The draft, with what they hold as it is live, unless that was chosen by name."""
    part, pages, chosen = Part(set(), set()), set(), selection or Selection()
    for schedule in schedules:
        held = Part.from_json(schedule.held)
        pages |= held.pages - chosen.pages
        part.snippets |= held.snippets - chosen.snippets
        if not is_chosen(schedule, selection):
            # What came along with an event that is over is free to go with its own page.
            free = frozenset() if schedule.state == Schedule.State.WAITING else chosen.pages
            part.settings |= held.settings - free
            part.entries |= held.entries - _entries_on(free, draft, live)
    part.settings |= pages
    part.entries |= _entries_on(pages, draft, live)
    if not (part.snippets or part.settings or part.entries):
        return draft
    return laid_over(part, draft, live, pages)


def part_to_hold(selection: Selection, off: Snapshot, on: Snapshot) -> Part:
    """What was chosen, and what came along with it."""
    changed = changed_rows(off, on)
    along = changed.entries - _entries_on(selection.pages, off, on)
    settings = changed.settings - selection.pages
    return Part(set(selection.pages), set(selection.snippets), settings, along)


def still_held(held: Part, unpublished: Part, draft: Snapshot, live: Snapshot) -> Part | None:
    """Those of its rows in which the draft differs from what is live, if there are any."""
    pages = {
        pk
        for pk in held.pages
        if pk in unpublished.settings or _entries_on({pk}, draft, live) & unpublished.entries
    }
    part = Part(
        pages,
        held.snippets & unpublished.snippets,
        held.settings & unpublished.settings,
        held.entries & unpublished.entries,
    )
    return part if any(vars(part).values()) else None


def _entries_on(pages: set[int] | frozenset[int], *sides: Snapshot) -> set[int]:
    return {e.pk for side in sides for page in side.pages if page.pk in pages for e in page.entries}
