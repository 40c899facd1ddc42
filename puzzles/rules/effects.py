"""What the hub asks of a game server. These types are also the protocol's schema."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from puzzles.rules.entries.fields import Position
from puzzles.rules.entries.items import Stack
from puzzles.rules.space import BlockJson
from puzzles.rules.texts.minimessage import Component
from puzzles.rules.words.effects import DURABLE_IN_WORDS, WordEffect

Slot = Literal["chat", "action_bar"]


class PointJson(TypedDict):
    """An exact place in a world."""

    world: str
    x: float
    y: float
    z: float
    yaw: NotRequired[float]
    pitch: NotRequired[float]


def point_of(position: Position) -> PointJson:
    return {
        "world": position.world,
        "x": position.x,
        "y": position.y,
        "z": position.z,
        "yaw": position.yaw,
        "pitch": position.pitch,
    }


class Numbered(TypedDict):
    """An effect that is resent until ``applied`` reaches its id."""

    id: NotRequired[int]


class Message(TypedDict):
    """Show a MiniMessage text to a player. ``components`` comes with the feature of that name."""

    type: Literal["message"]
    player: str
    slot: Slot
    text: str
    components: NotRequired[Component]


class Title(TypedDict):
    """Show a title. Times are in milliseconds."""

    type: Literal["title"]
    player: str
    title: str
    subtitle: str
    fade_in: int
    stay: int
    fade_out: int
    title_components: NotRequired[Component]
    subtitle_components: NotRequired[Component]


class ShowBlock(TypedDict):
    """Draw a block for one player. With ``restore``, show them the real block again."""

    type: Literal["show_block"]
    player: str
    block: BlockJson
    material: str
    state: NotRequired[dict[str, str | bool]]
    restore: NotRequired[bool]


class Line(TypedDict):
    """A run of coloured particles through the centres of two blocks."""

    start: BlockJson
    end: BlockJson
    color: str
    density: float


class ShowLines(TypedDict):
    """Keep drawing lines for one player, in place of those last sent under the same key."""

    type: Literal["show_lines"]
    player: str
    key: str
    lines: list[Line]


class Guard(TypedDict):
    """Cancel a player's clicks on, and placements in, these blocks. It replaces its key's last."""

    type: Literal["guard"]
    player: str
    key: str
    clicks: list[BlockJson]
    placements: list[BlockJson]


class PlaySound(TypedDict):
    """Play a sound to one player, where they are unless a position is given."""

    type: Literal["sound"]
    player: str
    sound: str
    track: str
    volume: float
    pitch: float
    position: NotRequired[PointJson]


class StopSound(TypedDict):
    """Stop a sound that is playing for one player."""

    type: Literal["stop_sound"]
    player: str
    sound: str


class Particles(TypedDict):
    """Show particles to one player, where they are unless a position is given."""

    type: Literal["particles"]
    player: str
    particle: str
    count: int
    offset: list[float]
    speed: float
    position: NotRequired[PointJson]


class CloseInventory(TypedDict):
    """Close the window that a player has open."""

    type: Literal["close_inventory"]
    player: str


class BoxJson(TypedDict):
    """The blocks between two corners, within one chunk."""

    low: BlockJson
    high: BlockJson


class VariableJson(TypedDict):
    """A Typewriter variable, to be reported under ``key``."""

    key: str
    ref: str
    data: Any


class Watch(TypedDict):
    """What the server should report from now on. It replaces the last ``watch``."""

    type: Literal["watch"]
    boxes: list[BoxJson]
    placeholders: list[str]
    variables: list[VariableJson]


RunCommand = TypedDict(
    "RunCommand",
    {
        "type": Literal["command"],
        "id": NotRequired[int],
        "as": Literal["console", "player"],
        "line": str,
        "player": NotRequired[str],
        "sudo": NotRequired[bool],
    },
)
RunCommand.__doc__ = "Run one command, without its slash, as the console or as a player."


class GiveItem(Numbered):
    """Give a player an item; what does not fit falls at their feet."""

    type: Literal["give_item"]
    player: str
    item: Stack


class RemoveItem(Numbered):
    """Remove up to that many matching items from a player's inventory."""

    type: Literal["remove_item"]
    player: str
    item: Stack


class DropItem(Numbered):
    """Drop an item for a player, where they are unless a position is given."""

    type: Literal["drop_item"]
    player: str
    item: Stack
    position: NotRequired[PointJson]


class TakeItem(Numbered):
    """Take one of the held item if it is still ``item``, or a dropped stack, and send ``taken``.

    With ``inventory``, take its whole amount from any of the player's slots, or else nothing.
    """

    type: Literal["take_item"]
    player: str
    item: Stack
    ticket: str
    entity: NotRequired[str]
    inventory: NotRequired[bool]


class SetBlock(Numbered):
    """Change a block of the real world."""

    type: Literal["set_block"]
    block: BlockJson
    material: str


class SetFrame(Numbered):
    """Turn a real item frame and, with ``item``, put that in it."""

    type: Literal["set_frame"]
    block: BlockJson
    rotation: int
    item: NotRequired[Stack]


class Teleport(Numbered):
    """Move a player."""

    type: Literal["teleport"]
    player: str
    position: PointJson


class Potion(Numbered):
    """Give a player a potion effect. Its duration is in milliseconds."""

    type: Literal["potion"]
    player: str
    potion: str
    duration: int
    amplifier: int
    ambient: bool
    particles: bool
    icon: bool


class RunEntry(Numbered):
    """Run an entry of another extension for a player."""

    type: Literal["run_entry"]
    player: str
    entry: dict[str, Any]


Effect = (
    Message | Title | ShowBlock | ShowLines | Guard | PlaySound | Particles | CloseInventory | Watch
    | RunCommand | GiveItem | RemoveItem | DropItem | TakeItem | SetBlock | SetFrame | Teleport
    | WordEffect | Potion | RunEntry | StopSound
)  # fmt: skip

#: Effects that wait for their player's next join, on any server, if they cannot be delivered.
REWARDS = frozenset({"command", "give_item", "remove_item", "drop_item", "potion", "run_entry"})
#: Effects that are stored, numbered and resent.
DURABLE = REWARDS | DURABLE_IN_WORDS | {"take_item", "set_block", "set_frame", "teleport"}


def is_reward(effect: Effect) -> bool:
    return effect["type"] in REWARDS and "player" in effect
