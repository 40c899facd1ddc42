"""From a player's solves to their figures, and to the key that ranks them.

Keys are those of ``stats.rankings.rank_keys``. A tie goes to whoever got there first, and then to
the lower UUID, so no two players share a rank.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from stats.competitions.models import Competition, Progress
from stats.rankings.definitions import Scope, encode_figure, key_prefix

_LARGEST = 2**63 - 1


class Solves(NamedTuple):
    """Some solves of one entry, added up. Dates are epoch milliseconds."""

    number: int
    best_time_ms: int | None
    first_date: int
    last_date: int
    best_date: int

    @classmethod
    def at(cls, date: int, number: int, time_ms: int | None) -> "Solves":
        """A time of 0 is none."""
        return cls(number, time_ms or None, date, date, date)

    def plus(self, other: "Solves") -> "Solves":
        """The same in any order, so that a recount equals what was kept step by step."""
        if bool(self.number) != bool(other.number):
            return self if self.number else other
        best = min(self, other, key=lambda each: (each.best_time_ms or _LARGEST, each.best_date))
        return Solves(
            min(self.number + other.number, _LARGEST),
            best.best_time_ms,
            min(self.first_date, other.first_date),
            max(self.last_date, other.last_date),
            best.best_date,
        )


#: A player's solves by entry. A puzzle that their group solved for them is there, with none.
Tally = dict[str, Solves]


class Score(NamedTuple):
    """The columns of ``Figures``."""

    puzzles: int
    solves: int
    total_time_ms: int | None
    reached_date: int
    progress: list[Progress]


def add(tally: Tally, entry: str, solves: Solves) -> None:
    tally[entry] = tally[entry].plus(solves) if entry in tally else solves


def whole_chain(steps: Sequence[Solves]) -> Solves:
    """Solved as often as its least solved puzzle, in the sum of their best times."""
    times = [step.best_time_ms or 0 for step in steps]
    number = min(step.number for step in steps)
    return Solves(
        number,
        min(sum(times), _LARGEST) if all(times) else None,
        max(step.first_date for step in steps),
        max(step.last_date for step in steps if step.number == number),
        max(step.best_date for step in steps),
    )


def score_of(tally: Tally, steps_of: Mapping[str, Sequence[str]], ranking: str) -> Score:
    """``steps_of`` has each entry in order, with its puzzles if it is a chain.

    A chain skips what was solved before, so it counts only if all its puzzles are in the tally.
    """
    done = {
        entry: tally[entry]
        for entry, steps in steps_of.items()
        if entry in tally and tally[entry].number and all(step in tally for step in steps)
    }
    timed = [each for each in done.values() if each.best_time_ms]
    if ranking == Competition.Ranking.MOST_SOLVES:
        dates = [each.last_date for each in done.values()]
    elif ranking == Competition.Ranking.FASTEST_TOTAL and timed:
        dates = [each.best_date for each in timed]
    else:
        dates = [each.first_date for each in done.values()]
    return Score(
        len(done),
        min(sum(each.number for each in done.values()), _LARGEST),
        min(sum(each.best_time_ms or 0 for each in timed), _LARGEST) or None,
        max(dates, default=0),
        [Progress(*done[entry][:2]) if entry in done else Progress() for entry in steps_of],
    )


def position_of(player: str, score: Score, ranking: str) -> bytes:
    """Bytes that sort as the standings do. They are empty for a player with nothing solved."""
    if not score.puzzles:
        return b""
    if ranking == Competition.Ranking.FASTEST_TOTAL:
        # Fewer times make a smaller sum, so those with more of them come first.
        timed = sum(bool(each.best_time_ms) for each in score.progress)
        more, less = [timed, score.puzzles], [score.total_time_ms]
    elif ranking == Competition.Ranking.MOST_SOLVES:
        more, less = [score.solves, score.puzzles], []
    else:
        more, less = [score.puzzles], []
    parts = [encode_figure(figure, True) for figure in more]
    parts += [encode_figure(figure, False) for figure in (*less, score.reached_date)]
    return b"".join(parts) + bytes.fromhex(player)


def prefix_of(competition: int) -> bytes:
    return key_prefix("competition", Scope(str(competition)))
