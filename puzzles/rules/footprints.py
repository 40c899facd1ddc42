"""The parts of a world on which an entry stands, or depends."""

from collections.abc import Iterator
from contextlib import suppress

from pydantic import ValidationError

from puzzles.rules.areas.layout import Layout
from puzzles.rules.entries.areas import Area
from puzzles.rules.entries.entry import Entry, Foreign
from puzzles.rules.entries.fields import Position
from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.rulebook import board_for
from puzzles.rules.space import Block, Box


def positions_of(entry: Entry) -> list[Block]:
    """The block of each position that is set and names a world."""
    if isinstance(entry, Foreign):
        found = list(_raw_positions(entry.data))
    else:
        found = [position for _, position in entry.values_of(Position)]
    return [each.block for each in found if each.is_set and each.world]


def boxes_of(entry: Puzzle | Area) -> list[Box]:
    """All that its rules and its solver read. While it has an error, that is only its pieces."""
    blocks = (*entry.anchors, *entry.blocks) if isinstance(entry, Puzzle) else entry.anchors
    boxes = [Box(block, block).grown(1, 1) for block in blocks]
    if all(problem.severity != "error" for problem in entry.problems({})):
        rules = board_for(entry) if isinstance(entry, Puzzle) else Layout(entry, {entry.id: entry})
        boxes += rules.watched()
    return boxes


def _raw_positions(data: object) -> Iterator[Position]:
    waiting = [data]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict) and value.keys() >= {"world", "x", "y", "z"}:
            with suppress(ValidationError):
                yield Position.model_validate(value)
        elif isinstance(value, dict | list):
            waiting += value.values() if isinstance(value, dict) else value
