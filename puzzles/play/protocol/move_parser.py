"""Lifting the moves out of a batch, at a third of what pydantic takes to read them.

Whatever it leaves, or finds anything wrong with, is read in full. A move's UUID is not checked:
one that is not in order is that of nobody who has joined.
"""

from msgspec import UNSET, DecodeError, Raw, Struct, UnsetType
from msgspec.json import Decoder, encode

from puzzles.rules.events import Move, Point

_UUID_LENGTH = 36


class _Glance(Struct, gc=False):
    type: str
    player: str = ""
    position: Point | None = None


class _Glances(Struct):
    events: list[_Glance]


class _Batch(Struct):
    type: Raw
    seq: Raw
    at: Raw
    events: list[Raw]
    applied: int | UnsetType = UNSET


_GLANCES, _BATCH = Decoder(_Glances), Decoder(_Batch)


def skim(text: str) -> tuple[str | bytes, list[Move | None]]:
    """The frame less its moves, and its events with None for each that is left in it."""
    if "\\u0000" in text:
        return text, []
    try:
        glances, batch = _GLANCES.decode(text).events, _BATCH.decode(text)
    except (DecodeError, RecursionError, UnicodeError):
        return text, []
    moves = [
        Move(each.player.lower(), each.position)
        if each.type == "move" and each.position and len(each.player) == _UUID_LENGTH
        else None
        for each in glances
    ]
    batch.events = [event for event, move in zip(batch.events, moves, strict=True) if not move]
    return encode(batch), moves
