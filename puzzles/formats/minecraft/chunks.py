"""The blocks and the item frames in a chunk's NBT, from Minecraft 1.18 on.

Whatever has another shape than the ones known here is refused, so that it is never taken for air.
"""

import re
import struct
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from puzzles.formats.minecraft.nbt import DamagedError, NbtError
from puzzles.rules.chunks import HungFrame, Section
from puzzles.rules.space import Face

T = TypeVar("T")
#: The most that one chunk or schematic may have: item frames, and entries in all its palettes.
MAX_FRAMES, MAX_STATES = 4096, 32_768
#: The data version of the snapshot of 1.18 in which chunks took their present form.
_OLDEST = 2844
_BLOCKS = 16**3
_AIR = ("minecraft:air",)
#: The chunk has its own blocks, but its neighbours may yet grow trees and houses into it.
_NEARLY_FULL = ("features", "initialize_light", "light", "spawn", "heightmaps")
_FRAMES = ("item_frame", "glow_item_frame")
#: By Minecraft's number for each.
_FACINGS: tuple[Face, ...] = ("DOWN", "UP", "NORTH", "SOUTH", "WEST", "EAST")
_ID = r"([a-z0-9_.-]{1,64}:)?[a-z0-9_./-]{1,100}"
_PROPERTY = r"[a-z0-9_]{1,40}=[a-z0-9_-]{1,40}"
STATE = rf"{_ID}(\[{_PROPERTY}(,{_PROPERTY}){{0,15}}\])?"
#: All that a section with no blocks has. Such sections lie just above and below the world.
_NO_BLOCKS = re.compile(r"Y|biomes|.*light.*", re.IGNORECASE | re.DOTALL)


class UnfinishedError(NbtError):
    def __init__(self, sections: dict[int, Section]) -> None:
        super().__init__(
            "is unfinished ground. Go there in the game, and the server will finish it"
        )
        #: The blocks that are there to stay.
        self.sections = sections


class _State(Struct, forbid_unknown_fields=True):
    """With capitals up to 26.2, and without from 26.3."""

    old_id: str = field(name="Name", default="")
    old_properties: dict[str, str] = field(name="Properties", default={})
    id: str = ""
    properties: dict[str, str] = {}


class _States(Struct, forbid_unknown_fields=True):
    palette: Annotated[list[str | _State], Meta(min_length=1, max_length=_BLOCKS)]
    data: tuple[int, ...] = ()


class _Section(Struct):
    y: Annotated[int, Meta(ge=-128, le=127)] = field(name="Y")
    block_states: _States


class _Chunk(Struct):
    x: int = field(name="xPos")
    z: int = field(name="zPos")
    status: str = field(name="Status")
    sections: Annotated[list[dict[str, Any]], Meta(max_length=258)]


class _Item(Struct):
    id: Annotated[str, Meta(pattern=rf"^{_ID}\Z")]


class _Frame(Struct):
    block_pos: tuple[int, Annotated[int, Meta(ge=-(2**31), lt=2**31)], int]
    facing: Annotated[int, Meta(ge=0, le=5)] = field(name="Facing")
    item: _Item | None = field(name="Item", default=None)
    rotation: int = field(name="ItemRotation", default=0)


class _Entities(Struct):
    entities: list[dict[str, Any]] = field(name="Entities")
    position: tuple[int, int] | None = field(name="Position", default=None)


def read_sections(root: dict[str, Any], x: int, z: int) -> dict[int, Section]:
    """Those that hold more than air. Raises ``NbtError``."""
    version = root.get("DataVersion")
    if "Level" in root or (isinstance(version, int) and version < _OLDEST):
        raise NbtError(
            "is still in the format of a Minecraft before 1.18. Go there in the game, and the "
            "server will convert it"
        )
    chunk = _shaped(root, _Chunk)
    _check_place((chunk.x, chunk.z), (x, z))
    status = chunk.status.removeprefix("minecraft:")
    if status not in ("full", *_NEARLY_FULL):
        raise UnfinishedError({})
    filled = (each for each in chunk.sections if not all(map(_NO_BLOCKS.fullmatch, each)))
    shaped = [_shaped(each, _Section) for each in filled]
    if sum(len(each.block_states.palette) for each in shaped) > MAX_STATES:
        raise NbtError(f"has more than {MAX_STATES:,} entries in its palettes")
    sections = {each.y: _section(each.block_states) for each in shaped}
    sections = {y: section for y, section in sections.items() if section.palette != _AIR}
    if status != "full":
        raise UnfinishedError(sections)
    return sections


def read_frames(root: dict[str, Any], x: int, z: int) -> tuple[HungFrame, ...]:
    """From a chunk of ``entities/``. Raises ``NbtError``."""
    chunk = _shaped(root, _Entities)
    _check_place(chunk.position or (x, z), (x, z))
    found = map(frame_of, frames_among(chunk.entities, "id"))
    frames = (each for each in found if (each.x >> 4, each.z >> 4) == (x, z))
    return tuple(sorted(frames, key=lambda frame: (frame.x, frame.y, frame.z, frame.facing)))


def frames_among(entities: list[dict[str, Any]], key: str) -> list[dict[str, Any]]:
    """``key`` is the name under which an entity has its type."""
    found = [each for each in entities if str(each.get(key)).removeprefix("minecraft:") in _FRAMES]
    if len(found) > MAX_FRAMES:
        raise NbtError(f"has more than {MAX_FRAMES:,} item frames")
    return found


def frame_of(entity: dict[str, Any]) -> HungFrame:
    before_1_21_5 = {"block_pos": [entity.get(f"Tile{axis}") for axis in "XYZ"]}
    frame = _shaped(before_1_21_5 | entity | {"Item": entity.get("Item") or None}, _Frame)
    item = frame.item.id.rpartition(":")[2].upper() if frame.item else "AIR"
    facing = _FACINGS[frame.facing]
    return HungFrame(*frame.block_pos, facing, None if item == "AIR" else item, frame.rotation % 8)


def _section(states: _States) -> Section:
    palette = tuple(map(_state, states.palette))
    if len(palette) == 1:
        return Section(palette)
    bits = max(4, (len(palette) - 1).bit_length())
    shifts, mask = range(0, 64 - bits + 1, bits), (1 << bits) - 1
    if len(states.data) != -(-_BLOCKS // len(shifts)):
        raise _unknown_format()
    indices = [long >> shift & mask for long in states.data for shift in shifts][:_BLOCKS]
    if max(indices) >= len(palette):
        raise DamagedError("has a block that its palette lacks")
    return Section(palette, struct.pack(f"<{_BLOCKS}H", *indices))


def _state(entry: str | _State) -> str:
    if not isinstance(entry, str):
        pairs = sorted((entry.properties or entry.old_properties).items())
        listed = ",".join(f"{name}={value}" for name, value in pairs)
        entry = (entry.id or entry.old_id) + (listed and f"[{listed}]")
    if not re.fullmatch(STATE, entry):
        raise _unknown_format()
    return entry if ":" in entry else f"minecraft:{entry}"


def _check_place(found: tuple[int, int], wanted: tuple[int, int]) -> None:
    if found != wanted:
        raise DamagedError("has another chunk in its place")


def _shaped(value: object, shape: type[T]) -> T:
    try:
        return msgspec.convert(value, shape)
    except (msgspec.ValidationError, UnicodeError) as cause:
        raise _unknown_format() from cause


def _unknown_format() -> NbtError:
    return NbtError("is in a format that the hub does not know. A newer Puzzlehub may read it")
