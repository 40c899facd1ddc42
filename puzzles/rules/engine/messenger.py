"""How the rules address one player."""

from collections.abc import Iterable

from puzzles.rules.effects import Effect, PlaySound, Slot, is_reward, point_of
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.entries.entry import Foreign
from puzzles.rules.entries.sounds import Sound
from puzzles.rules.flow import commands
from puzzles.rules.notices import PlayerChanged
from puzzles.rules.state import Player
from puzzles.rules.texts.placeholders import PLACEHOLDER, fill_message, fill_plain
from puzzles.rules.texts.rendering import add_components


class PlayerMessenger:
    __slots__ = ("player", "server_state")

    def __init__(self, server_state: ServerState, player: Player) -> None:
        self.server_state = server_state
        self.player = player

    @property
    def uuid(self) -> str:
        return self.player.uuid

    @property
    def is_here(self) -> bool:
        return self.server_state.is_here(self.player)

    def emit(self, effect: Effect) -> None:
        server_state = self.server_state
        if server_state.origin and server_state.origin.in_doubt and _may_pay(effect):
            server_state.store.withhold(self.player.uuid, effect)
        elif self.player.is_nameless and "source" in effect and self.is_here:
            # Their server is about to repeat their join, which brings the name that it needs.
            server_state.store.hold(self.player.uuid, effect)
        elif server_state.is_here(self.player) or "player" not in effect:
            if "components" in server_state.features:
                add_components(effect)
            server_state.effects.append(effect)
        else:
            hold(server_state, effect)

    def text(self, template: str, **values: object) -> str:
        return fill_message(template, values, self._placeholder)

    def plain(self, template: str) -> str:
        return fill_plain(template, self._placeholder)

    def values_for(self, template: str) -> dict[str, str]:
        names = "player_name", *PLACEHOLDER.findall(template)
        return {name: value for name in names if (value := self._placeholder(name)) is not None}

    def tell(self, template: str, slot: Slot = "chat", **values: object) -> None:
        if template.strip():
            text = fill_message(template, values, self._placeholder)
            self.emit({"type": "message", "player": self.player.uuid, "slot": slot, "text": text})

    def reply(self, key: str, **values: object) -> None:
        self.tell(self.server_state.rulebook.snippets[key], "chat", **values)

    def play(self, sound: Sound) -> None:
        if not (key := self._sound_key(sound)):
            return
        effect: PlaySound = {
            "type": "sound",
            "player": self.player.uuid,
            "sound": key,
            "track": sound.track,
            "volume": sound.volume,
            "pitch": sound.pitch,
        }
        if sound.sound_source.type == "location":
            effect["position"] = point_of(sound.sound_source.location)
        self.emit(effect)

    def silence(self, sound: Sound) -> None:
        if key := self._sound_key(sound):
            self.emit({"type": "stop_sound", "player": self.player.uuid, "sound": key})

    def speaker_name(self, speaker: str) -> str:
        return self._foreign_text(speaker, "displayName")

    def known_puzzles(self, ids: Iterable[str]) -> list[str]:
        return [key for key in ids if key in self.server_state.rulebook.boards]

    def _sound_key(self, sound: Sound) -> str:
        key = sound.sound_id.value
        if sound.sound_id.type == "entry":
            key = self._foreign_text(key, "soundId")
        return key if ":" in key or not key else f"minecraft:{key}"

    def _foreign_text(self, key: str, field: str) -> str:
        entry = self.server_state.rulebook.get(key, Foreign)
        value = entry and entry.data.get(field)
        return value if isinstance(value, str) else ""

    def _placeholder(self, name: str) -> str | None:
        match name:
            case "player_name":
                return self.player.name
            case "player_uuid":
                return self.player.uuid
            case "player_world":
                return self.player.position.world
        return self.player.placeholders.get(name)


def hold(server_state: ServerState, effect: Effect) -> None:
    """Keep an effect whose player has left for their next join, if it is a reward."""
    if is_reward(effect):
        player = str(effect.get("player"))
        server_state.store.hold(player, effect)
        server_state.announce(PlayerChanged(player))


def _may_pay(effect: Effect) -> bool:
    """A command need not name the player to pay them, or their party."""
    return is_reward(effect) or (
        effect["type"] == "command" and any(line.pays for line in commands.read(effect["line"]))
    )
