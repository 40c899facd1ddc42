"""A chunk of a saved world, as a server's files or a schematic give it."""

from msgspec import Struct

from puzzles.rules.space import Face


class Section(Struct, frozen=True):
    """A cube of 16 blocks a side."""

    #: Block states as Minecraft's commands write them: ``minecraft:lever[face=wall,facing=east]``.
    palette: tuple[str, ...]
    #: For each block, in y, z, x order, its place in the palette as two bytes, the low one first.
    #: Empty if the palette has one entry.
    indices: bytes = b""


class HungFrame(Struct, frozen=True):
    x: int
    y: int
    z: int
    facing: Face
    #: A material, such as ``FILLED_MAP``.
    item: str | None = None
    rotation: int = 0


class SavedChunk(Struct, frozen=True):
    x: int
    z: int
    #: By their y, divided by 16. In a known chunk, a section that is left out is air.
    sections: dict[int, Section] = {}
    frames: tuple[HungFrame, ...] = ()
    #: When the server saved it, in epoch seconds, or 0 if that is not known.
    saved_at: int = 0
    #: If it is unknown: why, as a sentence for the owner. It may still have frames, or the blocks
    #: of nearly finished ground, but none of it counts as air.
    unknown: str = ""
