from stats import recounts
from stats.periodic import periodic

_EVERY = 5


@periodic(seconds=_EVERY)
def carry_on_recounts() -> None:
    recounts.carry_on(_EVERY - 1)
