"""What a puzzle needs to find in the real world, and what is said where it does not."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import NamedTuple

from puzzles.rules.problems import Path
from puzzles.rules.space import Block
from puzzles.rules.terrain import Terrain

Test = Callable[[Terrain, Block], bool]
#: The codes of a need without which nobody can solve the puzzle, and of any other.
MISSING_BLOCK, MISPLACED = "missing_block", "misplaced"
_NEXT_DOOR = sorted(product((0, -1, 1), repeat=3), key=lambda step: sum(map(abs, step)))[1:]


class Need(NamedTuple):
    """A kind of need. A puzzle pairs it with its positions in ``Puzzle.world_needs``."""

    #: A sentence, in which ``{at}`` is the block and ``{found}`` is what is there.
    complaint: str
    is_met: Test
    #: What a fix moves the position to, if it is next door, and the test for that.
    sought: str = ""
    is_sought: Test | None = None
    code: str = MISSING_BLOCK


class Needed(NamedTuple):
    need: Need
    #: The position's field.
    path: Path
    block: Block


def ending_in(*endings: str) -> Test:
    """The test for a material, such as any whose name ends in ``_BUTTON``."""
    return lambda terrain, at: bool((real := terrain.at(at)) and real.material.endswith(endings))


def is_empty(terrain: Terrain, block: Block) -> bool:
    return terrain.at(block) is None


def is_filled(terrain: Terrain, block: Block) -> bool:
    return terrain.at(block) is not None


def has_frame(terrain: Terrain, block: Block) -> bool:
    return terrain.frame(block) is not None


def found_at(terrain: Terrain, block: Block) -> str:
    """In words, such as "oak planks"."""
    real = terrain.at(block)
    return real.material.lower().replace("_", " ") if real else "air"


def unmet(
    needs: Iterable[Needed], terrain: Terrain, is_known: Callable[[Block], bool], taken: set[Block]
) -> Iterator[tuple[Needed, Block | None]]:
    """Each field's first, with the nearest block next door that would do and is not ``taken``."""
    said: set[Path] = set()
    for needed in needs:
        need, path, block = needed
        if path in said or not is_known(block) or need.is_met(terrain, block):
            continue
        said.add(path)
        test = need.is_sought or need.is_met
        free = (at for step in _NEXT_DOOR if (at := block.shifted(*step)) not in taken)
        fitting = (at for at in free if need.sought and is_known(at) and test(terrain, at))
        if better := next(fitting, None):
            taken.add(better)
        yield needed, better
