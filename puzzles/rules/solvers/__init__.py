"""Proof that a puzzle can be solved, as steps that a player can follow."""

from puzzles.rules.solvers.answers import Answer, NoSolution, Solution, Step, Undecided
from puzzles.rules.solvers.solving import solve

__all__ = ["Answer", "NoSolution", "Solution", "Step", "Undecided", "solve"]
