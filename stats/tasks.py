from stats.core.periodic import periodic
from stats.rankings import recounts

_EVERY = 5


@periodic(seconds=_EVERY)
def carry_on_recounts() -> None:
    recounts.carry_on(_EVERY - 1)
