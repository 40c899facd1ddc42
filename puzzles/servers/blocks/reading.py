"""Reading the store, a few boxes at a time. The board view, playtests and solvers all do it here.

Paint lies on top of schematics, and they lie on top of a server's own blocks. Of those, a survey
wins unless the chunk's file was saved later. Hosted play goes by its server's surveys alone.
"""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Literal, NamedTuple

from django.db.models import Q
from msgspec import structs

from puzzles.rules.chunks import HungFrame, SavedChunk
from puzzles.rules.materials import real_of
from puzzles.rules.space import Block, Box, Chunk
from puzzles.rules.terrain import Column, Frame, Real, Terrain
from puzzles.rules.volume import EMPTY, UNKNOWN, Kind, Schematic, Volume
from puzzles.servers.blocks.changes import blocks_version
from puzzles.servers.blocks.packing import unpack
from puzzles.servers.blocks.worlds import FoundWorld, names_of, world_called, worlds_of
from puzzles.servers.models import (
    GameServer,
    ItemFrame,
    PaintedBlock,
    PlacedSchematic,
    TerrainColumn,
    WorldChunk,
)
from puzzles.servers.signals import explaining_unread
from puzzles.servers.terrain import column_of
from stats.core.sql import select

logger = logging.getLogger(__name__)

Source = Literal["files", "survey", "schematic", "paint"]
#: A terrain is cut off after this many, which only a vast area reaches.
_MOST_CELLS, _MOST_CHUNKS = 1_000_000, 4096
#: An unpacked chunk takes up to 200 kB.
_MOST_UNPACKED = 64


class Unknown(NamedTuple):
    box: Box
    #: A sentence for the builder.
    reason: str


@dataclass
class Reading:
    """All that is known of one box."""

    volume: Volume
    #: The parts of which no source tells. A painted block may stand inside one.
    unknown: list[Unknown] = field(default_factory=list)
    sources: set[Source] = field(default_factory=set)
    #: When the server last saved any of its chunks.
    saved_at: datetime | None = None
    #: Since when none of its chunks has gone unchecked against the files.
    read_at: datetime | None = None
    #: An older hub kept no boxes with a survey, so what looks like air may never have been seen.
    has_doubtful_air: bool = False

    def cover(self, box: Box, source: Source) -> None:
        self.sources.add(source)
        self.unknown = [
            Unknown(rest, reason) for old, reason in self.unknown for rest in old.without(box)
        ]


class _Survey(NamedTuple):
    column: Column
    at: datetime


class KnownWorld:
    """One server's worlds, or with None those of no server. It keeps the rows that it has read."""

    def __init__(self, server: GameServer | None) -> None:
        self.server = server
        self._files: dict[Chunk, WorldChunk] = {}
        self._saved = lru_cache(_MOST_UNPACKED)(self._unpack)
        self._surveys: dict[Chunk, _Survey] = {}
        self._paint: dict[Chunk, dict[Block, str]] = defaultdict(dict)
        self._fetched: set[Chunk] = set()
        self._unpacked: dict[int, Schematic | None] = {}

    @cached_property
    def worlds(self) -> list[FoundWorld]:
        return worlds_of(self.server) if self.server else []

    @cached_property
    def version(self) -> str:
        """Differs if any of its blocks do, within this process. Blank if it has none."""
        mark, key = blocks_version(), self.server.pk if self.server else 0
        surveys = select(TerrainColumn, ("world", "x", "z", "contents"), server=key)
        frames = select(ItemFrame, ("world", "x", "y", "z", "item", "rotation"), server=key)
        return f"{key}.{mark}.{hash((*surveys, *frames))}" if mark or surveys else ""

    @property
    def has_list(self) -> bool:
        """Whether ``worlds`` has all of them."""
        return any(each.is_first for each in self.worlds)

    def lacks(self, world: str) -> bool:
        """Whether the server is known to have no such world."""
        return self.has_list and world_called(world, self.worlds) is None

    def read(self, box: Box) -> Reading:
        """Its cost grows with the box, so the caller bounds that."""
        self._fetch(box.chunks())
        reading = Reading(Volume(box))
        for chunk in box.chunks():
            self._lay_own(reading, chunk)
        for placed in self._schematics_in(box):
            self._lay_schematic(reading, placed)
        for chunk in box.chunks():
            for block, material in self._paint.get(chunk, {}).items():
                if box.holds(block):
                    reading.volume.put(block, Kind(real_of(material), is_painted=True))
                    reading.sources.add("paint")
        return reading

    def readings(self, boxes: Iterable[Box]) -> list[Reading]:
        """Those of boxes that cover these, one in each chunk."""
        corners: dict[Chunk, list[Block]] = defaultdict(list)
        for box in boxes:
            for chunk in box.chunks():
                if len(corners) >= _MOST_CHUNKS:
                    break
                corners[chunk] += box.within(chunk)
        self._fetch(corners)
        parts = list(map(Box.around, corners.values()))
        totals = zip(parts, accumulate(part.volume for part in parts), strict=True)
        return [self.read(part) for part, cells in totals if cells <= _MOST_CELLS]

    def terrain(self, boxes: Iterable[Box]) -> Terrain:
        return terrain_of(self.readings(boxes))

    def knows(self, box: Box) -> bool:
        """Whether the server itself, or a schematic placed for it alone, tells of any of a box."""
        self._fetch(box.chunks())
        return any(
            chunk in self._surveys or (chunk in self._files and not self._files[chunk].unknown)
            for chunk in box.chunks()
        ) or any(placed.server_id for placed in self._schematics_in(box))

    def _drawn_names(self, world: str) -> set[str]:
        """Paint and schematics are for every server, so any server's names for a world count."""
        return {*names_of(world, self.worlds), *names_of(world, self._all_worlds)}

    @cached_property
    def _all_worlds(self) -> list[FoundWorld]:
        return worlds_of(None)

    def _fetch(self, wanted: Iterable[Chunk]) -> None:
        new = set(wanted) - self._fetched
        self._fetched |= new
        for world in {chunk[0] for chunk in new}:
            spots = [(x, z) for name, x, z in new if name == world]
            self._fetch_rows(world, {x for x, _ in spots}, {z for _, z in spots})

    def _fetch_rows(self, world: str, xs: set[int], zs: set[int]) -> None:
        named, drawn = Q(world__in=names_of(world, self.worlds)), self._drawn_names(world)
        chunks = named & Q(x__in=xs, z__in=zs)
        along_x, along_z = ((min(each) * 16, max(each) * 16 + 15) for each in (xs, zs))
        blocks = Q(x__range=along_x, z__range=along_z)
        painted = PaintedBlock.objects.filter(blocks, world__in=drawn)
        for x, y, z, material in painted.values_list("x", "y", "z", "material"):
            self._paint[world, x >> 4, z >> 4][Block(world, x, y, z)] = material
        if self.server is None:
            return
        for row in WorldChunk.objects.filter(chunks, server=self.server):
            self._files[world, row.x, row.z] = row
        own = Q(server=self.server)
        self._fetch_surveys(world, own & chunks, own & named & blocks)

    def _fetch_surveys(self, world: str, chunks: Q, blocks: Q) -> None:
        found: dict[Chunk, _Survey] = {}
        for row in TerrainColumn.objects.filter(chunks):
            try:
                at = datetime.fromtimestamp(row.contents.get("at", 0), UTC)
                found[world, row.x, row.z] = _Survey(column_of(world, row.contents), at)
            except (AttributeError, KeyError, TypeError, ValueError):
                logger.exception("The stored chunk %s cannot be read.", row)
        for hung in ItemFrame.objects.filter(blocks) if found else ():
            block = Block(world, hung.x, hung.y, hung.z)
            if block.chunk in found:
                found[block.chunk].column.frames[block] = Frame(hung.item or None, hung.rotation)
        for chunk, survey in found.items():
            column = survey.column
            if column.loaded or column.boxes or column.blocks or column.frames:
                self._surveys[chunk] = survey

    def _unpack(self, chunk: Chunk) -> SavedChunk | None:
        row = self._files.get(chunk)
        return unpack(row.contents, SavedChunk) if row and not row.unknown else None

    def _lay_own(self, reading: Reading, chunk: Chunk) -> None:
        part = reading.volume.box.within(chunk)
        row, saved = self._files.get(chunk), self._saved(chunk)
        if row:
            reading.read_at = min(row.read_at, reading.read_at or row.read_at)
        if row and saved:
            reading.sources.add("files")
            if row.saved_at:
                reading.saved_at = max(row.saved_at, reading.saved_at or row.saved_at)
            _lay_saved(reading.volume, part, saved)
        else:
            reading.unknown.append(Unknown(part, self._why_unknown(chunk[0], row)))
            if row and (glimpse := unpack(row.contents, SavedChunk)):
                _lay_saved(reading.volume, part, glimpse, air=UNKNOWN)
        survey = self._surveys.get(chunk)
        if survey and not (row and saved and (row.saved_at or row.read_at) > survey.at):
            _lay_survey(reading, part, survey.column)

    def _why_unknown(self, world: str, row: WorldChunk | None) -> str:
        if row:
            return row.unknown or "The hub's copy of this chunk is damaged."
        if self.server is None:
            return "No server has shown this place. Place a schematic here, or paint its walls."
        if self.lacks(world):
            return f"{self.server} has no world named {world}."
        return self._why_unread

    @cached_property
    def _why_unread(self) -> str:
        said = explaining_unread.send(GameServer, server=self.server, has_worlds=bool(self.worlds))
        usual = f"The hub has not read this part of the world of {self.server} yet."
        return next((text for _, text in said if text), usual)

    @cached_property
    def _schematics(self) -> list[PlacedSchematic]:
        rows = PlacedSchematic.objects.filter(Q(server=None) | Q(server=self.server))
        return list(rows.defer("contents"))

    def _schematics_in(self, box: Box) -> list[PlacedSchematic]:
        near = [each for each in self._schematics if box.overlap(each.box)]
        return [e for e in near if self._drawn_names(e.world) & self._drawn_names(box.low.world)]

    def _lay_schematic(self, reading: Reading, placed: PlacedSchematic) -> None:
        if placed.pk not in self._unpacked:
            stored = PlacedSchematic.objects.filter(pk=placed.pk).values_list("contents").first()
            self._unpacked[placed.pk] = unpack(stored[0], Schematic) if stored else None
        if schematic := self._unpacked[placed.pk]:
            reading.volume.lay(placed.box, schematic.palette, schematic.indices)
            reading.volume.hang(
                structs.replace(one, x=one.x + placed.x, y=one.y + placed.y, z=one.z + placed.z)
                for one in schematic.frames
            )
            reading.cover(placed.box, "schematic")


def terrain_of(readings: Iterable[Reading], unknown: Real | None = None) -> Terrain:
    """For the rules, from ``KnownWorld.readings``.

    It has no column where nothing is known, unless ``unknown`` is to fill all that is not.
    """
    return Terrain({
        each.volume.box.low.chunk: Column(each.volume.reals(unknown), each.volume.real_frames())
        for each in readings
        if each.sources or unknown
    })  # fmt: skip


def servers_knowing(box: Box, among: Collection[str] | None) -> list[GameServer]:
    """By name, those of these servers, or of all, whose own blocks are known in any of a box."""
    servers = GameServer.objects.all()
    named = servers if among is None else servers.filter(name__in=among)
    return [server for server in named if KnownWorld(server).knows(box)]


def _lay_saved(volume: Volume, part: Box, saved: SavedChunk, air: int = EMPTY) -> None:
    for y in range(part.low.y >> 4, (part.high.y >> 4) + 1):
        cube = Box.sized(Block(part.low.world, saved.x * 16, y * 16, saved.z * 16), (16, 16, 16))
        if section := saved.sections.get(y):
            volume.lay(cube, section.palette, section.indices, air=air)
        else:
            volume.lay(cube, air=air)
    volume.hang(saved.frames)


def _lay_survey(reading: Reading, part: Box, column: Column) -> None:
    volume = reading.volume
    reading.has_doubtful_air |= not column.boxes
    # A survey does not say which way a frame faces, so a file's word on that is kept.
    facings = {block: frame.facing for block, frame in volume.frames.items()}
    for box in filter(None, map(part.overlap, column.boxes or [part])):
        volume.lay(box)
        reading.cover(box, "survey")
    for block, real in column.blocks.items():
        if part.holds(block):
            volume.put(block, Kind(real))
            reading.sources.add("survey")
    volume.hang(
        HungFrame(*block[1:], facings.get(block, "UP"), frame.item, frame.rotation)
        for block, frame in column.frames.items()
    )
