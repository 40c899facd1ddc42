"""Schematics and paint: the blocks that builders put in the hub, and that no server gets."""

from collections.abc import Collection

from puzzles.rules.space import WORLD_EDGE, Block, Box
from puzzles.rules.volume import Schematic
from puzzles.servers.blocks.changes import note_change
from puzzles.servers.blocks.packing import pack
from puzzles.servers.blocks.worlds import names_of, worlds_of
from puzzles.servers.models import GameServer, PaintedBlock, PlacedSchematic
from stats.core.audit import Actor, audit
from stats.core.errors import RefusedError
from stats.core.sql import delete, upsert
from stats.core.transactions import writing

MOST_SCHEMATICS = 200
MOST_PAINTED = 100_000
_PAINT_KEY = ("world", "x", "z", "y")


def place_schematic(
    schematic: Schematic, name: str, corner: Block, server: GameServer | None, *, actor: Actor
) -> PlacedSchematic:
    """Put its lowest corner on a block, for one server or for all.

    It lies on top of earlier ones, and replaces one of the same name in the same place.
    """
    box = Box.sized(corner, schematic.size)
    if max(map(abs, (*box.low[1:], *box.high[1:]))) > WORLD_EDGE:
        raise RefusedError(f"At {corner}, the schematic would reach past the edge of the world.")
    contents, (width, height, length) = pack(schematic), schematic.size
    place = {"server": server, "name": name[:200], **corner.json()}
    with writing():
        PlacedSchematic.objects.filter(**place).delete()
        if PlacedSchematic.objects.count() >= MOST_SCHEMATICS:
            raise RefusedError(f"The hub keeps {MOST_SCHEMATICS} schematics. Remove one first.")
        placed = PlacedSchematic.objects.create(
            **place, width=width, height=height, length=length, contents=contents
        )
        audit(actor, "place_schematic", placed.name, after=_described(placed))
        note_change()
    return placed


def remove_schematic(key: int, *, actor: Actor) -> None:
    with writing():
        if (placed := PlacedSchematic.objects.defer("contents").filter(pk=key).first()) is None:
            raise RefusedError("That schematic has been removed already.")
        audit(actor, "remove_schematic", placed.name, before=_described(placed))
        note_change()
        placed.delete()


def paint_blocks(blocks: Collection[Block], material: str | None, *, actor: Actor) -> None:
    """Paint blocks of one world. With no material, take their paint off."""
    cells = {(x, z, y) for _, x, y, z in blocks}
    low, high = Box.around(blocks)
    names = names_of(low.world, worlds_of(None))
    with writing():
        delete(PaintedBlock, _PAINT_KEY, {(name, *cell) for name in names for cell in cells})
        if material:
            rows = [(names[0], *cell, material) for cell in cells]
            upsert(PaintedBlock, _PAINT_KEY, ("material",), rows)
            if PaintedBlock.objects.count() > MOST_PAINTED:
                raise RefusedError(
                    f"The hub keeps {MOST_PAINTED:,} painted blocks. Erase some first."
                )
        done = {"blocks": len(cells), "from": str(low), "to": str(high), "material": material}
        audit(actor, "paint_blocks" if material else "erase_paint", low.world, after=done)
        note_change()


def _described(placed: PlacedSchematic) -> dict[str, str | None]:
    server = placed.server.name if placed.server else None
    return {"server": server, "world": placed.world, "corner": str(placed.box.low)}
