"""A game server full of simulated players, for the demo and for benchmarks."""

from puzzles.client.simulation.player import Habits
from puzzles.client.simulation.puzzle_map import PuzzleMap
from puzzles.client.simulation.server import SimulatedServer

__all__ = ["Habits", "PuzzleMap", "SimulatedServer"]
