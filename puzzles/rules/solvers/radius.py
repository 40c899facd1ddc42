"""Whether a player can get to every piece without leaving the radius, which ends their session."""

from collections.abc import Collection, Iterator, Sequence
from math import ceil, dist

from puzzles.rules.entries.puzzle import Puzzle
from puzzles.rules.problems import Correction
from puzzles.rules.solvers.answers import NoSolution, Undecided
from puzzles.rules.space import Block

Spot = tuple[float, float, float]
#: From a player's feet to the centre of the furthest block that they can click.
_ARM = 7
#: How far two ranges must overlap, for a player to walk from one into the other.
_OVERLAP = 2


def out_of_range(
    puzzle: Puzzle, blocks: Collection[Block], *, is_forced: bool, may_leave: bool
) -> NoSolution | Undecided | None:
    """Why a solution that uses these blocks cannot be played.

    It ``is_forced`` if every solution uses them. One who ``may_leave`` keeps their progress.
    """
    radius = puzzle.activation_radius
    if radius <= 0 or not blocks:
        return None
    spots = [(each.x, each.y, each.z) for each in puzzle.positions.values()]

    def furthest(step: float) -> tuple[float, Block]:
        regions = [spots] if may_leave else _regions(spots, step)
        return min(_furthest_from(region, blocks, radius) for region in regions)

    distance, block = furthest(2 * radius - _OVERLAP)
    if distance <= radius:
        return None
    path, needed = ("activationRadius",), ceil(distance) + _OVERLAP
    correction = Correction(f"Set the radius to {needed}", path, needed)
    if radius < 1:
        reason = f"A player can hardly stay within an activation radius of {radius:g}."
        if distance <= _ARM:
            return Undecided(reason, path, correction)
    start = "the rest of the puzzle" if block in puzzle.anchors else "where the radius is measured"
    reason = (
        f"The block at {block} is {distance:.3g} blocks from {start}, and the activation radius "
        f"is {radius:g}. A player who walks there leaves the puzzle and loses their progress."
    )
    if is_forced and furthest(2 * radius)[0] > radius + _ARM:
        return NoSolution(reason, path, correction)
    return Undecided(reason, path, correction)


def _regions(spots: Sequence[Spot], step: float) -> Iterator[list[Spot]]:
    """The sets of spots that are joined by steps no longer than this."""
    left = list(spots)
    while left:
        region = [left.pop(0)]
        for spot in region:
            region += [other for other in left if dist(spot, other) <= step]
            left = [other for other in left if dist(spot, other) > step]
        yield region


def _furthest_from(
    region: Sequence[Spot], blocks: Collection[Block], radius: float
) -> tuple[float, Block]:
    """Distances within the radius are not worked out exactly."""

    def distance(block: Block) -> float:
        centre = block.centre
        near = dist(centre, region[0])
        return near if near <= radius else min(dist(centre, spot) for spot in region)

    return max((distance(block), block) for block in blocks)
