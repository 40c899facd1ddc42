"""What a word is worth and what that pays, in exact decimals."""

from collections.abc import Container, Iterable
from decimal import ROUND_FLOOR, ROUND_HALF_UP, Decimal
from typing import Literal, NamedTuple

from puzzles.rules.entries.word_game import Arithmetic, Tier, WordGame

#: Each letter's share of English text, in millionths.
FREQUENCIES = {
    "a": 84966, "b": 20720, "c": 45388, "d": 33844, "e": 111607, "f": 18121, "g": 24705,
    "h": 30034, "i": 75448, "j": 1965, "k": 11016, "l": 54893, "m": 30129, "n": 66544,
    "o": 71635, "p": 31671, "q": 1962, "r": 75809, "s": 57351, "t": 69509, "u": 36308,
    "v": 10074, "w": 12899, "x": 2902, "y": 17779, "z": 2722,
}  # fmt: skip
#: Ten points, and about how many times as common as Q the letter is.
POINTS = {
    letter: 10 + Decimal(factor)
    for letter, factor in {
        "a": "43.31", "b": "10.56", "c": "23.13", "d": "17.25", "e": "56.88", "f": "9.24",
        "g": "12.59", "h": "15.31", "i": "38.45", "j": "1.00", "k": "5.61", "l": "27.98",
        "m": "15.36", "n": "33.92", "o": "36.51", "p": "16.14", "q": "1.00", "r": "38.64",
        "s": "29.23", "t": "35.43", "u": "18.51", "v": "5.13", "w": "6.57", "x": "1.48",
        "y": "9.06", "z": "1.39",
    }.items()
}  # fmt: skip
SAME_COLOR_MULTIPLIER = 3

Miss = Literal["not_letters", "too_short", "unknown"]


class Reward(NamedTuple):
    material: str
    amount: int

    @property
    def label(self) -> str:
        """Such as ``16 Ender Pearls``, without the number."""
        name = self.material.replace("_", " ").title()
        return name if self.amount == 1 or name.endswith("s") else f"{name}s"


class Judgement(NamedTuple):
    word: str
    same_color: bool
    miss: Miss | None = None
    score: Decimal = Decimal(0)
    rewards: tuple[Reward, ...] = ()


def judge(game: WordGame, dictionary: Container[str], word: str, *, same_color: bool) -> Judgement:
    """``word`` is in lower case."""
    if not POINTS.keys() >= set(word):
        return Judgement(word, same_color, "not_letters")
    if len(word) < shortest(game, same_color=same_color):
        return Judgement(word, same_color, "too_short")
    if word not in dictionary:
        return Judgement(word, same_color, "unknown")
    score = sum(map(POINTS.__getitem__, word), Decimal(0))
    score *= SAME_COLOR_MULTIPLIER if same_color else 1
    return Judgement(word, same_color, None, score, pay(game.word_rewards, score, game.arithmetic))


def shortest(game: WordGame, *, same_color: bool) -> int:
    return game.same_color_length if same_color else game.mixed_color_length


def pay(tiers: Iterable[Tier], score: Decimal, arithmetic: Arithmetic) -> tuple[Reward, ...]:
    rewards = (Reward(tier.material, amount(tier, score, arithmetic)) for tier in tiers)
    return tuple(reward for reward in rewards if reward.amount)


def amount(tier: Tier, score: Decimal, arithmetic: Arithmetic) -> int:
    above = score - exact(tier.threshold)
    if above < 0 and arithmetic == "ROUND_DOWN":
        return 0
    earned = exact(tier.base) + max(above, Decimal(0)) * exact(tier.per_point)
    rounding = ROUND_FLOOR if arithmetic == "ROUND_DOWN" else ROUND_HALF_UP
    return int(min(earned, exact(tier.cap)).to_integral_value(rounding))


def exact(setting: float) -> Decimal:
    """The decimal that the admin typed, which the float only approaches."""
    return Decimal(str(setting))
