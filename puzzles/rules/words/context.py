"""One player's action in the word game, and the ways to answer it."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from puzzles.rules.engine.messenger import PlayerMessenger
from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.entries.items import Stack
from puzzles.rules.entries.word_game import STACK, WordGame
from puzzles.rules.space import Block, Step
from puzzles.rules.state import Player
from puzzles.rules.words.catalogue import GOLD_TOOLS, PYRITE_TOOLS, Tile, full_id
from puzzles.rules.words.events import Tool
from puzzles.rules.words.word_store import Site, Stay, WordAttempt, WordStore

Tiles = Mapping[Block, Tile]
LEVEL_STEPS: tuple[Step, ...] = ((1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1))


class Ticket(NamedTuple):
    """Goes to the server with a request for blocks, and comes back with them."""

    id: str
    kind: Literal["letter", "digit", "operator", "logo"]
    #: The structure that the player struck them in.
    site: Site | None


class WordContext(PlayerMessenger):
    __slots__ = ("game",)

    def __init__(self, server_state: ServerState, player: Player, game: WordGame) -> None:
        super().__init__(server_state, player)
        self.game = game

    @property
    def store(self) -> WordStore:
        return self.server_state.store.words

    @property
    def stay(self) -> Stay:
        self.player.stay = self.player.stay or Stay()
        return self.player.stay

    def attempt(self, ticket: Ticket) -> WordAttempt:
        return WordAttempt(ticket.id, self.game.id, self.uuid, self.server_state.date)

    def ask_for(self, tiles: Tiles) -> None:
        """Nothing counts until the server has removed the blocks, which it can do only once."""
        ticket = Ticket(self.server_state.new_id(), next(iter(tiles.values())).kind, self.stay.site)
        self.emit(
            {
                "type": "take_blocks",
                "player": self.uuid,
                "ticket": json.dumps(ticket, ensure_ascii=False),
                "blocks": [{"block": at.json(), "id": tile.id} for at, tile in tiles.items()],
            }
        )


def drop(messenger: PlayerMessenger, items: Iterable[Stack]) -> None:
    for item in items:
        messenger.emit({"type": "drop_item", "player": messenger.uuid, "item": item})


def in_stacks(amounts: Iterable[tuple[str, int]]) -> Iterator[Stack]:
    for material, amount in amounts:
        for left in range(amount, 0, -STACK):
            yield {"material": material, "amount": min(left, STACK)}


def is_gold_or_pyrite(tool: Tool) -> bool:
    return tool.material in GOLD_TOOLS or full_id(tool.id) in PYRITE_TOOLS


def level_of(tool: Tool, *enchantments: str) -> int:
    levels = {name.lower().rpartition(":")[2]: level for name, level in tool.enchantments.items()}
    return max(levels.get(name, 0) for name in enchantments)


def ray(tiles: Tiles, start: Block, step: Step) -> dict[Block, Tile]:
    """The unbroken row from a block onward."""
    row = {}
    while start in tiles:
        row[start] = tiles[start]
        start = start.shifted(*step)
    return row


def line(tiles: Tiles, through: Block, step: Step) -> dict[Block, Tile]:
    """The unbroken row on both sides of a block, in the order of ``step``."""
    *_, first = ray(tiles, through, (-step[0], -step[1], -step[2]))
    return ray(tiles, first, step)


def spelt(tiles: Tiles) -> str:
    return "".join(tile.symbol for tile in tiles.values())


def one_color(tiles: Tiles) -> bool:
    return len({tile.color for tile in tiles.values()}) == 1
