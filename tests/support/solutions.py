"""Playing a solver's answer through the real rules."""

from puzzles.rules import catalog
from puzzles.rules.fake_client import follow_step
from puzzles.rules.solvers.solving import solve
from tests.support.entries import FAR
from tests.support.game import Game

NAMES = ("Steve", "Alex", "Ari", "Kai")


def answer_to(data, terrain=None, **options):
    return solve(catalog.parse(data).entry, terrain, **options)


def game_in(terrain, *entries):
    game = Game(*entries)
    if terrain:
        game.memory_game.server_states[0].terrain = terrain.copy()
    return game


def perform(game, clients, steps):
    first = clients[0]
    first.unsent.clear()
    for step in steps:
        if step["type"] == "wait":
            game.wait(step["milliseconds"] / 1000)
        first.unsent += follow_step(step, clients)
        while first.unsent:
            game.send(first.unsent.pop(0))


def assert_solves(data, terrain, solution):
    """Play a solution, which must solve the puzzle in one session and without a mistake."""
    game = game_in(terrain, data)
    clients = [game.join(name, (*FAR, "elsewhere")) for name in NAMES]
    perform(game, clients[: solution.players], solution.steps)
    runs = [(run.ending, run.mistakes) for run in game.store.runs.values()]
    hint = f"The solver's steps ended as {runs}. Check the board's clickable, wants and on_input."
    assert runs == [("solved", 0)] * solution.players, hint
