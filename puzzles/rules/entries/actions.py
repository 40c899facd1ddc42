"""Actions: the entries that a trigger runs."""

from collections.abc import Iterable
from typing import Annotated, Protocol

from pydantic import Field

from puzzles.rules import effects
from puzzles.rules.effects import Effect, Particles, PointJson, Slot
from puzzles.rules.entries.entry import Entry
from puzzles.rules.entries.facts import Criterion, Modifier
from puzzles.rules.entries.fields import (
    Duration,
    Fields,
    GroupRef,
    Int,
    Material,
    Optional,
    Position,
    SpeakerRef,
    StoredFactRef,
    Text,
    TriggerRef,
    Vector,
    widget,
)
from puzzles.rules.entries.items import GivenItem, Item, RemovedItem, Stack
from puzzles.rules.entries.sounds import Sound
from puzzles.rules.texts.placeholders import Markup

Commands = Annotated[str, widget("commands")]


class Scene(Protocol):
    """What an action may do for the player it was triggered for."""

    @property
    def uuid(self) -> str: ...

    @property
    def is_here(self) -> bool:
        """False after a delay that outlasted their stay."""

    def text(self, template: str, **values: object) -> str: ...

    def commands(self, template: str) -> list[str]: ...

    def tell(self, template: str, slot: Slot = "chat", **values: object) -> None: ...

    def reply(self, key: str, **values: object) -> None:
        """Send a snippet in chat."""

    def play(self, sound: Sound) -> None: ...

    def emit(self, effect: Effect) -> None: ...

    def speaker_name(self, speaker: str) -> str: ...

    def known_puzzles(self, ids: Iterable[str]) -> list[str]: ...


def point(position: Position) -> PointJson:
    return {
        "world": position.world,
        "x": position.x,
        "y": position.y,
        "z": position.z,
        "yaw": position.yaw,
        "pitch": position.pitch,
    }


def _stack(item: Item, scene: Scene) -> Stack:
    stack = item.stack.copy()
    if "name" in stack:
        stack["name"] = scene.text(stack["name"])
    if "lore" in stack:
        stack["lore"] = [scene.text(line) for line in stack["lore"]]
    return stack


class Action(Entry):
    page_type = "sequence"
    roles = frozenset({"action"})

    criteria: tuple[Criterion, ...] = ()
    """Unless all of these hold, this action and all that follows it are skipped."""
    modifiers: tuple[Modifier, ...] = ()
    """Changes to facts, made after the action."""
    triggers: tuple[TriggerRef, ...] = ()
    """The entries that run next."""

    def perform(self, scene: Scene) -> None:
        """The action's own work; criteria, modifiers and triggers are the caller's."""


class SimpleAction(Action):
    """Checks criteria, changes facts and triggers other entries, and nothing else."""

    blueprint = "simple_action"
    title = "Simple Action"


class SimpleMessage(Action):
    """Sends a chat message to the player."""

    blueprint = "simple_message"
    title = "Simple Message"

    message: Text = ""
    """The text to send."""

    def perform(self, scene: Scene) -> None:
        scene.tell(self.message)


class ActionBarMessage(Action):
    """Shows a message on the player's action bar."""

    blueprint = "action_bar_simple_message"
    title = "Action Bar Message"

    message: Text = ""
    """The text to show."""

    def perform(self, scene: Scene) -> None:
        scene.tell(self.message, "action_bar")


class SendMessage(Action):
    """Sends a chat message in a speaker's name."""

    blueprint = "send_message"
    title = "Send Message"

    speaker: SpeakerRef = SpeakerRef()
    """Who says it."""
    message: Text = ""
    """What they say."""

    def perform(self, scene: Scene) -> None:
        name = scene.speaker_name(self.speaker)
        if name and self.message.strip():
            speaker, message = Markup(scene.text(name)), Markup(scene.text(self.message))
            scene.reply("play.speaker_message", speaker=speaker, message=message)
        else:
            scene.tell(self.message)


class ConsoleCommand(Action):
    """Runs commands as the server's console."""

    blueprint = "console_run_command"
    title = "Console Command"

    command: Commands = ""
    """One command a line. %player_name% is the player."""

    def perform(self, scene: Scene) -> None:
        # One that names a player who has left may well be their reward, so it waits for them.
        waits = not scene.is_here and any(
            name in self.command for name in ("%player_name%", "%player_uuid%")
        )
        for line in scene.commands(self.command):
            command: effects.RunCommand = {"type": "command", "as": "console", "line": line}
            if waits:
                command["player"] = scene.uuid
            scene.emit(command)


class PlayerCommand(Action):
    """Runs commands as the player."""

    blueprint = "player_run_command"
    title = "Player Command"

    command: Commands = ""
    """One command a line."""
    sudo: bool = False
    """Run them with an operator's permissions."""

    def perform(self, scene: Scene) -> None:
        for line in scene.commands(self.command):
            scene.emit({
                "type": "command", "as": "player", "line": line,
                "player": scene.uuid, "sudo": self.sudo,
            })  # fmt: skip


class GiveItem(Action):
    """Gives the player an item."""

    blueprint = "give_item"
    title = "Give Item"

    item: GivenItem = Item()
    """What to give."""

    def perform(self, scene: Scene) -> None:
        scene.emit({"type": "give_item", "player": scene.uuid, "item": _stack(self.item, scene)})


class RemoveItem(Action):
    """Removes an item from the player's inventory."""

    blueprint = "remove_item"
    title = "Remove Item"
    starts_with = {
        "item": {
            "case": "custom_item",
            "value": {"components": [{"case": "amount", "value": {"amount": 1}}]},
        }
    }

    item: RemovedItem = Item()
    """What to remove, and how many. With no amount, every one is removed."""

    def perform(self, scene: Scene) -> None:
        stack = _stack(self.item, scene)
        stack["amount"] = self.item.amount_to_remove
        scene.emit({"type": "remove_item", "player": scene.uuid, "item": stack})


class DropItem(Action):
    """Drops an item on the ground."""

    blueprint = "drop_item"
    title = "Drop Item"

    item: GivenItem = Item()
    """What to drop."""
    location: Optional[Position] = Optional[Position]()
    """Where. Switched off, at the player."""

    def perform(self, scene: Scene) -> None:
        drop: effects.DropItem = {
            "type": "drop_item",
            "player": scene.uuid,
            "item": _stack(self.item, scene),
        }
        if position := self.location.get():
            drop["position"] = point(position)
        scene.emit(drop)


class SetBlock(Action):
    """Changes a block of the real world, for everyone."""

    blueprint = "set_block"
    title = "Set Block"

    material: Material = "AIR"
    """What the block becomes. AIR removes it."""
    location: Position = Position()
    """Which block."""

    def perform(self, scene: Scene) -> None:
        block = self.location.block.json()
        scene.emit({"type": "set_block", "block": block, "material": self.material})


class PlaySound(Action):
    """Plays a sound to the player."""

    blueprint = "play_sound"
    title = "Play Sound"

    sound: Sound = Sound()
    """What to play."""

    def perform(self, scene: Scene) -> None:
        scene.play(self.sound)


class Teleport(Action):
    """Moves the player."""

    blueprint = "teleport"
    title = "Teleport"

    location: Position = Position()
    """Where to."""

    def perform(self, scene: Scene) -> None:
        scene.emit({"type": "teleport", "player": scene.uuid, "position": point(self.location)})


class TitleDurations(Fields):
    fade_in: Duration = 1000
    """How long it takes to appear."""
    stay: Duration = 1000
    """How long it stays."""
    fade_out: Duration = 1000
    """How long it takes to vanish."""


_MINECRAFT_DURATIONS = TitleDurations.model_validate({"fadeIn": 500, "stay": 3500})


class ShowTitle(Action):
    """Shows a title in the middle of the player's screen."""

    blueprint = "show_title"
    title = "Show Title"

    heading: Annotated[Text, Field(alias="title")] = ""
    """The large text."""
    subtitle: Text = ""
    """The smaller text below it."""
    durations: Optional[TitleDurations] = Optional[TitleDurations]()
    """How long it shows. Switched off, as long as Minecraft's titles do."""

    def perform(self, scene: Scene) -> None:
        times = self.durations.get() or _MINECRAFT_DURATIONS
        scene.emit({
            "type": "title", "player": scene.uuid,
            "title": scene.text(self.heading), "subtitle": scene.text(self.subtitle),
            "fade_in": times.fade_in, "stay": times.stay, "fade_out": times.fade_out,
        })  # fmt: skip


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

    def perform(self, scene: Scene) -> None:
        effect: Particles = {
            "type": "particles",
            "player": scene.uuid,
            "particle": self.particle,
            "count": self.count,
            "offset": [self.offset.x, self.offset.y, self.offset.z],
            "speed": self.speed,
        }
        if position := self.location.get():
            effect["position"] = point(position)
        scene.emit(effect)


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

    def perform(self, scene: Scene) -> None:
        scene.emit({
            "type": "potion", "player": scene.uuid, "potion": self.potion_effect,
            "duration": self.duration, "amplifier": self.amplifier,
            "ambient": self.ambient, "particles": self.particles, "icon": self.icon,
        })  # fmt: skip


class DelayedAction(Action):
    """Waits, then applies its modifiers and runs its triggers."""

    blueprint = "delayed_action"
    title = "Delayed Action"

    duration: Duration = 0
    """How long to wait."""


class RandomTrigger(Action):
    """Runs some of its triggers, picked at random."""

    blueprint = "random_trigger"
    title = "Random Trigger"

    amount: Int = 1
    """How many to pick."""


class ResetFacts(Action):
    """Sets several facts back to 0."""

    blueprint = "bulk_facts_reset_action"
    title = "Reset Facts"

    facts: tuple[StoredFactRef, ...] = ()
    """The facts to reset."""


class GroupTrigger(Action):
    """Runs its triggers for every online member of a group, on every server."""

    blueprint = "group_trigger_action"
    title = "Group Trigger"

    group: GroupRef = GroupRef()
    """The kind of group."""
    force_group: Optional[str] = Optional[str]()
    """A group's id. Switched off, the player's own group."""
