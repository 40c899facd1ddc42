"""What a component, or an area's victory, waits for."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from puzzles.rules.entries.fields import AnyCase, Fields, Int, widget

Mod = Literal[
    "LASER_RECEIVERS", "PLAYERS", "REDSTONE_SENSORS", "LOCKS", "PRESSURE_PLATES", "TIME", "BONUS",
    "SERVER_BONUS", "COMPONENT_STATE", "NO_VICTORY", "ALWAYS", "REDSTONE", "VICTORY_AREA",
]  # fmt: skip

#: The mods that compare a number with a range, each with the highest bound that it takes.
RANGES: dict[Mod, int | None] = {
    "LASER_RECEIVERS": None, "PLAYERS": None, "REDSTONE_SENSORS": None, "LOCKS": None,
    "PRESSURE_PLATES": None, "TIME": 999, "BONUS": 99, "SERVER_BONUS": 99,
}  # fmt: skip
FOR_COMPONENTS: tuple[Mod, ...] = (*RANGES, "COMPONENT_STATE")
FOR_LASERS: tuple[Mod, ...] = ("ALWAYS", "REDSTONE", *FOR_COMPONENTS)
FOR_VICTORY: tuple[Mod, ...] = (
    "NO_VICTORY",
    "VICTORY_AREA",
    *(mod for mod in FOR_COMPONENTS if mod != "PLAYERS"),
)

Count = Annotated[Int, Field(ge=0)]
Wait = Annotated[float, Field(ge=0, le=86_400), widget("number", unit="seconds")]


class Condition(Fields):
    model_config = ConfigDict(json_schema_extra={"x-ranges": {**RANGES}})  # type: ignore[dict-item]

    mod: Annotated[Mod, AnyCase] = "NO_VICTORY"
    """What the condition looks at."""
    min: Count = 0
    """The least that meets it."""
    max: Count | None = None
    """The most that meets it. Blank is ∞."""
    target: str = ""
    """The id of the component whose state it follows."""
    inverted: bool = False
    """Whether it is met while its target is not active."""
    min_duration: Wait = 0
    """How long the condition must keep a new value before the state follows."""
    min_hold: Wait = 0
    """How long a state is kept at least."""

    def admits(self, value: int) -> bool:
        return self.min <= value and (self.max is None or value <= self.max)

    @property
    def on_emptying(self) -> bool:
        return self.mod == "PLAYERS" and self.max == 0

    @property
    def is_timed(self) -> bool:
        return bool(self.min_duration or self.min_hold) and not self.on_emptying


ALWAYS = Condition(mod="ALWAYS")
