"""Actions on the world and the player in it: blocks, sounds, particles, teleports and potions."""

from typing import Annotated

from puzzles.rules.effects import Particles, point_of
from puzzles.rules.entries.actions.action import Action, ActionContext
from puzzles.rules.entries.fields import (
    Duration,
    Int,
    Material,
    Optional,
    Position,
    Vector,
    widget,
)
from puzzles.rules.entries.sounds import Sound


class SetBlock(Action):
    """Changes a block of the real world, for everyone."""

    blueprint = "set_block"
    title = "Set Block"

    material: Material = "AIR"
    """What the block becomes. AIR removes it."""
    location: Position = Position()
    """Which block."""

    def perform(self, context: ActionContext) -> None:
        block = self.location.block.json()
        context.emit({"type": "set_block", "block": block, "material": self.material})


class PlaySound(Action):
    """Plays a sound to the player."""

    blueprint = "play_sound"
    title = "Play Sound"

    sound: Sound = Sound()
    """What to play."""

    def perform(self, context: ActionContext) -> None:
        context.play(self.sound)


class Teleport(Action):
    """Moves the player."""

    blueprint = "teleport"
    title = "Teleport"

    location: Position = Position()
    """Where to."""

    def perform(self, context: ActionContext) -> None:
        context.emit(
            {"type": "teleport", "player": context.uuid, "position": point_of(self.location)}
        )


class SpawnParticles(Action):
    """Shows particles to the player."""

    blueprint = "spawn_particles"
    title = "Spawn Particles"

    location: Optional[Position] = Optional[Position]()
    """Where. Switched off, at the player."""
    particle: Annotated[str, widget("particle")] = "FLAME"
    """Which particle."""
    count: Int = 1
    """How many."""
    offset: Vector = Vector()
    """How far they spread along each axis, in blocks."""
    speed: float = 0
    """How fast they move."""

    def perform(self, context: ActionContext) -> None:
        effect: Particles = {
            "type": "particles",
            "player": context.uuid,
            "particle": self.particle,
            "count": self.count,
            "offset": [self.offset.x, self.offset.y, self.offset.z],
            "speed": self.speed,
        }
        if position := self.location.get():
            effect["position"] = point_of(position)
        context.emit(effect)


class AddPotionEffect(Action):
    """Gives the player a potion effect."""

    blueprint = "add_potion_effect"
    title = "Add Potion Effect"

    potion_effect: Annotated[str, widget("potion")] = "speed"
    """Which effect."""
    duration: Duration = 10_000
    """How long it lasts."""
    amplifier: Int = 1
    """Its strength, counted from 0."""
    ambient: bool = False
    """Fainter particles, as from a beacon."""
    particles: bool = True
    """Whether it shows particles."""
    icon: bool = True
    """Whether it shows its icon."""

    def perform(self, context: ActionContext) -> None:
        context.emit({
            "type": "potion", "player": context.uuid, "potion": self.potion_effect,
            "duration": self.duration, "amplifier": self.amplifier,
            "ambient": self.ambient, "particles": self.particles, "icon": self.icon,
        })  # fmt: skip
