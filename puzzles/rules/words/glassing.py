"""Beds that turn lava to glass, and the four operators that switch them on for a player."""

from puzzles.rules.space import Block
from puzzles.rules.words.catalogue import OPERATORS
from puzzles.rules.words.context import (
    LEVEL_STEPS,
    Ticket,
    Tiles,
    WordContext,
    line,
    one_color,
    spelt,
)
from puzzles.rules.words.events import BedExploded


def is_on(context: WordContext) -> bool:
    switched = context.store.glassing()
    return context.game.glassing.enabled if switched is None else switched


def strike(context: WordContext, struck: Block, tiles: Tiles) -> None:
    step = next((step for step in LEVEL_STEPS if struck.shifted(*step) in tiles), LEVEL_STEPS[0])
    row = line(tiles, struck, step)
    if not _refuse(context, row):
        context.ask_for(row)


def settle(context: WordContext, ticket: Ticket, tiles: Tiles) -> bool:
    if not context.is_here or _refuse(context, tiles):
        return False
    context.stay.glassing = True
    context.server_state.touch(context.player)
    context.reply("words.glassing.activated")
    return True


def on_bed(context: WordContext, bed: BedExploded) -> None:
    settings = context.game.glassing
    if context.stay.dimension == "overworld" or not context.stay.glassing or not is_on(context):
        return
    reach, color = settings.radius, bed.material.removesuffix("_BED")
    low, high = bed.block.shifted(-reach, -reach, -reach), bed.block.shifted(reach, reach, reach)
    if low.y <= settings.max_y:
        context.emit(
            {
                "type": "replace_blocks",
                "low": low.json(),
                "high": high._replace(y=min(high.y, settings.max_y)).json(),
                "old": "LAVA",
                "material": "GLASS" if color == "WHITE" else f"{color}_STAINED_GLASS",
            }
        )


def _refuse(context: WordContext, row: Tiles) -> bool:
    """Tell the player the first reason why these operators do nothing, if there is one."""
    faults = {
        "words.glassing.not_in_nether": context.stay.dimension != "nether",
        "words.glassing.not_four": len(row) != len(OPERATORS),
        "words.glassing.repeated": set(spelt(row)) != OPERATORS.keys(),
        "words.glassing.mixed_colors": not one_color(row),
        "words.glassing.off": not is_on(context),
        "words.glassing.already_active": context.stay.glassing,
    }
    if fault := next((snippet for snippet, applies in faults.items() if applies), None):
        context.reply(fault)
    return bool(fault)
