"""Where the Puzzle extension plays a puzzle otherwise than the hub, and so than a playtest."""

from collections.abc import Iterator, Mapping

from puzzles.rules.boards.block_push import BlockPush
from puzzles.rules.boards.coop_pressure import CoopPressure
from puzzles.rules.boards.item_frame import ItemFrame
from puzzles.rules.boards.laser_grid import LaserGrid
from puzzles.rules.boards.pattern_placement import PatternPlacement
from puzzles.rules.boards.pedestal import Pedestal
from puzzles.rules.entries.chains import Chain
from puzzles.rules.entries.entry import Entry
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.typewriter.paying_once import is_guarded

_OF_TYPE: dict[type[Puzzle], str] = {
    BlockPush: "Hints do not count the filled holes: they always say 0.",
    ItemFrame: "Hints do not count the correct frames: they always say 0.",
    LaserGrid: "The hint is never sent.",
    CoopPressure: "Only the players who stand on a plate complete it.",
    Pedestal: "A dropped item may count for another player who is near.",
}


def departures(entry: Entry, entries: Mapping[str, Entry]) -> Iterator[str]:
    """Those that this entry's own settings can bring about."""
    if not isinstance(entry, Puzzle):
        if entry.hub_only:
            yield f"It is not played at all: Typewriter has no {entry.title}."
        return
    yield from _of_settings(entry, entries)
    if isinstance(entry, PatternPlacement) and any(c.material == "AIR" for c in entry.pattern):
        yield "It cannot be solved, because every cell wants a block, even one that is air."
    if type(entry) in _OF_TYPE:
        yield _OF_TYPE[type(entry)]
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
    if puzzle.time_limit > 0:
        yield "When the time limit runs out the board stays, and the player can still finish."
    if puzzle.lifespan > 0:
        yield "When the lifespan runs out the player can still finish."
    if puzzle.max_attempts > 0 and not isinstance(puzzle, LaserGrid | CoopPressure | Pedestal):
        yield "After the last attempt, each further click counts as another failure."
    if puzzle.extension_always_resets and not puzzle.reset_on_wrong:
        yield "A mistake clears the progress, although Reset on wrong is off."
    if puzzle.criteria:
        yield "Criteria are checked when a player joins or is let in, not when a fact changes."
