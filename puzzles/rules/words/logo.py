"""The block that the dragon drops, and the shulker box that it becomes."""

from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.space import Block
from puzzles.rules.words.catalogue import COLORS, LOGO, Tile, stack_of
from puzzles.rules.words.turn import Ticket, Tiles, Turn, in_stacks


def on_dragon(server_state: ServerState, ground: Block) -> None:
    item = stack_of(Tile(server_state.random.choice(COLORS), LOGO).id)
    above = ground.shifted(0, 2, 0).json()
    server_state.effects.append({"type": "spawn_item", "block": above, "item": item})


def strike(turn: Turn, struck: Block, tiles: Tiles) -> None:
    if turn.stay.dimension == "end":
        turn.ask_for({struck: tiles[struck]})


def settle(turn: Turn, ticket: Ticket, tiles: Tiles) -> bool:
    block, tile = next(iter(tiles.items()))
    loot = in_stacks((each.material, each.amount) for each in turn.game.logo_loot)
    box = f"{tile.color.upper()}_SHULKER_BOX"
    turn.emit({"type": "set_container", "block": block.json(), "material": box, "items": [*loot]})
    turn.reply("words.logo.opened")
    return True
