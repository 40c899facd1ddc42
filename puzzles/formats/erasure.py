"""Keeping erased players out of what imports bring in."""

from collections.abc import Iterable
from typing import Any

from puzzles.formats.typewriter.facts import UUID_TEXT
from stats.ingest.identities import erased_among

_BY_PLAYER = ("states", "stats")


def erased(keys: Iterable[str]) -> set[str]:
    """Those of these players or groups that are an erased player's UUID."""
    by_digits = {key.replace("-", "").lower(): key for key in keys if UUID_TEXT.fullmatch(key)}
    return {by_digits[digits] for digits in erased_among(by_digits)}


def without_erased(rest: dict[str, Any]) -> dict[str, Any]:
    gone = erased(player for key in _BY_PLAYER for player in rest.get(key, ()))
    return rest | {
        key: {player: kept for player, kept in rest[key].items() if player not in gone}
        for key in _BY_PLAYER
        if gone and key in rest
    }
