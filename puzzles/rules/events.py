"""What a game server reports. These types are also the protocol's schema."""

import re
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from pydantic import (
    AfterValidator,
    Field,
    GetCoreSchemaHandler,
    GetPydanticSchema,
    StringConstraints,
)
from pydantic_core import CoreSchema
from typing_extensions import TypedDict

from puzzles.rules.entries.items import Stack
from puzzles.rules.space import WORLD_EDGE, Block, Face

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_UUID = r"^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$"
_LONGEST_KEY = 200
_InWorld = Annotated[float, Meta(ge=-WORLD_EDGE, le=WORLD_EDGE)]

PlayerId = Annotated[str, StringConstraints(pattern=_UUID, to_lower=True)]
Key = Annotated[str, StringConstraints(max_length=_LONGEST_KEY, pattern=r"^[^\x00]*$")]
PlayerName = Annotated[
    str, StringConstraints(max_length=64), AfterValidator(lambda name: _CONTROLS.sub(" ", name))
]
Coordinate = Annotated[float, Field(ge=-WORLD_EDGE, le=WORLD_EDGE)]
Whole = Annotated[int, Field(ge=-WORLD_EDGE, le=WORLD_EDGE)]
GameMode = Literal["SURVIVAL", "ADVENTURE", "CREATIVE", "SPECTATOR"]
EffectId = Annotated[int, Field(ge=0, le=2**53)]


class BlockAddress(TypedDict):
    """A block's world and whole coordinates."""

    world: Key
    x: Whole
    y: Whole
    z: Whole


ReportedBlock = Annotated[
    Block,
    GetPydanticSchema(
        lambda _, handler: handler.generate_schema(
            Annotated[BlockAddress, AfterValidator(lambda address: Block(**address))]
        )
    ),
]


class Position(TypedDict):
    """An exact place in a world."""

    world: Key
    x: Coordinate
    y: Coordinate
    z: Coordinate


class Point(Struct, gc=False):
    """A ``Position`` that msgspec can make, as it does for each move."""

    world: Annotated[str, Meta(max_length=_LONGEST_KEY)]
    x: _InWorld
    y: _InWorld
    z: _InWorld

    @classmethod
    def __get_pydantic_core_schema__(cls, _: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return handler.generate_schema(Annotated[Position, AfterValidator(lambda at: cls(**at))])

    @property
    def block(self) -> Block:
        return Block.containing(self.world, self.x, self.y, self.z)


@dataclass(slots=True)
class Join:
    """A player is online. A repeat only updates name, position and groups."""

    player: PlayerId
    name: PlayerName
    position: Point
    groups: dict[Key, Key | None] = field(default_factory=dict)
    type: Literal["join"] = "join"
    mode: GameMode | None = None


@dataclass(slots=True)
class Mode:
    """A player's game mode changed. Until it is reported, they count as in survival."""

    player: PlayerId
    mode: GameMode
    type: Literal["mode"] = "mode"


@dataclass(slots=True)
class Move:
    """A player entered another block or world."""

    player: PlayerId
    position: Point
    type: Literal["move"] = "move"


@dataclass(slots=True)
class Click:
    """A player clicked a block, or the item frame that hangs in it."""

    player: PlayerId
    block: ReportedBlock
    button: Literal["left", "right"] = "right"
    face: Face | None = None
    facing: Face | None = None
    held: Stack | None = None
    type: Literal["click"] = "click"


@dataclass(slots=True)
class Place:
    """A player tried to put the held block into a cell."""

    player: PlayerId
    block: ReportedBlock
    held: Stack
    type: Literal["place"] = "place"


@dataclass(slots=True)
class Drop:
    """An item that a player dropped has moved to a new place."""

    player: PlayerId
    entity: Key
    item: Stack
    position: Point
    type: Literal["drop"] = "drop"


@dataclass(slots=True)
class Pickup:
    """A player picked up an item from the ground."""

    player: PlayerId
    item: Stack
    position: Point
    type: Literal["pickup"] = "pickup"


@dataclass(slots=True)
class Taken:
    """The server has removed what a ``take_item`` asked for. ``free``: creative mode kept it."""

    player: PlayerId
    ticket: Annotated[str, StringConstraints(max_length=1000)]
    item: Stack
    free: bool = False
    type: Literal["taken"] = "taken"


@dataclass(slots=True)
class Command:
    """A player ran a command; ``line`` is what follows ``/typewriter``."""

    player: PlayerId
    line: Annotated[str, StringConstraints(max_length=1000, pattern=r"^[^\x00]*$")]
    permissions: list[str] = field(default_factory=list)
    type: Literal["command"] = "command"


@dataclass(slots=True)
class Death:
    """A player died."""

    player: PlayerId
    type: Literal["death"] = "death"


@dataclass(slots=True)
class Respawn:
    """A dead player is back."""

    player: PlayerId
    position: Point
    type: Literal["respawn"] = "respawn"


@dataclass(slots=True)
class Quit:
    """A player left this server."""

    player: PlayerId
    type: Literal["quit"] = "quit"


@dataclass(slots=True)
class Admit:
    """The server's own audience filters let a player into a puzzle, or no longer do."""

    player: PlayerId
    puzzle: Key
    admitted: bool = True
    type: Literal["admit"] = "admit"


@dataclass(slots=True)
class Values:
    """New values, for one player, of what ``watch`` asked for."""

    player: PlayerId
    placeholders: dict[Key, Annotated[str, StringConstraints(max_length=1000)]] = field(
        default_factory=dict
    )
    variables: dict[Key, Any] = field(default_factory=dict)
    type: Literal["values"] = "values"


@dataclass(slots=True)
class Trigger:
    """The server triggers an entry for a player, as another extension would."""

    player: PlayerId
    entry: Key
    type: Literal["trigger"] = "trigger"


@dataclass(slots=True)
class RealBlock:
    """A block of the real world that is not air."""

    block: ReportedBlock
    material: Key
    solid: bool = True
    powered: bool = False


@dataclass(slots=True)
class RealFrame:
    """An item frame, by the block that it hangs in."""

    block: ReportedBlock
    item: Key | None = None
    rotation: Annotated[int, Field(ge=0, le=7)] = 0


@dataclass(slots=True)
class Survey:
    """All that is in a box within one chunk. It replaces what was known of that box."""

    low: ReportedBlock
    high: ReportedBlock
    blocks: list[RealBlock] = field(default_factory=list)
    frames: list[RealFrame] = field(default_factory=list)
    loaded: bool = True
    type: Literal["survey"] = "survey"


@dataclass(slots=True)
class Undelivered:
    """An effect could not be applied, since its player had left."""

    id: EffectId
    type: Literal["undelivered"] = "undelivered"


@dataclass(slots=True)
class Captured:
    """The block that a player clicked after a ``capture``."""

    player: PlayerId
    request: Annotated[int, Field(ge=0, le=2**53)]
    block: ReportedBlock
    type: Literal["captured"] = "captured"


#: What a board can react to.
Input = Click | Place | Drop | Pickup
PlayerEvent = (
    Join | Mode | Move | Input | Taken | Command | Death | Respawn | Quit | Admit | Values | Trigger
)
Event = PlayerEvent | Survey | Undelivered | Captured


class BadEventError(Exception):
    """An event that is well formed but cannot apply. It is reported and skipped."""
