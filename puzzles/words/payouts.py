"""The chart of what each reward tier pays for each score."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from puzzles.rules.entries.word_game import Arithmetic, Tier
from puzzles.rules.words.scoring import Reward, amount

#: The drawing's size in its own units, which the page stretches.
_SIDE = 1000
_SAMPLES = 400
_TICKS = 4


class Line(NamedTuple):
    tier: Tier
    label: str
    path: str


class Payouts(NamedTuple):
    title: str
    lines: list[Line]
    scores: list[int]
    #: From the top down.
    amounts: list[int]


def chart(
    title: str, tiers: Sequence[Tier], arithmetic: Arithmetic, low: int, high: int
) -> Payouts:
    scores = [low + Decimal(high - low) * step / _SAMPLES for step in range(_SAMPLES + 1)]
    paid = [[amount(tier, score, arithmetic) for score in scores] for tier in tiers]
    per_tick = max((each[-1] for each in paid), default=0) // _TICKS + 1
    return Payouts(
        title,
        [
            Line(tier, Reward(tier.material, 1).label, _steps(amounts, per_tick * _TICKS))
            for tier, amounts in zip(tiers, paid, strict=True)
        ],
        [round(score) for score in scores[:: _SAMPLES // _TICKS]],
        [per_tick * tick for tick in range(_TICKS, -1, -1)],
    )


def _steps(amounts: list[int], top: int) -> str:
    heights = [_SIDE - _SIDE * each // top for each in amounts]
    rises = (
        f"H{_SIDE * index // _SAMPLES}V{height}"
        for index, height in enumerate(heights)
        if index and height != heights[index - 1]
    )
    return f"M0 {heights[0]}{''.join(rises)}H{_SIDE}"
