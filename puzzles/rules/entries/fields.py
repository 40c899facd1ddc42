"""The values that entry fields hold, in Typewriter's encodings.

Each carries an ``x-widget`` hint into the JSON Schema, from which the editor picks a control.
"""

from functools import cached_property
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar, cast

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    model_validator,
)
from pydantic.alias_generators import to_camel
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema, PydanticCustomError, core_schema

from puzzles.rules.space import WORLD_EDGE, Block

T = TypeVar("T")
INT_MIN, INT_MAX = -(2**31), 2**31 - 1


def widget(name: str, **hints: Any) -> Any:
    """Field metadata that names the editor's control for a value."""
    extra = {"x-widget": name} | {f"x-{hint}": value for hint, value in hints.items()}
    return Field(json_schema_extra=extra)


#: Marks a field that Typewriter's Puzzle extension ignores.
HOSTED_ONLY: Any = Field(json_schema_extra={"x-hub-only": True})


class Fields(BaseModel):
    """An object of camelCase fields. The docstring under a field is its help in the editor."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        serialize_by_alias=True,
        frozen=True,
        defer_build=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _null_means_default(cls, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: item for key, item in value.items() if item is not None}
        return value


def constant_name(value: Any) -> Any:
    """A name as Bukkit spells its constants."""
    if isinstance(value, str):
        return value.strip().upper().removeprefix("MINECRAFT:").replace(" ", "_")
    return value


def _material_name(value: Any) -> str:
    name = constant_name(value) or "AIR"
    if not (isinstance(name, str) and name.isascii() and name.replace("_", "").isalnum()):
        raise PydanticCustomError("material", "Input should be a material, such as STONE_BRICKS")
    return name


#: Lets an enum be typed in any case, with or without ``minecraft:``.
AnyCase = BeforeValidator(constant_name)

Int = Annotated[int, Field(ge=INT_MIN, le=INT_MAX)]
Seconds = Annotated[Int, widget("number", unit="seconds")]
Ticks = Annotated[Int, widget("number", unit="ticks")]
Blocks = Annotated[float, Field(ge=-WORLD_EDGE, le=WORLD_EDGE), widget("number", unit="blocks")]
Duration = Annotated[int, Field(ge=-(2**53), le=2**53), widget("duration", unit="milliseconds")]
Coordinate = Annotated[float, Field(ge=-WORLD_EDGE, le=WORLD_EDGE)]
Material = Annotated[str, BeforeValidator(_material_name), widget("material")]
Text = Annotated[str, widget("text")]
ProgressText = Annotated[str, widget("text", placeholders=["progress", "total"])]


class Ref(str):
    """The id of another entry, or empty. A subclass names the role that its target must have."""

    __slots__ = ()
    role: ClassVar[str] = ""

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_after_validator_function(
            lambda value: cls(value or ""),
            core_schema.nullable_schema(core_schema.str_schema(coerce_numbers_to_str=True)),
            serialization=core_schema.plain_serializer_function_ser_schema(
                lambda ref: str(ref) or None
            ),
        )

    @classmethod
    def __get_pydantic_json_schema__(
        cls, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        return {"type": ["string", "null"], "x-widget": "ref", "x-role": cls.role}


class TriggerRef(Ref):
    role = "action"


class FactRef(Ref):
    role = "fact"


class StoredFactRef(Ref):
    role = "stored_fact"


class GroupRef(Ref):
    role = "group"


class AudienceRef(Ref):
    role = "audience"


class PuzzleRef(Ref):
    role = "puzzle"

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        # Typewriter stores these as plain strings, which may not be null.
        as_text = core_schema.to_string_ser_schema(when_used="always")
        schema = super().__get_pydantic_core_schema__(source, handler)
        return cast("CoreSchema", {**schema, "serialization": as_text})


class SpeakerRef(Ref):
    role = "speaker"


class Position(Fields):
    """A place in a world. Its block is the floor of each coordinate."""

    model_config = ConfigDict(json_schema_extra={"x-widget": "position"})

    world: str = ""
    x: Coordinate = 0
    y: Coordinate = 0
    z: Coordinate = 0
    yaw: float = 0
    pitch: float = 0

    @model_validator(mode="before")
    @classmethod
    def _text_form(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        parts = [part.strip() for part in value.split(",")]
        if len(parts) != len(cls.model_fields):
            raise PydanticCustomError("position", "A position as text is world,x,y,z,yaw,pitch")
        return dict(zip(cls.model_fields, parts, strict=True))

    @classmethod
    def of(cls, block: Block) -> Self:
        return cls(**block.json())

    @cached_property
    def block(self) -> Block:
        return Block.containing(self.world, self.x, self.y, self.z)

    @property
    def is_set(self) -> bool:
        """Typewriter leaves a new position in block 0, 0, 0, and puzzles ignore it there."""
        return self.block[1:] != (0, 0, 0)


class Vector(Fields):
    x: float = 0
    y: float = 0
    z: float = 0


class Optional(Fields, Generic[T]):
    """A value with an on/off switch."""

    model_config = ConfigDict(json_schema_extra={"x-widget": "optional"})

    enabled: bool = False
    value: T | None = None

    def get(self) -> T | None:
        return self.value if self.enabled else None
