"""Where entries stand: outside the world, or on the blocks of another."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice

from puzzles.rules import catalog
from puzzles.rules.entries.actions.world import SetBlock
from puzzles.rules.entries.areas import Area
from puzzles.rules.entries.entry import Entry
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.flow.fact_values import exclude_each_other
from puzzles.rules.problems import Path, Problem, error, warning
from puzzles.rules.space import Block

OUTSIDE_WORLD = "outside_world"
_BORDER = 29_999_984
_OVERWORLD, _NETHER_AND_END = range(-64, 320), range(256)
#: The most that a data pack can make of a world.
_TALLEST = range(-2032, 2032)
#: Of the puzzles that take turns on one block, a further one is compared with this many.
_MOST_COMPARED = 8


@lru_cache(maxsize=20_000)
def world_problems(parsed: catalog.Parsed) -> tuple[Problem, ...]:
    """The worst one only, since a puzzle's pieces are misplaced together."""
    entry, blocks = parsed.entry, _blocks_of(parsed)
    if isinstance(entry, SetBlock):
        blocks = {entry.location.block: ("location",)}
    elif isinstance(entry, Area) and entry.from_.world:
        # An area may well reach past the world's top or bottom, if some of it is inside.
        low, high = entry.box
        ends = zip(low[1:], high[1:], strict=True)
        nearest = Block(low.world, *(min(max(0, start), end) for start, end in ends))
        blocks = {nearest: ("from",)} | dict(blocks)
    report = warning if isinstance(entry, SetBlock) else error
    for block, path in blocks.items():
        if max(abs(block.x + 0.5), abs(block.z + 0.5)) > _BORDER:
            message = f"Block {block} is beyond the world border, which is at {_BORDER:,} at most."
            return (report(OUTSIDE_WORLD, path, message),)
        if block.y not in _TALLEST:
            return (report(OUTSIDE_WORLD, path, _too_high_or_low(block)),)
    for block, path in blocks.items():
        if block.y not in _heights(block.world):
            message = f"{_too_high_or_low(block)} This works only if a data pack has changed that."
            return (warning(OUTSIDE_WORLD, path, message),)
    return ()


def _heights(world: str) -> range:
    return _NETHER_AND_END if world.endswith(("_nether", "the_end")) else _OVERWORLD


def _too_high_or_low(block: Block) -> str:
    heights = _heights(block.world)
    return (
        f"Height {block.y} is outside the world, "
        f"whose blocks run from {heights[0]} to {heights[-1]}."
    )


def overlaps(running: Mapping[int, catalog.Parsed]) -> Iterator[tuple[int, Problem]]:
    """Each puzzle or area that uses a block of an earlier one, with its index."""
    users: dict[Block, list[Entry]] = defaultdict(list)
    for index, parsed in running.items():
        entry, blocks = parsed.entry, _blocks_of(parsed)
        if not (entry and blocks):
            continue
        met = {other.id: (other, block) for block in blocks for other in users.get(block, ())}
        for other, block in islice(met.values(), _MOST_COMPARED):
            if other.id != entry.id and not _take_turns(entry, other):
                message = (
                    f"{other.label} uses the block at {block} too, so a move in one "
                    "counts in the other, or hides it."
                )
                yield index, warning("shared_block", blocks[block], message)
                break
        for block in blocks:
            if len(users[block]) < _MOST_COMPARED:
                users[block].append(entry)


def _take_turns(one: Entry, other: Entry) -> bool:
    if isinstance(one, Puzzle) and isinstance(other, Puzzle):
        return exclude_each_other(one.criteria, other.criteria)
    return False


@lru_cache(maxsize=20_000)
def _blocks_of(parsed: catalog.Parsed) -> Mapping[Block, Path]:
    entry = parsed.entry
    if isinstance(entry, Puzzle):
        return entry.blocks
    parts = enumerate(entry.components if isinstance(entry, Area) else ())
    return {
        part.block: ("components", index, "position") for index, part in parts if part.block.world
    }
