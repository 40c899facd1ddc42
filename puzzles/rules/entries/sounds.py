"""Sounds, as entries store them."""

from typing import Annotated, Literal, Self

from pydantic import ConfigDict

from puzzles.rules.entries.fields import AnyCase, Fields, Position

Track = Literal[
    "MASTER", "MUSIC", "RECORD", "WEATHER", "BLOCK", "HOSTILE", "NEUTRAL", "PLAYER", "AMBIENT",
    "VOICE", "UI",
]  # fmt: skip


class SoundId(Fields):
    type: Literal["default", "entry"] = "default"
    value: str = ""
    """A sound key, or the id of a custom sound entry. Blank is silence."""


class SoundSource(Fields):
    type: Literal["self", "emitter", "location"] = "self"
    entry_id: str = ""
    location: Position = Position()


class Sound(Fields):
    model_config = ConfigDict(json_schema_extra={"x-widget": "sound"})

    sound_id: SoundId = SoundId()
    sound_source: SoundSource = SoundSource()
    track: Annotated[Track, AnyCase] = "MASTER"
    volume: float = 1
    pitch: float = 1

    @classmethod
    def named(cls, key: str) -> Self:
        return cls.model_validate({"soundId": {"value": f"minecraft:{key}"}})


CHIME = Sound.named("block.note_block.chime")
BASS = Sound.named("block.note_block.bass")
PLING = Sound.named("block.note_block.pling")
