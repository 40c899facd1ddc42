"""Where the Puzzle extension plays a puzzle otherwise than the hub, and so than a playtest."""

from collections.abc import Iterator, Mapping

from puzzles.rules.entries.chains import Chain
from puzzles.rules.entries.entry import Entry
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.typewriter.paying_once import is_guarded


def departures(entry: Entry, entries: Mapping[str, Entry]) -> Iterator[str]:
    """Those that this entry's own settings can bring about."""
    if entry.hub_only:
        yield f"It is not played at all: Typewriter has no {entry.title}."
    if entry.hub_only or not isinstance(entry, Puzzle):
        return
    yield from _of_settings(entry, entries)
    yield from entry.extension_departures()
    chains = [each for each in entries.values() if isinstance(each, Chain)]
    if any(entry.id in chain.puzzle_entry_ids for chain in chains):
        yield "Its chain starts only by command, and stalls at a puzzle that is already solved."
    for _, ref in entry.references():
        if (target := entries.get(ref)) and target.hub_only:
            yield f"{target.label} is not triggered: Typewriter has no {target.title}."
        elif isinstance(target, Chain):
            yield f"Triggering the chain {target.label} does nothing."
    yield "After a death it is not offered again, until the player rejoins or is let in."


def _of_settings(puzzle: Puzzle, entries: Mapping[str, Entry]) -> Iterator[str]:
    if puzzle.solve_once and not is_guarded(puzzle, entries):
        yield "Solve once is ignored, so a player who rejoins can be paid again."
    elif puzzle.shared_by(entries) and not is_guarded(puzzle, entries):
        yield "A player who has no group can solve it again after rejoining."
    if puzzle.time_limit > 0:
        yield "When the time limit runs out the board stays, and the player can still finish."
    if puzzle.lifespan > 0:
        yield "When the lifespan runs out the player can still finish."
    if puzzle.max_attempts > 0 and puzzle.extension_fails_when_locked:
        yield "After the last attempt, each further click counts as another failure."
    if puzzle.extension_always_resets and not puzzle.reset_on_wrong:
        yield "A mistake clears the progress, although Reset on wrong is off."
    if puzzle.criteria:
        yield "Criteria are checked when a player joins or is let in, not when a fact changes."
