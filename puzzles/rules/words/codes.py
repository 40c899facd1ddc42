"""The secret code of each fortress and bastion, and guesses at it."""

from decimal import Decimal
from itertools import islice

from puzzles.rules.space import Block
from puzzles.rules.words.context import (
    LEVEL_STEPS,
    Ticket,
    Tiles,
    WordContext,
    drop,
    in_stacks,
    ray,
    spelt,
)
from puzzles.rules.words.scoring import pay
from puzzles.rules.words.word_store import CODES, GuessResult, Secret, Site

DIGITS = 3
#: That of a bed.
_POWER = 5


def discover(context: WordContext, site: Site) -> Secret:
    secret, is_new = context.store.discover(
        site, context.server_state.random.choice(CODES), context.uuid
    )
    if is_new:
        context.reply("words.code.discovered", structure=site.kind.upper())
    return secret


def strike(context: WordContext, struck: Block, tiles: Tiles) -> None:
    rows = (ray(tiles, struck, step) for step in LEVEL_STEPS)
    if row := next((row for row in rows if len(row) >= DIGITS), None):
        context.ask_for(dict(islice(row.items(), DIGITS)))


def settle(context: WordContext, ticket: Ticket, tiles: Tiles) -> bool:
    if ticket.site is None:
        context.reply("words.code.no_structure")
        return False
    secret, number = discover(context, ticket.site), int(spelt(tiles))
    outcome = _outcome(secret, number)
    if not context.store.record_guess(context.attempt(ticket), ticket.site, number, outcome):
        return True
    game = context.game
    match outcome:
        case "correct":
            tiers = game.bastion_rewards if ticket.site.kind == "bastion" else game.fortress_rewards
            rewards = pay(tiers, Decimal(number), game.arithmetic)
            context.reply("words.code.correct", guess=number)
            for reward in rewards:
                context.reply("words.code.reward", amount=reward.amount, item=reward.label)
            drop(context, in_stacks(rewards))
        case "too_high":
            context.reply("words.code.too_high", guess=number)
            middle = list(tiles)[len(tiles) // 2].json()
            context.emit({"type": "explode", "block": middle, "power": _POWER, "fire": True})
        case "too_low":
            context.reply("words.code.too_low", guess=number)
        case "claimed":
            context.reply("words.code.claimed")
    return outcome in ("correct", "too_high")


def _outcome(secret: Secret, number: int) -> GuessResult:
    if secret.claimed:
        return "claimed"
    if number == secret.code:
        return "correct"
    return "too_high" if number > secret.code else "too_low"
