"""Blocks, boxes and directions."""

from collections.abc import Iterable, Iterator
from math import floor, inf, prod
from typing import Literal, NamedTuple, Self

from typing_extensions import TypedDict

Face = Literal["NORTH", "EAST", "SOUTH", "WEST", "UP", "DOWN"]
Step = tuple[int, int, int]
Chunk = tuple[str, int, int]

STEPS: dict[Face, Step] = {
    "NORTH": (0, 0, -1),
    "EAST": (1, 0, 0),
    "SOUTH": (0, 0, 1),
    "WEST": (-1, 0, 0),
    "UP": (0, 1, 0),
    "DOWN": (0, -1, 0),
}
OPPOSITE: dict[Face, Face] = {
    "NORTH": "SOUTH", "EAST": "WEST", "SOUTH": "NORTH", "WEST": "EAST", "UP": "DOWN", "DOWN": "UP",
}  # fmt: skip
#: The level directions, clockwise.
COMPASS: tuple[Face, ...] = ("NORTH", "EAST", "SOUTH", "WEST")
WORLD_EDGE = 30_000_000


class BlockJson(TypedDict):
    """A block's world and whole coordinates."""

    world: str
    x: int
    y: int
    z: int


class Block(NamedTuple):
    world: str
    x: int
    y: int
    z: int

    @classmethod
    def containing(cls, world: str, x: float, y: float, z: float) -> Self:
        return cls(world, floor(x), floor(y), floor(z))

    @property
    def chunk(self) -> Chunk:
        return self.world, self.x >> 4, self.z >> 4

    @property
    def centre(self) -> tuple[float, float, float]:
        return self.x + 0.5, self.y + 0.5, self.z + 0.5

    def shifted(self, dx: int, dy: int, dz: int) -> "Block":
        return Block(self.world, self.x + dx, self.y + dy, self.z + dz)

    def beside(self, face: Face) -> "Block":
        world, x, y, z = self
        dx, dy, dz = STEPS[face]
        return Block(world, x + dx, y + dy, z + dz)

    def json(self) -> BlockJson:
        return {"world": self.world, "x": self.x, "y": self.y, "z": self.z}

    def __str__(self) -> str:
        return f"{self.x} {self.y} {self.z}"


class Box(NamedTuple):
    """The blocks between two corners, both included."""

    low: Block
    high: Block

    @classmethod
    def around(cls, blocks: Iterable[Block], margin: int = 0) -> Self:
        worlds, xs, ys, zs = zip(*blocks, strict=True)
        return cls(
            Block(worlds[0], min(xs) - margin, min(ys), min(zs) - margin),
            Block(worlds[0], max(xs) + margin, max(ys), max(zs) + margin),
        )

    @classmethod
    def sized(cls, low: Block, size: Step) -> Self:
        return cls(low, low.shifted(size[0] - 1, size[1] - 1, size[2] - 1))

    @property
    def size(self) -> Step:
        low, high = self
        return high.x - low.x + 1, high.y - low.y + 1, high.z - low.z + 1

    @property
    def volume(self) -> int:
        return prod(self.size)

    def grown(self, across: int, up: int) -> "Box":
        low, high = self
        return Box(low.shifted(-across, -up, -across), high.shifted(across, up, across))

    def overlap(self, other: "Box") -> "Box | None":
        """What two boxes of one world have in common."""
        low = Block(self.low.world, *map(max, self.low[1:], other.low[1:]))
        high = Block(self.low.world, *map(min, self.high[1:], other.high[1:]))
        return Box(low, high) if low.x <= high.x and low.y <= high.y and low.z <= high.z else None

    def without(self, other: "Box") -> Iterator["Box"]:
        """What is left of this box outside another, as six boxes at most."""
        if (cut := self.overlap(other)) is None:
            yield self
            return
        world, low, high = self.low.world, list(self.low[1:]), list(self.high[1:])
        for axis in (1, 2, 0):
            start, end = cut.low[1:][axis], cut.high[1:][axis]
            sides = (low[axis], start - 1), (end + 1, high[axis])
            for first, last in sides:
                low[axis], high[axis] = first, last
                if first <= last:
                    yield Box(Block(world, *low), Block(world, *high))
            low[axis], high[axis] = start, end

    def holds(self, block: Block) -> bool:
        low, high = self
        return (
            block.world == low.world
            and low.x <= block.x <= high.x
            and low.y <= block.y <= high.y
            and low.z <= block.z <= high.z
        )

    def distance(self, block: Block) -> float:
        """How many blocks outside it a block lies, along the axis on which that is most."""
        low, high = self
        if block.world != low.world:
            return inf
        spans = zip(block[1:], low[1:], high[1:], strict=True)
        return max(max(a - n, n - b, 0) for n, a, b in spans)

    def chunks(self) -> Iterator[Chunk]:
        low, high = self
        for x in range(low.x >> 4, (high.x >> 4) + 1):
            for z in range(low.z >> 4, (high.z >> 4) + 1):
                yield low.world, x, z

    def within(self, chunk: Chunk) -> "Box":
        """The part of this box that lies in one of its chunks."""
        low, high = self
        world, x, z = chunk
        return Box(
            Block(world, max(low.x, x * 16), low.y, max(low.z, z * 16)),
            Block(world, min(high.x, x * 16 + 15), high.y, min(high.z, z * 16 + 15)),
        )
