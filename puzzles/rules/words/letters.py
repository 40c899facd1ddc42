"""Letters: how they drop, and how a row of them becomes a word."""

from itertools import accumulate
from string import digits

from puzzles.rules.entries.items import Stack
from puzzles.rules.entries.word_game import Drops
from puzzles.rules.space import Block
from puzzles.rules.words import scoring
from puzzles.rules.words.catalogue import COLORS, OPERATORS, STEMS, WOODS, Tile, stack_of
from puzzles.rules.words.context import (
    Ticket,
    Tiles,
    WordContext,
    drop,
    in_stacks,
    is_gold_or_pyrite,
    level_of,
    line,
    one_color,
    spelt,
)
from puzzles.rules.words.events import Mine, Tool

_LETTERS, _CUMULATIVE = list(scoring.FREQUENCIES), list(accumulate(scoring.FREQUENCIES.values()))
_AXES = ((1, 0, 0), (0, 1, 0), (0, 0, 1))


def roll(context: WordContext, mine: Mine) -> list[Stack]:
    """What a block drops in place of itself, if anything."""
    random, drops = context.server_state.random, context.game.drops
    counts = mine.material in WOODS and not mine.protected and context.game.plays_at(mine.block)
    if not counts or random.random() >= _chance(drops, mine.tool):
        return []
    symbols = random.choices(_LETTERS, cum_weights=_CUMULATIVE)
    extras = digits * drops.digits + "".join(OPERATORS) * drops.operators
    if mine.material in STEMS and extras:
        symbols.append(random.choice(extras))
    # Stripped wood drops nothing, so one log cannot be mined for ever.
    wood: Stack = {"material": f"STRIPPED_{mine.material}", "amount": 1}
    return [wood, *(stack_of(Tile(random.choice(COLORS), symbol).id) for symbol in symbols)]


def strike(context: WordContext, struck: Block, tiles: Tiles) -> None:
    tiles = {block: tile for block, tile in tiles.items() if context.game.plays_at(block)}
    if struck not in tiles:
        context.reply("words.word.outside")
        return
    lines = [line(tiles, struck, axis) for axis in _AXES]
    readings = [way for row in lines for way in (row, dict(reversed(row.items())))]
    verdict, best = max(
        ((_judge(context, reading), reading) for reading in readings),
        # Of misses, the longest is told, as read from the struck block if that is at an end.
        key=lambda each: (each[0].score, len(each[1]), next(iter(each[1])) == struck),
    )
    if verdict.miss == "too_short":
        length = scoring.shortest(context.game, same_color=verdict.same_color)
        context.reply("words.word.too_short", word=verdict.word.upper(), length=length)
    elif verdict.miss:
        context.reply("words.word.miss", word=verdict.word.upper())
    else:
        context.ask_for(best)


def settle(context: WordContext, ticket: Ticket, tiles: Tiles) -> bool:
    verdict = _judge(context, tiles)
    if verdict.miss:
        context.reply("words.word.miss", word=verdict.word.upper())
        return False
    if context.store.record_word(context.attempt(ticket), verdict):
        if verdict.same_color:
            context.reply("words.word.same_color")
        context.reply("words.word.hit", word=verdict.word.upper(), score=verdict.score)
        drop(context, in_stacks(verdict.rewards))
    return True


def _judge(context: WordContext, tiles: Tiles) -> scoring.Judgement:
    dictionary = context.store.dictionary
    return scoring.judge(context.game, dictionary, spelt(tiles), same_color=one_color(tiles))


def _chance(drops: Drops, tool: Tool) -> float:
    if not is_gold_or_pyrite(tool) or level_of(tool, "silk_touch"):
        return 0
    by_level = (1, *drops.multipliers)
    return drops.chance * by_level[min(level_of(tool, "looting", "fortune"), len(by_level) - 1)]
