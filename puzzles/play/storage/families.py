"""Carrying what was meant for one of a player's merged UUIDs over to another."""

from dataclasses import replace

from puzzles.rules.notices import FactChanged, GroupMoved, GroupSolved, Notice, PlayerChanged, Reset
from stats.ingest.families import Families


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
