"""A game server full of simulated players, for the demo and for benchmarks."""

from puzzles.client.simulation.player import Habits
from puzzles.client.simulation.server import SimulatedServer
from puzzles.client.simulation.venue import Venue

__all__ = ["Habits", "SimulatedServer", "Venue"]
