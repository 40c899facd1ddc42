"""The secret code of each fortress and bastion, and guesses at it."""

from decimal import Decimal
from itertools import islice

from puzzles.rules.space import Block
from puzzles.rules.words.scoring import pay
from puzzles.rules.words.turn import LEVEL_STEPS, Ticket, Tiles, Turn, drop, in_stacks, ray, spelt
from puzzles.rules.words.word_store import CODES, Outcome, Secret, Site

DIGITS = 3
#: That of a bed.
_POWER = 5


def discover(turn: Turn, site: Site) -> Secret:
    secret, is_new = turn.store.discover(site, turn.server_state.random.choice(CODES), turn.uuid)
    if is_new:
        turn.reply("words.code.discovered", structure=site.kind.upper())
    return secret


def strike(turn: Turn, struck: Block, tiles: Tiles) -> None:
    rows = (ray(tiles, struck, step) for step in LEVEL_STEPS)
    if row := next((row for row in rows if len(row) >= DIGITS), None):
        turn.ask_for(dict(islice(row.items(), DIGITS)))


def settle(turn: Turn, ticket: Ticket, tiles: Tiles) -> bool:
    if ticket.site is None:
        turn.reply("words.code.no_structure")
        return False
    secret, number = discover(turn, ticket.site), int(spelt(tiles))
    outcome = _outcome(secret, number)
    if not turn.store.record_guess(turn.attempt(ticket), ticket.site, number, outcome):
        return True
    game = turn.game
    match outcome:
        case "correct":
            tiers = game.bastion_rewards if ticket.site.kind == "bastion" else game.fortress_rewards
            rewards = pay(tiers, Decimal(number), game.arithmetic)
            turn.reply("words.code.correct", guess=number)
            for reward in rewards:
                turn.reply("words.code.reward", amount=reward.amount, item=reward.label)
            drop(turn, in_stacks(rewards))
        case "too_high":
            turn.reply("words.code.too_high", guess=number)
            middle = list(tiles)[len(tiles) // 2].json()
            turn.emit({"type": "explode", "block": middle, "power": _POWER, "fire": True})
        case "too_low":
            turn.reply("words.code.too_low", guess=number)
        case "claimed":
            turn.reply("words.code.claimed")
    return outcome in ("correct", "too_high")


def _outcome(secret: Secret, number: int) -> Outcome:
    if secret.claimed:
        return "claimed"
    if number == secret.code:
        return "correct"
    return "too_high" if number > secret.code else "too_low"
