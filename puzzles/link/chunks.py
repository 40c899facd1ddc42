"""Checking and storing the chunks that an agent has read."""

import re
import zlib
from contextlib import suppress

from puzzles.client.link import frames
from puzzles.formats.minecraft.chunks import MAX_STATES, STATE
from puzzles.play.protocol.framing import Close, HangUpError
from puzzles.rules.chunks import HungFrame, SavedChunk, Section
from puzzles.rules.volume import unpacked
from puzzles.servers.blocks.saved import store_chunks
from puzzles.servers.models import GameServer

_INDICES_BYTES = 2 * 16**3


def store_rows(server: GameServer, frame: frames.Chunks) -> None:
    stamps = {(row.x, row.z): row.stamp for row in frame.rows}
    store_chunks(server, frame.world, list(map(_chunk, frame.rows)), stamps=stamps)


def _chunk(row: frames.ChunkRow) -> SavedChunk:
    states = [state for each in row.sections for state in each.palette]
    if len(states) > MAX_STATES or not all(re.fullmatch(STATE, state) for state in {*states}):
        raise HangUpError(Close.PROTOCOL, "A chunk's palettes are not lists of block states.")
    sections = {each.y: _section(each) for each in row.sections}
    hung = tuple(HungFrame(*each) for each in row.frames)
    return SavedChunk(row.x, row.z, sections, hung, row.saved_at, row.unknown)


def _section(sent: frames.ChunkSection) -> Section:
    palette = tuple(sent.palette)
    if len(palette) == 1:
        return Section(palette)
    with suppress(zlib.error):
        indices = zlib.decompressobj().decompress(sent.indices, _INDICES_BYTES + 1)
        if len(indices) == _INDICES_BYTES and max(unpacked(indices)) < len(palette):
            return Section(palette, indices)
    raise HangUpError(Close.PROTOCOL, "A section needs a place in its palette for each block.")
