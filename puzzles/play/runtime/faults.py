"""Undoing a step on which the rules fail.

The rules change their state in place, so a fault leaves it half changed. The whole transaction is
therefore rolled back, the state is loaded again, and the same batches are played without that
step. Play in which nothing fails pays nothing for this.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field

from puzzles.rules.engine.server_state import Timer


class RulesFaultError(Exception):
    """The step is noted in its server's ``Faults``, and the turn can be played again."""

    def __init__(self, server: int | None) -> None:
        super().__init__(server)
        self.server = server


@dataclass
class Faults:
    """What one socket's turns leave out."""

    #: Events, by their batch and index, and notices. These last until their turn is committed.
    steps: set[Hashable] = field(default_factory=set)
    #: These stay stored, and are tried again when the server next connects.
    timers: set[Timer] = field(default_factory=set)
    releases: set[int] = field(default_factory=set)
    #: A timer that began in the failed turn would be another in its replay, so all of them wait.
    timers_wait: bool = False
    #: Something could not be encoded, so each step's results are tried, to find which.
    checks_each_step: bool = False
    #: Its stored players could not be taken up, or sent away.
    drops_players: bool = False

    def end_turn(self) -> None:
        self.steps.clear()
        self.timers_wait = self.checks_each_step = self.drops_players = False
