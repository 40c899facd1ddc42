"""Commands that name their player, who may have another name or UUID by the time one is run."""

from typing import cast

from typing_extensions import TypedDict

from puzzles.rules.effects import Effect, RunCommand
from puzzles.rules.texts.placeholders import fill_commands

#: A server reports these, and they are the player's name unless a plugin has changed them.
_SHOWN_NAMES = "player_displayname", "player_list_name"
_NAMES = "player_name", "player_uuid", *_SHOWN_NAMES
_OWN = "source", "prize"


class Source(TypedDict):
    """What a command's line was made from. A name cannot be told from other words in the line."""

    template: str
    values: dict[str, str]


class NamedCommand(RunCommand):
    source: Source


class PrizeCommand(NamedCommand):
    #: The id of the payment that it makes.
    prize: int


def names_player(template: str) -> bool:
    return any(f"%{name}%" in template for name in _NAMES)


def readdressed(reward: Effect, uuid: str, name: str) -> Effect:
    """A reward that has waited, for its player as they are now."""
    if "player" in reward:
        reward = cast("Effect", {**reward, "player": uuid})
    if "source" not in reward:
        return reward
    command = cast("NamedCommand", reward)
    template, earlier = command["source"]["template"], command["source"]["values"]
    shown = {key: name for key in _SHOWN_NAMES if earlier.get(key) == earlier["player_name"]}
    values = earlier | shown | {"player_name": name, "player_uuid": uuid}
    for line in fill_commands(template, values.get):
        command["line"], command["source"] = line, {"template": template, "values": values}
    return command


def as_sent(effect: Effect) -> Effect:
    """Without its source and its prize, which are no part of the protocol."""
    if "source" not in effect:
        return effect
    return cast("Effect", {key: value for key, value in effect.items() if key not in _OWN})
