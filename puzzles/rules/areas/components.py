"""The pieces that an area is built of."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from puzzles.rules.areas.conditions import (
    ALWAYS,
    FOR_COMPONENTS,
    FOR_LASERS,
    Condition,
    Count,
    Mod,
    Wait,
)
from puzzles.rules.boards.beams import Color
from puzzles.rules.entries.fields import AnyCase, Fields, Material, Position, Ref, widget
from puzzles.rules.entries.sounds import Sound
from puzzles.rules.space import Block, Face

Kind = Literal[
    "LASER_SENDER", "LASER_SOLIDIFIER", "REDSTONE_BLOCK", "APPEARING_BLOCK", "DISAPPEARING_BLOCK",
    "ELEVATOR", "MUSIC_BLOCK", "LASER_RECEIVER", "REDSTONE_SENSOR", "LOCK", "BURNABLE_BLOCK",
    "BONUS", "PRESSURE_PLATE", "CUBE_DISTRIBUTOR", "CUBE_BUTTON", "MIRROR", "KEY_CHEST",
]  # fmt: skip

#: The kinds that take a condition, with the mods that each may use.
MODS: dict[Kind, tuple[Mod, ...]] = {
    "LASER_SENDER": FOR_LASERS, "LASER_SOLIDIFIER": FOR_LASERS, "REDSTONE_BLOCK": FOR_COMPONENTS,
    "APPEARING_BLOCK": FOR_COMPONENTS, "DISAPPEARING_BLOCK": FOR_COMPONENTS,
    "ELEVATOR": FOR_COMPONENTS, "MUSIC_BLOCK": FOR_COMPONENTS, "CUBE_DISTRIBUTOR": FOR_COMPONENTS,
}  # fmt: skip
#: With no condition these are active, and the others never are.
ON_BY_DEFAULT: tuple[Kind, ...] = ("LASER_SENDER", "LASER_SOLIDIFIER", "CUBE_DISTRIBUTOR")
#: The kinds whose state a condition can follow.
TARGETS: tuple[Kind, ...] = (
    *(kind for kind in MODS if kind != "CUBE_DISTRIBUTOR"),
    "LASER_RECEIVER", "REDSTONE_SENSOR", "LOCK", "BURNABLE_BLOCK", "BONUS", "PRESSURE_PLATE",
)  # fmt: skip
#: The kind whose active members each mod counts.
COUNTED: dict[Mod, Kind] = {
    "LASER_RECEIVERS": "LASER_RECEIVER", "REDSTONE_SENSORS": "REDSTONE_SENSOR", "LOCKS": "LOCK",
    "PRESSURE_PLATES": "PRESSURE_PLATE", "BONUS": "BONUS",
}  # fmt: skip

_USUAL_MATERIALS: dict[Kind, str] = {
    "LASER_SENDER": "{}_CONCRETE", "LASER_SOLIDIFIER": "PURPUR_BLOCK", "REDSTONE_BLOCK": "AIR",
    "APPEARING_BLOCK": "OBSIDIAN", "DISAPPEARING_BLOCK": "OBSIDIAN", "ELEVATOR": "IRON_BLOCK",
    "MUSIC_BLOCK": "JUKEBOX", "LASER_RECEIVER": "{}_STAINED_GLASS",
    "REDSTONE_SENSOR": "REDSTONE_LAMP", "LOCK": "LODESTONE", "BURNABLE_BLOCK": "{}_WOOL",
    "BONUS": "ENDER_CHEST", "PRESSURE_PLATE": "LIGHT_GRAY_CARPET", "CUBE_DISTRIBUTOR": "DROPPER",
    "CUBE_BUTTON": "RED_TERRACOTTA", "MIRROR": "WHITE_STAINED_GLASS", "KEY_CHEST": "CHEST",
}  # fmt: skip
#: What a component's block turns into, by its kind and whether it is active.
_CHANGED_MATERIALS: dict[tuple[Kind, bool], str] = {
    ("REDSTONE_BLOCK", True): "REDSTONE_BLOCK", ("LASER_RECEIVER", True): "REDSTONE_BLOCK",
    ("APPEARING_BLOCK", False): "AIR", ("DISAPPEARING_BLOCK", True): "AIR",
    ("BURNABLE_BLOCK", False): "AIR", ("LOCK", True): "EMERALD_BLOCK",
}  # fmt: skip
_RULES: dict[str, Any] = {
    "x-mods": {kind: list(mods) for kind, mods in MODS.items()},
    "x-on-by-default": list(ON_BY_DEFAULT),
    "x-targets": list(TARGETS),
    "x-counted": COUNTED,
}


def _of(*kinds: Kind, **hints: Any) -> Any:
    """Field metadata that names the kinds for which a field means something."""
    return Field(json_schema_extra={"x-kinds": list(kinds), **hints})


class AreaRef(Ref):
    role = "area"


class AreaComponent(Fields):
    model_config = ConfigDict(json_schema_extra=_RULES)

    id: Annotated[str, Field(max_length=64, pattern=r"^[^\x00]*$")] = ""
    """Its name within the area. Players' bonuses and keys are remembered by it."""
    kind: Annotated[Kind, AnyCase] = "DISAPPEARING_BLOCK"
    """What it does."""
    position: Position = Position()
    """The hub places its block here."""
    condition: Annotated[Condition | None, _of(*MODS, **{"x-widget": "condition"})] = None
    """When it is active. With none, a sender, a solidifier or a distributor always is."""
    material: Material | None = None
    """Its block. Blank is the usual one of its kind."""
    color: Annotated[Color, AnyCase, _of("LASER_SENDER", "LASER_RECEIVER", "BURNABLE_BLOCK")] = (
        "RED"
    )
    """The colour that it sends, or that the beams which hit it must add up to."""
    any_color: Annotated[bool, _of("LASER_RECEIVER", "BURNABLE_BLOCK")] = False
    """Whether any beam will do."""
    direction: Annotated[Face, AnyCase, _of("LASER_SENDER", "MIRROR")] = "NORTH"
    """The way it sends a beam."""
    rotatable: Annotated[bool, _of("MIRROR")] = True
    """Whether a right click turns the mirror."""
    senders: Annotated[tuple[str, ...], _of("LASER_SOLIDIFIER")] = ()
    """The ids of the senders whose beams become glass. Empty is all of them."""
    output: Annotated[Position, _of("LASER_RECEIVER", "PRESSURE_PLATE")] = Position()
    """A block that is redstone while this is active, and air otherwise."""
    activable_by_players: Annotated[bool, _of("PRESSURE_PLATE")] = False
    """Whether a player presses the plate, as a cube does."""
    rise: Annotated[
        int, Field(ge=-384, le=384), widget("number", unit="blocks"), _of("ELEVATOR")
    ] = 3
    """How far the elevator goes up while it is active, or down if negative."""
    sound: Annotated[Sound, _of("MUSIC_BLOCK")] = Sound.named("music_disc.otherside")
    """Played to everyone inside while the block is active."""
    repeat_after: Annotated[Wait, _of("MUSIC_BLOCK")] = 0
    """When the music starts again. 0 plays it once."""
    stop_on_exit: Annotated[bool, _of("MUSIC_BLOCK")] = True
    """Whether the music stops for a player who leaves."""
    distributor: Annotated[str, _of("CUBE_BUTTON")] = ""
    """The id of the distributor that the button works. Blank is the first."""
    lock: Annotated[str, _of("KEY_CHEST")] = ""
    """The id of the lock that the chest's key fits. Blank is the first."""
    lock_area: Annotated[AreaRef, _of("KEY_CHEST")] = AreaRef()
    """The area of that lock, if it is another. A player keeps such a key until it is used up."""
    keys: Annotated[Count, _of("LOCK")] = 0
    """How many different keys open the lock. 0 is one from each of its chests."""
    uses_up_keys: Annotated[bool, _of("LOCK")] = False
    """Whether opening it takes the keys that came from other areas."""

    @property
    def block(self) -> Block:
        return self.position.block

    @property
    def rule(self) -> Condition | None:
        """The condition that it goes by."""
        if self.kind not in MODS:
            return None
        return self.condition or (ALWAYS if self.kind in ON_BY_DEFAULT else None)

    @property
    def shaft(self) -> list[Block]:
        """The cells that its block can be in."""
        rise = self.rise if self.kind == "ELEVATOR" else 0
        return [self.block.shifted(0, dy, 0) for dy in range(min(rise, 0), max(rise, 0) + 1)]

    @property
    def outlet(self) -> Block | None:
        gives = self.kind in ("LASER_RECEIVER", "PRESSURE_PLATE") and self.output.world
        return self.output.block if gives else None

    def material_when(self, active: bool) -> str:
        changed = _CHANGED_MATERIALS.get((self.kind, active))
        return changed or self.material or _USUAL_MATERIALS[self.kind].format(self.color)

    def accepts(self, color: Color | None) -> bool:
        return color is not None and (self.any_color or color == self.color)
