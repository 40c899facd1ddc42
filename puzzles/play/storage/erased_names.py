"""An erased player's name is kept only in memory. Where it would be stored, their UUID is."""

import re
from collections.abc import Mapping
from typing import cast

from msgspec.structs import replace

from puzzles.rules.effects import Effect
from puzzles.rules.named_commands import NamedCommand, Source, readdressed
from puzzles.rules.state import Player
from stats.ingest.identities import erased_among

#: A colour code ends in a letter or a digit, and is still no part of the name after it.
_NAME_START = r"(?:(?<![\w-])|(?<=[§&]\w)|(?<=#[0-9a-fA-F]{6}))"


def without_name(player: Player) -> Player:
    placeholders = _replaced(player.placeholders, player.name, player.uuid)
    return replace(player, name=player.uuid, placeholders=placeholders, is_nameless=True)


def reward_to_store(reward: Effect, player: str) -> Effect:
    """A command is filled in again when its player collects it, so it can wait with no name."""
    if "source" not in reward or not erased_among([player]):
        return reward
    source = cast("NamedCommand", reward)["source"]
    values = _replaced(source["values"], source["values"]["player_name"], player)
    source = Source(template=source["template"], values=values)
    return readdressed(cast("Effect", {**reward, "source": source}), player, player)


def keep_names(players: Mapping[str, Player], known: Mapping[str, Player]) -> None:
    """For players who were loaded again while their server stayed, and so repeats no join."""
    for uuid, player in players.items():
        if player.is_nameless and uuid in known:
            player.name, player.placeholders = known[uuid].name, known[uuid].placeholders
            player.is_nameless = known[uuid].is_nameless


def _replaced(values: Mapping[str, str], name: str, uuid: str) -> dict[str, str]:
    """A plugin's placeholder may hold the name too, as in "[VIP] Steve" or "§6Steve"."""
    pattern = re.compile(rf"{_NAME_START}{re.escape(name)}(?![\w-])")
    return {key: pattern.sub(uuid, value) if name else value for key, value in values.items()}
