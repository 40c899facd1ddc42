"""Where everything in the temple is. A nave runs north, with four chapels a side and a sanctum."""

from typing import NamedTuple

from puzzles.rules.space import Block, Box

WORLD = "world"
#: The height of the floor's blocks. Players stand one above.
FLOOR = 63
#: From the middle of a chapel to its walls.
HALF = 5


def spot(x: int, z: int, height: int = 1) -> Block:
    return Block(WORLD, x, FLOOR + height, z)


class Chapel(NamedTuple):
    #: 1 is east of the nave, and -1 west.
    side: int
    row: int
    color: str

    def at(self, depth: int, south: int, height: int = 1) -> Block:
        """A block, counted from the chapel's middle: away from the nave, and southward."""
        return spot(self.side * (9 + depth), south - HALF - 2 * HALF * self.row, height)


LEVER_HALL, LOCK_HALL = Chapel(-1, 0, "ORANGE"), Chapel(1, 0, "YELLOW")
PUSH_HALL, MEMORY_HALL = Chapel(-1, 1, "GREEN"), Chapel(1, 1, "PURPLE")
LASER_HALL, MOSAIC_HALL = Chapel(-1, 2, "RED"), Chapel(1, 2, "BLUE")
FRAME_HALL, PLATE_HALL = Chapel(-1, 3, "CYAN"), Chapel(1, 3, "PINK")
CHAPELS = (
    LEVER_HALL, LOCK_HALL, PUSH_HALL, MEMORY_HALL, LASER_HALL, MOSAIC_HALL, FRAME_HALL, PLATE_HALL,
)  # fmt: skip

SPAWN = spot(0, 5)
ALTAR = spot(0, -46)
OFFERING = "AMETHYST_SHARD"

#: Each lever with its turn, which the gold above it counts out.
LEVERS = {LEVER_HALL.at(depth, 4, 2): turn for depth, turn in ((0, 1), (2, 2), (4, 0))}

DIGITS = {
    LOCK_HALL.at(4, south, 2): f"{color}_CONCRETE"
    for south, color in ((-3, "RED"), (-1, "LIME"), (1, "LIGHT_BLUE"), (3, "WHITE"))
}
#: Laid into the floor, from the door to the digits.
CODE = (2, 0, 3, 0)

BUTTONS = {
    MEMORY_HALL.at(4, south, height): f"{color}_CONCRETE"
    for south, height, color in ((-1, 3, "RED"), (1, 3, "YELLOW"), (-1, 1, "BLUE"), (1, 1, "LIME"))
}

STONES = PUSH_HALL.at(-1, -1), PUSH_HALL.at(-1, 1), PUSH_HALL.at(1, 0)
HOLES = PUSH_HALL.at(3, -2), PUSH_HALL.at(3, 2), PUSH_HALL.at(4, 0)
PUSH_PILLARS = PUSH_HALL.at(1, -1), PUSH_HALL.at(1, 2), PUSH_HALL.at(2, -2)

#: Each with its colour and its direction.
EMITTERS = {LASER_HALL.at(-1, -4): ("RED", "SOUTH"), LASER_HALL.at(0, 4): ("BLUE", "NORTH")}
MIRRORS = {
    LASER_HALL.at(-1, -1): "EAST",
    LASER_HALL.at(2, -1): "NORTH",
    LASER_HALL.at(2, 2): "EAST",
    LASER_HALL.at(0, -2): "NORTH",
}
RECEIVERS = {LASER_HALL.at(4, 2): "RED", LASER_HALL.at(4, -2): "BLUE"}

MOSAIC_CORNER = MOSAIC_HALL.at(1, -1)
MOSAIC = (
    "AIR", "BLUE_WOOL", "AIR",
    "BLUE_WOOL", "YELLOW_WOOL", "BLUE_WOOL",
    "AIR", "BLUE_WOOL", "AIR",
)  # fmt: skip

#: Each with the angle at which its arrow points at the gold between them.
FRAMES = {FRAME_HALL.at(4, 1, 2): 1, FRAME_HALL.at(4, -1, 2): 5}

PLATES = PLATE_HALL.at(2, -2), PLATE_HALL.at(2, 2)

#: East and west of the porch. The treasury's far wall, with its gate, is part of it.
TREASURY, CLOISTER = Box(spot(8, 3), spot(16, 7, 4)), Box(spot(-15, 3), spot(-8, 7, 4))
GATE = spot(16, 5), spot(16, 5, 2)
CUBE_BUTTON, CUBE, CUBE_PLATE = spot(8, 3), spot(10, 3), spot(10, 7)
SENDER, TREASURY_MIRROR, HOARD = spot(12, 3), spot(12, 6), spot(15, 3)
LAMP = spot(-14, 5)
