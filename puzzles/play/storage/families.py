"""Carrying what was meant for one of a player's merged UUIDs over to another."""

import re
from dataclasses import replace
from typing import Any

from puzzles.rules.notices import FactChanged, GroupMoved, GroupSolved, Notice, PlayerChanged, Reset
from stats.ingest.families import Families
from stats.models import Player

_PLAIN_NAME = re.compile(r"[\w.]+", re.ASCII)


def for_the_others(notice: Notice, families: Families) -> list[Notice]:
    """The same notice for each other UUID of its player."""
    match notice:
        case PlayerChanged(player):
            return [PlayerChanged(each) for each in families.of(player) if each != player]
        case Reset(puzzle, player) if not notice.relayed:
            others = (each for each in families.of(player) if each != player)
            return [Reset(puzzle, each, None, relayed=True) for each in others]
        case FactChanged(group=group) | GroupMoved(group=group) | GroupSolved(group=group):
            return [replace(notice, group=each) for each in families.of(group) if each != group]
    return []


def readdressed(effect: Any, player: str, name: str) -> Any:
    """A waiting reward for whichever UUID has come for it. A command has the other's name in it."""
    if (earner := effect.get("player", player)) == player:
        return effect
    effect = effect | {"player": player}
    if effect["type"] == "command":
        names = {earner: player}
        if old := Player.objects.filter(pk=earner).values_list("name", flat=True).first():
            names[old] = name if _PLAIN_NAME.fullmatch(name) else player
        # Whole words only, and never the command's own name.
        words = re.compile(rf"(?<=[^\w.])({'|'.join(map(re.escape, names))})(?!\w)")
        effect["line"] = words.sub(lambda found: names[found[0]], effect["line"])
    return effect
