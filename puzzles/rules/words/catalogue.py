"""The game's blocks and items, under the ids that CharmedChars gives them."""

from collections.abc import Iterator
from string import ascii_lowercase, digits
from typing import Literal, NamedTuple

from puzzles.rules.entries.items import Stack
from puzzles.rules.words.effects import CatalogueItem, Recipe

NAMESPACE = "charmedchars"
COLORS = ("cyan", "magenta", "yellow")
OPERATORS = {"+": "plus", "-": "minus", "*": "multiply", "/": "division"}
LOGO = "@"
SYMBOLS = (*ascii_lowercase, *digits, *OPERATORS, LOGO)
PYRITE_DURABILITY = 250
PYRITE_SHAPES = {
    "pickaxe": ["PPP", " S ", " S "],
    "axe": ["PP", "PS", " S"],
    "shovel": ["P", "S", "S"],
    "hoe": ["PP", " S", " S"],
}
GOLD_TOOLS = tuple(
    f"GOLDEN_{tool}" for tool in ("PICKAXE", "AXE", "SHOVEL", "HOE", "SWORD", "SPEAR")
)
PYRITE_TOOLS = tuple(f"{NAMESPACE}:pyrite_{tool}" for tool in PYRITE_SHAPES)
STEMS = ("WARPED_STEM", "CRIMSON_STEM")
_TREES = (
    "OAK", "SPRUCE", "BIRCH", "JUNGLE", "ACACIA", "DARK_OAK", "MANGROVE", "CHERRY", "PALE_OAK",
    "POPLAR",
)  # fmt: skip
WOODS = (*(f"{tree}_LOG" for tree in _TREES), "BAMBOO_BLOCK", *STEMS)
#: A note block has these only under a mob's head, so their states are free to stand for blocks.
INSTRUMENTS = ("zombie", "skeleton", "creeper", "dragon", "wither_skeleton")
NOTES = 25

_INGOT = f"{NAMESPACE}:pyrite_ingot"
_NAMES = OPERATORS | {LOGO: "logo"}
_TEXT_COLORS = {"cyan": "aqua", "magenta": "light_purple", "yellow": "yellow"}


class Tile(NamedTuple):
    """A block that bears a letter, a digit, an operator or the logo."""

    color: str
    symbol: str

    @property
    def id(self) -> str:
        return f"{NAMESPACE}:{self.color}_{_NAMES.get(self.symbol, self.symbol)}"

    @property
    def kind(self) -> Literal["letter", "digit", "operator", "logo"]:
        if self.symbol.isalnum():
            return "letter" if self.symbol.isalpha() else "digit"
        return "logo" if self.symbol == LOGO else "operator"


TILES = {tile.id: tile for tile in (Tile(color, symbol) for color in COLORS for symbol in SYMBOLS)}


def full_id(item: str) -> str:
    """Oraxen and Nexo give ids without a namespace."""
    return item if ":" in item else f"{NAMESPACE}:{item}"


def stack_of(item: str, amount: int = 1) -> Stack:
    known = ITEMS[item]
    return {"material": known["material"], "amount": amount, "id": item, "name": known["name"]}


def _items() -> Iterator[CatalogueItem]:
    for index, tile in enumerate(TILES.values()):
        label = _NAMES.get(tile.symbol, tile.symbol).title()
        yield {
            "id": tile.id,
            "kind": tile.kind,
            "name": f"<{_TEXT_COLORS[tile.color]}>{tile.color.title()} {label}",
            "material": "NOTE_BLOCK",
            "state": {"instrument": INSTRUMENTS[index // NOTES], "note": str(index % NOTES)},
        }
    yield {"id": _INGOT, "kind": "ingot", "name": "<gold>Pyrite Ingot", "material": "IRON_INGOT"}
    for item, tool in zip(PYRITE_TOOLS, PYRITE_SHAPES, strict=True):
        yield {
            "id": item,
            "kind": "tool",
            "name": f"<gold>Pyrite {tool.title()}",
            "material": f"IRON_{tool.upper()}",
            "durability": PYRITE_DURABILITY,
        }


def _recipes() -> Iterator[Recipe]:
    for additive in ("REDSTONE", "POTENT_SULFUR"):
        yield {"result": _INGOT, "ingredients": {"I": "IRON_INGOT", "A": additive}}
    for item, shape in zip(PYRITE_TOOLS, PYRITE_SHAPES.values(), strict=True):
        yield {"result": item, "ingredients": {"P": _INGOT, "S": "STICK"}, "shape": shape}


ITEMS = {item["id"]: item for item in _items()}
RECIPES = list(_recipes())
