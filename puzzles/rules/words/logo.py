"""The block that the dragon drops, and the shulker box that it becomes."""

from puzzles.rules.engine.server_state import ServerState
from puzzles.rules.space import Block
from puzzles.rules.words.catalogue import COLORS, LOGO, Tile, stack_of
from puzzles.rules.words.context import Ticket, Tiles, WordContext, in_stacks


def on_dragon(server_state: ServerState, ground: Block) -> None:
    item = stack_of(Tile(server_state.random.choice(COLORS), LOGO).id)
    above = ground.shifted(0, 2, 0).json()
    server_state.effects.append({"type": "spawn_item", "block": above, "item": item})


def strike(context: WordContext, struck: Block, tiles: Tiles) -> None:
    if context.stay.dimension == "end":
        context.ask_for({struck: tiles[struck]})


def settle(context: WordContext, ticket: Ticket, tiles: Tiles) -> bool:
    block, tile = next(iter(tiles.items()))
    loot = in_stacks((each.material, each.amount) for each in context.game.logo_loot)
    box = f"{tile.color.upper()}_SHULKER_BOX"
    context.emit(
        {"type": "set_container", "block": block.json(), "material": box, "items": [*loot]}
    )
    context.reply("words.logo.opened")
    return True
