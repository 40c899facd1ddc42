"""Keeping erased players out of what imports bring in and keep."""

import json
from collections.abc import Collection, Iterable
from typing import Any
from uuid import UUID

from puzzles.formats.kept import Packed, unpack
from puzzles.formats.models import ImportedFact, KeptFile
from puzzles.formats.typewriter.facts import UUID_TEXT
from puzzles.formats.typewriter.text import to_json
from stats.identities import erased_among

_BY_PLAYER = ("states", "stats")


def erased(keys: Iterable[str]) -> set[str]:
    """Those of these players or groups that are an erased player's UUID."""
    by_digits = {key.replace("-", "").lower(): key for key in keys if UUID_TEXT.fullmatch(key)}
    return {by_digits[digits] for digits in erased_among(by_digits)}


def without_erased(rest: dict[str, Any]) -> dict[str, Any]:
    return _without(rest, erased(player for key in _BY_PLAYER for player in rest.get(key, ())))


def forget(*, player: UUID, **_: Any) -> None:
    """Runs inside the erasure's transaction."""
    ImportedFact.objects.filter(group=str(player)).delete()
    for file in KeptFile.objects.filter(kind=KeptFile.Kind.ARTIFACT):
        if player.hex[-12:].encode() in (text := unpack(file)).lower():
            rest = _without(json.loads(text), {str(player), str(player).upper()})
            Packed.of(KeptFile.Kind.ARTIFACT, file.name, to_json(rest)).keep(file.server)


def _without(rest: dict[str, Any], players: Collection[str]) -> dict[str, Any]:
    return rest | {
        key: {player: kept for player, kept in rest[key].items() if player not in players}
        for key in _BY_PLAYER
        if players and key in rest
    }
