"""Beds that turn lava to glass, and the four operators that switch them on for a player."""

from puzzles.rules.space import Block
from puzzles.rules.words.catalogue import OPERATORS
from puzzles.rules.words.events import BedExploded
from puzzles.rules.words.turn import LEVEL_STEPS, Ticket, Tiles, Turn, line, one_color, spelt


def is_on(turn: Turn) -> bool:
    switched = turn.store.glassing()
    return turn.game.glassing.enabled if switched is None else switched


def strike(turn: Turn, struck: Block, tiles: Tiles) -> None:
    step = next((step for step in LEVEL_STEPS if struck.shifted(*step) in tiles), LEVEL_STEPS[0])
    row = line(tiles, struck, step)
    if not _refuse(turn, row):
        turn.ask_for(row)


def settle(turn: Turn, ticket: Ticket, tiles: Tiles) -> bool:
    if not turn.is_here or _refuse(turn, tiles):
        return False
    turn.stay.glassing = True
    turn.server_state.touch(turn.player)
    turn.reply("words.glassing.activated")
    return True


def on_bed(turn: Turn, bed: BedExploded) -> None:
    settings = turn.game.glassing
    if turn.stay.dimension == "overworld" or not turn.stay.glassing or not is_on(turn):
        return
    reach, color = settings.radius, bed.material.removesuffix("_BED")
    low, high = bed.block.shifted(-reach, -reach, -reach), bed.block.shifted(reach, reach, reach)
    if low.y <= settings.max_y:
        turn.emit(
            {
                "type": "replace_blocks",
                "low": low.json(),
                "high": high._replace(y=min(high.y, settings.max_y)).json(),
                "old": "LAVA",
                "material": "GLASS" if color == "WHITE" else f"{color}_STAINED_GLASS",
            }
        )


def _refuse(turn: Turn, row: Tiles) -> bool:
    """Tell the player the first reason why these operators do nothing, if there is one."""
    faults = {
        "words.glassing.not_in_nether": turn.stay.dimension != "nether",
        "words.glassing.not_four": len(row) != len(OPERATORS),
        "words.glassing.repeated": set(spelt(row)) != OPERATORS.keys(),
        "words.glassing.mixed_colors": not one_color(row),
        "words.glassing.off": not is_on(turn),
        "words.glassing.already_active": turn.stay.glassing,
    }
    if fault := next((snippet for snippet, applies in faults.items() if applies), None):
        turn.reply(fault)
    return bool(fault)
