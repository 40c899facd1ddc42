"""WorldEdit's ``.schem`` files: versions 2 and 3 of Sponge's schematic format."""

import re
from collections.abc import Iterator, Sequence
from math import floor, isfinite, prod
from typing import IO, Any

from msgspec import Struct, ValidationError, convert, field

from puzzles.formats.minecraft import nbt
from puzzles.formats.minecraft.chunks import MAX_STATES, STATE, frame_of, frames_among
from puzzles.rules.chunks import HungFrame
from puzzles.rules.space import Step
from puzzles.rules.volume import Schematic, packed
from stats.core import processes
from stats.core.errors import RefusedError

MAX_FILE_BYTES = 16 * 2**20
MAX_BLOCKS = 2**22
#: Unpacked. More is read in a child process, since it would hold the GIL that play needs.
_QUICK_BYTES = 100_000
#: Minecraft's number for the way that a frame faces unless it says otherwise.
_SOUTH = 3


class _Blocks(Struct, rename="pascal"):
    palette: dict[str, int]
    data: bytes


class _Place(Struct, rename="pascal"):
    origin: Step = (0, 0, 0)


class _Metadata(Struct, rename="pascal"):
    world_edit: _Place = field(default_factory=_Place)


class _File(Struct, rename="pascal"):
    width: int
    height: int
    length: int
    blocks: _Blocks
    offset: Step = (0, 0, 0)
    metadata: _Metadata = field(default_factory=_Metadata)
    entities: list[dict[str, Any]] = []


class _Entity(Struct, rename="pascal"):
    pos: tuple[float, float, float]
    data: dict[str, Any] = {}


def read_schematic(file: IO[bytes], name: str) -> Schematic:
    """Raises ``RefusedError``, whose text begins with ``name``."""
    data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise RefusedError(f"{name} is larger than {MAX_FILE_BYTES // 2**20} MB.")
    try:
        data = nbt.inflate(data) if data.startswith(b"\x1f\x8b") else data
        found = _read(data) if len(data) <= _QUICK_BYTES else processes.call(_read, data)
    except nbt.NbtError as fault:
        found = str(fault)
    except OSError:
        found = "could not be read; the hub's log says why"
    if isinstance(found, str):
        raise RefusedError(f"{name} {found}.")
    return found


def _read(data: bytes) -> Schematic | str:
    """A fault comes back as its text, since an exception does not leave a child process."""
    try:
        return _schematic(nbt.parse(data))
    except nbt.NbtError as fault:
        return str(fault)
    except ValidationError as fault:
        return f"is not a whole schematic: {fault}"
    except UnicodeError:
        return "has a name in it that is not text"


def _schematic(root: dict[str, Any]) -> Schematic:
    tags = root["Schematic"] if isinstance(root.get("Schematic"), dict) else root
    version = _version(tags)
    if version == 2:
        tags = tags | {"Blocks": {"Palette": tags.get("Palette"), "Data": tags.get("BlockData")}}
    file = convert(tags, _File)
    # NBT's shorts are signed, and these are not.
    size = file.width & 0xFFFF, file.height & 0xFFFF, file.length & 0xFFFF
    if not 0 < prod(size) <= MAX_BLOCKS:
        sides = " by ".join(map(str, size))
        raise nbt.NbtError(f"is {sides} blocks, and a schematic may have 1 to {MAX_BLOCKS:,}")
    palette, indices = _blocks(file.blocks, prod(size))
    # Version 2 gives the corner itself, and version 3 the way there from where the player stood.
    origin = file.metadata.world_edit.origin if version == 3 else (0, 0, 0)
    x, y, z = map(sum, zip(origin, file.offset, strict=True))
    frames = _frames(file.entities, size, [(x, y, z), (0, 0, 0)] if version == 2 else [(0, 0, 0)])
    return Schematic(size, palette, indices, tuple(frames), (x, y, z))


def _version(tags: dict[str, Any]) -> int:
    advice = "Save it again with WorldEdit 7 or later, as a .schem"
    if "Materials" in tags:
        raise nbt.NbtError(f"is in MCEdit's old format. {advice}")
    if "Regions" in tags:
        raise nbt.NbtError(f"is in Litematica's format. {advice}")
    if not isinstance(version := tags.get("Version"), int):
        raise nbt.NbtError("is not a WorldEdit schematic")
    if version not in (2, 3):
        raise nbt.NbtError(f"is of version {version}, and the hub reads versions 2 and 3")
    return version


def _blocks(blocks: _Blocks, count: int) -> tuple[tuple[str, ...], bytes]:
    if len(blocks.palette) > MAX_STATES:
        raise nbt.NbtError(f"has more than {MAX_STATES:,} kinds of block")
    for state in blocks.palette:
        if not re.fullmatch(STATE, state):
            raise nbt.NbtError(f"names a block that cannot exist: {state[:80]!a}")
    places = {number: place for place, number in enumerate(blocks.palette.values())}
    if len(places) != len(blocks.palette):
        raise nbt.NbtError("gives two blocks the same number")
    try:
        indices = packed(map(places.__getitem__, _varints(blocks.data)))
    except KeyError:
        raise nbt.NbtError("uses a block that its palette does not have") from None
    if len(indices) != 2 * count:
        raise nbt.NbtError(f"has {len(indices) // 2:,} blocks, where its size needs {count:,}")
    return tuple(blocks.palette), indices


def _varints(data: bytes) -> Iterator[int]:
    number = shift = 0
    for byte in data:
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            yield number
            number = shift = 0
        elif (shift := shift + 7) > 28:
            break
    if shift:
        raise nbt.NbtError("has a block's number that never ends")


def _frames(
    entities: list[dict[str, Any]], size: Step, corners: Sequence[Step]
) -> Iterator[HungFrame]:
    """The format counts from the corner, but WorldEdit's version 2 has the world's coordinates."""
    for entity in frames_among(entities, "Id"):
        own = convert(entity, _Entity)
        if not all(map(isfinite, own.pos)):
            raise nbt.NbtError("has an item frame that hangs nowhere")
        for corner in corners:
            spot = [floor(n) - low for n, low in zip(own.pos, corner, strict=True)]
            if all(0 <= n < side for n, side in zip(spot, size, strict=True)):
                yield frame_of({"Facing": _SOUTH} | own.data | entity | {"block_pos": spot})
                break
