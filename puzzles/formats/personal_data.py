"""What the kept parts of imported artifacts hold on a player."""

import json
from collections.abc import Collection
from typing import Any
from uuid import UUID

from puzzles.formats.kept import Packed, kept_for, unpack
from puzzles.formats.models import KeptFile
from puzzles.formats.typewriter.artifact import GROUP_SOLVES
from puzzles.formats.typewriter.text import to_json
from stats.core.transactions import writing


def kept_about(players: Collection[UUID]) -> list[dict[str, Any]]:
    return [
        {"server": file.server, "artifact": file.name, **theirs}
        for file in kept_for(KeptFile.Kind.ARTIFACT, None)
        if (theirs := _take(json.loads(unpack(file)), players))
    ]


def scrub_kept(players: Collection[UUID]) -> None:
    """Call it outside ``writing()``: an artifact can be large."""
    for file in kept_for(KeptFile.Kind.ARTIFACT, None):
        rest = json.loads(unpack(file))
        if not _take(rest, players):
            continue
        scrubbed = Packed.of(KeptFile.Kind.ARTIFACT, file.name, to_json(rest))
        with writing():
            still_kept = KeptFile.objects.filter(pk=file.pk).update(**vars(scrubbed))
        if not still_kept:  # An import has just replaced it.
            return scrub_kept(players)
    return None


def _take(rest: dict[str, Any], players: Collection[UUID]) -> dict[str, Any]:
    """Remove the players' parts, and return them."""
    digits = {player.hex for player in players}

    def theirs(key: object) -> bool:
        return str(key).replace("-", "").lower() in digits

    taken: dict[str, Any] = {}
    for part in ("states", "stats"):
        for key in list(filter(theirs, rest.get(part, ()))):
            taken.setdefault(part, {})[key] = rest[part].pop(key)
    solves = rest.get(GROUP_SOLVES)
    for puzzle, groups in solves.items() if isinstance(solves, dict) else ():
        if isinstance(groups, list) and any(map(theirs, groups)):
            taken.setdefault("solved_as_group", []).append(puzzle)
            groups[:] = [group for group in groups if not theirs(group)]
    return taken
