"""The blocks and item frames that a game server has reported, to and from their rows."""

import json
import logging
from dataclasses import dataclass, field
from time import time
from typing import Any

from puzzles.rules.space import Block, Box, Chunk
from puzzles.rules.terrain import Column, Frame, Real, Terrain
from puzzles.servers.encoding import to_json
from puzzles.servers.models import ItemFrame, TerrainColumn
from stats.core.sql import delete, select, upsert

logger = logging.getLogger(__name__)

_FRAME_KEY, _FRAME = ("server", "world", "x", "y", "z"), ("item", "rotation")


@dataclass
class TerrainChanges:
    """The changed rows of any number of servers, to be written together."""

    columns: list[tuple[Any, ...]] = field(default_factory=list)
    frames: list[tuple[Any, ...]] = field(default_factory=list)
    unhung: list[tuple[Any, ...]] = field(default_factory=list)

    def take_from(self, terrain: Terrain, server: int) -> None:
        for chunk in terrain.changed:
            column = terrain.columns[chunk]
            blocks = [(*at[1:], r.material, r.solid, r.powered) for at, r in column.blocks.items()]
            boxes = [(*low[1:], *high[1:]) for low, high in column.boxes]
            contents = {"blocks": blocks, "loaded": column.loaded, "boxes": boxes, "at": time()}
            self.columns.append((server, *chunk, to_json(contents)))
        for block in terrain.changed_frames:
            if frame := terrain.frame(block):
                self.frames.append((server, *block, frame.item or "", frame.rotation))
            else:
                self.unhung.append((server, *block))
        terrain.changed.clear()
        terrain.changed_frames.clear()

    def write(self) -> None:
        upsert(TerrainColumn, ("server", "world", "x", "z"), ("contents",), self.columns)
        upsert(ItemFrame, _FRAME_KEY, _FRAME, self.frames)
        delete(ItemFrame, _FRAME_KEY, self.unhung)


def load_terrain(server: int) -> Terrain:
    """A chunk that cannot be read counts as unknown, until its server reports it again."""
    columns: dict[Chunk, Column] = {}
    stored = select(TerrainColumn, ("world", "x", "z", "contents"), server=server)
    for world, x, z, contents in stored:
        try:
            columns[world, x, z] = column_of(world, json.loads(contents))
        except (KeyError, TypeError, ValueError):
            logger.exception("The stored chunk %s %s %s cannot be read.", world, x, z)
    for *at, item, rotation in select(ItemFrame, _FRAME_KEY[1:] + _FRAME, server=server):
        block = Block(*at)
        columns.setdefault(block.chunk, Column()).frames[block] = Frame(item or None, rotation)
    return Terrain(columns)


def column_of(world: str, contents: dict[str, Any]) -> Column:
    blocks = {Block(world, *row[:3]): Real(*row[3:]) for row in contents["blocks"]}
    corners = contents.get("boxes", ())
    boxes = [Box(Block(world, *row[:3]), Block(world, *row[3:])) for row in corners]
    return Column(blocks, loaded=contents["loaded"], boxes=boxes)
