"""Each game's result of a run: the columns that it fills, and what it counts for.

These wait in ``Outcome`` rows across upgrades, so a new field goes last and has a default.
"""

import json
from collections.abc import Sequence
from datetime import datetime
from functools import reduce
from typing import Any, ClassVar

from msgspec import Struct
from msgspec.json import encode

from stats.core.database import to_milliseconds
from stats.models import Run
from stats.rankings.definitions import Scores
from stats.rankings.gains import UNDATED, When, gain

#: A solve with less time than this for each attempt is flagged: nobody acts ten times a second.
FASTEST_ATTEMPT_MS = 100

_EVERY_RUN = (
    "ending", "time_ms", "attempts", "mistakes", "timeouts", "progress", "failed_steps", "flagged",
)  # fmt: skip
_NO_SLIPS = 0, 0, 0, "{}"

#: When a run ended, as the driver gives it, and its ``SCORED`` columns.
StoredResult = tuple[datetime | None, tuple[Any, ...]]


def _when(ended_at: datetime | None) -> When:
    return When(to_milliseconds(ended_at), ()) if ended_at else UNDATED


class _Result(Struct, array_like=True, frozen=True, gc=False):
    GAME: ClassVar[str]
    #: The columns of ``Run`` that ``values`` fills.
    COLUMNS: ClassVar[tuple[str, ...]]
    #: The leading fields, which are all that ``gain`` needs.
    SCORED: ClassVar[tuple[str, ...]]

    @property
    def is_flagged(self) -> bool:
        """Whether it is a solve that is faster than a person can be."""
        return False

    def gain(self, when: When) -> Scores:
        raise NotImplementedError

    @classmethod
    def total(cls, runs: Sequence[StoredResult]) -> Scores:
        """The sum of their gains."""
        return reduce(Scores.plus, (cls(*scored).gain(_when(at)) for at, scored in runs))


class PuzzleResult(_Result, frozen=True, tag="puzzle"):
    """A session at a puzzle, or a whole chain."""

    GAME = Run.Game.PUZZLE.value
    COLUMNS = _EVERY_RUN
    SCORED = "ending", "time_ms", "attempts"

    ending: str
    time_ms: int
    attempts: int
    mistakes: int = 0
    timeouts: int = 0
    progress: int = 0
    failed_steps: dict[int, int] = {}

    @property
    def is_flagged(self) -> bool:
        return self.ending == "solved" and self.time_ms < FASTEST_ATTEMPT_MS * self.attempts

    def values(self) -> tuple[object, ...]:
        failed = encode(self.failed_steps).decode()
        return (
            self.ending, self.time_ms, self.attempts, self.mistakes, self.timeouts, self.progress,
            failed, self.is_flagged,
        )  # fmt: skip

    def gain(self, when: When) -> Scores:
        solved = int(self.ending == "solved")
        return gain(solved, self.attempts, self.time_ms * solved, when)

    @classmethod
    def total(cls, runs: Sequence[StoredResult]) -> Scores:
        """Without a ``Scores`` for each, since a regular has thousands and play waits meanwhile."""
        attempts = sum(attempts for _, (_, _, attempts) in runs)
        solves = [(time_ms, at) for at, (ending, time_ms, _) in runs if at and ending == "solved"]
        if not solves:
            return Scores(attempts=attempts)
        best_ms, best_at = min((each for each in solves if each[0]), default=(None, None))
        latest = _when(max(at for _, at in solves))
        return Scores(len(solves), attempts, best_ms, latest.date, _when(best_at).date)


class AreaResult(_Result, frozen=True, tag="area"):
    """A stay in an area. Its entry is its one attempt."""

    GAME = Run.Game.AREA.value
    COLUMNS = (*_EVERY_RUN, "steps", "actions", "bonuses", "tainted", "bonus_ids")
    SCORED = "ending", "time_ms", "steps", "actions", "bonuses", "tainted"

    ending: str
    time_ms: int
    steps: int
    actions: int
    bonuses: int
    #: It overlapped another run, and sets no record.
    tainted: bool
    bonus_ids: tuple[str, ...] = ()

    @property
    def is_flagged(self) -> bool:
        return self.ending == "solved" and self.time_ms < FASTEST_ATTEMPT_MS

    def values(self) -> tuple[object, ...]:
        confirmed = (
            json.dumps(self.bonus_ids) if self.bonus_ids and self.ending == "solved" else None
        )
        return (
            self.ending, self.time_ms, 1, *_NO_SLIPS, self.is_flagged,
            self.steps, self.actions, self.bonuses, self.tainted, confirmed,
        )  # fmt: skip

    def gain(self, when: When) -> Scores:
        if self.ending == "open":
            return Scores(attempts=1, entries=1)
        won = self.ending == "solved"
        counts = won and not self.tainted
        figures = gain(int(won), 1, self.time_ms * counts, when)._replace(
            entries=1, time_spent_ms=self.time_ms, steps=self.steps, actions=self.actions
        )
        if not counts:
            return figures
        return figures._replace(
            fewest_steps=self.steps, fewest_actions=self.actions, most_bonuses=self.bonuses
        )


class WordResult(_Result, frozen=True, tag="word"):
    """A word and its score, or neither for a cracked code. It is a run that was solved at once."""

    GAME = Run.Game.WORD.value
    COLUMNS = (*_EVERY_RUN, "word", "hundredths")
    SCORED = "word", "hundredths"

    word: str = ""
    hundredths: int = 0

    @property
    def ending(self) -> str:
        return "solved"

    def values(self) -> tuple[object, ...]:
        return self.ending, 0, 0, *_NO_SLIPS, False, self.word, self.hundredths

    def gain(self, when: When) -> Scores:
        figures = gain(1, 0, None, when)
        if not self.word:
            return figures._replace(codes=1)
        return figures._replace(
            words=1,
            hundredths=self.hundredths,
            best_hundredths=self.hundredths,
            best_word=self.word,
            best_date=when.date,
        )


Result = PuzzleResult | AreaResult | WordResult
RESULT_TYPES: tuple[type[Result], ...] = PuzzleResult, AreaResult, WordResult


class RunReport(Struct, array_like=True, frozen=True, gc=False):
    """A run as it now stands, whole, so that the latest report of it is all that is needed."""

    id: str
    entry: str
    player: str
    server: str
    release: int
    start_date: int
    result: Result
