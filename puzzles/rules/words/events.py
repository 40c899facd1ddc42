"""What a server with the feature ``words`` reports."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from puzzles.rules.events import Key, PlayerId, ReportedBlock

Dimension = Literal["overworld", "nether", "end"]
StructureKind = Literal["fortress", "bastion"]
Level = Annotated[int, Field(ge=0, le=255)]


@dataclass(slots=True)
class Tool:
    """What is in the main hand. ``id`` is a custom item's."""

    material: Key
    id: Key = ""
    enchantments: dict[Key, Level] = field(default_factory=dict)


@dataclass(slots=True)
class Bounds:
    """A fortress or a bastion, by the lowest corner of its bounding box."""

    kind: StructureKind
    low: ReportedBlock


@dataclass(slots=True)
class ReportedTile:
    """One of the game's blocks. ``protected``: this player may not break it."""

    block: ReportedBlock
    id: Key
    protected: bool = False


Tiles = Annotated[list[ReportedTile], Field(max_length=400)]


@dataclass(slots=True)
class Whereabouts:
    """The dimension that a player is in, and the structure, if any."""

    player: PlayerId
    dimension: Dimension
    structure: Bounds | None = None
    type: Literal["whereabouts"] = "whereabouts"


@dataclass(slots=True)
class Mine:
    """A player broke one of the listed woods, and the server held its drop back."""

    player: PlayerId
    block: ReportedBlock
    material: Key
    tool: Tool
    protected: bool = False
    type: Literal["mine"] = "mine"


@dataclass(slots=True)
class Strike:
    """A player hit one of the game's blocks. ``blocks`` is it and the rows that run through it."""

    player: PlayerId
    block: ReportedBlock
    tool: Tool
    blocks: Tiles
    type: Literal["strike"] = "strike"


@dataclass(slots=True)
class BlocksTaken:
    """The server has removed what a ``take_blocks`` asked for."""

    player: PlayerId
    ticket: Annotated[str, StringConstraints(max_length=1000)]
    blocks: Annotated[Tiles, Field(min_length=1)]
    type: Literal["blocks_taken"] = "blocks_taken"


@dataclass(slots=True)
class BedExploded:
    """A bed that a player clicked has exploded."""

    player: PlayerId
    block: ReportedBlock
    material: Annotated[Key, StringConstraints(pattern=r"^[A-Z_]+_BED$")]
    type: Literal["bed_exploded"] = "bed_exploded"


@dataclass(slots=True)
class DragonDied:
    """An Ender Dragon died. ``ground`` is its world's highest block at X 5, Z 0."""

    ground: ReportedBlock
    type: Literal["dragon_died"] = "dragon_died"


WordEvent = Whereabouts | Mine | Strike | BlocksTaken | BedExploded | DragonDied
