"""How large an entry may be. One event is never split, so these bound what a server can cost."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from puzzles.rules.areas.layout import LONGEST_BEAM
from puzzles.rules.boards.laser_grid import LaserGrid
from puzzles.rules.catalog import Parsed
from puzzles.rules.entries.actions.commands import ConsoleCommand, PlayerCommand
from puzzles.rules.entries.areas import Area
from puzzles.rules.entries.entry import Foreign
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.problems import Path, Problem, error

TOO_LARGE = "too_large"
MOST_CELLS = 64 * 64
#: In any other list of a puzzle's.
MOST_PIECES = 500
MOST_SENDERS = 250
#: The blocks that all beams could run, in a Laser Grid, and as glass in an area.
MOST_BEAM = 16_384
MOST_GLASS = 4096
#: An area with cubes has its server report every block in it.
MOST_CHUNKS = 256
MOST_COMMANDS = 500
LONGEST_TEXT = 32_767
_REMEDY = "Make it smaller, or split it into several entries."

#: Where, how many, the limit, and of what.
_Size = tuple[Path, int, int, str]


@lru_cache(maxsize=10_000)
def size_problems(parsed: Parsed) -> tuple[Problem, ...]:
    return tuple(
        error(TOO_LARGE, path, f"It has {size:,} {what}, and the limit is {limit:,}. {_REMEDY}")
        for path, size, limit, what in _sizes(parsed)
        if size > limit
    )


def _sizes(parsed: Parsed) -> Iterator[_Size]:
    entry = parsed.entry
    if entry is None or isinstance(entry, Foreign):
        return
    yield from _texts(parsed.data, ())
    if isinstance(entry, Puzzle):
        for name, field in type(entry).model_fields.items():
            if isinstance(items := getattr(entry, name), tuple):
                limit, what = (MOST_CELLS, "cells") if name == "pattern" else (MOST_PIECES, "items")
                yield (field.alias or name,), len(items), limit, what
    if isinstance(entry, LaserGrid):
        blocks = len(entry.emitters) * entry.beam_length
        yield ("maxBeamLength",), blocks, MOST_BEAM, "blocks of beam over all its emitters"
    if isinstance(entry, ConsoleCommand | PlayerCommand):
        yield ("command",), len(entry.command.splitlines()), MOST_COMMANDS, "lines"
    if isinstance(entry, Area):
        yield from _area_sizes(entry)


def _area_sizes(area: Area) -> Iterator[_Size]:
    senders, solidifiers = area.of_kind("LASER_SENDER"), area.of_kind("LASER_SOLIDIFIER")
    yield ("components",), len(senders), MOST_SENDERS, "laser senders"
    low, high = area.box
    side = min(max(high.x - low.x, high.y - low.y, high.z - low.z), LONGEST_BEAM)
    named = {key for each in solidifiers for key in each.senders}
    takes_all = any(not each.senders for each in solidifiers)
    glass = side * sum(takes_all or each.id in named for each in senders)
    yield ("components",), glass, MOST_GLASS, "blocks of beam that could become glass"
    if area.of_kind("CUBE_DISTRIBUTOR"):
        chunks = ((high.x >> 4) - (low.x >> 4) + 1) * ((high.z >> 4) - (low.z >> 4) + 1)
        yield ("to",), chunks, MOST_CHUNKS, "chunks in which cubes can fall"


def _texts(value: Any, path: Path) -> Iterator[_Size]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts(item, (*path, key))
    elif isinstance(value, str) and path[-1] != "bytes":
        yield path, len(value), LONGEST_TEXT, "characters"
