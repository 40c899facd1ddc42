"""What the hub asks of a server with the feature ``words``."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from puzzles.rules.entries.items import Stack
from puzzles.rules.space import BlockJson


class CatalogueItem(TypedDict):
    """A custom item. Without an item plugin it is ``material`` and, once placed, has ``state``."""

    id: str
    kind: Literal["letter", "digit", "operator", "logo", "ingot", "tool"]
    name: str
    material: str
    state: NotRequired[dict[str, str]]
    durability: NotRequired[int]


class Recipe(TypedDict):
    """Each ingredient is a material or an item's id. With no ``shape``, it takes one of each."""

    result: str
    ingredients: dict[str, str]
    shape: NotRequired[list[str]]


class WordSetup(TypedDict):
    """All that a server must know of the word game. ``pack`` is a path below the hub's address."""

    items: list[CatalogueItem]
    recipes: list[Recipe]
    woods: list[str]
    tools: list[str]
    commands: list[str]
    protection: list[str]
    pack: str
    pack_required: bool


class SetUpWords(TypedDict):
    """Run the word game from now on or, with no ``game``, stop."""

    type: Literal["word_game"]
    game: NotRequired[WordSetup]


class PlacedTile(TypedDict):
    """One of the game's blocks, where it stands."""

    block: BlockJson
    id: str


class TakeBlocks(TypedDict):
    """If all these blocks still stand, remove them and send ``blocks_taken``."""

    type: Literal["take_blocks"]
    id: NotRequired[int]
    player: str
    ticket: str
    blocks: list[PlacedTile]


class Explode(TypedDict):
    """Set off an explosion that breaks blocks, as a bed's does."""

    type: Literal["explode"]
    id: NotRequired[int]
    block: BlockJson
    power: float
    fire: bool


class ReplaceBlocks(TypedDict):
    """Between two corners, turn each block of ``old`` into ``material``."""

    type: Literal["replace_blocks"]
    id: NotRequired[int]
    low: BlockJson
    high: BlockJson
    old: str
    material: str


class SpawnItem(TypedDict):
    """Drop an item in the middle of a block, for anyone to pick up."""

    type: Literal["spawn_item"]
    id: NotRequired[int]
    block: BlockJson
    item: Stack


class SetContainer(TypedDict):
    """Put down a container that holds these items."""

    type: Literal["set_container"]
    id: NotRequired[int]
    block: BlockJson
    material: str
    items: list[Stack]


WordEffect = SetUpWords | TakeBlocks | Explode | ReplaceBlocks | SpawnItem | SetContainer
DURABLE_IN_WORDS = {"take_blocks", "explode", "replace_blocks", "spawn_item", "set_container"}
